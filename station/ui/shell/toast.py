"""A sentence that floats over the foot of the window for a while."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from station.ui.theme.colours import Tone
from station.ui.theme.scale import XXL
from station.ui.widgets.controls import Button
from station.ui.widgets.states import Notice

WIDEST = 720
SECONDS = {Tone.WARNING: 20, Tone.BAD: 20}


class Toast(Notice):
    """The window's one toast. A new sentence replaces the one on show."""

    def __init__(self, window: QWidget) -> None:
        close = Button("", icon="close", role="quiet", tip="Dismiss")
        super().__init__("", Tone.INFO, close)
        self.setProperty("role", "toast")
        self.setParent(window)
        self.hide()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        close.clicked.connect(self.hide)

    def say(self, text: str, tone: Tone = Tone.INFO) -> None:
        """Show `text` for five seconds, or for longer if its `tone` is a warning or a failure."""
        super().say(text, tone)
        self.place()
        self.raise_()
        self._timer.start(1000 * SECONDS.get(tone, 5))

    def place(self) -> None:
        """Centre it near the foot of the window. Call it whenever the window is resized."""
        room = self.window().rect()
        width = min(self.label.fontMetrics().horizontalAdvance(self.label.text()) + 104, WIDEST)
        height = max(self.heightForWidth(width), 44)
        self.setGeometry(
            (room.width() - width) // 2, room.height() - height - 2 * XXL, width, height
        )
