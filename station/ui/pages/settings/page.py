"""Every setting. Each takes effect at once."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from station.app.desk import Desk
from station.ui.pages.settings.care import CareCard
from station.ui.pages.settings.devices import DevicesCard
from station.ui.pages.settings.events import EventsCard
from station.ui.pages.settings.history import HistoryCard
from station.ui.pages.settings.privacy import ConsentCard
from station.ui.pages.settings.recognition import ModelsCard, RecognitionCard
from station.ui.pages.settings.server import ServerCard
from station.ui.session.feed import Feed
from station.ui.session.navigation import Navigation
from station.ui.session.preferences import PreferencesModel
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.scale import L, M
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, Page, add, column, holder, placed, row, scrolling

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class SettingsPage(Page):
    def __init__(
        self,
        desk: Desk,
        records: Records,
        recognizers: Recognizers,
        feed: Feed,
        preferences: PreferencesModel,
        navigation: Navigation,
        tasks: Tasks,
    ) -> None:
        super().__init__("Settings", "Changes are saved as you make them")
        self._desk, self._records, self._recognizers = desk, records, recognizers
        self._feed, self._preferences = feed, preferences
        self._navigation, self._tasks = navigation, tasks

    def assemble(self) -> Iterator[QWidget]:
        desk, records, recognizers = self._desk, self._records, self._recognizers
        preferences, tasks = self._preferences, self._tasks
        left, right = column(gap=M), column(gap=M)
        columns = holder(row((left, 1), (right, 1), gap=M))
        columns.setMaximumWidth(1280)
        add(self.body, (scrolling(row((columns, 1000), None, gap=0)), 1))
        yield placed(left, DevicesCard(self._feed, preferences, tasks))
        yield placed(left, RecognitionCard(desk, records, recognizers, preferences))
        yield placed(left, HistoryCard(desk.history, records, tasks))
        yield placed(left, _appearance_card(preferences))
        if desk.storage.is_saved:
            yield placed(left, ServerCard(desk, records, preferences, self._navigation, tasks))
        yield placed(right, ConsentCard(desk, records))
        yield placed(right, ModelsCard(desk, recognizers))
        yield placed(right, EventsCard(desk, records, preferences, tasks))
        yield placed(right, CareCard(desk, records, tasks))
        for side in (left, right):
            add(side, None)


def _appearance_card(preferences: PreferencesModel) -> Card:
    themes = [(text, name) for name, text in THEMES.items()]
    theme = Choice("Theme", themes, lambda name: preferences.change(theme=name))
    theme.select(preferences.current.theme if preferences.current.theme in THEMES else "system")
    theme.setFixedWidth(200)
    card = Card("Appearance")
    card.body.setContentsMargins(L, M, L, M)
    add(card.header, theme)
    return card
