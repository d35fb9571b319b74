"""The one schema of an event, and how a decision or a correction becomes one."""

import time
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any, Self
from uuid import UUID, uuid4

from station.app.preferences import desk_name
from station.core.reasons import Reason
from station.engine.result import Result
from station.gallery.attempts import EncodedAttempt, decode_reason
from station.gallery.outbox import Entry
from station.gallery.records import Person, Source

LATE_SECONDS = 5.0
"""An event that is sent later than this after its time is late: the visitor may have gone."""

CORRECTIONS = DISPUTED, UNDISPUTED, CORRECTED = ("disputed", "undisputed", "corrected")
"""The decisions of corrections. None is `match`, so that no correction opens a door."""
CHECKED_IN = "checked_in"
"""Nor is a check-in by hand a `match`, since anyone at the keyboard can make one."""
TEST, REPLAY = "test", "replay"


@dataclass(frozen=True)
class Event:
    """A decision, a correction or a test, as every receiver gets it."""

    id: str
    """A UUID. It is the same for every receiver, and each time that the event is sent."""
    time: datetime
    """When it happened, in UTC."""
    desk: str
    decision: str
    """`match`, `unknown`, `conflict` or `retry`; `checked_in`; one of `CORRECTIONS`; or `test`."""
    reason_code: str | None
    person: str | None
    """Their name at the time of sending."""
    person_id: int | None
    reference: str | None
    live: bool | None
    digits: bool | None
    source: str
    """`walk_up`, `by_hand`, `file`, `command`, `replay` or `test`."""
    late: bool
    corrects: str | None
    """For a correction, the ID of the event that it corrects."""

    @classmethod
    def as_of_now(cls, entry: Entry, person: Person | None) -> Self:
        """The event in `entry`, to be sent at once."""
        return cls(
            id=str(UUID(bytes=entry.uuid)),
            time=datetime.fromtimestamp(entry.at, UTC),
            person=person.name if person else None,
            person_id=person.id if person else None,
            reference=(person.reference or None) if person else None,
            late=abs(time.time() - entry.at) > LATE_SECONDS,  # The clock may have been set back.
            **entry.details,
        )

    def to_dict(self) -> dict[str, Any]:
        """As a webhook and an MQTT broker get it, in JSON."""
        moment = self.time.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return asdict(self) | {"time": moment}


def of_attempt(attempt_id: int, attempt: EncodedAttempt, person_id: int | None) -> Entry:
    """A new attempt's event. It takes the attempt's UUID, by which a correction can name it."""
    decision = CHECKED_IN if attempt.source == Source.BY_HAND else attempt.decision
    details = _details(
        CORRECTED if attempt.corrects else decision,
        attempt.source or "",
        desk=attempt.desk,
        reason=decode_reason(attempt.reason),
        live=attempt.live,
        digits=attempt.digits,
        corrects=attempt.corrects,
    )
    at = time.time() if attempt.corrects else attempt.at  # A correction has the arrival's time.
    return Entry(attempt.uuid, at, person_id, attempt_id, details)


def of_dispute(attempt_id: int, attempt: EncodedAttempt, person_id: int | None) -> Entry:
    """The event for "not this person", or for its undoing if `attempt` is not disputed now."""
    decision = DISPUTED if attempt.disputed else UNDISPUTED
    details = _details(decision, Source.BY_HAND, corrects=attempt.uuid)
    return Entry(uuid4().bytes, time.time(), person_id, attempt_id, details)


def of_replay(result: Result) -> Entry:
    """The event for a recorded take, which has no attempt."""
    details = _details(
        result.decision, REPLAY, reason=result.reason, live=result.live, digits=result.digits
    )
    person_id = result.subject.id if result.subject else None
    return Entry(uuid4().bytes, time.time(), person_id, None, details)


def of_test() -> Entry:
    """An event that names nobody."""
    return Entry(uuid4().bytes, time.time(), None, None, _details(TEST, TEST))


def _details(
    decision: str,
    source: str,
    *,
    desk: str = "",
    reason: Reason | None = None,
    live: bool | None = None,
    digits: bool | None = None,
    corrects: bytes | None = None,
) -> dict[str, Any]:
    return {
        "desk": desk or desk_name(),
        "decision": str(decision),
        "reason_code": reason.code.value if reason else None,
        "live": None if live is None else bool(live),
        "digits": None if digits is None else bool(digits),
        "source": str(source),
        "corrects": str(UUID(bytes=corrects)) if corrects else None,
    }
