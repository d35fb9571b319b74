"""The kiosk. It takes the main window's place, and only the passphrase gives that back."""

import threading

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from station.app.guard import Guard
from station.live.view import LiveView
from station.ui.pages.kiosk.awake import keep_awake
from station.ui.pages.kiosk.board import Board
from station.ui.panels.unlocking import ask_to_unlock
from station.ui.session.feed import Feed
from station.ui.session.results import RecentResults
from station.ui.session.walk_ups import WalkUps
from station.ui.theme.scale import XL, XXL, L
from station.ui.widgets.camera import CameraView
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import column, row
from station.ui.widgets.text import Label

ASKING_SECONDS = 30
"""After which a question that a visitor left open goes away."""


class Kiosk(QWidget):
    """A walk-up on the whole screen. It emits `unlocked` once `guard` accepts a passphrase."""

    unlocked = Signal()

    def __init__(self, results: RecentResults, feed: Feed, walk_ups: WalkUps, guard: Guard) -> None:
        super().__init__()
        self._results, self._walk_ups = results, walk_ups
        self._feed = feed
        self._guard = guard
        self._hidden = threading.Event()
        self._remembered: int | None = None
        self.setWindowTitle("Station")
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.camera, self.board = CameraView(is_mirrored=feed.source.is_real), Board()
        leave = Button("Operator", self._ask, icon="lock", role="quiet", tip="Leave the kiosk")
        self._caption = Label("", "heading", elide=True)
        notice = Label(feed.source.notice, "heading", elide=True)
        foot = row((column(self._caption, notice, gap=0), 1), leave)
        box = column((row((self.camera, 1), (self.board, 1), gap=XL), 1), foot, gap=L)
        box.setContentsMargins(XXL, XXL, XXL, L)
        self.setLayout(box)
        self._start_afresh()
        timer = QTimer(self, interval=700)
        timer.timeout.connect(self._fill_screen)
        timer.start()
        self._feed.ticked.connect(self._tick)
        results.dropped.connect(self._start_afresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.lend(self, self._walk_up)
        self.setFocus()
        self._hidden.set()
        self._hidden = threading.Event()
        keep_awake(until=self._hidden)

    def hideEvent(self, event: QHideEvent) -> None:
        self._feed.release(self)
        self._hidden.set()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A tall picture would crop away people whom the camera does see."""
        width = (self.width() - 2 * XXL - XL) // 2
        self.camera.setMaximumHeight(width * 3 // 4)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._ask()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self._ask()

    def _fill_screen(self) -> None:
        """The desktop's own shortcuts can shrink or cover it, and cannot be turned off here."""
        is_aside = self.isMinimized() or QApplication.activeWindow() is None
        if self.isVisible() and (is_aside or not self.isFullScreen()):
            if not self.windowHandle().isExposed():
                self.hide()  # After "show the desktop", only a window shown anew comes back.
            self.showFullScreen()
            self.raise_()
            self.activateWindow()

    def _start_afresh(self) -> None:
        self._walk_up = self._walk_ups.new()
        if self._feed.holder is self:
            self._feed.lend(self, self._walk_up)

    def _tick(self, view: LiveView) -> None:
        state = self._walk_up.state
        self._walk_up.check_digits = self._walk_ups.wants_digits
        self._caption.setText(self._feed.source.caption)
        self.camera.show_frame(view.frame, view.face, view.others)
        self.board.show_state(state, view)
        if state.result is not None and state.result.attempt_id not in (None, self._remembered):
            self._remembered = state.result.attempt_id
            self._results.remember(state.result)

    def _ask(self) -> None:
        if not any(dialog.isVisible() for dialog in self.findChildren(QDialog)):
            title = "Leave the kiosk"
            dialog = ask_to_unlock(self, self._guard, self.unlocked.emit, title=title, verb="Leave")
            QTimer.singleShot(1000 * ASKING_SECONDS, dialog, dialog.reject)
