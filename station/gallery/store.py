"""The gallery: people, their samples, and the templates made from those."""

import re
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self
from uuid import uuid4

from station.biometrics import Array, Image, Modality
from station.errors import GalleryError
from station.gallery import codec, schema
from station.gallery.database import Database, listed
from station.gallery.history import History
from station.gallery.keys import Key
from station.gallery.names import clean_line, clean_name, clean_text, folded
from station.gallery.records import Consent, NewSample, Person, StoredSample


class Gallery:
    """Threads may share one, and other processes may use the same folder meanwhile."""

    def __init__(self, database: Database, folder: Path | None, key: Key | None) -> None:
        self.database = database
        self.folder = folder
        self.history = History(database)
        self._key = key

    @classmethod
    def open(cls, folder: Path) -> Self:
        database, key = schema.open_in(folder)
        return cls(database, folder, key)

    @classmethod
    def temporary(cls) -> Self:
        return cls(schema.open_in_memory(), None, None)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def transaction(self) -> AbstractContextManager[None]:
        return self.database.transaction()

    def recovery_key(self) -> str:
        if self._key is None:
            raise GalleryError("A temporary gallery has no recovery key.")
        return self._key.spelled

    def _select(self, where: str, *values: object) -> list[Person]:
        rows = self.database.rows(
            f"SELECT id, name, reference, notes, enrolled_at, expires_at FROM person {where} ORDER BY id",
            *values,
        )
        return [
            Person(a, b, c, d, codec.to_time(e), codec.to_expiry(f)) for a, b, c, d, e, f in rows
        ]

    def people(self) -> list[Person]:
        return self._select("")

    def person(self, person_id: int) -> Person:
        for person in self._select("WHERE id = ?", int(person_id)):
            return person
        raise GalleryError(f"Nobody has the ID {person_id}.")

    def named(self, name: str) -> list[Person]:
        return self._select("WHERE folded = ?", folded(name))

    def find(self, name_or_id: str) -> Person:
        text = name_or_id.strip()
        found = [] if re.fullmatch(r"#[0-9]{1,18}", text) else self.named(text)
        if re.fullmatch(r"#?[0-9]{1,18}", text):
            found += [
                p for p in self._select("WHERE id = ?", int(text.lstrip("#"))) if p not in found
            ]
        if not found:
            raise GalleryError(f"Nobody has the name or ID {text!r}.")
        if len(found) > 1:
            choices = ", ".join(f"#{person.id} ({person.name})" for person in found)
            raise GalleryError(f"{text!r} could be {len(found)} people; give an ID: {choices}.")
        return found[0]

    def sample_counts(self, person_id: int | None = None) -> dict[int, dict[Modality, int]]:
        where = "" if person_id is None else f"WHERE person = {int(person_id)}"
        counts: dict[int, dict[Modality, int]] = {}
        for owner, modality, count in self.database.rows(
            f"SELECT person, modality, count(*) FROM sample {where} GROUP BY 1, 2"
        ):
            counts.setdefault(owner, {})[Modality(modality)] = count
        return counts

    def consent(self, person_id: int) -> Consent | None:
        for text, given_at in self.database.rows(
            "SELECT text, given_at FROM consent WHERE person = ?", person_id
        ):
            return Consent(text, codec.to_time(given_at), self.person(person_id).expires_at)
        return None

    def portrait(self, person_id: int) -> Image | None:
        content = self.database.value(
            "SELECT content FROM sample WHERE person = ? AND modality = 'face' ORDER BY quality DESC LIMIT 1",
            person_id,
        )
        return None if content is None else codec.decode_sample(Modality.FACE, content)

    def samples(self, person_id: int) -> list[StoredSample]:
        rows = self.database.rows(
            "SELECT id, modality, content, quality, take, added_at FROM sample WHERE person = ? ORDER BY id",
            person_id,
        )
        return [
            StoredSample(
                i,
                person_id,
                Modality(m),
                codec.decode_sample(Modality(m), c),
                q,
                t,
                codec.to_time(a),
            )
            for i, m, c, q, t, a in rows
        ]

    def owner_of_take(self, take: str) -> list[int]:
        return self.database.column("SELECT DISTINCT person FROM sample WHERE take = ?", take)

    def add_person(
        self,
        name: str,
        samples: Sequence[NewSample],
        *,
        consent: Consent | None = None,
        reference: str = "",
        notes: str = "",
    ) -> Person:
        name, now = clean_name(name), time.time()
        with self.transaction():
            person_id = self.database.insert(
                "person",
                uuid=uuid4().bytes,
                name=name,
                folded=folded(name),
                reference=clean_line(reference, "An ID"),
                notes=clean_text(notes, "Notes"),
                enrolled_at=now,
                edited_at=now,
            )
            if consent:
                self.renew(person_id, consent)
            self.add_samples(person_id, samples)
            return self.person(person_id)

    def add_samples(self, person_id: int, samples: Sequence[NewSample]) -> None:
        with self.transaction():
            self.person(person_id)
            for s in samples:
                self.database.insert(
                    "sample",
                    uuid=uuid4().bytes,
                    person=person_id,
                    modality=s.modality.value,
                    quality=float(s.quality),
                    take=s.take,
                    added_at=time.time(),
                    content=codec.encode_sample(s.modality, s.data),
                )
            self._samples_changed(person_id)

    def delete_sample(self, sample_id: int) -> None:
        with self.transaction():
            self._samples_changed(
                self.database.value("SELECT person FROM sample WHERE id = ?", sample_id)
            )
            self.database.run("DELETE FROM sample WHERE id = ?", sample_id)

    def update(
        self,
        person_id: int,
        *,
        name: str | None = None,
        reference: str | None = None,
        notes: str | None = None,
    ) -> None:
        with self.transaction():
            old = self.person(person_id)
            name = old.name if name is None else clean_name(name)
            self.database.run(
                "UPDATE person SET name = ?, folded = ?, reference = coalesce(?, reference), notes = coalesce(?, notes) WHERE id = ?",
                name,
                folded(name),
                reference,
                notes,
                person_id,
            )
            self._changed(person_id)

    def renew(self, person_id: int, consent: Consent) -> None:
        with self.transaction():
            self.database.run(
                "REPLACE INTO consent VALUES (?, ?, ?)",
                person_id,
                consent.text,
                consent.given_at.timestamp(),
            )
            self.database.run(
                "UPDATE person SET expires_at = ? WHERE id = ?",
                codec.to_seconds(consent.expires_at),
                person_id,
            )
            self._changed(person_id)

    def merge(self, keep_id: int, other_id: int) -> None:
        if keep_id == other_id:
            raise GalleryError("A person cannot be merged with themselves.")
        with self.transaction():
            for table in ("sample", "attempt"):
                self.database.run(
                    f"UPDATE {table} SET person = ? WHERE person = ?", keep_id, other_id
                )
            self._samples_changed(keep_id)
            self.remove(other_id)

    def remove(self, person_id: int) -> None:
        with self.transaction():
            self.person(person_id)
            self.database.run("DELETE FROM person WHERE id = ?", person_id)
            self._changed(person_id)

    def store_templates(self, person_id: int, templates: Mapping[str, Array]) -> None:
        with self.transaction():
            self.person(person_id)
            for name, template in templates.items():
                self.database.run(
                    "REPLACE INTO template VALUES (?, ?, ?, ?)",
                    name,
                    person_id,
                    codec.layout_of(template),
                    template.tobytes(),
                )
            self._changed(person_id)

    def templates(self, recognizer: str, ids: Collection[int] | None = None) -> dict[int, Array]:
        sql = "SELECT person, layout, content FROM template WHERE recognizer = ?"
        rows = (
            self.database.rows(sql, recognizer)
            if ids is None
            else self.database.rows(
                sql + " AND person IN (SELECT value FROM json_each(?))", recognizer, listed(ids)
            )
        )
        return {person: codec.template_reader(layout)(content) for person, layout, content in rows}

    def lacking(self, recognizers: Collection[str]) -> list[int]:
        sql = "SELECT id FROM person EXCEPT SELECT person FROM template WHERE recognizer = ?"
        return sorted({i for name in recognizers for i in self.database.column(sql, name)})

    def prune_templates(self, current: Collection[str]) -> None:
        families = {name.split("/")[0] for name in current}
        for name in self.database.column("SELECT DISTINCT recognizer FROM template"):
            if name not in current and name.split("/")[0] in families:
                self.database.run("DELETE FROM template WHERE recognizer = ?", name)

    def revision(self) -> int:
        return int(self.database.value("SELECT max(revision) FROM change") or 0)

    def changes(self, since: int) -> tuple[int, set[int]]:
        rows = self.database.rows("SELECT revision, person FROM change WHERE revision > ?", since)
        return max((row[0] for row in rows), default=since), {row[1] for row in rows}

    def setting(self, key: str, default: str) -> str:
        value = self.database.value("SELECT value FROM setting WHERE key = ?", key)
        return default if value is None else str(value)

    def set_setting(self, key: str, value: str) -> None:
        self.database.run("REPLACE INTO setting VALUES (?, ?)", key, value)

    def _samples_changed(self, person_id: int) -> None:
        self.database.run("DELETE FROM template WHERE person = ?", person_id)
        self._changed(person_id)

    def _changed(self, person_id: int) -> None:
        self.database.run("REPLACE INTO change (person) VALUES (?)", person_id)
