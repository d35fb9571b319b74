"""Events that wait to be sent: a queue for each receiver, and how its last delivery went.

A row holds no name, and is erased with its person or attempt. Only the program that has claimed
the first row of a queue may send from it, which keeps the order and prevents double sending.
"""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select

from station.errors import GalleryError
from station.gallery import attempts, counters, people, tables
from station.gallery.addresses import KINDS
from station.gallery.attempts import EncodedAttempt
from station.gallery.database import Database
from station.gallery.records import Person
from station.gallery.sealing import row_context
from station.gallery.tables import outbox

MAX_WAITING = 10_000
"""The most events that wait for one receiver. Past that, the oldest are given up."""
MAX_DAYS = 30
"""How long an event waits before it is given up."""
CLAIM_SECONDS = 3.0
"""How long a claim lasts unless it is renewed, and so how long a killed sender holds others up."""
SERVER_FACTOR = 3
"""On a server it lasts so many times longer, since a network can delay its renewal for seconds."""

_IN_QUEUE = outbox.c.receiver == bindparam("queue")
_NEXT = select(outbox).where(_IN_QUEUE, outbox.c.id > bindparam("after")).order_by(outbox.c.id)
_NEXT = _NEXT.limit(1)
_COUNT = select(func.count()).select_from(outbox).where(_IN_QUEUE)
_OLDEST = select(outbox.c.id).where(_IN_QUEUE).order_by(outbox.c.id).limit(bindparam("count"))
_EXPIRED = select(outbox.c.receiver, outbox.c.id).where(outbox.c.at < bindparam("before"))
_DELIVERY = "delivery to "
"""Kept among the settings, under a name that no setting has and that no export takes."""


class Entry(NamedTuple):
    """An event without its person's name and reference."""

    uuid: bytes
    at: float
    person_id: int | None
    attempt_id: int | None
    details: Mapping[str, Any]
    """Anything that JSON can hold."""


@dataclass(frozen=True)
class Delivery:
    """How a receiver is doing. Times are seconds since 1970."""

    tried_at: float | None = None
    failure: str = ""
    """Why the last try failed, or nothing if it succeeded."""
    given_up: int = 0
    """How many events will never be sent: refused for good, too old or too many."""


