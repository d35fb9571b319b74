"""What every page is given. Pages speak to each other only through it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from station.app.logs import explain
from station.app.preferences import Preferences
from station.app.roster import Roster
from station.core.progress import Progress
from station.engine.result import Result
from station.errors import StationError
from station.gallery.records import Person, Source
from station.live.searchers import Claim
from station.live.source import DigitStatus
from station.live.walkup import WalkUp
from station.ui.live.feed import Feed
from station.ui.opening import real_devices
from station.ui.portraits import Portraits
from station.ui.recognizers import Recognizers
from station.ui.session import Session
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.current import theme

RESULTS_KEPT = 20
WATCH_MILLISECONDS = 1000


class Context(QObject):
    noticed = Signal(str, object)
    """A sentence for the operator, and its `Tone`."""
    result_added = Signal(object)
    results_dropped = Signal()
    """Someone was removed, so whoever holds a `Result` must let go of it."""
    people_changed = Signal()
    settings_changed = Signal()
    method_changed = Signal()
    preferences_changed = Signal()

    lab_requested = Signal(object)
    """Emit a `Result` to open it in the Fusion lab."""
    page_requested = Signal(str)
    """Emit a page's title to go there."""
    enrollment_requested = Signal(object)
    """Emit a list of files, which may be empty, to start enrolling someone."""
    expired_requested = Signal()
    mode_requested = Signal(object)

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__()
        self.session = session
        self.desk = session.desk
        self.station = session.desk.models.engine()
        self.preferences = preferences
        self.roster = session.roster
        """The gallery as of a second ago at most, whichever process changed it."""
        self.theme = theme()
        self.tasks = Tasks(self)
        self.run = self.tasks.run
        self.feed = Feed(session, self.tasks)
        self.portraits = Portraits(self.desk.people, self.tasks)
        self.recognizers = Recognizers(self.desk.models, self.tasks)
        self.last_result: Result | None = None
        self._results: dict[int, Result] = {}
        self._is_looking = self._look_again = False
        self._fault = ""
        self.tasks.failed.connect(self._complain)
        self.recognizers.noticed.connect(self.noticed)
        self.recognizers.changed.connect(self.method_changed)
        self._watch = QTimer(self, interval=WATCH_MILLISECONDS)
        self._watch.timeout.connect(self.look_for_changes)
        self._watch.start()

    @property
    def people(self) -> Sequence[Person]:
        """In order of name."""
        return self.roster.people

    @property
    def digit_status(self) -> DigitStatus:
        """Whether visitors must say the digits, and if not, why."""
        return self.session.source.digit_status(
            has_model=self.station.method.digits is not None,
            is_on=self.roster.settings.check_digits,
        )

    @property
    def wants_digits(self) -> bool:
        """Whether a walk-up is to check the digits as soon as it has the model."""
        return self.digit_status in (DigitStatus.IN_FORCE, DigitStatus.NO_MODEL)

    def new_walk_up(self, claimed: Person | None = None) -> WalkUp:
        """A walk-up that records its decisions. With `claimed`, it verifies that one person."""
        return WalkUp(
            Claim(self.station, claimed) if claimed else self.station,
            check_liveness=self.session.source.check_liveness,
            check_digits=self.wants_digits,
            record=lambda result: self.desk.record(result, Source.WALK_UP).attempt_id,
            mark_disputed=self.desk.history.dispute,
        )

    def notify(self, sentence: str, tone: Tone = Tone.GOOD) -> None:
        self.noticed.emit(sentence, tone)

    def change(self, work: Callable[[], object], news: str = "") -> None:
        """Make a short change to the gallery, off the GUI thread, and let every page see it."""
        self.run(
            lambda progress: work(),
            done=lambda _: self.notify(news) if news else None,
            ended=self.look_for_changes,
        )

    def prefer(self, **changes: str) -> None:
        """A demo's preferences last only as long as the demo."""
        self.preferences = replace(self.preferences, **changes)
        self.theme.choose(self.preferences.theme)
        self.preferences_changed.emit()
        if not self.session.source.is_real:
            return
        if changes.keys() & {"camera", "microphone"}:
            self.feed.use(*real_devices(self.preferences))
        try:
            self.preferences.save()
        except (StationError, OSError) as error:
            self._complain(explain(error))

    def remember(self, result: Result, attempt_id: int | None = None) -> None:
        """Results hold strangers' faces and voices, so they stay in memory, and few of them."""
        self.last_result = result
        if attempt_id is not None:
            self._results[attempt_id] = result
            self._results = dict(list(self._results.items())[-RESULTS_KEPT:])
        self.result_added.emit(result)

    def result_of(self, attempt_id: int) -> Result | None:
        return self._results.get(attempt_id)

    def look_for_changes(self) -> None:
        """Bring `roster` up to date now, without waiting for the next look."""
        self._look_again = self._is_looking
        if not self._is_looking:
            self._is_looking, old = True, self.roster
            self.run(
                lambda progress: self._catch_up(old, progress),
                done=self._adopt,
                failed=self._look_failed,
            )

    def stop(self) -> None:
        """Returns at once. `close` waits for the work to end."""
        self._watch.stop()
        self.tasks.close()
        self.feed.stop()

    def close(self) -> None:
        """After `stop`, on any thread."""
        self.tasks.wait()
        self.feed.capture.stop()
        self.session.close()

    def _catch_up(self, old: Roster, progress: Progress) -> Roster:
        if not self.recognizers.is_busy:
            self.desk.engine(progress)  # Builds the templates of anyone enrolled elsewhere.
        return self.desk.people.roster(old)

    def _adopt(self, new: Roster) -> None:
        old, self.roster = self.roster, new
        self._is_looking, self._fault = False, ""
        if new.people is not old.people:
            if new.changed - new.ids:
                # Each result ranks everyone who was enrolled, so each holds the removed person.
                self.last_result = None
                self._results.clear()
                self.results_dropped.emit()
            self.portraits.forget(new.changed)
        if new.people is not old.people or new.expired != old.expired:
            self.people_changed.emit()
        if new.settings != old.settings:
            self.settings_changed.emit()
        if self._look_again:
            self.look_for_changes()

    def _look_failed(self, sentence: str) -> None:
        self._is_looking = False
        if sentence != self._fault:  # A lasting fault is told once.
            self._fault = sentence
            self._complain(sentence)

    def _complain(self, sentence: str) -> None:
        self.notify(sentence, Tone.BAD)
