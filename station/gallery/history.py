"""The history of attempts to be recognized. It keeps no sample, and copies no name."""

import math
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import bindparam, func, select

from station.core.iterables import batched
from station.core.progress import Progress, silent
from station.core.reasons import Reason
from station.errors import GalleryError
from station.gallery import attempts, changes, counters, listing, people, tables
from station.gallery.attempts import EncodedAttempt, decode_reason, encode_reason
from station.gallery.codec import to_time
from station.gallery.database import Database
from station.gallery.listing import Row, Selection
from station.gallery.records import Attempt, Person, Sort, Source

_PAGE = 100
"""How many attempts are unsealed at a time."""

_c = tables.attempts.c
_OLDEST = select(func.min(_c.at))
# An attempt whose event still waits to be sent outlasts the retention, or the event would go too.
_WAITING = select(tables.outbox.c.attempt).where(tables.outbox.c.attempt.is_not(None))
_IS_EXPIRED = (_c.at < bindparam("before")) & _c.id.not_in(_WAITING)
_COUNT_EXPIRED = select(func.count()).where(_IS_EXPIRED)
_SOME_EXPIRED = select(_c.id).where(_IS_EXPIRED).order_by(_c.at).limit(bindparam("limit"))
_ERASE = tables.attempts.delete().where(_c.id.in_(bindparam("ids", expanding=True)))


