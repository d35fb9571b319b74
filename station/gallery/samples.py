"""The rows of samples. Whatever writes needs a transaction around it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from uuid import uuid4

from station.core.biometrics import Image, Modality
from station.errors import GalleryError
from station.gallery import people, shelf
from station.gallery.codec import decode_sample, encode_sample, to_time
from station.gallery.database import Database
from station.gallery.records import NewSample, StoredSample

_CONTENT = "substr(content, 1, size)"


@dataclass(frozen=True)
class EncodedSample:
    """A sample as it is kept and as it travels, so that it is compressed only once."""

    uuid: bytes
    modality: Modality
    quality: float
    take: str
    added_at: float
    content: bytes

    @classmethod
    def of(cls, sample: NewSample) -> Self:
        quality = float(sample.quality)
        if not 0 <= quality <= 1:
            raise GalleryError(f"A sample's quality must be from 0 to 1, not {quality}.")
        content = encode_sample(sample.modality, sample.data)
        return cls(uuid4().bytes, sample.modality, quality, sample.take, time.time(), content)


def encoded(database: Database, person_id: int) -> dict[int, EncodedSample]:
    """By sample ID, oldest first."""
    rows = database.rows(
        f"""SELECT id, uuid, modality, quality, take, added_at, {_CONTENT}
        FROM sample JOIN shelf USING (slot) WHERE person = ? ORDER BY id""",
        person_id,
    )
    return {
        key: EncodedSample(uuid, Modality(modality), *rest) for key, uuid, modality, *rest in rows
    }


def decoded(database: Database, person_id: int) -> list[StoredSample]:
    return [
        StoredSample(
            id=sample_id,
            person_id=person_id,
            modality=sample.modality,
            data=decode_sample(sample.modality, sample.content),
            quality=sample.quality,
            take=sample.take,
            added_at=to_time(sample.added_at),
        )
        for sample_id, sample in encoded(database, person_id).items()
    ]


def portrait(database: Database, person_id: int) -> Image | None:
    content = database.value(
        f"""SELECT {_CONTENT} FROM sample JOIN shelf USING (slot) WHERE id = (
            SELECT id FROM sample WHERE person = ? AND modality = 'face' ORDER BY quality DESC, id
        )""",
        person_id,
    )
    return None if content is None else decode_sample(Modality.FACE, content)


def counts(database: Database, person_id: int | None) -> dict[int, dict[Modality, int]]:
    where, values = ("true", ()) if person_id is None else ("person.id = ?", (person_id,))
    found: dict[int, dict[Modality, int]] = {}
    for owner, modality, count in database.rows(
        f"""SELECT person.id, modality, count(*) FROM person LEFT JOIN sample ON person = person.id
        WHERE {where} GROUP BY 1, 2""",
        *values,
    ):
        found.setdefault(owner, {}).update({Modality(modality): count} if modality else {})
    return found


def uuids(database: Database, person_id: int) -> set[bytes]:
    return set(database.column("SELECT uuid FROM sample WHERE person = ?", person_id))


def add(database: Database, person_id: int, samples: Sequence[EncodedSample]) -> None:
    for sample in samples:
        database.insert(
            "sample",
            uuid=sample.uuid,
            person=person_id,
            modality=sample.modality.value,
            quality=sample.quality,
            take=sample.take,
            added_at=sample.added_at,
            slot=shelf.put(database, "sample", sample.content),
            size=len(sample.content),
        )
    if samples:
        _outdate(database, person_id)


def delete(database: Database, sample_id: int) -> None:
    owner = database.value("SELECT person FROM sample WHERE id = ?", sample_id)
    if owner is None:
        raise GalleryError(f"There is no sample {sample_id}; it may have been deleted.")
    database.run("DELETE FROM sample WHERE id = ?", sample_id)
    _outdate(database, owner)


def hand_over(database: Database, giver: int, receiver: int) -> None:
    """A sample that both have, as after a merge at another desk, stays with the giver."""
    database.run("UPDATE OR IGNORE sample SET person = ? WHERE person = ?", receiver, giver)
    _outdate(database, receiver)


def _outdate(database: Database, person_id: int) -> None:
    database.run("DELETE FROM template WHERE person = ?", person_id)
    people.mark_changed(database, person_id)
