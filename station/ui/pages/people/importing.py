"""Import a list or a folder: first a preview of who is added, changed and skipped."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QTableView, QWidget

from station.app.desk import Desk
from station.app.importing.plan import Plan
from station.app.importing.storing import Imported, ImportOutcome
from station.core import wording
from station.core.phrases import listed
from station.core.progress import Progress
from station.ui.panels.recovery import offer_recovery_key
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.current import colours
from station.ui.theme.icons import icon
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import Dialog, choose_folder, report
from station.ui.widgets.layout import column
from station.ui.widgets.painting import LEFT, Index
from station.ui.widgets.text import counted, plain_tip, sentence

_COLUMNS = {"Action": 116, "Name": 190, "Reference": 100, "Details": 0}
_ACTIONS = {
    ImportOutcome.SKIPPED: ("Skip", "warning", Tone.WARNING),
    ImportOutcome.CHANGED: ("Change", "retry", Tone.INFO),
    ImportOutcome.ADDED: ("Add", "plus", Tone.GOOD),
    ImportOutcome.UNCHANGED: ("No change", "tick", Tone.NEUTRAL),
}
"""In the order of the preview: what most needs a look comes first."""
_MOST_NOTES = 1000
_Role = Qt.ItemDataRole


def ask_to_import(
    parent: QWidget,
    desk: Desk,
    records: Records,
    tasks: Tasks,
    source: Path,
    *,
    photos: Path | None = None,
    consent: bool = False,
    bring_back: bool = False,
) -> None:
    """Show what importing `source` would do, and then do it. `Desk.plan_import` has the options."""
    imported: list[Imported] = []

    def rehearse(progress: Progress) -> tuple[Plan, list[Imported]]:
        plan = desk.plan_import(
            source, photos=photos, consent=consent, bring_back_removed=bring_back
        )
        return plan, list(desk.import_people(plan, dry_run=True, progress=progress))

    def preview(plan: Plan, expected: list[Imported]) -> None:
        held = QCheckBox(
            f"I hold the consent of everyone in this {'list' if plan.list_file else 'folder'}"
        )
        removed = QCheckBox("Also bring back people and samples that were erased here")
        held.setChecked(consent)
        removed.setChecked(bring_back)

        def again(folder: Path | None) -> None:
            is_held, is_back = held.isChecked(), removed.isChecked()
            dialog.reject()
            ask_to_import(
                parent,
                desk,
                records,
                tasks,
                source,
                photos=folder,
                consent=is_held,
                bring_back=is_back,
            )

        folder = f"{photos or source}{os.sep}"  # It is left out of paths, to leave room for causes.
        notes = [*plan.notes, *(f"Skipped {line.removeprefix(folder)}" for line in plan.skipped)]
        dialog = Dialog(
            parent,
            f"Import {(plan.list_file or source).name}?",
            f"{_totals(expected, 'to add', 'to change', 'to skip')} Nothing is stored yet.",
            _table(expected, folder),
            *([_box(notes)] if notes else []),
            column(held, removed),
            verb="Import",
            answer=lambda: start(replace(plan, consent=held.isChecked())),
            width=860,
        )
        removed.clicked.connect(lambda: again(photos))
        if plan.list_file:
            choose = Button(
                "Other photos…" if photos or source.is_dir() else "Add photos…",
                lambda: choose_folder(dialog, "The folder of photos", again),
                icon="folder",
                tip="A folder of photos that are named after people or their references",
            )
            dialog.buttons.insertWidget(0, choose)
        dialog.open()

    def start(plan: Plan) -> None:
        def work(progress: Progress) -> None:
            for one in desk.import_people(plan, progress=progress):
                imported.append(one)

        tasks.run(work, ended=finish, owner=parent, title="Importing")

    def finish() -> None:
        """Also after Cancel or a failure, since those imported until then stay."""
        records.refresh()
        if imported:
            dialog = _report(parent, imported)
            dialog.accepted.connect(lambda: offer_recovery_key(parent, desk, records, tasks))

    tasks.run(rehearse, done=lambda found: preview(*found), owner=parent, title="Checking")


class PreviewModel(QAbstractTableModel):
    """What an import would do, a person to a row. Files are named from `folder` down."""

    def __init__(self, expected: Sequence[Imported], folder: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._folder = folder
        order = list(_ACTIONS)
        self._rows = sorted(
            expected, key=lambda one: (not (one.skipped or one.lookalike), order.index(one.outcome))
        )

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == _Role.DisplayRole and orientation is Qt.Orientation.Horizontal
        return list(_COLUMNS)[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        one = self._rows[index.row()]
        action, picture, tone = _ACTIONS[one.outcome]
        if role == _Role.DecorationRole and index.column() == 0:
            return icon(picture, colours().of(tone))
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        details = _details(one).replace(self._folder, "")
        text = (action, one.name or "–", one.reference or "–", details)[index.column()]
        return plain_tip(text) if role == _Role.ToolTipRole else text


def _table(expected: Sequence[Imported], folder: str) -> QTableView:
    table = QTableView(showGrid=False, wordWrap=False)
    table.setAccessibleName("Preview")
    table.setTabKeyNavigation(False)
    table.setModel(PreviewModel(expected, folder, table))
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(32)
    header = table.horizontalHeader()
    header.setDefaultAlignment(LEFT)
    for place, width in enumerate(_COLUMNS.values()):
        header.resizeSection(place, width)
    header.setStretchLastSection(True)
    table.setFixedHeight(32 * min(max(len(expected), 3), 8) + 40)
    return table


def _box(notes: Sequence[str]) -> QPlainTextEdit:
    box = QPlainTextEdit("\n".join(_at_most(notes)), readOnly=True, tabChangesFocus=True)
    box.setAccessibleName("Notes")
    box.setFixedHeight(76)
    return box


def _details(one: Imported) -> str:
    words = [f"matches {one.lookalike.name} (ID {one.lookalike.id})"] if one.lookalike else []
    words += [_change(one, field) for field in one.changes]
    words += [counted(one.added, "sample")] if one.added else []
    if one.outcome is ImportOutcome.ADDED and not (one.added or one.skipped):
        words.append("no samples yet")
    faults = [sentence(one.fault)] if one.fault else []
    faults += [f"{take}: {wording.clause(why)}." for take, why in one.left_out]
    return " ".join([sentence(listed(words)), *faults]).strip()


def _change(one: Imported, field: str) -> str:
    if field == "active" and one.person:
        return "active again" if one.person.active else "made inactive"
    if field in ("name", "reference") and (former := getattr(one.before, field)):
        return f"{field} was {former}"
    return "consent recorded" if field == "consent" else f"new {field}"


def _totals(reports: Sequence[Imported], added: str, changed: str, skipped: str) -> str:
    counts = Counter(one.outcome for one in reports)
    words = zip(ImportOutcome, (added, changed, "unchanged", skipped), strict=True)
    return sentence(listed(f"{counts[o]:,} {word}" for o, word in words if counts[o]) or "nobody")


def _at_most(notes: Sequence[str]) -> list[str]:
    rest = len(notes) - _MOST_NOTES
    return [*notes[:_MOST_NOTES], *([f"And {rest:,} more."] if rest > 0 else [])]


def _report(parent: QWidget, imported: Sequence[Imported]) -> Dialog:
    twins = [
        f"{one.name} matches {one.lookalike.name} (ID {one.lookalike.id}). "
        "Merge them if they are one person."
        for one in imported
        if one.lookalike
    ]
    notes = [*twins, *(f"Skipped {line}" for one in imported for line in one.skipped)]
    count = sum(one.outcome in (ImportOutcome.ADDED, ImportOutcome.CHANGED) for one in imported)
    samples = counted(sum(one.added for one in imported), "sample")
    text = f"{_totals(imported, 'added', 'changed', 'skipped')} Stored {samples}."
    title = f"Imported {counted(count, 'person', 'people')}"
    return report(parent, title, text + " Please check these:" * bool(notes), _at_most(notes))
