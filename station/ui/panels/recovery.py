"""The dialog that shows the recovery key."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QWidget

from station.app.desk import Desk
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import Dialog, choose_destination
from station.ui.widgets.layout import row
from station.ui.widgets.text import Label


def offer_recovery_key(parent: QWidget, desk: Desk, records: Records, tasks: Tasks) -> None:
    """Show the recovery key, unless the gallery has none or it has been shown before."""
    if desk.storage.is_saved and not records.settings.recovery_key_offered:
        show_recovery_key(parent, desk, records, tasks)


def show_recovery_key(parent: QWidget, desk: Desk, records: Records, tasks: Tasks) -> None:
    """Show the key, with buttons to copy and save it, and note that the operator has seen it."""
    tasks.run(
        lambda progress: desk.storage.recovery_key(),
        done=lambda key: _show(parent, key, desk, records, tasks),
        owner=parent,
    )


def _show(parent: QWidget, key: str, desk: Desk, records: Records, tasks: Tasks) -> None:
    groups = key.split("-")
    shown = Label("\n".join(map("-".join, (groups[:7], groups[7:]))), "code", centred=True)
    shown.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    shown.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def copy() -> None:
        QGuiApplication.clipboard().setText(key)
        copier.relabel("Copied")

    def save(path: Path) -> None:
        tasks.run(
            lambda progress: desk.storage.save_recovery_key(path),
            done=lambda _: saver.relabel("Saved"),
            failed=dialog.complain,
            owner=dialog,
        )

    copier = Button("Copy", copy, icon="copy")
    saver = Button(
        "Save to a file…",
        lambda: choose_destination(dialog, "Save the recovery key", "station-key.txt", save),
        icon="download",
    )
    dialog = Dialog(
        parent,
        "Keep the recovery key safe",
        "The gallery is encrypted. If this computer loses its key, only this opens it and its "
        "backups. Keep it away from the computer: whoever has both can read the gallery. "
        "Settings can show it again.",
        shown,
        row(copier, saver, None),
        verb="Done",
        cancel="",
        width=520,
    )
    dialog.open()
    records.change(lambda: desk.configure(recovery_key_offered=True))
