"""Who came, and what was decided."""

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
from station.ui.widgets.layout import Page, add, row, tabbed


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
        self._notices, self._tasks = notices, tasks
        search = QLineEdit(placeholderText="Name or reference")
        search.setAccessibleName("Search the history")
        search.addAction(icon("search", colours().muted), QLineEdit.ActionPosition.LeadingPosition)
        search.setMaximumWidth(240)
        self.attempts = AttemptsView(
            desk.history, search, records, attempts, results, navigation, tasks
        )
        self.summary = SummaryView(desk.history, search, tasks)
        views: dict[str, QWidget] = {"Attempts": self.attempts, "Day summary": self.summary}
        self.tabs, self._stack = tabbed("View", views)
        for view in (self.attempts, self.summary):
            view.described.connect(self._describe)
        add(
            self.header,
            Button("Check in…", lambda: ask_who_is_here(self, records, attempts), icon="plus"),
            Button("Export as CSV…", self._export, icon="export", tip="All that the filters show"),
        )
        filters = row(self.tabs, None, self.attempts.filters, self.summary.filters, search)
        add(self.body, filters, (self._stack, 1))
        self.summary.filters.hide()
        typing = QTimer(self, singleShot=True, interval=200)
        typing.timeout.connect(lambda: self._view.reload())
        search.textChanged.connect(lambda _: typing.start())
        self.tabs.currentChanged.connect(self._switch)
        attempts.changed.connect(self._refresh)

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