class Outbox:
    """A gallery's waiting events, as `Gallery.outbox`. A `queue` is any name for a receiver."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def attempt(self, attempt_id: int) -> tuple[EncodedAttempt, int | None]:
        """An attempt to make an event of, and its person's ID."""
        if not (rows := self._database.select(tables.attempts, id=attempt_id)):
            raise GalleryError(f"The history has no attempt {attempt_id}.")
        return attempts.unseal(self._database, rows[0]), rows[0].person

    def add(self, queue: str, entry: Entry) -> None:
        """Put an event at the end of a queue, unless its person was removed a moment ago."""
        database = self._database
        with database.transaction():
            if entry.person_id and not database.select(tables.people, id=entry.person_id):
                return
            [id] = counters.take(database, outbox)
            database.insert(outbox, {"id": id, **self._row(queue, entry)})
            if (excess := self.count(queue) - MAX_WAITING) > 0:
                for oldest in database.column(_OLDEST, {"queue": queue, "count": excess}):
                    self.give_up(queue, oldest)

    def count(self, queue: str) -> int:
        """How many events wait in a queue."""
        return int(self._database.value(_COUNT, {"queue": queue}))

    def claim(self, queue: str, sender: str, *, take_over: bool = True) -> int | None:
        """Take or renew the right to send a queue's first event, and return that event's ID.

        None if the queue is empty or another's. With `take_over`, a lapsed claim is no obstacle.
        """

        def is_free(row: Any) -> bool:
            return row.claimed_by in (None, sender) or (take_over and self._seconds_left(row) <= 0)

        if (row := self._next(queue)) is None or not is_free(row):
            return None
        if row.claimed_by == sender and self._seconds_left(row) > self._claim_seconds * 0.75:
            return int(row.id)
        with self._database.transaction():
            row = self._next(queue)  # Another program may have been first.
            if row is None or not is_free(row):
                return None
            until = self._database.now() + self._claim_seconds
            self._database.update(outbox, {"id": row.id}, claimed_by=sender, claimed_until=until)
            return int(row.id)

    def release(self, queue: str, sender: str) -> None:
        """Give up any claim on a queue, so that others need not wait for it to lapse."""
        if (row := self._next(queue)) is not None and row.claimed_by == sender:
            mine = {"id": row.id, "claimed_by": sender}
            with self._database.transaction():
                self._database.update(outbox, mine, claimed_by=None, claimed_until=None)

    def first_id(self, queue: str, after: int = 0) -> int | None:
        """The ID of the first event of a queue, or of the first whose ID is above `after`."""
        return row.id if (row := self._next(queue, after)) else None

    def read(self, waiting_id: int) -> tuple[Entry, Person | None] | None:
        """An event, and its person as they are now. None if it has been erased."""
        with self._database.transaction(write=False):
            for row in self._database.select(outbox, id=waiting_id):
                person = people.lookup(self._database, row.person) if row.person else None
                return self._entry(row), person
        return None

    def remove(self, waiting_id: int) -> None:
        """Take out an event that has been delivered."""
        self._database.delete(outbox, id=waiting_id)

    def give_up(self, queue: str, waiting_id: int) -> None:
        """Take out an event that will never be delivered, and count it."""
        with self._database.transaction():
            removed, old = self._database.delete(outbox, id=waiting_id), self.delivery(queue)
            self._store(queue, replace(old, given_up=old.given_up + removed))

    def expire(self) -> None:
        """Give up every event that is older than `MAX_DAYS`, also those that nobody sends."""
        if expired := self._database.rows(_EXPIRED, {"before": time.time() - MAX_DAYS * 86_400}):
            with self._database.transaction():
                for queue, waiting_id in expired:
                    self.give_up(queue, waiting_id)

    def clear(self, queue: str) -> None:
        """Empty a queue."""
        self._database.delete(outbox, receiver=queue)

    def readdress(self, queue: str, address: str) -> None:
        """Forget how the old address did. Events wait for the new one, if there is one."""
        self._database.delete(tables.settings, name=_DELIVERY + queue)
        if not address:
            self.clear(queue)

    def hand_over(self, giver: int, receiver: int) -> None:
        """Make the events of the person `giver` those of `receiver`. Needs a transaction."""
        for row in self._database.select(outbox, person=giver):
            entry = self._entry(row)._replace(person_id=receiver)
            self._database.update(outbox, {"id": row.id}, **self._row(row.receiver, entry))

    def delivery(self, queue: str) -> Delivery:
        """How a receiver is doing, whichever program sends to it."""
        for name, sealed in self._database.select(tables.settings, name=_DELIVERY + queue):
            return Delivery(**json.loads(self._database.cipher.unseal(sealed, f"setting {name}")))
        return Delivery()

    def note(self, queue: str, failure: str = "") -> None:
        """Record a try to deliver, and why it failed if it did."""
        with self._database.transaction():
            self._store(queue, replace(self.delivery(queue), tried_at=time.time(), failure=failure))

    @property
    def _claim_seconds(self) -> float:
        return CLAIM_SECONDS * (1 if self._database.path else SERVER_FACTOR)

    def _seconds_left(self, row: Any) -> float:
        """Of the claim on a row. One that would outlast any real claim dates from a wrong clock."""
        left: float = (row.claimed_until or 0) - self._database.now()
        return left if left < 10 * self._claim_seconds else 0

    def _next(self, queue: str, after: int = 0) -> Any:
        return next(iter(self._database.rows(_NEXT, {"queue": queue, "after": after})), None)

    def _row(self, queue: str, entry: Entry) -> dict[str, object]:
        context = row_context("event", queue, *entry[:-1])
        sealed = self._database.cipher.seal(json.dumps(entry.details).encode(), context)
        columns = ("uuid", "at", "person", "attempt", "details", "receiver")
        return dict(zip(columns, (*entry[:-1], sealed, queue), strict=True))

    def _entry(self, row: Any) -> Entry:
        plain = (row.uuid, row.at, row.person, row.attempt)
        details = self._database.cipher.unseal(
            row.details, row_context("event", row.receiver, *plain)
        )
        return Entry(*plain, json.loads(details))

    def _store(self, queue: str, delivery: Delivery) -> None:
        if queue in KINDS:  # A receiver for one run leaves nothing behind.
            name = _DELIVERY + queue
            sealed = self._database.cipher.seal(
                json.dumps(asdict(delivery)).encode(), f"setting {name}"
            )
            self._database.delete(tables.settings, name=name)
            self._database.insert(tables.settings, {"name": name, "value": sealed})
