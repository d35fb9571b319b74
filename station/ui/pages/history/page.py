"""Who came, and what was decided."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from station.app.desk import Desk
from station.ui.pages.history.attempts import AttemptsView
from station.ui.pages.history.summary import SummaryView
from station.ui.panels.corrections import ask_who_is_here
from station.ui.session.attempts import Attempts
from station.ui.session.navigation import Navigation
from station.ui.session.notices import Notices
from station.ui.session.records import Records
from station.ui.session.results import RecentResults
from station.ui.tasks import Tasks
from station.ui.theme.current import colours
from station.ui.theme.icons import icon
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_destination
from station.ui.widgets.layout import Page, add, placed, row, tabbed


class HistoryPage(Page):
    """Two views, which share the search field and the button that exports."""

    def __init__(
        self,
        desk: Desk,
        records: Records,
        attempts: Attempts,
        results: RecentResults,
        navigation: Navigation,
        notices: Notices,
        tasks: Tasks,
    ) -> None:
        super().__init__("History")
        self._history, self._records, self._changes = desk.history, records, attempts
        self._results, self._navigation = results, navigation
        self._notices, self._tasks = notices, tasks
        add(
            self.header,
            Button("Check in…", lambda: ask_who_is_here(self, records, attempts), icon="plus"),
            Button("Export as CSV…", self._export, icon="export", tip="All that the filters show"),
        )

    def assemble(self) -> Iterator[QWidget]:
        history, tasks = self._history, self._tasks
        search = QLineEdit(placeholderText="Name or reference")
        search.setAccessibleName("Search the history")
        search.addAction(icon("search", colours().muted), QLineEdit.ActionPosition.LeadingPosition)
        search.setMaximumWidth(240)
        self.tabs, self._stack = tabbed("View", ["Attempts", "Day summary"])
        self.attempts = AttemptsView(
            history, search, self._records, self._changes, self._results, self._navigation, tasks
        )
        filters = row(self.tabs, None, self.attempts.filters, search)
        add(self.body, filters, (self._stack, 1))
        yield placed(self._stack, self.attempts)
        self.summary = SummaryView(history, search, tasks)
        filters.insertWidget(filters.indexOf(search), self.summary.filters)
        self.summary.filters.hide()
        self.setTabOrder(self.tabs, self.summary.day)
        self.setTabOrder(self.summary.day, self.summary.who)
        yield placed(self._stack, self.summary)
        for view in (self.attempts, self.summary):
            view.described.connect(self._describe)
        typing = QTimer(self, singleShot=True, interval=200)
        typing.timeout.connect(lambda: self._view.reload())
        search.textChanged.connect(lambda _: typing.start())
        self.tabs.currentChanged.connect(self._switch)
        self._changes.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._view.refresh()

    @property
    def _view(self) -> AttemptsView | SummaryView:
        return self.summary if self.tabs.currentIndex() else self.attempts

    def _switch(self) -> None:
        self._stack.setCurrentWidget(self._view)
        for view in (self.attempts, self.summary):
            view.filters.setVisible(view is self._view)
        self._view.refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._view.refresh()

    def _describe(self, words: str) -> None:
        if self.sender() is self._view:
            self.subtitle.setText(words)

    def _export(self) -> None:
        name, write = self._view.exporter()
        what = "summary" if self._view is self.summary else "history"

        def start(path: Path) -> None:
            self._tasks.run(
                lambda progress: write(path, progress),
                done=lambda _: self._notices.say(f"The {what} was written to {path.name}."),
                title="Exporting",
            )

        choose_destination(self, f"Export the {what}", name, start)
