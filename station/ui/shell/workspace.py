"""The pages of one session, between its banners and its status bar."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from station.engine.result import Result
from station.gallery.records import Person
from station.ui.session.session import Session
from station.ui.shell.banners import Banners
from station.ui.shell.pages import PAGES, Builder
from station.ui.shell.status import StatusBar
from station.ui.widgets.layout import column, placed

HOME, LAB = "Identify", "Fusion lab"


class Workspace(QWidget):
    """Builds each page on first use. One with a method `take_files` gets files dropped on it."""

    page_shown = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.pages: dict[str, QWidget] = {}
        self._unfinished: dict[str, Iterator[QWidget]] = {}
        self.current = HOME
        self.banners, self.status = (
            Banners(
                session.mode,
                session.records,
                session.recognizers,
                session.feed,
                session.preferences,
                session.navigation,
            ),
            StatusBar(
                session.records, session.recognizers, session.feed, session.walk_ups, session.tasks
            ),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())  # Or the first page would show before it is whole.
        self.setLayout(column(self.banners, (self._stack, 1), self.status, gap=0))
        session.navigation.page_requested.connect(self.go)
        session.navigation.lab_requested.connect(self._open_in_lab)
        session.navigation.enrollment_requested.connect(self._enroll)
        session.navigation.capture_requested.connect(self._capture)
        session.navigation.expired_requested.connect(self._review_expired)
        session.results.dropped.connect(self._drop_lab)
        self.go(HOME)

    def go(self, title: str, then: Callable[[Any], object] | None = None) -> None:
        """Show a page, and hand it to `then`."""
        self.current = title
        self.page_shown.emit(title)

        def arrive(builder: Builder) -> None:
            if self.current != title:
                return
            if title not in self.pages and self._build_next_part(title, builder):
                # With no delay, the next part would go ahead of the events that are waiting.
                QTimer.singleShot(1, self, lambda: arrive(builder))
                return
            page = self._show(title)
            if then is not None:
                then(page)

        if title in self.pages:
            arrive(PAGES[title].load())
        else:
            self.session.tasks.run(lambda progress: PAGES[title].load(), done=arrive, owner=self)

    def take_files(self, paths: list[Path]) -> None:
        """Give dropped files to the chosen page once it is built, or else to Identify."""

        def give(page: QWidget) -> None:
            if hasattr(page, "take_files"):
                page.take_files(paths)
            else:
                self.go(HOME, give)

        self.go(self.current, give)

    def _build_next_part(self, title: str, builder: Builder) -> bool:
        """False if none was left. A whole page at once would freeze the window for too long."""
        parts = self._unfinished.pop(title, None) or self._parts(title, builder)
        if next(parts, None) is None:
            return False
        self._unfinished[title] = parts
        return True

    def _parts(self, title: str, builder: Builder) -> Iterator[QWidget]:
        yield (page := placed(self._stack, builder(self.session)))
        yield from page.assemble()
        self.pages[title] = page

    def _show(self, title: str) -> QWidget:
        if (
            self._stack.isAncestorOf(self.focusWidget() or self)
            and not self.pages[title].isVisible()
        ):
            self.setFocus()  # Qt would pass it to the new page's first button, whichever that is.
        self._stack.setCurrentWidget(self.pages[title])
        return self.pages[title]

    def _open_in_lab(self, result: Result) -> None:
        self.go(LAB, lambda page: page.show_result(result))

    def _enroll(self, paths: list[Path]) -> None:
        self.go("Enroll", lambda page: page.start_afresh(paths))

    def _capture(self, person: Person) -> None:
        self.go("Enroll", lambda page: page.start_afresh(person=person))

    def _review_expired(self) -> None:
        self.go("People", lambda page: page.show_expired())

    def _drop_lab(self) -> None:
        if (lab := self.pages.pop(LAB, None)) is not None:
            lab.deleteLater()
            if self.current == LAB:
                self.go(LAB)
