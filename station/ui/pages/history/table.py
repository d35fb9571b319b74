"""Attempts, and a day's summary, as the rows of tables."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from station.app.attendance import Attendance
from station.core import wording
from station.gallery.names import searchable
from station.gallery.records import Attempt, Sort, Source
from station.ui.theme.colours import Tone
from station.ui.theme.current import colours
from station.ui.theme.icons import icon
from station.ui.widgets.outcomes import DISPUTED, OUTCOMES, Outcome
from station.ui.widgets.painting import LEFT, RIGHT, Index
from station.ui.widgets.text import day, plain_tip

T = TypeVar("T")
_Role = Qt.ItemDataRole

SOURCES = {
    Source.WALK_UP: "Walk-up",
    Source.FILE: "File",
    Source.COMMAND: "Command",
    Source.BY_HAND: "By hand",
}


class Column(NamedTuple, Generic[T]):
    title: str
    width: int
    """0 for what is left."""
    text: Callable[[T], str]
    sort: Any = None
    """What the table's owner sorts by for this column. None if it cannot."""
    outcome: Callable[[T], Outcome] | None = None
    """Gives the cell's icon."""
    is_number: bool = False


def _outcome(attempt: Attempt) -> Outcome:
    if attempt.disputed:
        return DISPUTED
    if attempt.corrects or attempt.source is Source.BY_HAND:  # Nothing was matched.
        return Outcome("Corrected" if attempt.corrects else "Checked in", "good", Tone.INFO)
    return OUTCOMES.get(attempt.decision, OUTCOMES["retry"])


def _reason(attempt: Attempt) -> str:
    if attempt.disputed:
        return (
            "This correction was withdrawn." if attempt.corrects else "Marked as not this person."
        )
    if attempt.corrects:
        return "Corrected by the operator."
    if attempt.source is Source.BY_HAND:
        return "Checked in by the operator."
    return wording.sentence(attempt.reason)


def _score(attempt: Attempt) -> str:
    return "" if attempt.score is None else f"{attempt.score:.2f}".replace("-", "−")


def _presence(line: Attendance) -> Outcome:
    if line.arrivals:
        return Outcome("Came", "good", Tone.GOOD)
    return Outcome("Did not come", "close", Tone.NEUTRAL)


def _clock(moment: datetime | None) -> str:
    return f"{moment.astimezone():%H:%M:%S}" if moment else ""


def _seconds(moment: datetime | None) -> float:
    return moment.timestamp() if moment else float("inf")


ATTEMPT_COLUMNS: Sequence[Column[Attempt]] = (
    Column("Time", 164, lambda a: f"{day(a.at)}  {_clock(a.at)}", Sort.TIME),
    Column("Outcome", 124, lambda a: _outcome(a).word, Sort.OUTCOME, _outcome),
    Column("Person", 164, lambda a: a.name, Sort.PERSON),
    Column("Reference", 92, lambda a: a.reference),
    Column("Reason", 0, _reason),
    Column("Source", 92, lambda a: SOURCES[a.source] if a.source else "", Sort.SOURCE),
    Column("Desk", 96, lambda a: a.desk, Sort.DESK),
    Column("Method", 96, lambda a: a.method),
    Column("Score", 76, _score, Sort.SCORE, is_number=True),
)
SUMMARY_COLUMNS: Sequence[Column[Attendance]] = (
    Column("Person", 0, lambda s: s.person.name, lambda s: searchable(s.person.name)),
    Column("Reference", 150, lambda s: s.person.reference, lambda s: s.person.reference),
    Column("Attendance", 160, lambda s: _presence(s).word, lambda s: not s.arrivals, _presence),
    Column("First seen", 120, lambda s: _clock(s.first_seen), lambda s: _seconds(s.first_seen)),
    Column("Last seen", 120, lambda s: _clock(s.last_seen), lambda s: _seconds(s.last_seen)),
    Column("Arrivals", 100, lambda s: str(s.arrivals or ""), lambda s: s.arrivals, is_number=True),
    Column("By hand", 100, lambda s: str(s.by_hand or ""), lambda s: s.by_hand, is_number=True),
)


class Rows(QAbstractTableModel, Generic[T]):
    """One value a row. An empty cell shows a dash."""

    def __init__(self, parent: QWidget, columns: Sequence[Column[T]]) -> None:
        super().__init__(parent)
        self.columns = columns
        self.values: list[T] = []

    def fill(self, values: list[T]) -> None:
        self.beginResetModel()
        self.values = values
        self.endResetModel()

    def extend(self, values: list[T]) -> None:
        if values:
            self.beginInsertRows(QModelIndex(), len(self.values), len(self.values + values) - 1)
            self.values = self.values + values
            self.endInsertRows()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.values)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        column = self.columns[section]
        if role == _Role.TextAlignmentRole:
            return (RIGHT if column.is_number else LEFT).value
        return column.title if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        value, column = self.values[index.row()], self.columns[index.column()]
        if role == _Role.DisplayRole:
            return column.text(value) or "–"
        if role == _Role.ToolTipRole and column.title in ("Person", "Reference", "Reason", "Desk"):
            return plain_tip(column.text(value))
        if role == _Role.TextAlignmentRole:
            return (RIGHT if column.is_number else LEFT).value
        if role == _Role.DecorationRole and column.outcome:
            outcome = column.outcome(value)
            return icon(outcome.icon, colours().of(outcome.tone))
        return None


class Table(QTableView):
    """A click on a heading sets `sort` and `descending`, and calls `resorted`."""

    def __init__(
        self, name: str, rows: Rows[Any], resorted: Callable[[], object], *, descending: bool
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._columns, self._resorted = rows.columns, resorted
        self._section, self.descending = 0, descending
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setModel(rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(36)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(self._sort_by)
        for section, column in enumerate(rows.columns):
            if column.width:
                header.resizeSection(section, column.width)
            else:
                header.setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
        self._mark()

    @property
    def sort(self) -> Any:
        return self._columns[self._section].sort

    def _sort_by(self, section: int) -> None:
        if self._columns[section].sort is not None:
            self.descending = section == self._section and not self.descending
            self._section = section
            self._resorted()
        self._mark()

    def _mark(self) -> None:
        order = Qt.SortOrder.DescendingOrder if self.descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(self._section, order)
