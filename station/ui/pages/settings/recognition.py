"""The method, how cautious it is, and the pretrained models."""

from station.app.desk import Desk
from station.app.models import WITHOUT_MODELS
from station.ui.session.preferences import PreferencesModel
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.theme.colours import Tone
from station.ui.theme.scale import M
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.layout import Card, add, field, row
from station.ui.widgets.options import METHODS, TARGETS
from station.ui.widgets.text import Badge, Label, set_tone

DIGIT_CHECKS = [("Checked: a recording is refused", True), ("Not checked: a video can pass", False)]


class RecognitionCard(Card):
    def __init__(
        self, desk: Desk, records: Records, recognizers: Recognizers, preferences: PreferencesModel
    ) -> None:
        super().__init__("Recognition", gap=M)
        self._desk, self._records, self._recognizers = desk, records, recognizers
        self._preferences = preferences
        methods = [(text, name) for name, text in METHODS.items()]
        self.method = Choice("Method", methods, self._switch)
        self.target = Choice("Caution with strangers", chosen=self._set_target)
        self.digits = Choice("Spoken digits", DIGIT_CHECKS, self._set_digit_check)
        add(
            self.body,
            field("Method", self.method, "Nobody has to enroll again after a change."),
            field(
                "Caution with strangers",
                self.target,
                "The stricter it is, the more often an enrolled person has to try again.",
            ),
            field("Spoken digits", self.digits, "Checking them needs the digit model."),
        )
        recognizers.changed.connect(self._refresh)
        records.settings_changed.connect(self._refresh)
        self._refresh()

    def _switch(self, name: str) -> None:
        self._recognizers.switch(name, then=lambda: self._preferences.change(method=name))

    def _set_target(self, share: float) -> None:
        self._records.change(lambda: self._desk.configure(fpir=share))

    def _set_digit_check(self, is_on: bool) -> None:
        self._records.change(lambda: self._desk.configure(check_digits=is_on))

    def _refresh(self) -> None:
        fpir = self._records.settings.fpir
        self.method.setEnabled(not self._recognizers.is_busy)
        if not self._recognizers.is_busy or not self.isVisible():
            self.method.select(self._recognizers.method.name)
        self.target.offer(
            (f"{TARGETS.get(share, 'Custom')}: names at most 1 stranger in {1 / share:,.0f}", share)
            for share in sorted({*TARGETS, fpir}, reverse=True)
        )
        self.target.select(fpir)
        self.digits.select(self._records.settings.check_digits)


class ModelsCard(Card):
    def __init__(self, desk: Desk, recognizers: Recognizers) -> None:
        super().__init__("Pretrained models", gap=M)
        self._recognizers = recognizers
        self.state, self._about = Badge(), Label("", "muted", wrap=True)
        self._download = Button("", recognizers.download, icon="download")
        folder = Label(str(desk.models.folder), "caption", elide=True)
        add(self.header, self.state)
        add(self.body, self._about, row((folder, 1), self._download))
        recognizers.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        recognizers, method = self._recognizers, self._recognizers.method
        megabytes = recognizers.megabytes_missing
        if recognizers.are_installed and megabytes:
            state, tone = "One is missing", Tone.WARNING
            about = "Without the digit model, a video of an enrolled person can pass for them."
        elif method.pretrained:
            state, tone = "In use", Tone.GOOD
            about = "YuNet, SFace, CAM++ and Moonshine run on this computer."
        elif not recognizers.are_installed:
            state, tone = "Not installed", Tone.NEUTRAL
            about = f"{WITHOUT_MODELS} They are fetched once, from huggingface.co."
        elif method.name == "standard" and not recognizers.is_busy:
            state, tone = "Not in use", Tone.WARNING
            about = "They could not be loaded. Delete them from this folder, and download again."
        else:
            state, tone, about = "Installed", Tone.NEUTRAL, "The standard method uses them."
        self.state.setText(state)
        set_tone(self.state, tone)
        self._about.setText(about)
        self._download.relabel(f"Download ({megabytes} MB)" if megabytes else "Download")
        self._download.setHidden(not megabytes and tone is not Tone.WARNING)
        self._download.setEnabled(not recognizers.is_busy)
