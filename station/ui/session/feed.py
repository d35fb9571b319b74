"""The camera and microphone, lent to the page on show, and released when none needs them."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from station.app.logs import explain
from station.core.biometrics import Modality
from station.core.progress import Progress
from station.engine.search import Engine
from station.live.activity import Activity
from station.live.source import CaptureSource
from station.live.threads import CaptureThreads
from station.media.camera_permission import ask_permission
from station.media.devices import Camera, Microphone
from station.ui.session.opening import real_devices
from station.ui.session.preferences import PreferencesModel
from station.ui.tasks import Tasks

BUSY_MILLISECONDS, IDLE_MILLISECONDS = 30, 83
"""The time between redraws. With someone there it is a little less than a camera's frame time,
so that no frame is skipped. With nobody there it gives 12 a second."""


class Feed(QObject):
    """Runs the camera and the microphone of `source` for one activity at a time."""

    ticked = Signal(object)
    """The newest `LiveView`, while the devices are lent."""

    def __init__(
        self, engine: Engine, source: CaptureSource, preferences: PreferencesModel, tasks: Tasks
    ) -> None:
        super().__init__(tasks)
        self.source, self._preferences, self._tasks = source, preferences, tasks
        self._chosen = preferences.current
        self.capture = CaptureThreads(
            engine,
            source.camera,
            source.microphone,
            on_error=lambda error: tasks.failed.emit(explain(error)),
        )
        self.holder: QObject | None = None
        self._devices = (source.camera, source.microphone)
        self._is_switching = False
        self._timer = QTimer(self, interval=BUSY_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        preferences.changed.connect(self._follow_preferences)

    @property
    def iris_camera(self) -> str:
        """The name of the iris camera, or nothing if there is none."""
        return self._preferences.current.iris_camera if self.source.is_real else ""

    def lend(self, holder: QObject, activity: Activity) -> None:
        """Start the devices that `activity` needs, and feed it until `holder` releases them."""
        self.holder, self.capture.activity = holder, activity
        self.source.follow(activity)
        self._timer.start()
        self._switch()

    def release(self, holder: QObject) -> None:
        """Stop feeding the activity of `holder`. Nothing happens if another has the devices now."""
        if holder is self.holder:
            self.stop()
            # Not at once: the next page may want them, and a camera is slow to open again.
            QTimer.singleShot(0, self, self._switch)

    def use(self, camera: Camera, microphone: Microphone) -> None:
        """Change to these devices, even while they are lent."""
        self._devices = (camera, microphone)
        self._switch()

    def stop(self) -> None:
        """Stop feeding whichever activity has the devices. It does not close them."""
        self.holder = self.capture.activity = None
        self.source.follow(None)
        self._timer.stop()

    def _follow_preferences(self) -> None:
        old, new = self._chosen, self._preferences.current
        self._chosen = new
        if self.source.is_real and (old.camera, old.microphone) != (new.camera, new.microphone):
            self.use(*real_devices(new))

    def _switch(self) -> None:
        """Start and stop devices as needed. That can block, so it runs in a task."""
        capture, devices = self.capture, self._devices
        wanted = capture.activity.modalities if capture.activity else frozenset()
        are_others = devices != (capture.camera, capture.microphone)
        if self._is_switching or (wanted == capture.modalities and not are_others):
            return
        if self.source.is_real and Modality.FACE in wanted:
            ask_permission()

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
