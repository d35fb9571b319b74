"""Every setting. Each takes effect at once."""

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
from station.ui.widgets.layout import Card, Page, add, column, holder, row, scrolling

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
        self.devices, self.consent = (
            DevicesCard(feed, preferences, tasks),
            ConsentCard(desk, records),
        )
        self.recognition, self.models = (
            RecognitionCard(desk, records, recognizers, preferences),
            ModelsCard(desk, recognizers),
        )
        themes = [(text, name) for name, text in THEMES.items()]
        self.theme = Choice("Theme", themes, lambda name: preferences.change(theme=name))
        self.theme.select(
            preferences.current.theme if preferences.current.theme in THEMES else "system"
        )
        self.theme.setFixedWidth(200)
        appearance = Card("Appearance")
        appearance.body.setContentsMargins(L, M, L, M)
        add(appearance.header, self.theme)
        events = EventsCard(desk, records, preferences, tasks)
        history = HistoryCard(desk.history, records, tasks)
        cards = [self.devices, self.recognition, history, appearance]
        if desk.storage.is_saved:
            cards.append(ServerCard(desk, records, preferences, navigation, tasks))
        left = column(*cards, None, gap=M)
        care = CareCard(desk, records, tasks)
        right = column(self.consent, self.models, events, care, None, gap=M)
        columns = holder(row((left, 1), (right, 1), gap=M))
        columns.setMaximumWidth(1280)
        add(self.body, (scrolling(row((columns, 1000), None, gap=0)), 1))
