"""Who came, and what was decided."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTableView

from station.app.desk import Desk
from station.engine.result import Result
from station.gallery.records import Attempt
from station.ui.pages.history.table import COLUMNS, AttemptModel
from station.ui.session.navigation import Navigation
from station.ui.session.notices import Notices
from station.ui.session.results import RESULTS_KEPT, RecentResults
from station.ui.tasks import Tasks
from station.ui.theme.scale import S
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_destination
from station.ui.widgets.layout import Card, Page, add
from station.ui.widgets.states import EmptyState
from station.ui.widgets.text import Label, counted

SHOWN = 1000


class HistoryPage(Page):
    def __init__(
        self,
        desk: Desk,
        results: RecentResults,
        navigation: Navigation,
        notices: Notices,
        tasks: Tasks,
    ) -> None:
        super().__init__("History")
        self._results, self._navigation, self._notices = results, navigation, notices
        self._tasks = tasks
        self._history = desk.history
        self.model = AttemptModel(self)
        self.table = _table(self.model)
        self._lab = Button("Open in the lab", self._open_in_lab, icon="lab")
        self._export = Button(
            "Export as CSV…",
            lambda: choose_destination(self, "Export the history", "history.csv", self._write),
            icon="export",
        )
        add(self.header, self._lab, self._export)
        nothing = EmptyState(
            "history",
            "No attempts yet",
            "Each identification is listed here with its outcome and its reason.",
            Button(
                "Go to Identify", lambda: navigation.page_requested.emit("Identify"), role="primary"
            ),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(nothing)
        self._stack.addWidget(self.table)
        note = (
            f"No picture or sound of a visit is stored. The last {RESULTS_KEPT} attempts stay in "
            "memory for the lab, until the station closes or someone is removed."
        )
        add(self.body, (Card("", self._stack, margin=S), 1), Label(note, "caption", wrap=True))
        self.table.selectionModel().currentChanged.connect(self._follow)
        self.table.activated.connect(self._open_in_lab)
        self._timer = QTimer(self, interval=2000)
        self._timer.timeout.connect(self._load)
        results.dropped.connect(self._load)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    @property
    def _attempt(self) -> Attempt | None:
        index = self.table.currentIndex()
        return self.model.attempts[index.row()] if index.isValid() else None

    @property
    def _result(self) -> Result | None:
        return self._results.of_attempt(self._attempt.id) if self._attempt else None

    def _load(self) -> None:
        self._tasks.run(lambda progress: self._history.recent(SHOWN), done=self._fill, owner=self)

    def _fill(self, attempts: list[Attempt]) -> None:
        if attempts != self.model.attempts:
            before = self._attempt
            self.model.fill(attempts)
            rows = (row for row, one in enumerate(attempts) if before and one.id == before.id)
            self.table.setCurrentIndex(self.model.index(next(rows, 0), 0))
        self._stack.setCurrentIndex(bool(attempts))
        count = counted(len(attempts), "attempt") if attempts else ""
        self.subtitle.setText(f"The last {count}; CSV has all" if len(attempts) == SHOWN else count)
        self._follow()

    def _follow(self) -> None:
        self._lab.setEnabled(self._result is not None)
        self._export.setEnabled(bool(self.model.attempts))

    def _open_in_lab(self) -> None:
        if self._result is not None:
            self._navigation.lab_requested.emit(self._result)

    def _write(self, path: Path) -> None:
        self._tasks.run(
            lambda progress: self._history.write_csv(path),
            done=lambda _: self._notices.say(f"The history was written to {path.name}."),
        )


def _table(model: AttemptModel) -> QTableView:
    table = QTableView(showGrid=False, wordWrap=False)
    table.setTabKeyNavigation(False)
    table.setAccessibleName("Attempts")
    table.setModel(model)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(36)
    header = table.horizontalHeader()
    header.setSectionsClickable(False)
    for section, width in enumerate(COLUMNS.values()):
        if width:
            header.resizeSection(section, width)
        else:
            header.setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
    return table
