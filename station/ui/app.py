"""Where the window starts."""

import builtins
import linecache
import signal
import sys
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from station.app.kiosk_plan import KioskPlan
from station.app.logs import explain, start_log
from station.core.memory import keep_no_orphan_kernels, share_one_heap
from station.gallery.location import Location
from station.ui.session.launch import Launch, Mode
from station.ui.shell.window import Window
from station.ui.theme.colours import Tone
from station.ui.theme.icons import LOGO


def run(
    *,
    gallery: Location | None,
    models: Path,
    method: str | None,
    demo: bool = False,
    corpus: Path | None = None,
    audience: bool = False,
    kiosk: KioskPlan | None = None,
) -> int:
    """Show the window until it is closed. Without `method`, the one in Settings is used."""
    share_one_heap()
    keep_no_orphan_kernels()
    _stop_keeping_sources()
    start_log()
    # The GUI thread waits this long for the interpreter at every call from Qt into Python.
    sys.setswitchinterval(0.001)
    app = QApplication(["station"])
    app.setApplicationName("Station")
    app.setDesktopFileName("station")
    app.setWindowIcon(QIcon(str(LOGO)))
    window = Window(Launch(gallery, models, method, corpus, audience))
    sys.excepthook = lambda kind, error, trace: window.toast.say(explain(error), Tone.BAD)
    signal.signal(signal.SIGINT, lambda *_: app.exit(130))
    window.show()
    has_guests = kiosk is not None and kiosk.guests
    window.enter(Mode.DEMO if demo else Mode.GUEST if has_guests else Mode.OWN, kiosk)
    status = app.exec()
    window.shut_down()
    return status


def _stop_keeping_sources() -> None:
    """Undo PySide's import hook, which reads and keeps the source of every module: 30 MB.

    It serves only `from __feature__ import ...`, which nothing here uses.
    """
    builtins.__import__ = vars(builtins)["__orig_import__"]
    linecache.clearcache()