class AttemptLog:
    """A gallery's attempts, as `Gallery.history`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self,
        *,
        decision: str,
        reason: Reason | None,
        method: str,
        person_id: int | None,
        score: float | None,
        source: Source,
        desk: str,
        live: bool | None = None,
        digits: bool | None = None,
        uuid: bytes | None = None,
        at: float | None = None,
    ) -> int:
        """Add an attempt, and return its ID. The parameters are the fields of `Attempt`.

        If the person was removed a moment ago, the attempt names nobody. An attempt that was made
        earlier brings its own `uuid`, and its time `at` in seconds since 1970. A UUID that the
        history has is refused, so ask `id_of` first.
        """
        attempt = EncodedAttempt(
            uuid=uuid or uuid4().bytes,
            at=time.time() if at is None else at,
            decision=str(decision),
            method=str(method),
            score=None if score is None or math.isnan(score) else float(score),
            source=Source(source).value,
            desk=_storable(desk),
            live=None if live is None else bool(live),
            digits=None if digits is None else bool(digits),
            disputed=False,
            disputed_at=0.0,
            corrects=None,
            reason=encode_reason(reason),
        )
        with self._database.transaction():
            found = self._database.select(tables.people, id=person_id)
            return attempts.insert(self._database, found[0].id if found else None, [attempt])[0]

    def id_of(self, uuid: bytes) -> int | None:
        """The ID of the attempt with this UUID, if the history has it."""
        return next((row.id for row in self._database.select(tables.attempts, uuid=uuid)), None)

    def add_correction(
        self, attempt_id: int, person_id: int, source: Source | None, desk: str
    ) -> int:
        """Add a match that names the right person for an attempt, and return its ID.

        It has that attempt's time. The correction of a correction points to the first version.
        """
        with self._database.transaction():
            wrong = attempts.unseal(self._database, self._row(attempt_id))
            right = EncodedAttempt(
                uuid=uuid4().bytes,
                at=wrong.at,
                decision="match",
                method="",
                score=None,
                source=source.value if source else None,
                desk=_storable(desk),
                live=None,
                digits=None,
                disputed=False,
                disputed_at=0.0,
                corrects=wrong.corrects or wrong.uuid,
                reason="",
            )
            return attempts.insert(self._database, person_id, [right])[0]

    def dispute(self, attempt_id: int, *, disputed: bool = True) -> None:
        """Record that the operator says that this attempt named the wrong person, or undo that."""
        with self._database.transaction():
            row = self._row(attempt_id)
            # Later than the last change, even if that came from a desk whose clock runs ahead.
            now = max(time.time(), attempts.unseal(self._database, row).disputed_at + 0.001)
            attempts.set_disputed(self._database, row, disputed, now)

    def get(self, attempt_id: int) -> Attempt:
        """The attempt with this ID. Raises `GalleryError` if there is none."""
        with self._database.transaction(write=False):
            return self._opened([self._row(attempt_id)], {})[0]

    def versions(self, attempt_id: int) -> list[Attempt]:
        """An attempt, what it corrects and what corrects either, with the original first."""
        database = self._database
        with database.transaction(write=False):
            for row in database.select(tables.attempts, id=attempt_id):
                # They share their time, which has an index.
                same_time = database.select(tables.attempts, at=row.at)
                corrects = {r.id: attempts.unseal(database, r).corrects for r in same_time}
                first = corrects[row.id] or row.uuid
                kin = [other for other in same_time if first in (other.uuid, corrects[other.id])]
                return self._opened(sorted(kin, key=lambda r: (bool(corrects[r.id]), r.id)), {})
        return []

    def recent(self, limit: int) -> list[Attempt]:
        """The latest `limit` attempts, newest first. A negative limit gives all."""
        return list(islice(self.find(Selection(), Sort.TIME, True), None if limit < 0 else limit))

    def find(
        self, wanted: Selection, sort: Sort, descending: bool, progress: Progress = silent
    ) -> Iterator[Attempt]:
        """The attempts in order, read a page at a time. One that is erased meanwhile is missed."""
        ids = listing.ids(self._database, wanted, sort, descending, progress)
        known: dict[int, Person] = {}
        for page in batched(ids, _PAGE):
            with self._database.transaction(write=False):
                rows = {row.id: row for row in self._database.rows(attempts.BY_IDS, {"ids": page})}
                opened = self._opened([rows[id] for id in page if id in rows], known)
            yield from opened

    def rows(self, wanted: Selection) -> Iterator[Row]:
        """The bare columns of the attempts, oldest first, which is much quicker than `find`."""
        return listing.by_time(self._database, wanted, False)

    def revision(self) -> object:
        """A value that differs after a new attempt, an erasure, an edit, or an audited change."""
        database = self._database
        with database.transaction(write=False):
            counts = (counters.last(database, table) for table in (tables.attempts, tables.audit))
            return *counts, changes.revision(database), database.value(_OLDEST)

    def count_before(self, moment: float) -> int:
        """How many attempts `erase_before` can erase."""
        return int(self._database.value(_COUNT_EXPIRED, {"before": moment}))

    def erase_before(self, moment: float, limit: int) -> int:
        """Erase up to `limit` of the attempts before `moment`, and return how many went."""
        with self._database.transaction():
            ids = self._database.column(_SOME_EXPIRED, {"before": moment, "limit": limit})
            return self._database.run(_ERASE, {"ids": ids}) if ids else 0

    def _row(self, attempt_id: int) -> Any:
        if not (rows := self._database.select(tables.attempts, id=attempt_id)):
            raise GalleryError(f"The history has no attempt {attempt_id}.")
        return rows[0]

    def _opened(self, rows: Sequence[Any], known: dict[int, Person]) -> list[Attempt]:
        """Unseal rows and name their people, who are kept in `known`. Needs a transaction."""
        database = self._database
        if new := {row.person for row in rows if row.person and row.person not in known}:
            known.update({person.id: person for person in people.among(database, new)})
        return [_attempt(r.id, attempts.unseal(database, r), known.get(r.person)) for r in rows]


def _storable(desk: str) -> str:
    return desk.encode(errors="replace").decode()


def _attempt(attempt_id: int, stored: EncodedAttempt, person: Person | None) -> Attempt:
    return Attempt(
        id=attempt_id,
        at=to_time(stored.at),
        decision=stored.decision,
        reason=decode_reason(stored.reason),
        method=stored.method,
        person_id=person.id if person else None,
        name=person.name if person else "",
        score=stored.score,
        disputed=stored.disputed,
        source=Source(stored.source) if stored.source else None,
        desk=stored.desk,
        live=stored.live,
        digits=stored.digits,
        reference=person.reference if person else "",
        uuid=str(UUID(bytes=stored.uuid)),
        corrects=str(UUID(bytes=stored.corrects)) if stored.corrects else None,
    )
