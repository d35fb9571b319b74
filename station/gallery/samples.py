"""Samples in the database. Functions that write need a transaction."""

import time
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, Self
from uuid import uuid4

from sqlalchemy import bindparam, func, select

from station.core.biometrics import Image, Modality
from station.errors import GalleryError
from station.gallery import counters, shelf, tables, templates, tombstones
from station.gallery.codec import decode_sample, encode_sample, to_time
from station.gallery.database import Database, lengthy
from station.gallery.records import NewSample, StoredSample
from station.gallery.sealing import row_context
from station.gallery.tables import people, samples

_WHOLE = select(samples, tables.shelf.c.content).join_from(
    samples, tables.shelf, samples.c.slot == tables.shelf.c.slot
)
_OWN = samples.c.person == bindparam("id")
_OF_PERSON = _WHOLE.where(_OWN).order_by(samples.c.id)
_BEST_FACE = _WHOLE.where(
    samples.c.id
    == select(samples.c.id)
    .where(_OWN, samples.c.modality == Modality.FACE.value)
    .order_by(samples.c.quality.desc(), samples.c.id)
    .limit(1)
    .correlate(None)
    .scalar_subquery()
)
_COUNTS = (
    select(people.c.id, samples.c.modality, func.count())
    .outerjoin_from(people, samples)
    .group_by(people.c.id, samples.c.modality)
)
_OWN_COUNTS = _COUNTS.where(people.c.id == bindparam("id"))


class EncodedSample(NamedTuple):
    """A sample as it is stored and exported, so that it is compressed only once."""

    uuid: bytes
    modality: Modality
    quality: float
    take: str
    added_at: float
    content: bytes
    confirmed_by_operator: bool = False

    @classmethod
    def of(cls, sample: NewSample) -> Self:
        """Check and compress a new sample."""
        quality = float(sample.quality)
        if not 0 <= quality <= 1:
            raise GalleryError(f"A sample's quality must be from 0 to 1, not {quality}.")
        content = encode_sample(sample.modality, sample.data)
        is_confirmed = bool(sample.confirmed_by_operator)
        return cls(
            uuid4().bytes, sample.modality, quality, sample.take, time.time(), content, is_confirmed
        )


def encoded(database: Database, person_id: int) -> dict[int, EncodedSample]:
    """A person's samples by sample ID, oldest first."""
    return {row.id: _unseal(database, row) for row in database.rows(_OF_PERSON, {"id": person_id})}


def decoded(database: Database, person_id: int) -> list[StoredSample]:
    """A person's samples as pictures and sound, oldest first."""
    return [
        StoredSample(
            id=sample_id,
            person_id=person_id,
            modality=sample.modality,
            data=decode_sample(sample.modality, sample.content),
            quality=sample.quality,
            take=sample.take,
            added_at=to_time(sample.added_at),
            confirmed_by_operator=sample.confirmed_by_operator,
        )
        for sample_id, sample in encoded(database, person_id).items()
    ]


def portrait(database: Database, person_id: int) -> Image | None:
    """A person's face sample of the best quality, if they have any."""
    for row in database.rows(_BEST_FACE, {"id": person_id}):
        return decode_sample(Modality.FACE, _unseal(database, row).content)
    return None


def counts(database: Database, person_id: int | None) -> dict[int, dict[Modality, int]]:
    """How many samples of each modality one person has, or everyone for None."""
    query = (lengthy(_COUNTS), {}) if person_id is None else (_OWN_COUNTS, {"id": int(person_id)})
    found: dict[int, dict[Modality, int]] = {}
    for owner, modality, count in database.rows(*query):
        found.setdefault(owner, {}).update({Modality(modality): count} if modality else {})
    return found


def uuids(database: Database, person_id: int) -> set[bytes]:
    """The UUIDs of a person's samples."""
    return {row.uuid for row in _checked(database, person=person_id)}


def takes(database: Database, person_id: int) -> set[tuple[str, Modality]]:
    """The digest and the modality of each take that a person has samples from."""
    rows = _checked(database, person=person_id)
    return {(_take(database, row), Modality(row.modality)) for row in rows}


def owners(database: Database, take: str) -> list[int]:
    """The IDs of the people who have samples from the take with this digest."""
    rows = _checked(database, take=database.cipher.token(take.encode()))
    return sorted({row.person for row in rows})


def add(database: Database, person_id: int, new: Sequence[EncodedSample]) -> None:
    """Store samples, and drop the person's templates, which they make outdated."""
    if new:
        _insert(
            database, person_id, zip(counters.take(database, samples, len(new)), new, strict=True)
        )
        templates.drop_person(database, person_id)


def delete(database: Database, sample_id: int) -> int:
    """Erase one sample, and its owner's templates. Returns the owner's ID."""
    for row in _checked(database, id=sample_id):
        _erase(database, row)
        tombstones.add(database, [row.uuid, tombstones.of_take(_take(database, row))])
        templates.drop_person(database, row.person)
        return int(row.person)
    raise GalleryError(f"There is no sample {sample_id}; it may have been deleted.")


def hand_over(
    database: Database, giver: int, receiver: int, confirmed: Collection[Modality]
) -> None:
    """Move samples to `receiver`. One that both have, as after a merge elsewhere, is left.

    Those of the `confirmed` modalities are marked as resting on the operator's word.
    """
    held = uuids(database, receiver)
    for row in database.rows(_OF_PERSON, {"id": giver}):
        if row.uuid not in held:
            _erase(database, row)
            sample = _unseal(database, row)
            if sample.modality in confirmed:
                sample = sample._replace(confirmed_by_operator=True)
            _insert(database, receiver, [(row.id, sample)])
    templates.drop_person(database, receiver)


def _checked(database: Database, **where: object) -> list[Any]:
    """The rows with these values. A server's are believed only if their samples unseal."""
    if database.is_trusted:
        return database.select(samples, **where)
    rows = database.rows(_WHOLE.where(*(samples.c[name] == where[name] for name in where)))
    for row in rows:
        _unseal(database, row)
    return rows


def _insert(database: Database, person_id: int, new: Iterable[tuple[int, EncodedSample]]) -> None:
    for sample_id, sample in new:
        row: dict[str, Any] = {
            "id": sample_id,
            "person": int(person_id),
            "uuid": sample.uuid,
            "modality": sample.modality.value,
            "quality": sample.quality,
            "take": database.cipher.token(sample.take.encode()),
            "added_at": sample.added_at,
            "confirmed_by_operator": sample.confirmed_by_operator,
            "size": len(sample.content),
        }
        slot = shelf.put(database, "sample", sample.content, _context(row))
        database.insert(samples, row | {"slot": slot})


def _unseal(database: Database, row: Any) -> EncodedSample:
    return EncodedSample(
        row.uuid,
        content=database.cipher.unseal(row.content, _context(row._mapping))[: row.size],
        modality=Modality(row.modality),
        quality=row.quality,
        take=_take(database, row),
        added_at=row.added_at,
        confirmed_by_operator=row.confirmed_by_operator,
    )


def _take(database: Database, row: Any) -> str:
    return database.cipher.value_of(row.take).decode()


def _context(row: Any) -> str:
    return row_context("sample", *(row[c.name] for c in samples.columns if c.name != "slot"))


def _erase(database: Database, row: Any) -> None:
    shelf.erase(database, [row.slot])
    database.delete(samples, id=row.id)
