"""Looking after the gallery: its key, backups, the operator's passphrase and the audit log."""

from datetime import datetime, time

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem

from station.app.backups import KEPT
from station.app.desk import Desk
from station.core.progress import Progress
from station.gallery.records import AuditEntry
from station.ui.panels.recovery import offer_recovery_key, show_recovery_key
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.scale import XS, M
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import Dialog, ask_passphrase, choose_folder
from station.ui.widgets.layout import Card, add, column, row, rule
from station.ui.widgets.text import Label, day

GUARDS = (
    "It guards the kiosk, guest mode, export, restore, removal, merging, settings, calibration "
    "and the recovery key. It does not stop enrolling or editing, nor someone who can run programs "
    "as this user. The recovery key can reset it."
)


class CareCard(Card):
    def __init__(self, desk: Desk, records: Records, tasks: Tasks) -> None:
        super().__init__("Gallery", gap=M)
        self._desk, self._records, self._tasks = desk, records, tasks
        if not desk.storage.is_saved:
            about = "This gallery is only in memory. It has no file, and needs no key."
            add(self.body, Label(about, "muted", wrap=True))
            return
        key = Button("Show the recovery key…", self._show_key, icon="key")
        self.backups, self.passphrase = Label("", elide=True), Label("", elide=True)
        self._backup_folder = Label("", "caption", elide=True)
        self._stop = Button("Turn off", lambda: self._back_up_to(""), role="quiet")
        self._choose = Button("Choose a folder…", self._choose_folder, icon="folder")
        self._remove = Button("Remove", lambda: self._set_passphrase(None), role="quiet")
        self._set = Button("", self._ask_for_passphrase, icon="lock")
        about = "It is encrypted. If this computer loses the key, only the recovery key opens it."
        place = str(desk.storage.server or desk.storage.folder)
        add(self.header, Button("Audit log…", self._read_audit, icon="history", role="quiet"))
        add(
            self.body,
            Label(about, "muted", wrap=True),
            row((Label(place, "caption", elide=True), 1), key),
            rule(),
            row((column(self.backups, self._backup_folder, gap=XS), 1), self._stop, self._choose),
            rule(),
            row((self.passphrase, 1), self._remove, self._set),
        )
        records.settings_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        if self._desk.storage.is_saved:
            self._refresh()

    def _refresh(self) -> None:
        settings = self._records.settings
        is_set = bool(settings.passphrase_hash)
        self.passphrase.setText(f"The operator's passphrase is {'' if is_set else 'not '}set")
        self._set.relabel("Change…" if is_set else "Set a passphrase…")
        self._remove.setVisible(is_set)
        self._stop.setVisible(bool(settings.backup_folder))
        self._backup_folder.setText(
            settings.backup_folder or f"Encrypted; the last {KEPT} days are kept"
        )
        self._tasks.run(self._describe_backups, done=self.backups.setText, owner=self)

    def _describe_backups(self, progress: Progress) -> str:
        if not self._records.settings.backup_folder:
            return "Daily backups are off"
        if self._desk.backups.are_made_elsewhere:
            return "Another desk makes the daily backups"
        if files := self._desk.backups.files():
            return f"Last backup: {day(datetime.combine(max(files), time(12)))}"
        return "No backup is found in this folder"

    def _show_key(self) -> None:
        show_recovery_key(self, self._desk, self._records, self._tasks)

    def _choose_folder(self) -> None:
        choose_folder(self, "Choose where backups go", lambda path: self._back_up_to(str(path)))

    def _back_up_to(self, folder: str) -> None:
        def work(progress: Progress) -> None:
            self._desk.configure(backup_folder=folder)
            if folder:
                self._desk.backups.make(progress=progress)

        def done(_: None) -> None:
            self._refresh()
            if folder:  # Nothing else opens a backup.
                offer_recovery_key(self, self._desk, self._records, self._tasks)

        self._tasks.run(
            work, done=done, ended=self._records.refresh, owner=self, title="Backing up"
        )

    def _ask_for_passphrase(self) -> None:
        title = "The operator's passphrase"
        ask_passphrase(self, title, GUARDS, verb="Set", then=self._set_passphrase, new=True)

    def _set_passphrase(self, passphrase: str | None) -> None:
        news = f"The passphrase is {'removed' if passphrase is None else 'set'}."

        def offer_key() -> None:
            if passphrase is not None:  # Nothing else resets it, and it now guards the key.
                offer_recovery_key(self, self._desk, self._records, self._tasks)

        self._records.change(lambda: self._desk.set_passphrase(passphrase), news, then=offer_key)

    def _read_audit(self) -> None:
        self._tasks.run(lambda _: self._desk.audit(), done=self._show_audit, owner=self)

    def _show_audit(self, entries: list[AuditEntry]) -> None:
        table = QTableWidget(len(entries), 3)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setAccessibleName("Audit log")
        table.setHorizontalHeaderLabels(["When", "Desk", "What"])
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        table.setTabKeyNavigation(False)
        table.setFixedHeight(360)
        table.setColumnWidth(0, 160)
        table.verticalHeader().hide()
        table.horizontalHeader().setStretchLastSection(True)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for number, entry in enumerate(entries):
            when = f"{day(entry.at)}, {entry.at.astimezone():%H:%M}"
            for place, text in enumerate((when, entry.desk, entry.describe())):
                table.setItem(number, place, QTableWidgetItem(text))
        about = "The latest thousand entries, newest first. An erased person leaves only an ID."
        Dialog(self, "Audit log", about, table, verb="Close", cancel="", width=720).open()
