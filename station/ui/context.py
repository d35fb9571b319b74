"""What every page is given. Pages speak to each other only through it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from station.engine.result import Result
from station.gallery.records import Person
from station.live.desk import Desk
from station.logs import explain
from station.progress import Progress
from station.ui.preferences import Preferences
from station.ui.session import Mode, Session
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
    lab_requested = Signal(object)
    """Emit a `Result` to open it in the Fusion lab."""
    page_requested = Signal(str)
    """Emit a page's title to go there."""
    mode_requested = Signal(object)
    people_changed = Signal()
    method_changed = Signal()
    preferences_changed = Signal()

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__()
        self.session = session
        self.station = session.station
        self.preferences = preferences
        self.theme = theme()
        self.tasks = Tasks(self)
        self.run = self.tasks.run
        self.desk = Desk(self.station, session.camera, session.microphone, on_error=self._complain)
        self.people: Sequence[Person] = ()
        """As of a second ago at most, whichever process changed the gallery."""
        self.last_result: Result | None = None
        self._results: dict[int, Result] = {}
        self._revision = -1
        self._is_looking = self._look_again = False
        self.tasks.failed.connect(lambda sentence: self.notify(sentence, Tone.BAD))
        self._watch = QTimer(self, interval=WATCH_MILLISECONDS)
        self._watch.timeout.connect(self.look_for_changes)
        self._watch.start()
        self.look_for_changes()

    def notify(self, sentence: str, tone: Tone = Tone.GOOD) -> None:
        self.noticed.emit(sentence, tone)

    def prefer(self, **changes: str) -> None:
        """A demo's preferences last only as long as the demo."""
        self.preferences = replace(self.preferences, **changes)
        self.preferences_changed.emit()
        if self.session.mode is not Mode.DEMO:
            try:
                self.preferences.save()
            except Exception as error:
                self._complain(error)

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
        """Bring `people` up to date now, without waiting for the next look."""
        if self._is_looking:
            self._look_again = True
            return
        gallery, known = self.station.gallery, self._revision

        def look(progress: Progress) -> tuple[int, list[Person]] | None:
            revision = gallery.revision()
            return None if revision == known else (revision, gallery.people())

        self._is_looking = True
        self.run(look, done=self._adopt, failed=self._look_failed)

    def stop(self) -> None:
        """Returns at once. `close` waits for the work to end."""
        self._watch.stop()
        self.tasks.close()

    def close(self) -> None:
        """After `stop`, on any thread."""
        self.desk.stop()
        self.tasks.wait()
        self.session.close()

    def _adopt(self, found: tuple[int, list[Person]] | None) -> None:
        self._is_looking = False
        if found is not None:
            before = {person.id for person in self.people}
            self._revision, self.people = found
            if before - {person.id for person in self.people}:
                # Each result ranks everyone who was enrolled, so each holds the removed person.
                self.last_result = None
                self._results.clear()
                self.results_dropped.emit()
            self.people_changed.emit()
        if self._look_again:
            self._look_again = False
            self.look_for_changes()

    def _look_failed(self, sentence: str) -> None:
        self._is_looking = False
        self.notify(sentence, Tone.BAD)

    def _complain(self, error: Exception) -> None:
        self.notify(explain(error), Tone.BAD)
