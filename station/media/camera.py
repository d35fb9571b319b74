"""A webcam through OpenCV, or a video file played through the same loop."""

import sys
import time
from pathlib import Path

import cv2
import numpy as np

from station.core.biometrics import Image
from station.errors import DeviceError, MediaError
from station.media.capture import Capture, Run
from station.media.devices import Frame, distinct

SIZE = (640, 480)
BLACK_SECONDS = 2.0
"""Cameras start dark, until their exposure settles."""
FROZEN_SECONDS = 2.0
"""A sensor's noise makes every frame differ, even of an empty room."""

_BLACK_LEVEL = 20
_READ_TRIES = 5
_BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
_BLACK = "The camera shows only black. Open its shutter, or turn on a light."
_FROZEN = "The camera's picture is frozen. Unplug it and plug it in again."


def list_cameras() -> list[str]:
    return list(_cameras())


def _cameras() -> dict[str, int]:
    """OpenCV's index for each name. Indices change with every replugging, and names do not."""
    from cv2_enumerate_cameras import enumerate_cameras

    found = sorted(enumerate_cameras(_BACKEND), key=lambda camera: camera.index)
    names = distinct(camera.name for camera in found)
    return {name: camera.index for name, camera in zip(names, found, strict=True)}


class OpenCvCamera(Capture):
    """`source` is a name from `list_cameras`, an index, a video to loop, or None for the first."""

    def __init__(self, source: str | int | Path | None = None) -> None:
        super().__init__("camera")
        self._source = None if source == "" else source
        self._frame: Frame | None = None
        self._judge = _Judge()
        if isinstance(source, int):
            self.name = f"Camera {source}"
        else:
            self.name = source.name if isinstance(source, Path) else source or "Camera"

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
        self._judge = _Judge()

    def _capture(self, run: Run) -> None:
        source = self._source
        video = _open_file(source) if isinstance(source, Path) else self._open_device(source)
        try:
            if not video.isOpened():
                raise DeviceError(
                    f"{self.name} cannot be opened. Close other programs that use it, "
                    "and allow this one to use the camera."
                )
            self._watch(run, video)
        except DeviceError:
            self._publish(run, None)
            self._judge = _Judge()
            raise
        finally:
            video.release()

    def _open_device(self, source: str | int | None) -> cv2.VideoCapture:
        if not isinstance(source, int):
            cameras = _cameras()
            if source is None and not cameras:
                raise DeviceError("No camera was found. Plug one in.")
            if source is not None and source not in cameras:
                raise DeviceError(f"{source} is not connected. Plug it in, or choose another.")
            self.name = source or next(iter(cameras))
            source = cameras[self.name]
        video = cv2.VideoCapture(source, _BACKEND)
        video.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        video.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        return video

    def _watch(self, run: Run, video: cv2.VideoCapture) -> None:
        is_file = isinstance(self._source, Path)
        period = 1 / min(max(video.get(cv2.CAP_PROP_FPS), 1), 240) if is_file else 0
        opened = due = time.monotonic()
        while not run.stopped.wait(max(0, due - time.monotonic())):
            frame = Frame(self._read(run, video), time.monotonic())
            # After a hiccup a file catches up, but only so far.
            due = max(due + period, frame.time - 0.5)
            run.report(self._judge.problem(frame, may_repeat=is_file))
            self._publish(run, frame)
            if run.problem == _FROZEN and frame.time - opened > 2 * FROZEN_SECONDS:
                return

    def _read(self, run: Run, video: cv2.VideoCapture) -> Image:
        for _ in range(_READ_TRIES):
            found, image = video.read()
            if found and image is not None and image.size:
                return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
            if isinstance(self._source, Path):
                video.set(cv2.CAP_PROP_POS_FRAMES, 0)
            elif run.is_stalled or run.stopped.wait(0.05):
                break
        raise DeviceError(
            f"{self.name} gives no picture. Check its cable, and close other programs that use it."
        )

    def _publish(self, run: Run, frame: Frame | None) -> None:
        with self._changed:
            if run is self._run:
                self._frame = frame
                self._changed.notify_all()


class _Judge:
    """Notices a picture that stays black, or stays exactly the same."""

    def __init__(self) -> None:
        self._previous: Image = np.zeros(0)
        self._fault = ""
        self._since = 0.0

    def problem(self, frame: Frame, *, may_repeat: bool) -> str:
        sample = frame.image[::8, ::8].copy()
        fault, patience = "", 0.0
        if sample.max() <= _BLACK_LEVEL:
            fault, patience = _BLACK, BLACK_SECONDS
        elif not may_repeat and np.array_equal(sample, self._previous):
            fault, patience = _FROZEN, FROZEN_SECONDS
        if fault != self._fault:
            self._fault, self._since = fault, frame.time
        self._previous = sample
        return fault if frame.time - self._since > patience else ""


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
