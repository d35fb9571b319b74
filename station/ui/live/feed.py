"""The devices, lent to whichever page is on show, and released when none needs them."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from station.app.logs import explain
from station.core.progress import Progress
from station.live.activity import Activity
from station.live.desk import Desk
from station.live.walkup import WalkUp
from station.media.devices import Camera, Microphone
from station.ui.session import Session
from station.ui.tasks import Tasks

BUSY_MILLISECONDS, IDLE_MILLISECONDS = 30, 83
"""Between frames: a little faster than a camera's 30 a second, so that none is skipped, and
12 a second while there is nobody to see or hear."""


class Feed(QObject):
    ticked = Signal(object)
    """The newest `LiveView`, while the devices are lent."""

    def __init__(self, session: Session, tasks: Tasks) -> None:
        super().__init__(tasks)
        self._show, self._tasks = session.show, tasks
        self.desk = Desk(
            session.station,
            session.camera,
            session.microphone,
            on_error=lambda error: tasks.failed.emit(explain(error)),
        )
        self.holder: QObject | None = None
        self._devices = (session.camera, session.microphone)
        self._is_switching = False
        self._timer = QTimer(self, interval=BUSY_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def checks_liveness(self) -> bool:
        return self._show is None or self._show.check_liveness

    @property
    def is_real(self) -> bool:
        return self._show is None

    def lend(self, holder: QObject, activity: Activity) -> None:
        self.holder, self.desk.activity = holder, activity
        self._timer.start()
        self._switch()

    def release(self, holder: QObject) -> None:
        if holder is self.holder:
            self.stop()
            # Not at once: the next page may want them, and a camera is slow to open again.
            QTimer.singleShot(0, self, self._switch)

    def use(self, camera: Camera, microphone: Microphone) -> None:
        self._devices = (camera, microphone)
        self._switch()

    def stop(self) -> None:
        self.holder = self.desk.activity = None
        self._timer.stop()

    def _switch(self) -> None:
        """Stopping waits for the desk's threads, so the desk is switched off the GUI thread."""
        desk, devices = self.desk, self._devices
        wanted = desk.activity.modalities if desk.activity else frozenset()
        are_others = devices != (desk.camera, desk.microphone)
        if self._is_switching or (wanted == desk.modalities and not are_others):
            return

        def work(progress: Progress) -> None:
            desk.stop()
            desk.set_devices(*devices)
            desk.start(wanted)

        def ended() -> None:
            self._is_switching = False

        self._is_switching = True
        self._tasks.run(work, ended=ended, done=lambda _: self._switch())

    def _tick(self) -> None:
        if self._show is not None and isinstance(self.desk.activity, WalkUp):
            self._show.advance()
        view = self.desk.view()
        is_busy = view.face is not None or bool(view.speech.any())
        interval = BUSY_MILLISECONDS if is_busy else IDLE_MILLISECONDS
        if interval != self._timer.interval():
            self._timer.setInterval(interval)
        self.ticked.emit(view)
