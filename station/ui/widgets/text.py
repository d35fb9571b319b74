"""Labels that never read their text as HTML, and helpers that make words of values."""

from datetime import datetime
from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolTip, QWidget

from station.ui.theme.colours import Tone


class Label(QLabel):
    """`role` is display, title, heading, strong, muted, caption, error, code or nothing.

    With `elide` it shortens a line that does not fit, and shows the whole as a tooltip.
    """

    def __init__(
        self,
        text: str = "",
        role: str = "",
        *,
        wrap: bool = False,
        elide: bool = False,
        centred: bool = False,
    ) -> None:
        super().__init__()
        self._elides = elide
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)
        if centred:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def say(self, text: str) -> None:
        """Show the text, or take no room where there is none."""
        self.setText(text)
        self.setVisible(bool(text))

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        # One long word in a wrapped label must not widen the window either.
        return QSize(0, hint.height()) if self._elides or self.wordWrap() else hint

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._is_shortened():
            QToolTip.showText(event.globalPos(), plain_tip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_shortened():
            super().paintEvent(event)
            return
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width())
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment(), text)

    def _is_shortened(self) -> bool:
        return self._elides and self.sizeHint().width() > self.width()


class Badge(Label):
    """A word or two on a coloured pill."""

    def __init__(self, text: str = "", tone: Tone = Tone.NEUTRAL) -> None:
        super().__init__(text, "badge")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        set_tone(self, tone)


def set_tone(widget: QWidget, tone: Tone) -> None:
    if widget.property("tone") != tone.value:
        widget.setProperty("tone", tone.value)
        widget.style().polish(widget)


def plain_tip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like HTML, so make it HTML that shows `text`."""
    return f"<p style='white-space: pre-wrap'>{escape(text)}</p>" if text else ""


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 file" or "2 files". Give `many` where the plural is irregular."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}." if clause else ""


def day(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y}"
