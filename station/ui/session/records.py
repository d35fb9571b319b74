"""A copy of the desk's people and settings, so that the GUI thread never waits for the gallery."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from station.app.desk import Desk
from station.app.link import Outage
from station.app.roster import Roster
from station.core.progress import Progress
from station.errors import OutOfReachError
from station.gallery.records import Person
from station.gallery.settings import Settings
from station.ui.session.notices import Notices
from station.ui.session.portraits import Portraits
from station.ui.session.recognizers import Recognizers
from station.ui.tasks import Tasks

REFRESH_MILLISECONDS = 1000


def refresh_interval(desk: Desk) -> int:
    """Milliseconds between readings. Another desk's change must show within a second."""
    return REFRESH_MILLISECONDS // 4 if desk.storage.server else REFRESH_MILLISECONDS


class Records(QObject):
    """The people and settings, read again and again, whichever program changed them."""

    people_changed = Signal()
    people_removed = Signal()
    """Comes before `people_changed` when someone was erased or merged away."""
    settings_changed = Signal()
    outage_changed = Signal()

    def __init__(
        self, desk: Desk, roster: Roster, recognizers: Recognizers, notices: Notices, tasks: Tasks
    ) -> None:
        super().__init__(tasks)
        self.roster = roster
        self.outage: Outage | None = None
        """While the gallery's server is out of reach. The copy then stays as it was."""
        self.is_moving = False
        """Set while this window moves the gallery, so that finding it gone is no fault."""
        self.portraits = Portraits(desk.people, tasks)
        self._desk, self._recognizers = desk, recognizers
        self._notices, self._tasks = notices, tasks
        self._is_reading = self._must_read_again = False
        self._fault = ""
        timer = QTimer(self, interval=refresh_interval(desk))
        timer.timeout.connect(self.refresh)
        timer.start()

    @property
    def people(self) -> Sequence[Person]:
        """In order of name."""
        return self.roster.people

    @property
    def settings(self) -> Settings:
        """The gallery's settings, as last read."""
        return self.roster.settings

    def change(
        self,
        work: Callable[[], object],
        news: str = "",
        *,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Make a short change to the desk.

        Args:
            work: Makes it, off the GUI thread.
            news: Shown if it succeeds.
            then: Called on the GUI thread if it succeeds.
        """

        def done(_: object) -> None:
            if news:
                self._notices.say(news)
            then()

        self._tasks.run(lambda progress: work(), done=done, ended=self.refresh)

    def refresh(self) -> None:
        """Start to bring the copy up to date now."""
        if self.is_moving:
            return
        if (outage := self._desk.link.outage) != self.outage:
            self.outage = outage
            if outage is None:
                self.portraits.forget(self.roster.ids)  # Those asked for meanwhile are blank.
                self._notices.say("The gallery's server is back.")
            self.outage_changed.emit()
        self._must_read_again = self._is_reading
        if not (self._is_reading or outage):
            self._is_reading = True
            self._tasks.run(self._read, done=self._adopt, failed=self._fail)

    def _read(self, progress: Progress) -> Roster:
        with suppress(OutOfReachError):  # `outage` tells of it.
            if not self._recognizers.is_busy:
                self._desk.engine(progress)  # Builds the templates of anyone enrolled elsewhere.
            return self._desk.people.roster(self.roster)
        return self.roster

    def _adopt(self, new: Roster) -> None:
        old, self.roster = self.roster, new
        self._is_reading, self._fault = False, ""
        if new.people is not old.people:
            if new.changed - new.ids:
                self.people_removed.emit()
            self.portraits.forget(new.changed)
        if new.people is not old.people or new.expired != old.expired:
            self.people_changed.emit()
        if new.settings != old.settings:
            self.settings_changed.emit()
        if self._must_read_again:
            self.refresh()

    def _fail(self, sentence: str) -> None:
        self._is_reading = False
        if sentence != self._fault and not self.is_moving:  # A lasting fault is reported once.
            self._fault = sentence
            self._notices.complain(sentence)
