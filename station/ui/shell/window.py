"""The main window. It shows at once, and opens each session behind a progress bar."""

import gc
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import QDialog, QMainWindow, QWidget

from station.app.kiosk_plan import KioskPlan
from station.app.preferences import Preferences
from station.core.progress import Progress
from station.errors import KeyMissingError, MovedError
from station.gallery.location import Location, Server
from station.ui.session.launch import Launch, Mode, Opened
from station.ui.shell.audience import AudienceSwitch
from station.ui.shell.pages import PAGES
from station.ui.shell.sidebar import Sidebar
from station.ui.shell.toast import Toast
from station.ui.shell.waiting import KeyMissing, NotOpen, Opening
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.current import theme
from station.ui.widgets.dialogs import confirm
from station.ui.widgets.layout import holder, row
from station.ui.widgets.text import counted

if TYPE_CHECKING:
    from station.app.guard import Guard
    from station.ui.pages.kiosk.window import Kiosk
    from station.ui.session.session import Session
    from station.ui.shell.workspace import Workspace

SIZE, SMALLEST = QSize(1440, 840), QSize(1200, 650)
_TITLES = {Mode.OWN: "Station", Mode.GUEST: "Station: guest mode", Mode.DEMO: "Station: demo"}
_OPENING = {Mode.OWN: "Opening", Mode.GUEST: "Starting guest mode", Mode.DEMO: "Preparing the demo"}


