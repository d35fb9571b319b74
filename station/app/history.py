"""The attempts that were made at a desk: finding them, correcting them, and erasing old ones."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import chain, islice
from typing import Any

from station.app import attendance
from station.app.attendance import Attendance, period
from station.app.backlog import NewAttempt
from station.app.events.dispatch import Events
from station.app.guard import Guard
from station.app.inputs import PathLike
from station.app.link import Link
from station.app.people import People, Who
from station.app.preferences import desk_name
from station.app.spreadsheets import export_csv
from station.core import wording
from station.core.csv_writer import Value
from station.core.progress import Progress, silent
from station.engine.result import Decision, Result
from station.errors import GalleryError, UnconfirmedError
from station.gallery import clock
from station.gallery.attempts import decode_reason
from station.gallery.listing import Selection
from station.gallery.names import searchable
from station.gallery.records import AT_THE_DESK, Action, Attempt, Person, Sort, Source
from station.gallery.settings import checked
from station.gallery.store import Gallery
from station.gallery.turns import PAUSE_SECONDS

_HEADER = (
    *("time (UTC)", "decision", "reason", "method", "person ID", "name", "score", "disputed"),
    *("reference", "source", "desk", "local time", "arrival", "correction"),
)
_ERASED_WITH_EACH = 10
"""Expired attempts that go with each new one, for programs that never call `erase_expired`."""
_ERASED_AT_ONCE = 500
_RECENT_ENTRIES = 1000
"""How much of the audit log is searched for a merge."""


class History:
    """A desk's attempts, as `Desk.history`. No picture, sound or template of one is stored.

    An arrival is a match at the desk, by walk-up or by hand, that is not disputed. Days are those
    of this computer's time zone.
    """

    def __init__(self, gallery: Gallery, link: Link, events: Events, guard: Guard) -> None:
        self._gallery, self._stored, self._link = gallery, gallery.history, link
        self._events, self._guard, self._people = events, guard, People(gallery, guard)

    def record(self, result: Result, source: Source) -> int | None:
        """Add an attempt with its event, and return its ID.

        None means that the gallery's server did not take it in time, and that it is kept for later.
        """
        return self._link.record(NewAttempt.of(result, source, self._events.named), self.store)

    def store(self, attempt: NewAttempt) -> int:
        """Add an attempt with its event, unless it is there already, and return its ID."""
        uuid = bytes.fromhex(attempt.uuid)
        with self._gallery.transaction():
            if (attempt_id := self._stored.id_of(uuid)) is not None:
                return attempt_id
            attempt_id = self._stored.record(
                decision=attempt.decision,
                reason=decode_reason(attempt.reason),
                method=attempt.method,
                person_id=attempt.person_id and self._successor(attempt.person_id),
                score=attempt.score,
                source=Source(attempt.source),
                desk=attempt.desk,
                live=attempt.live,
                digits=attempt.digits,
                uuid=uuid,
                at=attempt.at,
            )
            self._events.announce(attempt_id, attempt.receivers)
            clock.note(self._gallery.database)
            self._erase_some(_ERASED_WITH_EACH)
        return attempt_id

    def check_in(self, who: Who) -> Attempt:
        """Record on the operator's word that someone is here now. They need have no samples."""
        with self._gallery.transaction():
            person = self._active(who)
            attempt_id = self.store(
                NewAttempt(Decision.MATCH, Source.BY_HAND, person.id, receivers=self._events.named)
            )
            self._gallery.audit.record(Action.CHECKED_IN, person.id)
            return self._stored.get(attempt_id)

    def dispute(self, attempt_id: int) -> None:
        """Mark a match as wrong: the operator says that it was not this person."""
        with self._gallery.transaction():
            self._mark(self._match(attempt_id), disputed=True)

    def undo_dispute(self, attempt_id: int) -> None:
        """Let a disputed match stand again. Any correction of it is withdrawn."""
        with self._gallery.transaction():
            attempt = self._match(attempt_id)
            for other in self._stored.versions(attempt_id):
                if other.id != attempt_id:
                    self._mark(other, disputed=True)
            self._mark(attempt, disputed=False)

    def correct(self, attempt_id: int, who: Who) -> Attempt:
        """Say who it really was. The match is disputed, and they get an attempt at its time."""
        with self._gallery.transaction():
            wrong, person = self._match(attempt_id), self._people.find(who)
            versions = self._stored.versions(attempt_id)
            if earlier := [other.id for other in versions if other.person_id == person.id]:
                self.undo_dispute(earlier[0])
                return self._stored.get(earlier[0])
            for other in versions:
                self._mark(other, disputed=True)
            # The correction of a test is no arrival either.
            source = Source.BY_HAND if wrong.source in AT_THE_DESK else wrong.source
            new_id = self._stored.add_correction(attempt_id, person.id, source, desk_name())
            self._events.announce(new_id)
            self._gallery.audit.record(Action.CORRECTED, person.id, wrong.person_id)
            return self._stored.get(new_id)

    def versions(self, attempt_id: int) -> list[Attempt]:
        """An attempt and its corrections, or nothing if it is erased. At most one is undisputed."""
        return self._stored.versions(attempt_id)

    def recent(self, limit: int = 1000) -> list[Attempt]:
        """The latest attempts, newest first."""
        return self._stored.recent(limit)

    def find(
        self,
        *,
        since: date | None = None,
        until: date | None = None,
        person: Who | None = None,
        text: str = "",
        arrivals_only: bool = False,
        sort: Sort | str = Sort.TIME,
        descending: bool = False,
        progress: Progress = silent,
    ) -> Iterator[Attempt]:
        """The attempts that fit every filter. They are read only as the iterator is advanced.

        Args:
            since: The first day.
            until: The last day, which is included.
            person: Only the attempts that name this person.
            text: Words that must all be in the name or the reference, whatever their accents.
            arrivals_only: Leave out refusals, disputed matches, and tests from files.
            sort: `time`, `person`, `outcome`, `source`, `desk` or `score`.
            descending: Reverse the order, so that for `time` the newest is first.
            progress: Called as it reads. It cancels by raising `CancelledError`.
        """
        is_narrowed = person is not None or text.strip()
        ids = {one.id for one in self._matching(person, text)} if is_narrowed else None
        wanted = Selection(*period(since, until), ids, arrivals_only)
        return self._stored.find(wanted, Sort(sort), descending, progress)

    def latest_arrivals(self, count: int) -> list[Attempt]:
        """Today's arrivals, newest first. A disputed one is listed until it is corrected."""
        today = self.find(since=date.today(), descending=True)
        named = (one for one in today if one.person_id and one.source in AT_THE_DESK)
        standing = (one for one in named if not one.disputed or not self._is_replaced(one))
        return list(islice(standing, count))

    def summary(
        self,
        since: date | None = None,
        until: date | None = None,
        *,
        person: Who | None = None,
        text: str = "",
    ) -> list[Attendance]:
        """For each day and person: when they were first and last seen, or that they did not come.

        Args:
            since: The first day. By default it is `until`, or today.
            until: The last day. By default it is `since`.
            person: As for `find`.
            text: As for `find`.
        """
        first, everyone = since or until or date.today(), self._matching(person, text)
        return list(attendance.attendance(self._gallery, everyone, first, until or first))

    def revision(self) -> object:
        """A value that differs once any program has changed the history, or a name in it."""
        return self._stored.revision()

    def write_csv(self, path: PathLike, attempts: Iterable[Attempt] | None = None) -> None:
        """Write attempts from `find`, or all, for a spreadsheet. The file is not encrypted."""
        rows = map(_row, self.find() if attempts is None else attempts)
        export_csv(self._gallery, self._guard, path, chain([_HEADER], rows), "history")

    def write_summary(self, path: PathLike, summary: Iterable[Attendance]) -> None:
        """Write what `summary` gave as CSV. The file is not encrypted."""
        rows = (line.to_row() for line in summary)
        export_csv(
            self._gallery, self._guard, path, chain([attendance.CSV_HEADER], rows), "summary"
        )

    def older_than(self, days: int) -> int:
        """How many attempts a retention of so many days would erase now. 0 days keeps them all."""
        return self._stored.count_before(self._cutoff(checked("history_days", days)))

    def require_harmless(self, days: Any) -> None:
        """Raise `UnconfirmedError` if a change of the retention to `days` would erase attempts."""
        if (count := self.older_than(days)) > self.older_than(self._days):
            raise UnconfirmedError(
                f"With that retention, {count:,} {'attempt' if count == 1 else 'attempts'} "
                "would be erased from the history for good."
            )

    def keep_for(self, days: int, *, confirm: bool = False, progress: Progress = silent) -> int:
        """Set the history's retention, erase what is older, and return how many attempts went.

        Args:
            days: 0 keeps everything.
            confirm: Without it, a change that erases attempts is an `UnconfirmedError`.
            progress: Called with (stage, done, total).
        """
        self._guard.require()
        if not confirm:
            self.require_harmless(days)
        self._gallery.configure(history_days=days)
        return self.erase_expired(progress=progress)

    def erase_expired(self, *, progress: Progress = silent) -> int:
        """Erase the attempts that are past the retention, and return how many those were."""
        with suppress(GalleryError):  # A gallery that cannot be written may have none to erase.
            clock.note(self._gallery.database)
        total, done = self.older_than(self._days), 0
        while done < total and (count := self._erase_some(_ERASED_AT_ONCE)):
            done += count
            progress("Erasing old attempts", min(done, total), total)
            time.sleep(PAUSE_SECONDS)
        return done

    @property
    def _days(self) -> int:
        return self._gallery.settings().history_days

    def _cutoff(self, days: int) -> float:
        return clock.trusted_now(self._gallery.database) - days * 86_400 if days else 0.0

    def _erase_some(self, limit: int) -> int:
        with self._gallery.transaction():  # The retention may have been lengthened meanwhile.
            return self._stored.erase_before(self._cutoff(self._days), limit)

    def _successor(self, person_id: int) -> int:
        """Whom this person has been merged into since an attempt named them, or else their ID."""
        if not self._gallery.sample_counts(person_id):
            for entry in reversed(self._gallery.audit.recent(_RECENT_ENTRIES)):
                if (entry.action, entry.other_id) == (Action.MERGED, person_id):
                    person_id = entry.person_id or person_id
        return person_id

    def _active(self, who: Who) -> Person:
        if not (person := self._people.find(who)).active:
            raise GalleryError(f"{person.name} is inactive; make them active first.")
        return person

    def _match(self, attempt_id: int) -> Attempt:
        if (attempt := self._stored.get(attempt_id)).person_id is None:
            raise GalleryError(f"Attempt {attempt_id} named nobody; check the person in by hand.")
        return attempt

    def _mark(self, attempt: Attempt, *, disputed: bool) -> None:
        if attempt.disputed != disputed:
            self._stored.dispute(attempt.id, disputed=disputed)
            self._events.announce_dispute(attempt.id)
            what = "not this person" if disputed else "dispute undone"
            self._gallery.audit.record(Action.CORRECTED, attempt.person_id, details=[what])

    def _is_replaced(self, disputed: Attempt) -> bool:
        """Whether another version is listed for it: the one that stands, or else the first."""
        versions = self.versions(disputed.id)
        return versions[:1] != [disputed] or not all(other.disputed for other in versions)

    def _matching(self, person: Who | None, text: str) -> list[Person]:
        everyone = self._gallery.people() if person is None else [self._people.find(person)]
        if words := searchable(text).split():
            keys = ((one, searchable(f"{one.name} {one.reference}")) for one in everyone)
            return [one for one, key in keys if all(word in key for word in words)]
        return everyone


