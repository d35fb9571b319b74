"""Every setting. Each takes effect at once."""

from station.ui.context import Context
from station.ui.settings.devices import DevicesCard
from station.ui.settings.privacy import ConsentCard, gallery_card
from station.ui.settings.recognition import ModelsCard, RecognitionCard
from station.ui.theme.scale import L, M
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, Page, add, column, holder, row, scrolling

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


class SettingsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__("Settings", "Changes are saved as you make them")
        self.devices, self.consent = DevicesCard(context), ConsentCard(context)
        self.recognition, self.models = RecognitionCard(context), ModelsCard(context)
        themes = [(text, name) for name, text in THEMES.items()]
        self.theme = Choice("Theme", themes, lambda name: context.prefer(theme=name))
        self.theme.select(
            context.preferences.theme if context.preferences.theme in THEMES else "system"
        )
        self.theme.setFixedWidth(200)
        appearance = Card("Appearance")
        appearance.body.setContentsMargins(L, M, L, M)
        add(appearance.header, self.theme)
        left = column(self.devices, self.recognition, appearance, None, gap=M)
        right = column(self.consent, self.models, gallery_card(context), None, gap=M)
        columns = holder(row((left, 1), (right, 1), gap=M))
        columns.setMaximumWidth(1280)
        add(self.body, (scrolling(row((columns, 1000), None, gap=0)), 1))
