"""The history of attempts to be recognized. It keeps no sample, and copies no name."""

import math
import time
from uuid import uuid4

from sqlalchemy import select

from station.core.reasons import Reason
from station.errors import GalleryError
from station.gallery import attempts, people, tables
from station.gallery.attempts import EncodedAttempt, decode_reason, encode_reason
from station.gallery.codec import to_time
from station.gallery.database import Database
from station.gallery.records import Attempt, Source


class History:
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
    ) -> int:
        """Add an attempt, and return its ID. The parameters are the fields of `Attempt`.

        If the person was removed a moment ago, the attempt names nobody.
        """
        attempt = EncodedAttempt(
            uuid=uuid4().bytes,
            at=time.time(),
            decision=str(decision),
            method=str(method),
            score=None if score is None or math.isnan(score) else float(score),
            source=Source(source).value,
            desk=desk.encode(errors="replace").decode(),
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

    def dispute(self, attempt_id: int) -> None:
        """Record that the operator says that this attempt named the wrong person."""
        with self._database.transaction():
            if not (rows := self._database.select(tables.attempts, id=attempt_id)):
                raise GalleryError(f"The history has no attempt {attempt_id}.")
            attempts.set_disputed(self._database, rows[0], True, time.time())

    def recent(self, limit: int) -> list[Attempt]:
        """The latest `limit` attempts, newest first. A negative limit gives all."""
        database, table = self._database, tables.attempts
        query = select(table).order_by(table.c.at.desc(), table.c.id.desc())
        with database.transaction(write=False):
            rows = database.rows(query if limit < 0 else query.limit(limit))
            names = {id: people.get(database, id).name for id in {r.person for r in rows} if id}
        return [
            _attempt(row.id, attempts.unseal(database, row), row.person, names.get(row.person, ""))
            for row in rows
        ]


def _attempt(attempt_id: int, stored: EncodedAttempt, person_id: int | None, name: str) -> Attempt:
    return Attempt(
        id=attempt_id,
        at=to_time(stored.at),
        decision=stored.decision,
        reason=decode_reason(stored.reason),
        method=stored.method,
        person_id=person_id,
        name=name,
        score=stored.score,
        disputed=stored.disputed,
        source=Source(stored.source) if stored.source else None,
        desk=stored.desk,
        live=stored.live,
        digits=stored.digits,
    )
