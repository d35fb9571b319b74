"""The one path from an exception to the operator, and the log of those that were not foreseen."""

import logging
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from station.core.folders import log_folder
from station.errors import StationError

_log = logging.getLogger("station")
_log.addHandler(logging.NullHandler())


def log_file() -> Path:
    """Where faults in the program are logged."""
    return log_folder() / "station.log"


def start_log() -> None:
    """The file is opened at the first entry. Where it cannot be, the station runs without."""
    if not any(isinstance(handler, RotatingFileHandler) for handler in _log.handlers):
        with suppress(OSError):
            log_folder().mkdir(parents=True, exist_ok=True)
            _log.addHandler(RotatingFileHandler(log_file(), "a", 2**20, 1, "utf-8", delay=True))


def explain(error: BaseException) -> str:
    """One sentence for the operator. A fault in the program also goes to the log."""
    if isinstance(error, StationError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    # The traceback without the message, which might quote a name.
    kind, frames = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    _log.error("Traceback (most recent call last):\n%s%s", frames, kind)
    return f"Something went wrong inside the station ({kind}); the details are in {log_file()}."
