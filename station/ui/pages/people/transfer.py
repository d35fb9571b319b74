"""Many people at once: import a folder, export the gallery, restore an export."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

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
    report,
)
from station.ui.widgets.layout import column
from station.ui.widgets.text import counted


def ask_to_import(parent: QWidget, desk: Desk, records: Records, tasks: Tasks, root: Path) -> None:
    """Ask how to import `root`, which has one folder for each person, and then import it."""
    held = QCheckBox("I hold the consent of everyone in this folder")
    removed = QCheckBox("Also bring back people and samples that were erased here")
    imported: list[Imported] = []

    def start() -> None:
        consent, bring_back = held.isChecked(), removed.isChecked()

        def work(progress: Progress) -> None:
            for one in desk.import_folder(
                root, consent=consent, bring_back_removed=bring_back, progress=progress
            ):
                imported.append(one)

        tasks.run(work, ended=finish, owner=parent, title="Importing")

    def finish() -> None:
        """Also after Cancel or a failure, since those imported until then stay."""
        records.refresh()
        if imported:
            dialog = _report_import(parent, imported)
            dialog.accepted.connect(lambda: offer_recovery_key(parent, desk, records, tasks))

    about = (
        "Each folder in it becomes one person, named after the folder. "
        "Import only people who have agreed."
    )
    ticks = column(held, removed)
    Dialog(parent, f"Import {root.name}?", about, ticks, verb="Import", answer=start).open()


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
    def finish(restored: Restored) -> None:
        counts = (
            f"{restored.added:,} added, {restored.updated:,} updated, "
            f"{restored.unchanged:,} unchanged."
        )
        if restored.skipped:
            counts += f" {restored.skipped:,} removed here stayed out."
        if notes := notes_on(restored):
            report(parent, "Restored", f"{counts} Please note:", notes)
        else:
            notices.say(f"Restored: {counts}")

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
                done=finish,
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


def _report_import(parent: QWidget, imported: Sequence[Imported]) -> Dialog:
    gained = [one.enrolled for one in imported if one.enrolled and one.enrolled.added]
    samples = counted(sum(one.added for one in gained), "sample")
    twins = [
        f"{one.person.name} matches {one.lookalike.name} (ID {one.lookalike.id}). "
        "Merge them if they are one person."
        for one in gained
        if one.lookalike
    ]
    notes = [*twins, *(f"Skipped {line}" for one in imported for line in one.skipped)]
    title = f"Imported {counted(len(gained), 'person', 'people')}"
    rest = "Please check these:" if notes else "Nothing was skipped."
    return report(parent, title, f"Added {samples}. {rest}", notes)
