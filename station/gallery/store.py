"""The gallery: people, their samples, and the templates made from those."""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self
from uuid import uuid4

from station.core.biometrics import Array, Image, Modality
from station.errors import GalleryError
from station.gallery import people, schema
from station.gallery import samples as sample_rows
from station.gallery import templates as template_rows
from station.gallery.database import Database
from station.gallery.history import History
from station.gallery.keys import Key
from station.gallery.names import Details, clean_text
from station.gallery.records import Consent, NewSample, Person, StoredSample
from station.gallery.samples import EncodedSample


class Gallery:
    """Threads may share one, and other processes may use the same folder meanwhile.

    Each change is all or nothing, and each failure is a `GalleryError`.
    """

    def __init__(self, database: Database, folder: Path | None, key: Key | None) -> None:
        self.database = database
        self.folder = folder
        self.history = History(database)
        self._key = key

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Creates the gallery on first use. Raises `KeyMissingError` if its key is not at hand."""
        database, key = schema.open_in(folder)
        return cls(database, folder, key)

    @classmethod
    def temporary(cls) -> Self:
        """A gallery in memory, gone when it is closed."""
        return cls(schema.open_in_memory(), None, None)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def transaction(self, *, write: bool = True) -> AbstractContextManager[None]:
        """Make several calls one change, or with `write=False` one consistent reading.

        Other threads and other writers wait, so do slow work before it.
        """
        return self.database.transaction(write=write)

    def recovery_key(self) -> str:
        if self._key is None:
            raise GalleryError("A temporary gallery has no recovery key.")
        return self._key.spelled

    def people(self) -> list[Person]:
        """In order of ID."""
        return people.select(self.database)

    def person(self, person_id: int) -> Person:
        return people.get(self.database, person_id)

    def named(self, name: str) -> list[Person]:
        """Everyone of that name, in any case."""
        return people.named(self.database, name)

    def find(self, name_or_id: str) -> Person:
        """The one person that the text can mean. `7` may be a name or an ID; `#7` is an ID."""
        return people.find(self.database, name_or_id)

    def consent(self, person_id: int) -> Consent | None:
        return people.consent(self.database, person_id)

    def sample_counts(self, person_id: int | None = None) -> dict[int, dict[Modality, int]]:
        """For everyone, or for one person. A modality without samples is left out."""
        return sample_rows.counts(self.database, person_id)

    def portrait(self, person_id: int) -> Image | None:
        """The face sample of the best quality."""
        return sample_rows.portrait(self.database, person_id)

    def samples(self, person_id: int) -> list[StoredSample]:
        return sample_rows.decoded(self.database, person_id)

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
        details, now = Details.clean(name, reference, notes), time.time()
        encoded = [EncodedSample.of(sample) for sample in samples]
        with self.transaction():
            person_id = people.insert(
                self.database, details, uuid=uuid4().bytes, enrolled_at=now, edited_at=now
            )
            people.adopt_consent(self.database, person_id, consent)
            sample_rows.add(self.database, person_id, encoded)
            return self.person(person_id)

    def add_samples(self, person_id: int, samples: Sequence[NewSample]) -> None:
        """Like any change to a person's samples, this drops their templates."""
        encoded = [EncodedSample.of(sample) for sample in samples]
        with self._changing(person_id):
            sample_rows.add(self.database, person_id, encoded)

    def delete_sample(self, sample_id: int) -> None:
        with self.transaction():
            sample_rows.delete(self.database, sample_id)

    def update(
        self,
        person_id: int,
        *,
        name: str | None = None,
        reference: str | None = None,
        notes: str | None = None,
    ) -> None:
        with self._changing(person_id) as old:
            details = Details.clean(
                old.name if name is None else name,
                old.reference if reference is None else reference,
                old.notes if notes is None else notes,
            )
            if details != Details.of(old):
                people.edit(self.database, person_id, details)

    def renew(self, person_id: int, consent: Consent) -> None:
        with self._changing(person_id):
            people.set_consent(self.database, person_id, consent)

    def merge(self, keep_id: int, other_id: int) -> None:
        """Give one person the other's samples, history and notes, and the later of the consents."""
        if keep_id == other_id:
            raise GalleryError("A person cannot be merged with themselves.")
        with self._changing(keep_id) as kept:
            details = Details.of(kept).joined(Details.of(self.person(other_id)))
            people.edit(self.database, keep_id, details)
            people.adopt_consent(self.database, keep_id, self.consent(other_id))
            sample_rows.hand_over(self.database, other_id, keep_id)
            self.database.run("UPDATE attempt SET person = ? WHERE person = ?", keep_id, other_id)
            people.delete(self.database, other_id)

    def remove(self, person_id: int) -> None:
        """Erase a person with their samples, templates and history."""
        with self._changing(person_id):
            people.delete(self.database, person_id)

    def store_templates(self, person_id: int, templates: Mapping[str, Array]) -> None:
        """By recognizer name. An empty array says that the person has nothing for that one."""
        with self._changing(person_id):
            template_rows.store(self.database, person_id, templates)

    def templates(self, recognizer: str, ids: Collection[int] | None = None) -> dict[int, Array]:
        """Read-only arrays in order of person ID, the empty ones included."""
        return template_rows.load(self.database, recognizer, ids)

    def lacking(self, recognizers: Collection[str]) -> list[int]:
        """The people for whom some of these recognizers have stored nothing yet."""
        return template_rows.lacking(self.database, recognizers)

    def prune_templates(self, current: Collection[str]) -> None:
        """Given `sface/2/abcd`, drop the templates of every other `sface/...`."""
        for name in template_rows.outdated(self.database, current):
            with self.transaction():
                template_rows.drop(self.database, name)

    def revision(self) -> int:
        return int(self.database.value("SELECT coalesce(max(revision), 0) FROM change"))

    def changes(self, since: int) -> tuple[int, set[int]]:
        """The present revision, and who was added, changed or removed after revision `since`."""
        with self.transaction(write=False):
            changed = self.database.column("SELECT person FROM change WHERE revision > ?", since)
            return self.revision(), set(changed)

    def setting(self, key: str, default: str) -> str:
        value = self.database.value("SELECT value FROM setting WHERE key = ?", key)
        return default if value is None else str(value)

    def set_setting(self, key: str, value: str) -> None:
        self.database.run("REPLACE INTO setting VALUES (?, ?)", key, clean_text(value, "A setting"))

    @contextmanager
    def _changing(self, person_id: int) -> Iterator[Person]:
        with self.transaction():
            yield self.person(person_id)
