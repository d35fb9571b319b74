"""The pages, in the side bar's order. Each is imported and built on the first visit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from station.ui.context import Context

Builder = Callable[["Context"], QWidget]


@dataclass(frozen=True)
class PageEntry:
    icon: str
    load: Callable[[], Builder]
    """Imports the page's class. That is slow, so it is called off the GUI thread."""


def _identify() -> Builder:
    from station.ui.identify.page import IdentifyPage

    return IdentifyPage


def _enroll() -> Builder:
    from station.ui.enroll.page import EnrollPage

    return EnrollPage


def _people() -> Builder:
    from station.ui.people.page import PeoplePage

    return PeoplePage


def _history() -> Builder:
    from station.ui.history.page import HistoryPage

    return HistoryPage


def _lab() -> Builder:
    from station.ui.lab.page import LabPage

    return LabPage


def _evaluate() -> Builder:
    from station.ui.evaluate.page import EvaluatePage

    return EvaluatePage


def _settings() -> Builder:
    from station.ui.settings.page import SettingsPage

    return SettingsPage


PAGES = {
    "Identify": PageEntry("identify", _identify),
    "Enroll": PageEntry("enroll", _enroll),
    "People": PageEntry("people", _people),
    "History": PageEntry("history", _history),
    "Fusion lab": PageEntry("lab", _lab),
    "Evaluate": PageEntry("evaluate", _evaluate),
    "Settings": PageEntry("settings", _settings),
}
