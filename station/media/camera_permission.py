"""macOS's permission to use the camera. On other systems these functions do nothing.

OpenCV would ask for it as it opens the camera, which works only on the main thread, and the
camera is opened on another.
"""

import os
import sys
import time
from functools import cache
from importlib import import_module
from typing import Any

from station.errors import DeviceError
from station.media.capture import Run

IS_MAC = sys.platform == "darwin"
ANSWER_SECONDS = 60.0
"""How long to wait for an answer before calling its absence a problem."""
NOT_ALLOWED = (
    "macOS has not allowed the camera. Allow it for Station, or for the terminal that started "
    "it, in System Settings, under Privacy & Security."
)

_UNDECIDED, _ALLOWED = 0, 3  # Of AVAuthorizationStatus.
_VIDEO = "vide"  # AVMediaTypeVideo


@cache
def ask_permission() -> None:
    """Have macOS ask the user, once. Make the first call on the main thread. It does not wait."""
    if IS_MAC:
        os.environ["OPENCV_AVFOUNDATION_SKIP_AUTH"] = "1"
        if _status() == _UNDECIDED:
            _devices().requestAccessForMediaType_completionHandler_(_VIDEO, lambda allowed: None)


def await_permission(run: Run) -> None:
    """On the capture thread, wait for the answer. Raises `DeviceError` unless it is yes."""
    if IS_MAC:
        end = time.monotonic() + ANSWER_SECONDS
        while _status() == _UNDECIDED and time.monotonic() < end and not run.stopped.wait(0.1):
            run.expect_opening()
        if _status() != _ALLOWED:
            raise DeviceError(NOT_ALLOWED)


def _status() -> int:
    return int(_devices().authorizationStatusForMediaType_(_VIDEO))


def _devices() -> Any:
    return import_module("AVFoundation").AVCaptureDevice
