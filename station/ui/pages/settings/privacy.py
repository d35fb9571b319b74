"""What people agree to, how long they are kept, and the key to it all."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPlainTextEdit

from station.app.consent import consent_words
from station.app.desk import Desk
from station.ui.panels.recovery import show_recovery_key
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.scale import M
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.layout import Card, add, field, row
from station.ui.widgets.options import retention_options
from station.ui.widgets.text import Label


class ConsentCard(Card):
    def __init__(self, desk: Desk, records: Records) -> None:
        super().__init__("Consent", gap=M)
        self._desk, self._records = desk, records
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setFixedHeight(104)
        self.retention = Choice(
            "Keep people for", chosen=lambda days: self._set("retention_days", days)
        )
        add(
            self.body,
            field("What each person agrees to", self.text),
            field(
                "Keep people for",
                self.retention,
                "For new enrollments. Afterwards they are not matched until renewed.",
            ),
        )
        self._pause = QTimer(self, singleShot=True, interval=800)
        self._pause.timeout.connect(self._save_text)
        self._refresh()
        self.text.textChanged.connect(self._pause.start)
        records.settings_changed.connect(self._refresh)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._pause.isActive():
            self._save_text()

    def _save_text(self) -> None:
        self._pause.stop()
        self._set("consent_text", self.text.toPlainText())

    def _set(self, key: str, value: object) -> None:
        self._records.change(lambda: self._desk.configure(**{key: value}))

    def _refresh(self) -> None:
        settings = self._records.settings
        self.retention.offer(retention_options(settings.retention_days))
        self.retention.select(settings.retention_days)
        if not (self.text.hasFocus() or self._pause.isActive()):
            self.text.setPlainText(consent_words(settings))
            self._pause.stop()


def gallery_card(desk: Desk, records: Records, tasks: Tasks) -> Card:
    card, folder = Card("Gallery", gap=M), desk.storage.folder
    if folder is None:
        about = "This gallery is only in memory. It has no file, and needs no key."
        add(card.body, Label(about, "muted", wrap=True))
        return card
    about = "It is encrypted. If this computer loses the key, only the recovery key opens it."
    key = Button(
        "Show the recovery key…", lambda: show_recovery_key(card, desk, records, tasks), icon="key"
    )
    place = Label(str(folder), "caption", elide=True)
    add(card.body, Label(about, "muted", wrap=True), row((place, 1), key))
    return card
