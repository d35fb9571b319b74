"""The first step: consent, then who this is and what they will give."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from station.app.consent import consent_words, give_consent
from station.core.biometrics import Modality
from station.errors import GalleryError, StationError
from station.gallery.names import MAX_NAME, Details, clean_text
from station.gallery.records import Consent
from station.ui.session.records import Records
from station.ui.theme.scale import XL, L
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.layout import Card, column, field, row, rule
from station.ui.widgets.options import retention_options
from station.ui.widgets.states import Notice
from station.ui.widgets.text import Label, counted


@dataclass(frozen=True)
class Applicant:
    details: Details
    consent: Consent
    modalities: tuple[Modality, ...]
    """Of face and voice, those that were not waived."""


class ConsentForm(QWidget):
    completed = Signal(object, bool)
    """The `Applicant`, and whether to use the camera and the microphone."""

    def __init__(self, records: Records) -> None:
        super().__init__()
        self._records = records
        self._has_files = False
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setFixedHeight(88)
        self.retention = Choice("Keep for")
        self.retention.setMinimumWidth(150)
        self.agreed = QCheckBox("This person has read or heard this, and agrees")
        self.name = QLineEdit(maxLength=MAX_NAME)
        self.reference = QLineEdit(maxLength=MAX_NAME, placeholderText="Optional")
        self.gives = {m: QCheckBox(m.capitalize()) for m in (Modality.FACE, Modality.VOICE)}
        self.error, self.waiting = Label("", "error", wrap=True), Notice()
        self.start = Button(
            "Start", lambda: self._submit(is_live=not self._has_files), role="primary"
        )
        self._files = Button(
            "Use files instead…", lambda: self._submit(is_live=False), icon="folder"
        )
        waiver = Label("Untick what they cannot give. Irises can be added next.", "caption")
        card = Card(
            "",
            self.waiting,
            field("Consent", self.text, "Recorded with its time. Settings holds the usual words."),
            row(self.agreed, None, Label("Keep for", "muted"), self.retention),
            rule(),
            row((field("Name", self.name), 3), (field("Reference", self.reference), 2), gap=L),
            row(*self.gives.values(), None, waiver, gap=L),
            rule(),
            row((self.error, 1), self._files, self.start),
            gap=L,
            margin=XL,
        )
        card.setFixedWidth(740)
        self.setLayout(column(None, row(None, card, None), None, None))
        for line in (self.name, self.reference):
            line.returnPressed.connect(self.start.click)
        # What they agreed to is what was on the screen when they did.
        self.text.textChanged.connect(self._withdraw)
        self.retention.activated.connect(self._withdraw)
        self.agreed.toggled.connect(self._follow_agreement)
        records.settings_changed.connect(self._follow_settings)
        self.setFocusProxy(self.agreed)
        self.reset()

    def reset(self) -> None:
        self._withdraw()
        self._follow_settings()
        self.name.clear()
        self.reference.clear()
        self.error.clear()
        for box in self.gives.values():
            box.setChecked(True)
        self.announce_files(0)

    def announce_files(self, count: int) -> None:
        self._has_files = bool(count)
        waiting = f"{counted(count, 'file')} will be read once consent is recorded."
        self.waiting.say(waiting if count else "")
        self._files.setHidden(self._has_files)
        self.start.relabel("Continue" if count else "Start")

    def _withdraw(self) -> None:
        self.agreed.setChecked(False)

    def _follow_agreement(self, agreed: bool) -> None:
        self.error.clear()
        if agreed:
            self.name.setFocus()

    def _follow_settings(self) -> None:
        if not self.agreed.isChecked():
            settings = self._records.settings
            self.text.setPlainText(consent_words(settings))
            self.retention.offer(retention_options(settings.retention_days))
            self.retention.select(settings.retention_days)

    def _submit(self, *, is_live: bool) -> None:
        try:
            applicant = self._applicant()
        except StationError as error:
            self.error.setText(str(error))
        else:
            self.completed.emit(applicant, is_live)

    def _applicant(self) -> Applicant:
        text = clean_text(self.text.toPlainText().strip(), "The consent")
        modalities = tuple(modality for modality, box in self.gives.items() if box.isChecked())
        if not text:
            raise GalleryError("Write what this person agrees to.")
        if not self.agreed.isChecked():
            raise GalleryError("Nobody is enrolled without consent. Tick the box if they agree.")
        details = Details.clean(self.name.text(), self.reference.text(), "")
        consent = give_consent(text, self.retention.value, [*modalities, Modality.IRIS])
        return Applicant(details, consent, modalities)
