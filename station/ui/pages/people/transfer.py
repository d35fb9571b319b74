"""Many people at once: import a folder, export the gallery, restore an export."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from station.app.desk import Desk
from station.app.importing import Imported
from station.app.storage import notes_on
from station.core.progress import Progress
from station.gallery.records import Restored
from station.ui.panels.recovery import offer_recovery_key
from station.ui.session.notices import Notices
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.widgets.dialogs import (
    Dialog,
    ask_passphrase,
    choose_destination,
    choose_files,
    confirm,
)
from station.ui.widgets.text import counted


def ask_to_import(parent: QWidget, desk: Desk, records: Records, tasks: Tasks, root: Path) -> None:
    imported: list[Imported] = []

    def work(progress: Progress) -> None:
        for one in desk.import_folder(root, progress=progress):
            imported.append(one)

    def report() -> None:
        """Also after Cancel or a failure, since those imported until then stay."""
        records.refresh()
        if imported:
            dialog = _report(parent, imported)
            dialog.accepted.connect(lambda: offer_recovery_key(parent, desk, records, tasks))
            dialog.open()

    confirm(
        parent,
        f"Import {root.name}?",
        "Each folder in it becomes one person, named after the folder. No consent is recorded, "
        "so import only people who have agreed.",
        verb="Import",
        then=lambda: tasks.run(work, ended=report, owner=parent, title="Importing"),
    )


def ask_to_export(parent: QWidget, desk: Desk, notices: Notices, tasks: Tasks) -> None:
    def start(path: Path, passphrase: str) -> None:
        storage = desk.storage
        tasks.run(
            lambda progress: storage.export(path, passphrase, overwrite=True, progress=progress),
            done=lambda count: notices.say(
                f"Exported {counted(count, 'person', 'people')} to {path.name}."
            ),
            title="Exporting",
        )

    def protect(path: Path) -> None:
        ask_passphrase(
            parent,
            "Protect the export",
            "The file holds everyone's samples, and nothing but this passphrase opens it. "
            "Several unrelated words make a good one.",
            verb="Export",
            then=lambda passphrase: start(path, passphrase),
            new=True,
        )

    choose_destination(parent, "Export the gallery", f"gallery-{date.today()}.station", protect)


def ask_to_restore(
    parent: QWidget, desk: Desk, records: Records, notices: Notices, tasks: Tasks
) -> None:
    def report(restored: Restored) -> None:
        left = f" {restored.skipped:,} removed here stayed out." if restored.skipped else ""
        notices.say(
            f"Restored: {restored.added:,} added, {restored.updated:,} updated, "
            f"{restored.unchanged:,} unchanged.{left} {' '.join(notes_on(restored)[-3:])}".strip()
        )

    def unlock(path: Path, why: str = "") -> None:
        removed = QCheckBox("Also bring back people who were removed here")

        def start(passphrase: str) -> None:
            bring_back = removed.isChecked()

            def work(progress: Progress) -> Restored:
                restored = desk.storage.restore(
                    path, passphrase, bring_back_removed=bring_back, progress=progress
                )
                desk.engine(progress)
                return restored

            tasks.run(
                work,
                done=report,
                failed=lambda sentence: unlock(path, sentence),
                ended=records.refresh,
                owner=parent,
                title="Restoring",
            )

        about = "Its people are added to this gallery. Nobody here is removed."
        title = f"Restore {path.name}"
        ask_passphrase(parent, title, about, removed, verb="Restore", then=start).complain(why)

    choose_files(
        parent,
        "Restore an export",
        lambda paths: unlock(paths[0]),
        kind="Station exports",
        suffixes=[".station"],
        many=False,
    )


def _report(parent: QWidget, imported: Sequence[Imported]) -> Dialog:
    gained = [one.enrolled for one in imported if one.enrolled and one.enrolled.added]
    samples = counted(sum(one.added for one in gained), "sample")
    twins = [
        f"{one.person.name} looks or sounds like {one.lookalike.name} (#{one.lookalike.id}). "
        "Merge them if they are one person."
        for one in gained
        if one.lookalike
    ]
    notes = [*twins, *(f"Skipped {line}" for one in imported for line in one.skipped)]
    lines = QPlainTextEdit("\n".join(notes), readOnly=True, tabChangesFocus=True)
    lines.setAccessibleName("What needs a look")
    lines.setFixedHeight(220)
    return Dialog(
        parent,
        f"Imported {counted(len(gained), 'person', 'people')}",
        f"Added {samples}. " + ("These need a look:" if notes else "Nothing was skipped."),
        *([lines] if notes else []),
        verb="Done",
        cancel="",
        width=640 if notes else 480,
    )
