"""What operators did to a gallery. It outlasts erasure, so it holds IDs and never a name."""

import json
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import Executable, select

from station.gallery import counters, people
from station.gallery.codec import to_time
from station.gallery.database import Database
from station.gallery.records import Action, AuditEntry
from station.gallery.sealing import row_context
from station.gallery.tables import audit


class EncodedEntry(NamedTuple):
    """An entry as it is stored and exported."""

    uuid: bytes
    at: float
    desk: str
    action: str
    person: int | None
    other_person: int | None
    details: str
    """A JSON list of words."""


class AuditLog:
    """A gallery's audit log, as `Gallery.audit`.

    Attributes:
        desk_name: Gives the name that new entries bear.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self.desk_name: Callable[[], str] = str

    def record(
        self,
        action: Action,
        person_id: int | None = None,
        other_id: int | None = None,
        *,
        details: Iterable[str] = (),
    ) -> None:
        """Add an entry. `details` name fields or modalities, and never hold their values."""
        ids = (None if id is None else int(id) for id in (person_id, other_id))
        desk = self.desk_name().encode(errors="replace").decode()
        words = json.dumps(sorted({*details}))
        entry = EncodedEntry._make([uuid4().bytes, time.time(), desk, action.value, *ids, words])
        with self._database.transaction():
            self._insert(entry)

    def record_each(self, action: Action, person_ids: Iterable[int]) -> None:
        """Add an entry with no details for each of many people."""
        now, desk = time.time(), self.desk_name().encode(errors="replace").decode()
        entries = (
            EncodedEntry(uuid4().bytes, now, desk, action.value, id, None, "[]")
            for id in person_ids
        )
        with self._database.transaction():
            self._insert(*entries)

    def recent(self, limit: int) -> list[AuditEntry]:
        """The latest `limit` entries, newest first, with present names. A negative limit is all."""
        query = select(audit).order_by(audit.c.at.desc(), audit.c.id.desc())
        with self._database.transaction(write=False):
            entries = self._read(query if limit < 0 else query.limit(limit))
            found = people.among(self._database, {e.person for e in entries if e.person})
        names: dict[int | None, str] = {person.id: person.name for person in found}
        return [
            AuditEntry(
                at=to_time(entry.at),
                desk=entry.desk,
                action=entry.action,
                person_id=entry.person,
                name=names.get(entry.person, ""),
                other_id=entry.other_person,
                details=tuple(json.loads(entry.details)),
            )
            for entry in entries
        ]

    def encoded(self) -> list[EncodedEntry]:
        """Every entry, for an export."""
        return self._read(select(audit).order_by(audit.c.id))

    def merge(self, entry: EncodedEntry, id_here: Callable[[int], int | None]) -> None:
        """Store an export's entry if it is new. `id_here` translates its IDs, where it can."""
        if not self._database.select(audit, uuid=entry.uuid):
            person, other = (id and id_here(id) for id in (entry.person, entry.other_person))
            self._insert(entry._replace(person=person, other_person=other))

    def _insert(self, *entries: EncodedEntry) -> None:
        database = self._database
        numbered = zip(counters.take(database, audit, len(entries)), entries, strict=True)
        database.insert(audit, *(to_row(database, id, entry) for id, entry in numbered))

    def _read(self, query: Executable) -> list[EncodedEntry]:
        return [unseal(self._database, row) for row in self._database.rows(query)]


def to_row(database: Database, entry_id: int, entry: EncodedEntry) -> dict[str, object]:
    """An entry as a row of the table. A server learns only its time."""
    if database.is_trusted:
        context = row_context("audit", *entry[:-1])
        shown, sealed = entry, database.cipher.seal(entry.details.encode(), context)
    else:
        shown = EncodedEntry(entry.uuid, float(entry.at), "", "", None, None, "")
        sealed = database.cipher.seal_values(entry[2:], row_context("audit", *shown[:-1]))
    return shown._asdict() | {"id": entry_id, "details": sealed}


def unseal(database: Database, row: Any) -> EncodedEntry:
    """The reverse of `to_row`. Raises `GalleryError` if the row was altered."""
    _, *clear, sealed = row
    context = row_context("audit", *clear)
    if database.is_trusted:
        return EncodedEntry._make([*clear, database.cipher.unseal(sealed, context).decode()])
    return EncodedEntry._make([*clear[:2], *database.cipher.unseal_values(sealed, context)])
