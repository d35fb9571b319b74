"""What people agree to, and how long they are kept."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QPlainTextEdit

from station.app.consent import consent_words
from station.app.desk import Desk
from station.ui.session.records import Records
from station.ui.theme.scale import M
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, add, field
from station.ui.widgets.options import retention_options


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