def as_json(attempt: Attempt) -> dict[str, Any]:
    """An attempt as `station history --json` prints it, under the names that a result uses."""
    is_number = attempt.score is not None and math.isfinite(attempt.score)
    return {
        "attempt_id": attempt.id,
        "time": attempt.at.isoformat(),
        "decision": attempt.decision,
        "subject": attempt.name or None,
        "subject_id": attempt.person_id,
        "reference": attempt.reference or None,
        "reason": wording.sentence(attempt.reason),
        "reason_code": attempt.reason.code.value if attempt.reason else None,
        "method": attempt.method or None,
        "score": attempt.score if is_number else None,
        "live": attempt.live,
        "digits": attempt.digits,
        "source": attempt.source,
        "desk": attempt.desk or None,
        "arrival": attempt.is_arrival,
        "disputed": attempt.disputed,
        "event_id": attempt.uuid,
        "corrects": attempt.corrects,
    }


def _row(attempt: Attempt) -> tuple[Value, ...]:
    return (
        f"{attempt.at:%Y-%m-%d %H:%M:%S}",
        attempt.decision,
        wording.sentence(attempt.reason),
        attempt.method,
        attempt.person_id,
        attempt.name,
        None if attempt.score is None else round(attempt.score, 4),
        "yes" if attempt.disputed else "no",
        attempt.reference,
        attempt.source,
        attempt.desk,
        f"{attempt.at.astimezone():%Y-%m-%d %H:%M:%S}",
        "yes" if attempt.is_arrival else "no",
        "yes" if attempt.corrects else "no",
    )
