"""Enroll people and recognize them by face, voice and iris.

    with station.open("front-desk") as desk:
        desk.enroll("Ada", ["1.jpg", "1.wav"])
        result = desk.identify(["visitor.jpg", "visitor.wav"])

Each name here is loaded on first use, so the import is instant. Nothing here needs Qt.
"""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if sys.platform == "win32" and (_qt := find_spec("shiboken6")) and _qt.origin:
    # OpenVINO, ONNX Runtime and Numba need the Visual C++ runtime, which a new Windows lacks.
    # Qt's wheel holds a copy. This lets Windows find it, and does not load Qt.
    os.add_dll_directory(os.path.dirname(_qt.origin))  # noqa: PTH120

if TYPE_CHECKING:
    from station.app.calibration import calibrate
    from station.app.consent import give_consent
    from station.app.desk import Desk, open
    from station.app.events.event import Event
    from station.core.biometrics import Modality
    from station.engine.result import Decision, Result
    from station.errors import StationError
    from station.evaluation.study import Study, evaluate
    from station.gallery.records import Person

_HOMES = {
    "Decision": "engine.result",
    "Desk": "app.desk",
    "Event": "app.events.event",
    "Modality": "core.biometrics",
    "Person": "gallery.records",
    "Result": "engine.result",
    "StationError": "errors",
    "Study": "evaluation.study",
    "calibrate": "app.calibration",
    "evaluate": "evaluation.study",
    "give_consent": "app.consent",
    "open": "app.desk",
}
__all__ = [
    "Decision",
    "Desk",
    "Event",
    "Modality",
    "Person",
    "Result",
    "StationError",
    "Study",
    "calibrate",
    "evaluate",
    "give_consent",
    "open",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'station' has no attribute {name!r}")
    return getattr(import_module(f"station.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
