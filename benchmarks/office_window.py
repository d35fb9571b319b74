"""The window's share of the part `office`: its real pages, worked off screen."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from itertools import pairwise
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from station.core.folders import models_folder
from station.ui.session.launch import Launch
from tests.ui.driver import Driver

STEPS: dict[str, Callable[[Driver], object]] = {
    "open People": lambda ui: ui.go("People"),
    "search people": lambda ui: [ui.type("Search people", text) for text in ("g", "gen 1", "")],
    "show the expired": lambda ui: ui.choose("Show", "Expired"),
    "select them": lambda ui: ui.page.list.view.selectAll(),
    "show everyone, with them selected": lambda ui: ui.choose("Show", "Everyone"),
    "make them inactive": lambda ui: ui.click("Make inactive"),
    "select everyone": lambda ui: ui.click("Select all"),
    "preview a list": lambda ui: ui.drop([Path("staff.xlsx").resolve()]),
    "import it": lambda ui: ui.click("Import"),
    "open History": lambda ui: (ui.front.reject(), ui.go("History")),
    "sort by score": lambda ui: ui.page.attempts.table.horizontalHeader().sectionClicked.emit(8),
    "a day's summary": lambda ui: ui.page.tabs.setCurrentIndex(1),
    "choose whom to check in": lambda ui: ui.click("Check in"),
}


def longest_pauses(site: Path) -> Iterator[tuple[str, float]]:
    """For each step, the most ms by the clock for which the GUI thread answered nothing."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    sys.setswitchinterval(0.001)  # As the real window does.
    application, beats = QApplication([]), []
    timer = QTimer(application, interval=1)
    timer.timeout.connect(lambda: beats.append(perf_counter()))
    timer.start()
    ui = Driver(Launch(shutil.copytree(site / "gallery", site / "window"), models_folder()))
    ui.settle()
    with chdir(site):
        for what, step in STEPS.items():
            beats[:] = [perf_counter()]
            step(ui)
            ui.settle()
            ui.settle()  # What the work's end has set off.
            yield what, 1000 * max(later - beat for beat, later in pairwise(beats))
    ui.close()
