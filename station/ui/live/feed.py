"""The devices, lent to whichever page is on show, and released when none needs them."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from station.app.logs import explain
from station.core.progress import Progress
from station.live.activity import Activity
from station.live.threads import CaptureThreads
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
        self._source, self._tasks = session.source, tasks
        self.capture = CaptureThreads(
            session.desk.models.engine(),
            session.source.camera,
            session.source.microphone,
            on_error=lambda error: tasks.failed.emit(explain(error)),
        )
        self.holder: QObject | None = None
        self._devices = (session.source.camera, session.source.microphone)
        self._is_switching = False
        self._timer = QTimer(self, interval=BUSY_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    def lend(self, holder: QObject, activity: Activity) -> None:
        self.holder, self.capture.activity = holder, activity
        self._source.follow(activity)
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
        self.holder = self.capture.activity = None
        self._source.follow(None)
        self._timer.stop()

    def _switch(self) -> None:
        """Stopping waits for the threads, so devices are switched off the GUI thread."""
        capture, devices = self.capture, self._devices
        wanted = capture.activity.modalities if capture.activity else frozenset()
        are_others = devices != (capture.camera, capture.microphone)
        if self._is_switching or (wanted == capture.modalities and not are_others):
            return

        def work(progress: Progress) -> None:
            capture.stop()
            capture.set_devices(*devices)
            capture.start(wanted)

        def ended() -> None:
            self._is_switching = False

        self._is_switching = True
        self._tasks.run(work, ended=ended, done=lambda _: self._switch())

    def _tick(self) -> None:
        view = self.capture.view()
        is_busy = view.face is not None or bool(view.speech.any())
        interval = BUSY_MILLISECONDS if is_busy else IDLE_MILLISECONDS
        if interval != self._timer.interval():
            self._timer.setInterval(interval)
        self.ticked.emit(view)
