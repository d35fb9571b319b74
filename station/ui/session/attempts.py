"""Follows the desk's history, so that the GUI thread never waits for it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date

from PySide6.QtCore import QObject, QTimer, Signal

from station.app.desk import Desk
from station.core.progress import Progress
from station.errors import OutOfReachError
from station.gallery.records import Attempt, Person
from station.ui.session.notices import Notices
from station.ui.session.records import refresh_interval
from station.ui.tasks import Tasks

LATEST = 4
"""How many of today's arrivals are kept at hand."""
ERASE_MILLISECONDS = 60_000


class Attempts(QObject):
    """Keeps today's latest arrivals, makes corrections, and erases attempts that are too old."""

    changed = Signal()
    """Any program has changed the history, or a new day has begun."""

    def __init__(self, desk: Desk, notices: Notices, tasks: Tasks) -> None:
        super().__init__(tasks)
        self.latest: Sequence[Attempt] = ()
        """See `History.latest_arrivals`."""
        self._history, self._notices, self._tasks = desk.history, notices, tasks
        self._link = desk.link
        self._revision: object = None
        self._is_reading = self._must_read_again = False
        self._refreshing = QTimer(self, interval=refresh_interval(desk))
        self._refreshing.timeout.connect(self.refresh)
        self._refreshing.start()
        self._erasing = QTimer(self, interval=ERASE_MILLISECONDS, singleShot=True)
        self._erasing.timeout.connect(self._erase_expired)
        self._erasing.start()

    def check_in(self, person: Person) -> None:
        """Record, on the operator's word, that a person is here now."""
        self.change(lambda: self._history.check_in(person), f"{person.name} is checked in.")

    def dispute(self, attempt_id: int) -> None:
        """Mark a match as "not this person"."""
        self.change(lambda: self._history.dispute(attempt_id))

    def undo_dispute(self, attempt_id: int) -> None:
        """Let a disputed match stand again."""
        self.change(lambda: self._history.undo_dispute(attempt_id))

    def correct(self, attempt_id: int, person: Person) -> None:
        """Count an attempt for the person who it really was."""
        news = f"The history now says that it was {person.name}."
        self.change(lambda: self._history.correct(attempt_id, person), news)

    def change(self, work: Callable[[], object], news: str = "") -> None:
        """Call `work`, a short change to the history, off the GUI thread. Then show `news`."""
        self._tasks.run(
            lambda progress: work(),
            done=lambda _: self._notices.say(news) if news else None,
            ended=self.refresh,
        )

    def refresh(self) -> None:
        """Look for changes now."""
        self._must_read_again = self._is_reading
        if self._link.outage:
            self._revision = None  # A list that could not be read meanwhile is then read again.
        elif not self._is_reading:
            self._is_reading = True
            # A gallery that cannot be read is reported once, by `Records`.
            self._tasks.run(self._read, done=self._adopt, failed=lambda _: self._adopt(None))

    def _read(self, progress: Progress) -> tuple[object, list[Attempt]] | None:
        revision = self._history.revision(), date.today()
        if revision == self._revision:
            return None
        return revision, self._history.latest_arrivals(LATEST)

    def _adopt(self, news: tuple[object, list[Attempt]] | None) -> None:
        self._is_reading = False
        if news is not None:
            self._revision, self.latest = news
            self.changed.emit()
        if self._must_read_again:
            self.refresh()

    def _erase_expired(self) -> None:
        def erase(progress: Progress) -> None:
            with suppress(OutOfReachError):
                self._history.erase_expired(progress=progress)

        self._tasks.run(erase, done=lambda _: self._erasing.start(), failed=self._fail_to_erase)

    def _fail_to_erase(self, sentence: str) -> None:
        self._notices.complain(f"Old attempts were not erased. {sentence}")
        QTimer.singleShot(60 * ERASE_MILLISECONDS, self, self._erasing.start)
