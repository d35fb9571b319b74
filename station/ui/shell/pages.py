"""The pages, in the side bar's order, and the parts of the session that each is given.

A page is imported and built when it is first opened.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from station.ui.widgets.layout import Page

if TYPE_CHECKING:
    from station.ui.session.session import Session

Builder = Callable[["Session"], Page]


@dataclass(frozen=True)
class PageEntry:
    """One page of the side bar: the name of its icon, and how to load it."""

    icon: str
    load: Callable[[], Builder]
    """Imports the page's class. That is slow, so it is called off the GUI thread."""


def _identify() -> Builder:
    from station.ui.pages.identify.page import IdentifyPage

    return lambda s: IdentifyPage(
        s.desk,
        s.records,
        s.attempts,
        s.recognizers,
        s.results,
        s.feed,
        s.walk_ups,
        s.navigation,
        s.tasks,
    )


def _enroll() -> Builder:
    from station.ui.pages.enroll.page import EnrollPage

    return lambda s: EnrollPage(s.desk, s.records, s.feed, s.notices, s.tasks)


def _people() -> Builder:
    from station.ui.pages.people.page import PeoplePage

    return lambda s: PeoplePage(s.desk, s.records, s.navigation, s.notices, s.tasks)


def _history() -> Builder:
    from station.ui.pages.history.page import HistoryPage

    return lambda s: HistoryPage(
        s.desk, s.records, s.attempts, s.results, s.navigation, s.notices, s.tasks
    )


def _lab() -> Builder:
    from station.ui.pages.lab.page import LabPage

    return lambda s: LabPage(s.records, s.recognizers, s.results, s.feed, s.navigation, s.tasks)


def _evaluate() -> Builder:
    from station.ui.pages.evaluate.page import EvaluatePage

    return lambda s: EvaluatePage(s.desk, s.records, s.recognizers, s.results, s.feed, s.tasks)


def _settings() -> Builder:
    from station.ui.pages.settings.page import SettingsPage

    return lambda s: SettingsPage(
        s.desk, s.records, s.recognizers, s.feed, s.preferences, s.navigation, s.tasks
    )


PAGES = {
    "Identify": PageEntry("identify", _identify),
    "Enroll": PageEntry("enroll", _enroll),
    "People": PageEntry("people", _people),
    "History": PageEntry("history", _history),
    "Fusion lab": PageEntry("lab", _lab),
    "Evaluate": PageEntry("evaluate", _evaluate),
    "Settings": PageEntry("settings", _settings),
}
