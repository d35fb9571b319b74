"""A webcam through OpenCV, or a video file played through the same loop."""

import math
import threading
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import cv2

from station.core.biometrics import Image
from station.errors import DeviceError, MediaError
from station.media.camera_list import BACKEND, find_cameras, is_last_resort
from station.media.camera_permission import ask_permission, await_permission
from station.media.capture import Capture, Run, spawn
from station.media.devices import Frame
from station.media.picture_monitor import Fault, PictureMonitor

SIZE = (640, 480)
SEARCH_SECONDS = 10.0
"""How often the automatic choice looks for a better camera than a black or last-resort one."""
NO_CAMERA = "No camera was found. Plug one in."

_READ_TRIES = 5


def list_cameras() -> list[str]:
    """The cameras' names, in the order in which the automatic choice tries them."""
    return list(find_cameras())


class OpenCvCamera(Capture):
    """A `Camera` that captures on a thread of its own.

    Args:
        source: A name from `list_cameras`, an OpenCV index, or a video file to play in a loop.
            None chooses automatically: the first camera that shows a live picture.
    """

    def __init__(self, source: str | int | Path | None = None) -> None:
        super().__init__("camera")
        self._source = None if source == "" else source
        self._frame: Frame | None = None
        if isinstance(source, int):
            self.name = f"Camera {source}"
        else:
            self.name = source.name if isinstance(source, Path) else source or "Camera"

    def start(self) -> None:
        """Off the main thread, call `ask_permission` on that thread first."""
        if not isinstance(self._source, Path):
            ask_permission()
        super().start()

    def latest(self) -> Frame | None:
        run = self._run
        return None if run is None or run.is_stalled else self._frame

    def wait(self, after: float, timeout: float) -> Frame | None:
        def newer() -> Frame | None:
            frame = self.latest()
            return frame if frame is not None and frame.time > after else None

        with self._changed:
            run = self._run
            self._changed.wait_for(lambda: newer() or self._run is not run, timeout)
            return newer()

    def _forget(self) -> None:
        self._frame = None

    def _capture(self, run: Run) -> None:
        """Use each candidate until it fails. If all do, the first one's problem is reported."""
        candidates = self._candidates()
        if not isinstance(self._source, Path):
            await_permission(run)
        # Staying with the best camera while it is black shows at once when its shutter opens.
        stay = SEARCH_SECONDS if len(candidates) == 1 or run.problem else 0.0
        stay = stay if self._source is None else math.inf
        problem = ""
        for name, source in candidates.items():
            if run.stopped.is_set():
                return None
            self.name = name
            run.expect_opening()
            try:
                return self._stream(run, source, stay=stay, earlier_problem=problem)
            except (DeviceError, cv2.error) as error:
                problem = run.problem = problem or self._explain(run, error)
                stay = 0.0
            finally:
                self._publish(run, None)
        self.name = next(iter(candidates))
        raise DeviceError(problem)

    def _candidates(self) -> Mapping[str, int | Path]:
        """What to open, by name, best first."""
        source = self._source
        if isinstance(source, int | Path):
            return {self.name: source}
        cameras = find_cameras()
        if source is None:
            if not cameras:
                raise DeviceError(NO_CAMERA)
            return cameras
        if source not in cameras:
            raise DeviceError(f"{source} is not connected. Plug it in, or choose another.")
        return {source: cameras[source]}

    def _stream(self, run: Run, source: int | Path, *, stay: float, earlier_problem: str) -> None:
        """Publish one camera's frames until the run stops or a better camera is found.

        Raises `DeviceError` if it fails, freezes, or is black for longer than `stay` seconds.
        """
        monitor = PictureMonitor(may_repeat=isinstance(source, Path))
        with (
            closing(_frames(run, self.name, source)) as frames,
            _search(needed=self._source is None and is_last_resort(self.name)) as found_better,
        ):
            for frame in frames:
                fault = monitor.update(frame)
                if fault:
                    run.report(earlier_problem or fault.value)
                else:
                    run.report("" if monitor.is_good else run.problem)
                self._publish(run, frame)
                if fault and (fault is Fault.FROZEN or monitor.seconds > stay):
                    raise DeviceError(fault.value)
                if found_better.is_set():
                    return

    def _publish(self, run: Run, frame: Frame | None) -> None:
        with self._changed:
            if run is self._run:
                self._frame = frame
                self._changed.notify_all()


@contextmanager
def _search(*, needed: bool) -> Iterator[threading.Event]:
    """Look for a working ordinary camera in the background. The event is set when there is one."""
    run, found = Run(), threading.Event()

    def search() -> None:
        while not run.stopped.wait(SEARCH_SECONDS):
            cameras = find_cameras().items()
            if any(not is_last_resort(name) and _works(run, name, i) for name, i in cameras):
                found.set()
                return

    if needed:
        spawn("camera search", run, search)
    try:
        yield found
    finally:
        run.stopped.set()


def _works(run: Run, name: str, index: int) -> bool:
    """Open a camera just long enough to see whether it shows a live picture."""
    monitor = PictureMonitor()
    run.expect_opening()
    with suppress(DeviceError, cv2.error), closing(_frames(run, name, index)) as frames:
        for frame in frames:
            if monitor.update(frame) or monitor.is_good:
                break
    return monitor.is_good


def _frames(run: Run, name: str, source: int | Path) -> Generator[Frame, None, None]:
    """Frames until the run stops. A file's come at its own frame rate."""
    is_file = isinstance(source, Path)
    video = _open_file(source) if isinstance(source, Path) else _open_device(source)
    try:
        if not video.isOpened():
            raise DeviceError(
                f"{name} cannot be opened. Close other programs that use it, "
                "and allow this one to use the camera."
            )
        period = 1 / min(max(video.get(cv2.CAP_PROP_FPS), 1), 240) if is_file else 0
        due = time.monotonic()
        while not run.stopped.wait(max(0, due - time.monotonic())):
            frame = Frame(_read(run, name, video, is_file=is_file), time.monotonic())
            # After a hiccup a file catches up, but only so far.
            due = max(due + period, frame.time - 0.5)
            yield frame
    finally:
        video.release()


def _read(run: Run, name: str, video: cv2.VideoCapture, *, is_file: bool) -> Image:
    for _ in range(_READ_TRIES):
        found, image = video.read()
        if found and image is not None and image.size:
            return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        if is_file:
            video.set(cv2.CAP_PROP_POS_FRAMES, 0)
        elif run.is_stalled or run.stopped.wait(0.05):
            break
    raise DeviceError(
        f"{name} gives no picture. Check its cable, and close other programs that use it."
    )


def _open_device(index: int) -> cv2.VideoCapture:
    video = cv2.VideoCapture(index, BACKEND)
    video.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
    video.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
    return video


def _open_file(path: Path) -> cv2.VideoCapture:
    """OpenCV's own FFmpeg would follow a playlist or an address, so the file is vetted first."""
    from station.media.containers import open_container

    try:
        with open_container(path) as container:
            if not container.streams.video:
                raise DeviceError(f"{path} has no pictures. Choose a video.")
    except MediaError as error:
        raise DeviceError(str(error)) from error
    return cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
