"""The list of attempts, which is read from the gallery as the operator scrolls."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from station.app.history import History
from station.core.progress import Progress
from station.engine.result import Result
from station.gallery.records import Attempt
from station.ui.pages.history.table import ATTEMPT_COLUMNS, Rows, Table
from station.ui.panels.corrections import ask_who_it_was
from station.ui.session.attempts import Attempts
from station.ui.session.navigation import Navigation
from station.ui.session.records import Records
from station.ui.session.results import RESULTS_KEPT, RecentResults
from station.ui.tasks import Task, Tasks
from station.ui.theme.scale import XXL, S
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.dates import DayField
from station.ui.widgets.layout import Card, column, holder, row
from station.ui.widgets.text import Label, counted

PAGE = 200
"""How many attempts are read at a time."""
PERIODS = {
    "Any time": None,
    "Today": (0, 0),
    "Yesterday": (1, 1),
    "Last 7 days": (6, 0),
    "Last 30 days": (29, 0),
    "Choose dates": (),
}
"""How many days ago each begins and ends."""


class AttemptsView(QWidget):
    """The table of attempts and its buttons. The page puts `filters` beside its search field."""

    described = Signal(str)

    def __init__(
        self,
        history: History,
        search: QLineEdit,
        records: Records,
        attempts: Attempts,
        results: RecentResults,
        navigation: Navigation,
        tasks: Tasks,
    ) -> None:
        super().__init__()
        self._history, self._search, self._attempts = history, search, attempts
        self._records, self._results = records, results
        self._navigation, self._tasks = navigation, tasks
        self._unread: Iterator[Attempt] | None = None
        self._task: Task | None = None
        self._is_stale = False
        self._period = Choice("Period", PERIODS.items(), lambda _: self.reload())
        self._days = [DayField(name, self.reload) for name in ("First day", "Last day")]
        self._dates = holder(row(self._days[0], Label("to", "muted"), self._days[1]))
        self._arrivals = QCheckBox("Arrivals only")
        self._arrivals.toggled.connect(lambda _: self.reload())
        self.filters = holder(row(self._period, self._dates, self._arrivals))
        self.rows = Rows(self, ATTEMPT_COLUMNS)
        self.table = Table("Attempts", self.rows, self.reload, descending=True)
        self._nothing = Label("", "muted", centred=True)
        self.table.setLayout(column(3 * XXL, self._nothing, None))
        self._dispute = Button("Not this person", self._toggle_dispute)
        self._correct = Button("Someone else…", self._ask_who)
        self._lab = Button("Open in the lab", self._open_in_lab, icon="lab")
        note = Label(
            f"No picture or sound of a visit is stored. The lab can open the last {RESULTS_KEPT}.",
            "caption",
            elide=True,
        )
        footer = row((note, 1), self._dispute, self._correct, self._lab)
        self.setLayout(column((Card("", self.table, margin=S), 1), footer))
        self.table.selectionModel().currentChanged.connect(self._follow)
        self.table.activated.connect(self._open_in_lab)
        self.table.verticalScrollBar().valueChanged.connect(self._read_on)
        results.dropped.connect(self._follow)
        self._dates.hide()
        self._follow()

    def reload(self) -> None:
        """Start again from the top, since the operator has asked for something else."""
        self._dates.setVisible(self._period.value == ())
        self._read_afresh(PAGE, keep_place=False)

    def refresh(self) -> None:
        """Read what is listed again, since the history has changed."""
        self._is_stale = bool(self._task and self._task.is_running)
        if not self._is_stale:
            self._read_afresh(max(PAGE, len(self.rows.values)), keep_place=True)

    def exporter(self) -> tuple[str, Callable[[Path, Progress], None]]:
        """A name for the file, and what writes all the attempts that the filters let through."""
        find = self._finder()
        return "history.csv", lambda path, p: self._history.write_csv(path, find(progress=p))

    def _finder(self) -> Callable[..., Iterator[Attempt]]:
        since = until = None
        if ago := self._period.value:
            since, until = (date.today() - timedelta(days) for days in ago)
        elif ago is not None:
            since, until = sorted(field.day for field in self._days)
        return partial(
            self._history.find,
            since=since,
            until=until,
            text=self._search.text(),
            arrivals_only=self._arrivals.isChecked(),
        )

    def _read_afresh(self, count: int, *, keep_place: bool) -> None:
        find = partial(self._finder(), sort=self.table.sort, descending=self.table.descending)
        if not keep_place:
            self.described.emit("Reading…")
        self._read(lambda p: find(progress=p), count, partial(self._fill, keep_place=keep_place))

    def _read_on(self) -> None:
        bar, unread = self.table.verticalScrollBar(), self._unread
        is_near_end = bar.value() >= bar.maximum() - bar.pageStep()
        if unread and is_near_end and not (self._task and self._task.is_running):
            self._read(lambda progress: unread, PAGE, self.rows.extend)

    def _read(
        self,
        source: Callable[[Progress], Iterator[Attempt]],
        count: int,
        show: Callable[[list[Attempt]], None],
    ) -> None:
        def work(progress: Progress) -> tuple[list[Attempt], Iterator[Attempt]]:
            found = source(progress)
            return list(islice(found, count)), found

        def done(read: tuple[list[Attempt], Iterator[Attempt]]) -> None:
            if task is not self._task:
                return
            page, rest = read
            self._unread = rest if len(page) == count else None
            show(page)
            self._describe()
            if self._is_stale:
                self.refresh()

        # A finished task is never cancelled, since its iterator may still be read on.
        if self._task and self._task.is_running:
            self._task.cancel()
        self._unread = None
        self._task = task = self._tasks.run(work, done=done, owner=self)

    def _fill(self, attempts: list[Attempt], *, keep_place: bool) -> None:
        before, bar = self._attempt if keep_place else None, self.table.verticalScrollBar()
        scrolled = bar.value() if keep_place else 0
        self.rows.fill(attempts)
        rows = (row for row, one in enumerate(attempts) if before and one.id == before.id)
        self.table.setCurrentIndex(self.rows.index(next(rows, 0), 0))
        bar.setValue(scrolled)
        self._follow()

    def _describe(self) -> None:
        count = len(self.rows.values)
        is_filtered = (
            self._search.text() or self._arrivals.isChecked() or self._period.currentIndex()
        )
        self._nothing.setVisible(not count)
        self._nothing.setText(
            "No attempt fits. Try fewer letters, or a longer period."
            if is_filtered
            else "No attempts yet. Each decision on Identify is listed here, with its reason."
        )
        self.described.emit(
            counted(count, "attempt") + " so far; scroll for more" * bool(self._unread)
        )

    @property
    def _attempt(self) -> Attempt | None:
        index = self.table.currentIndex()
        return self.rows.values[index.row()] if index.isValid() else None

    @property
    def _result(self) -> Result | None:
        return self._results.of_attempt(self._attempt.id) if self._attempt else None

    def _follow(self) -> None:
        attempt = self._attempt
        self._dispute.relabel("Undo" if attempt and attempt.disputed else "Not this person")
        for button in (self._dispute, self._correct):
            button.setEnabled(bool(attempt and attempt.person_id))
        self._lab.setEnabled(self._result is not None)

    def _toggle_dispute(self) -> None:
        if attempt := self._attempt:
            change = self._attempts.undo_dispute if attempt.disputed else self._attempts.dispute
            change(attempt.id)

    def _ask_who(self) -> None:
        if self._attempt:
            ask_who_it_was(self, self._records, self._attempts, self._attempt.id)

    def _open_in_lab(self) -> None:
        if self._result is not None:
            self._navigation.lab_requested.emit(self._result)
