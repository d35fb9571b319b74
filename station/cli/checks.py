"""What `station doctor` looks at. Each check tries the real thing."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from station.app.logs import explain
from station.cli.common import open_gallery
from station.core.biometrics import RATE
from station.errors import DeviceError, ModelError, StationError
from station.gallery.keys import describe_key_storage
from station.media.camera import OpenCvCamera
from station.media.devices import Device
from station.media.microphone import PortAudioMicrophone
from station.networks.catalogue import is_installed

PATIENCE = 5.0
"""Seconds for a device to give something."""


class Health(StrEnum):
    OK = "ok"
    MISSING = "missing"
    """The station works without it."""
    BROKEN = "broken"


@dataclass(frozen=True)
class Finding:
    what: str
    health: Health
    detail: str


def run_checks(gallery: Path, models: Path) -> Iterator[Finding]:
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
    camera = OpenCvCamera()
    return _try_device(camera, lambda: camera.latest() is not None)


def _microphone() -> str:
    microphone = PortAudioMicrophone()
    return _try_device(microphone, lambda: len(microphone.read().audio) > 0)


def _try_device(device: Device, gives: Callable[[], bool]) -> str:
    device.start()
    try:
        deadline = time.monotonic() + PATIENCE
        while not gives():
            if device.problem or time.monotonic() > deadline:
                raise DeviceError(device.problem or "It gives nothing. Plug it in again.")
            time.sleep(0.05)
        return device.name
    finally:
        device.stop()


def _models(folder: Path) -> str:
    if not is_installed(folder):
        raise _AbsentError(f"They are not in {folder}. Run `station models` to fetch them.")
    from station.face.sface import SIDE, SFace
    from station.face.yunet import YuNet
    from station.voice.campplus import CamPlusPlus

    rng = np.random.default_rng(0)
    picture = rng.integers(256, size=(SIDE, SIDE, 3), dtype=np.uint8)
    YuNet(folder).glance(picture)
    voice = CamPlusPlus(folder).embed(rng.uniform(-0.1, 0.1, RATE).astype(np.float32))
    if not np.isfinite(np.r_[SFace(folder).embed(picture), voice]).all():
        raise ModelError(f"Those in {folder} are damaged. Delete them and run `station models`.")
    return f"all three run, from {folder}"


def _gallery(folder: Path) -> str:
    with open_gallery(folder) as gallery:
        if gallery.folder is None:
            return f"none yet; the first enrollment makes one in {folder}"
        return f"{len(gallery.people())} enrolled in {folder}"
