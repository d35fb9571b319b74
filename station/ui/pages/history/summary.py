"""One day's summary: a line for each person, whether they came or not."""

from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from station.app.attendance import Attendance
from station.app.history import History
from station.core.progress import Progress
from station.ui.pages.history.table import SUMMARY_COLUMNS, Rows, Table
from station.ui.tasks import Task, Tasks
from station.ui.theme.scale import XXL, S
from station.ui.widgets.controls import Choice
from station.ui.widgets.dates import DayField
from station.ui.widgets.layout import Card, column, holder, row
from station.ui.widgets.text import Label

WHO = {"Everyone": (True, False), "Who came": (True,), "Who did not come": (False,)}


class SummaryView(QWidget):
    """The table of who came on a day. The page puts `filters` beside its search field."""

    described = Signal(str)

    def __init__(self, history: History, search: QLineEdit, tasks: Tasks) -> None:
        super().__init__()
        self._history, self._search, self._tasks = history, search, tasks
        self._lines: list[Attendance] = []
        self._task, self._today = Task(""), date.today()
        self.day = DayField("Day", self.reload)
        self.who = Choice("Who", WHO.items(), lambda _: self._show())
        self.filters = holder(row(self.day, self.who))
        self.rows = Rows(self, SUMMARY_COLUMNS)
        self.table = Table("Day summary", self.rows, self._show, descending=False)
        self._nobody = Label(
            "Nobody fits. Try fewer letters, or another day.", "muted", centred=True
        )
        self.table.setLayout(column(3 * XXL, self._nobody, None))
        note = "An arrival is a match at the desk, or a check-in by hand. Tests from files are not."
        self.setLayout(column((Card("", self.table, margin=S), 1), Label(note, "caption")))

    def reload(self) -> None:
        """Read the day that is chosen."""
        day, text = self.day.day, self._search.text()

        def done(lines: list[Attendance]) -> None:
            if task is self._task:
                self._lines = lines
                self._show()

        self._task = task = self._tasks.run(
            lambda progress: self._history.summary(day, text=text), done=done, owner=self
        )

    def refresh(self) -> None:
        """As `reload`, but a page that was left on today moves on to the new day."""
        before, self._today = self._today, date.today()
        if self.day.day == before:
            self.day.setDate(QDate.currentDate())
        self.reload()

    def exporter(self) -> tuple[str, Callable[[Path, Progress], None]]:
        """A name for the file, and what writes the lines that are on show."""
        lines = self.rows.values
        return f"summary-{self.day.day}.csv", lambda path, _: self._history.write_summary(
            path, lines
        )

    def _show(self) -> None:
        bar = self.table.verticalScrollBar()
        scrolled, came = bar.value(), sum(bool(line.arrivals) for line in self._lines)
        lines = [line for line in self._lines if bool(line.arrivals) in self.who.value]
        self.rows.fill(sorted(lines, key=self.table.sort, reverse=self.table.descending))
        bar.setValue(scrolled)
        self._nobody.setVisible(not lines)
        self.described.emit(f"{came:,} of {len(self._lines):,} came")
