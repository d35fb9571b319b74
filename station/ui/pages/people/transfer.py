"""People to and from files: export a list, export the gallery, restore an export."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from station.app.desk import Desk
from station.app.storage import notes_on, require_strong
from station.core.progress import Progress
from station.errors import GalleryError
from station.gallery.records import Person, Restored
from station.ui.session.notices import Notices
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.widgets.dialogs import (
    ask_passphrase,
    choose_destination,
    choose_files,
    report,
)
from station.ui.widgets.text import counted


def ask_to_export_list(
    parent: QWidget, desk: Desk, notices: Notices, tasks: Tasks, people: Sequence[Person]
) -> None:
    """Ask where to write `people` as a CSV list."""

    def start(path: Path) -> None:
        tasks.run(
            lambda progress: desk.people.write_list(path, people),
            done=lambda count: notices.say(
                f"Listed {counted(count, 'person', 'people')} in {path.name}, unencrypted."
            ),
            title="Exporting",
        )

    choose_destination(parent, "Export as a list", f"people-{date.today()}.csv", start)


def ask_to_export(parent: QWidget, desk: Desk, notices: Notices, tasks: Tasks) -> None:
    """Ask for a file and a passphrase, and export the gallery to it."""

    def start(path: Path, passphrase: str) -> str | None:
        try:
            require_strong(passphrase)
        except GalleryError as error:
            return str(error)
        storage = desk.storage
        tasks.run(
            lambda progress: storage.export(path, passphrase, overwrite=True, progress=progress),
            done=lambda count: notices.say(
                f"Exported {counted(count, 'person', 'people')} to {path.name}."
            ),
            title="Exporting",
        )
        return None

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

    def choose(_: object) -> None:
        choose_destination(parent, "Export the gallery", f"gallery-{date.today()}.station", protect)

    # The operator's passphrase comes first, so that it is not mistaken for the export's.
    tasks.run(lambda progress: desk.guard.require(), done=choose, owner=parent)


def ask_to_restore(
    parent: QWidget, desk: Desk, records: Records, notices: Notices, tasks: Tasks
) -> None:
    """Ask for an export or a backup and for its passphrase, and restore it."""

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

        about = (
            "Its people are added to this gallery. Nobody here is removed. For a daily backup, "
            "the passphrase is the recovery key of the gallery that it was made from."
        )
        title = f"Restore {path.name}"
        ask_passphrase(parent, title, about, removed, verb="Restore", then=start).complain(why)

    def choose(_: object) -> None:
        choose_files(
            parent,
            "Restore an export",
            lambda paths: unlock(paths[0]),
            kind="Station exports",
            suffixes=[".station"],
            many=False,
        )

    tasks.run(lambda progress: desk.guard.require(), done=choose, owner=parent)