class Window(QMainWindow):
    """Holds the side bar and one session at a time. Call `enter` to open one as `launch` says."""

    _warned = Signal(str)

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self._launch = launch
        self._preferences = Preferences.load()
        theme().choose(self._preferences.theme)
        self.workspace: Workspace | None = None
        self.kiosk: Kiosk | None = None
        self.content = QWidget()
        self._tasks = Tasks(self)
        self._unclaimed: list[Opened] = []
        self._passphrase_hash = ""
        self.sidebar = Sidebar()
        self.audience = AudienceSwitch(self, self.sidebar.audience)
        self.sidebar.audience.setChecked(launch.audience)
        self._box = row(self.sidebar, (self.content, 1), gap=0)
        self.setCentralWidget(holder(self._box))
        self.toast = Toast(self)
        self._warned.connect(self._warn)
        self.sidebar.page_chosen.connect(self._go)
        self.sidebar.mode_chosen.connect(self._ask_to_enter)
        self.sidebar.kiosk_chosen.connect(self._ask_for_kiosk)
        QShortcut(QKeySequence("Ctrl+Q"), self).activated.connect(self.close)
        self.setAcceptDrops(True)
        self.setMinimumSize(SMALLEST)
        self.resize(SIZE.boundedTo(self.screen().availableSize() - QSize(0, 32)))

    def enter(self, mode: Mode, kiosk: KioskPlan | None = None) -> None:
        """Close the session that is open, open one in that mode, and offer any `kiosk` in it."""
        if self.workspace is not None:
            self._passphrase_hash = self.workspace.session.records.settings.passphrase_hash
        leaving = self._leave()
        stored = self._passphrase_hash
        launch, preferences = self._launch, self._preferences

        is_on_server = False

        def work(progress: Progress) -> Opened | str:
            nonlocal is_on_server
            if leaving is not None:
                leaving.close()
            _import_engine()
            from station.app.connection import is_connected
            from station.ui.session.opening import open_desk

            is_on_server = isinstance(launch.gallery, Server) or is_connected()
            try:
                self._unclaimed.append(
                    open_desk(launch, mode, preferences, stored, self._warned.emit, progress)
                )
            except KeyMissingError as error:
                return str(error)
            except MovedError:
                is_on_server = True
                raise
            return self._unclaimed[-1]

        def arrive(opened: Opened | str) -> None:
            self._arrive(opened)
            if kiosk is not None:
                self._ask_for_kiosk(kiosk)

        def ended() -> None:
            if leaving is not None:
                leaving.deleteLater()
            stopped()

        def stopped(why: str = "Opening was cancelled.") -> None:
            back = None if mode is Mode.OWN else lambda: self.enter(Mode.OWN)
            change = self._ask_for_server if back is None and is_on_server else None
            self._show(NotOpen(why, lambda: self.enter(mode, kiosk), back, change))
            self.sidebar.setEnabled(True)

        self.setWindowTitle(_TITLES[mode])
        self.sidebar.set_mode(None)
        self.sidebar.setEnabled(False)
        task = self._tasks.run(work, done=arrive, failed=stopped, ended=ended, title=_OPENING[mode])
        self._show(Opening(task))

    def shut_down(self) -> None:
        """Stop all work, and wait for it. The window is off the screen by then."""
        self._drop_kiosk()
        self.audience.close()
        self.hide()
        self._tasks.close()
        leaving = self._leave()
        self._tasks.wait()
        if leaving is not None:
            leaving.close()
        while self._unclaimed:
            self._unclaimed.pop().close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.toast.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.workspace is not None and _dropped(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.workspace is not None and (paths := _dropped(event)):
            # Anything but a copy would let the file manager delete the originals.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.workspace.take_files(paths)

    def _arrive(self, opened: Opened | str) -> None:
        """Show the desk that was opened. A sentence in its place says why its key is missing."""
        if isinstance(opened, str):
            gallery = self._launch.gallery
            self._show(KeyMissing(opened, gallery, self._tasks, lambda: self.enter(Mode.OWN)))
            return
        from station.ui.session.session import Session
        from station.ui.shell.workspace import Workspace

        self._unclaimed.remove(opened)
        session = Session(opened, self._preferences)
        session.setParent(self)  # So that no other thread's garbage collection deletes it.
        session.notices.posted.connect(self.toast.say)
        session.navigation.mode_requested.connect(self._ask_to_enter)
        session.navigation.gallery_requested.connect(self._open_gallery)
        session.tasks.locked.connect(self._unlock)
        self.workspace = Workspace(session)
        self.workspace.page_shown.connect(self.sidebar.mark)
        self._show(self.workspace)
        self.sidebar.set_mode(session.mode)
        self.sidebar.mark(self.workspace.current)
        session.recognizers.warm_up()
        self.audience.follow(session)

    def _open_gallery(self, gallery: Location | None) -> None:
        self._launch = replace(self._launch, gallery=gallery)
        self.enter(Mode.OWN)

    def _ask_for_server(self) -> None:
        from station.ui.panels.server import ServerDialog

        ServerDialog(self, self._tasks, None, lambda: self._open_gallery(None)).open()

    def _warn(self, sentence: str) -> None:
        self.toast.say(sentence, Tone.WARNING)

    def _leave(self) -> "Session | None":
        """Stop the session and return it. The caller must close it, which takes time."""
        workspace, self.workspace = self.workspace, None
        if workspace is None:
            return None
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        workspace.hide()
        self.audience.follow(None)
        workspace.session.stop()
        if workspace.session.preferences.are_saved:
            self._preferences = workspace.session.preferences.current
        theme().choose(self._preferences.theme)
        return workspace.session

    def _show(self, content: QWidget) -> None:
        self._box.replaceWidget(self.content, content)
        # A hidden widget cannot take the focus, which would then ring the side bar's first tab.
        content.show()
        content.setFocus()
        self.content.hide()
        self.content.deleteLater()
        self.content = content

    def _go(self, title: str) -> None:
        if (workspace := self.workspace) is None:
            return
        if title == "Settings":
            self.sidebar.mark(workspace.current)
            self._as_operator(lambda: workspace.go(title))
        else:
            workspace.go(title)

    def _as_operator(self, action: Callable[[], object]) -> None:
        """Call `action` at once, or once the operator's passphrase is given if that is needed."""
        session = self.workspace.session if self.workspace else None
        if session and session.records.settings.passphrase_hash:
            session.tasks.run(lambda _: session.desk.guard.require(), done=lambda _: action())
        else:
            action()

    def _unlock(self, then: Callable[[], object]) -> None:
        from station.ui.panels.unlocking import ask_to_unlock

        if self.workspace is not None and self.kiosk is None:
            advice = "With the recovery key, “station passphrase --forgotten” sets a new one."
            ask_to_unlock(self, self.workspace.session.desk.guard, then, advice=advice)

    def _ask_to_enter(self, mode: Mode) -> None:
        self._as_operator(lambda: self._confirm_entering(mode))

    def _confirm_entering(self, mode: Mode) -> None:
        session = self.workspace.session if self.workspace else None
        if session is None or session.mode is not Mode.GUEST or not session.records.people:
            self.enter(mode)
            return
        guests = counted(len(session.records.people), "guest")
        confirm(
            self,
            "Leave guest mode?",
            f"This erases {guests} and the history of their visits.",
            verb="Erase and leave",
            then=lambda: self.enter(mode),
            danger=True,
        )

    def _ask_for_kiosk(self, plan: KioskPlan) -> None:
        from station.ui.pages.kiosk.start import ask_to_start

        if self.workspace is None:
            return
        session = self.workspace.session
        if plan.guests and session.mode is not Mode.GUEST:
            self._as_operator(lambda: self.enter(Mode.GUEST, plan))
            return
        session.desk.guard.lock()
        stored, digits = session.records.settings.passphrase_hash, session.walk_ups.digit_status
        ask_to_start(self, plan, stored, digits, self._start_kiosk)

    def _start_kiosk(self, plan: KioskPlan, guard: "Guard") -> None:
        from station.ui.shell.kiosk import build_kiosk

        if self.workspace is not None:
            self.kiosk = build_kiosk(self.workspace.session, plan, guard)
            self.kiosk.unlocked.connect(self._end_kiosk)
            self.kiosk.setGeometry(self.screen().geometry())
            self.hide()
            self.kiosk.showFullScreen()

    def _end_kiosk(self) -> None:
        self._drop_kiosk()
        self.show()

    def _drop_kiosk(self) -> None:
        if self.kiosk is not None:
            self.kiosk.hide()
            self.kiosk.deleteLater()
            self.kiosk = None


@cache
def _import_engine() -> None:
    import station.ui.shell.workspace  # noqa: F401

    PAGES["Identify"].load()
    # Modules are never garbage, and a collection that searched them would stall the window.
    gc.freeze()


def _dropped(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
