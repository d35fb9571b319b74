"""The kiosk. It takes the main window's place, and only the passphrase gives that back."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from station.app.guard import Guard
from station.core.languages import ENGLISH, Language, translatable
from station.live.view import LiveView
from station.media import speaker
from station.media.chimes import Chime
from station.ui.pages.kiosk.awake import keep_awake
from station.ui.pages.kiosk.panels import Panel
from station.ui.panels.unlocking import ask_to_unlock
from station.ui.session.feed import Feed
from station.ui.session.language import VisitorLanguage, legible_languages
from station.ui.tasks import Tasks
from station.ui.theme.scale import XL, XS, XXL, L
from station.ui.widgets.camera import CameraView
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import column, holder, row
from station.ui.widgets.text import Label

ASKING_SECONDS = 30
"""After which a question that a visitor left open goes away."""
LANGUAGE_SECONDS = 20
"""With nobody in view for this long, the kiosk goes back to the language that it began in."""

_SIZES = """
QPushButton {{ font-size: {text}px; min-height: {button}px; }}
QPushButton[role="key"] {{ min-height: {key}px; padding: 0; }}
QPushButton[role="quiet"] {{ font-size: {small}px; min-height: {key}px; padding: 0 12px; }}
QPushButton[role="quiet"]:checked {{ border-color: palette(accent); }}
QLineEdit {{ font-size: {large}px; min-height: {button}px; }}
QLabel[role="question"] {{ font-size: {large}px; font-weight: 600; }}
"""
_PIXELS = {"small": 17, "text": 22, "large": 28, "key": 48, "button": 60}
"""On a screen of 1366x768. They suit a finger."""

_log = logging.getLogger(__name__)


class Kiosk(QWidget):
    """The camera beside a panel, on the whole screen.

    Args:
        panel: What visitors read, and the activity that they take part in.
        feed: The devices.
        language: It has the switch for it.
        tasks: Plays the chimes.
        guard: Once it accepts a passphrase, `unlocked` is emitted.
        notice: Returns a line for the operator, under the panel.
    """

    unlocked = Signal()

    def __init__(
        self,
        panel: Panel,
        feed: Feed,
        language: VisitorLanguage,
        tasks: Tasks,
        guard: Guard,
        notice: Callable[[], str],
    ) -> None:
        super().__init__()
        self.panel, self.board = panel, panel.board
        self._feed, self._language, self._tasks, self._guard = feed, language, tasks, guard
        self._hidden = threading.Event()
        self._notice, self._speaker_fault = notice, ""
        self.setWindowTitle("Station")
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.camera = CameraView(is_mirrored=feed.source.is_real)
        self._lay_out()
        self._translate()
        timer = QTimer(self, interval=700)
        timer.timeout.connect(self._fill_screen)
        timer.start()
        self._usual_language = language.current
        self._deserted = QTimer(self, interval=1000 * LANGUAGE_SECONDS, singleShot=True)
        self._deserted.timeout.connect(self._restore_language)
        language.changed.connect(self._deserted.start)
        language.changed.connect(self._translate)
        feed.ticked.connect(self._tick)
        panel.restarted.connect(self._restart)
        panel.chimed.connect(self._chime)

    def showEvent(self, event: QShowEvent) -> None:
        self._feed.lend(self, self.panel.activity)
        self.setFocus()
        self._hidden.set()
        self._hidden = threading.Event()
        keep_awake(until=self._hidden)

    def hideEvent(self, event: QHideEvent) -> None:
        self._feed.release(self)
        self._hidden.set()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # A tall picture would crop away people whom the camera does see.
        width = (self.width() - 2 * XXL - XL) // 2
        self.camera.setMaximumHeight(width * 3 // 4)
        scale = min(self.width() / 1366, self.height() / 768)
        sizes = {name: round(pixels * scale) for name, pixels in _PIXELS.items()}
        self._content.setStyleSheet(_SIZES.format_map(sizes))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._ask()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self._ask()

    def _lay_out(self) -> None:
        self._switches = {}
        for offered in legible_languages():
            switch = Button(offered.name, partial(self._choose, offered), role="quiet")
            switch.setCheckable(True)
            self._switches[offered] = switch
        self._leave = Button("Operator", self._ask, icon="lock", role="quiet")
        self._machine, self._caption = Label("", "muted"), Label("", "heading", elide=True)
        # The switches stay where they are when the rest is mirrored: a finger may be on one.
        foot = holder(row(*self._switches.values(), L, self._machine, None, self._leave, gap=XS))
        foot.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        self._halves = holder(row((self.camera, 1), (self.panel, 1), gap=XL))
        box = column((self._halves, 1), self._caption, foot, gap=XS)
        box.setContentsMargins(XXL, XXL, XXL, L)
        self._content = holder(box)  # The operator's dialog keeps its usual sizes.
        self.setLayout(column(self._content))

    def _choose(self, language: Language) -> None:
        self._language.choose(language)
        self._switches[language].setChecked(True)

    def _restore_language(self) -> None:
        self._language.choose(self._usual_language)

    def _translate(self) -> None:
        language, ways = self._language.current, Qt.LayoutDirection
        self._halves.setLayoutDirection(
            ways.RightToLeft if language.is_right_to_left else ways.LeftToRight
        )
        for offered, switch in self._switches.items():
            switch.setChecked(offered == language)
        self._machine.say(
            "" if language == ENGLISH else language.say(translatable("Machine translation"))
        )
        self._leave.relabel(language.say(translatable("Operator")))
        self.camera.setAccessibleName(language.say(translatable("Camera")))
        self.panel.translate(language)

    def _fill_screen(self) -> None:
        """The desktop's own shortcuts can shrink or cover it, and cannot be turned off here."""
        own = (self, *self.findChildren(QDialog))
        is_aside = self.isMinimized() or QApplication.activeWindow() not in own
        if self.isVisible() and (is_aside or not self.isFullScreen()):
            if not self.windowHandle().isExposed():
                self.hide()  # After "show the desktop", only a window shown anew comes back.
            self.showFullScreen()
            self.raise_()
            self.activateWindow()

    def _restart(self) -> None:
        if self._feed.holder is self:
            self._feed.lend(self, self.panel.activity)

    def _tick(self, view: LiveView) -> None:
        if view.face is not None:
            self._deserted.start()
        fault = view.camera_problem or view.microphone_problem
        self._caption.setText(
            " ".join(filter(None, [fault, self._feed.source.caption, self._notice()]))
        )
        self.camera.show_frame(view.frame, view.face, view.others)
        self.panel.follow(view)

    def _chime(self, chime: Chime) -> None:
        self._tasks.run(
            lambda progress: speaker.play(chime.audio(), is_speech=False),
            failed=self._note_silence,
            owner=self,
        )

    def _note_silence(self, fault: str) -> None:
        """A kiosk needs no speaker, so the log is told, and only once."""
        if fault != self._speaker_fault:
            self._speaker_fault = fault
            _log.info("No chime was played. %s", fault)

    def _ask(self) -> None:
        if not any(dialog.isVisible() for dialog in self.findChildren(QDialog)):
            title = "Leave the kiosk"
            dialog = ask_to_unlock(self, self._guard, self.unlocked.emit, title=title, verb="Leave")
            QTimer.singleShot(1000 * ASKING_SECONDS, dialog, dialog.reject)
