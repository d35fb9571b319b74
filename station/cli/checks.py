"""The checks of `station doctor`. Each one uses the library, device or model that it checks."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from station.app.logs import explain
from station.app.storage import describe_key_storage, has_gallery, location_of
from station.cli.common import open_desk, say
from station.core import wording
from station.core.biometrics import RATE
from station.core.reasons import Code, Reason
from station.errors import DeviceError, ModelError, StationError
from station.gallery.location import Location
from station.media import picture_monitor
from station.media.camera import NO_CAMERA, OpenCvCamera, list_cameras
from station.media.camera_list import is_last_resort
from station.media.devices import Device
from station.media.microphone import PortAudioMicrophone
from station.networks.catalogue import has_digit_model, is_installed

SPEAK_SECONDS = 6.0
"""How long the person has to say something."""


class Health(StrEnum):
    """The outcome of a check."""

    OK = "ok"
    MISSING = "missing"
    """The station works without it."""
    BROKEN = "broken"
    """It is there but does not work, which makes `station doctor` fail."""


@dataclass(frozen=True)
class Finding:
    """What was checked, the outcome, and what was found or how to mend it."""

    what: str
    health: Health
    detail: str


def run_checks(gallery: Location | None, models: Path) -> Iterator[Finding]:
    """Run each check in turn, on this gallery, or the usual one, and these models."""
    checks: dict[str, Callable[[], str]] = {
        "window libraries": _qt,
        "camera": _camera,
        "microphone and PortAudio": _microphone,
        "models": lambda: _models(models),
        "key storage": describe_key_storage,
        "gallery": lambda: _gallery(gallery),
    }
    for what, check in checks.items():
        try:
            yield Finding(what, Health.OK, check())
        except (DeviceError, _AbsentError) as error:
            yield Finding(what, Health.MISSING, str(error))
        except Exception as error:
            yield Finding(what, Health.BROKEN, explain(error))


class _AbsentError(StationError):
    """Something that the station can do without."""


def _qt() -> str:
    if getattr(sys, "frozen", False):
        return "bundled with the app"
    # In a process of its own, because Qt aborts when it cannot reach a screen.
    script = "from PySide6.QtWidgets import QApplication as A; print(A([]).platformName())"
    tried = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    if tried.returncode:
        raise _AbsentError(
            "Qt cannot open a window. It needs a desktop, and on Linux the libraries libegl1, "
            "libgl1, libxkbcommon-x11-0 and libxcb-cursor0. The command line works without."
        )
    return f"Qt opens windows on {tried.stdout.strip()}"


def _camera() -> str:
    """Try the cameras in the order of the automatic choice, until one works."""
    absent: list[DeviceError] = []
    faults: list[str] = []
    for name in list_cameras():
        # A virtual camera or an infrared sensor must not hide a webcam's closed shutter.
        if faults and is_last_resort(name):
            break
        try:
            if not (fault := _picture_fault(name)):
                return " ".join([f"{name}, in place of", *faults]) if faults else name
            faults.append(f"{name}: {fault}")
        except DeviceError as error:
            absent.append(error)
    if faults:
        raise StationError(" ".join(faults))
    raise absent[0] if absent else DeviceError(NO_CAMERA)


def _picture_fault(name: str) -> str:
    """Watch a camera for long enough to see whether it stays black or frozen."""
    camera = OpenCvCamera(name)
    with _running(camera, has_data=lambda: camera.latest() is not None):
        _wait(lambda: bool(camera.problem), picture_monitor.FAULT_SECONDS + 1)
        return camera.problem


def _microphone() -> str:
    microphone = PortAudioMicrophone()
    heard = 0

    def has_heard() -> bool:
        nonlocal heard
        heard += int(np.count_nonzero(microphone.read().audio))
        return heard > RATE // 5  # More than the click that some make as they open.

    with _running(microphone, has_data=lambda: len(microphone.read().audio) > 0):
        say("Say a few words, to try the microphone.")
        if not _wait(has_heard, SPEAK_SECONDS):
            problem = microphone.problem or wording.sentence(Reason(Code.MUTED))
            raise StationError(f"{microphone.name}: {problem}")
        return microphone.name


@contextmanager
def _running(device: Device, *, has_data: Callable[[], bool]) -> Iterator[None]:
    """Start a device and wait for its first data. Raises `DeviceError` if it gives none."""
    device.start()
    try:
        # A device that gives nothing reports that as its problem, so this wait ends.
        while not has_data():
            if problem := device.problem:
                raise DeviceError(problem)
            time.sleep(0.02)
        yield
    finally:
        device.stop()


def _wait(condition: Callable[[], bool], seconds: float) -> bool:
    """Whether the condition came true within that time."""
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return met


def _models(folder: Path) -> str:
    if not is_installed(folder):
        raise _AbsentError(f"They are not in {folder}. Run `station models` to fetch them.")
    from station.face.alignment import SIDE
    from station.face.sface import SFace
    from station.face.yunet import YuNet
    from station.voice.campplus import voice_recognizer
    from station.voice.digits import DigitRecognizer

    rng = np.random.default_rng(0)
    picture = rng.integers(256, size=(SIDE, SIDE, 3), dtype=np.uint8)
    YuNet(folder).glance(picture)
    voice = voice_recognizer(folder).embed(rng.uniform(-0.1, 0.1, RATE).astype(np.float32))
    if not np.isfinite(np.r_[SFace(folder).embed(picture), voice]).all():
        raise ModelError(f"Those in {folder} are damaged. Delete them and run `station models`.")
    if not has_digit_model(folder):
        raise _AbsentError(
            f"The face and voice models run, but {folder} lacks the digit model, so spoken "
            "digits are not checked. Run `station models` to fetch it."
        )
    DigitRecognizer(folder).warm_up()
    return f"all four run, from {folder}"


def _gallery(named: Location | None) -> str:
    location = location_of(named)
    if not has_gallery(named):
        return f"none yet; the first enrollment makes one in {location}"
    with open_desk(location, None, None) as desk:
        return f"{len(desk.people)} enrolled in {location}"
