"""What a visitor reads from two metres: what to do, then their own result and nobody else's."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from station.core import wording
from station.engine.result import Decision
from station.live.view import LiveView
from station.live.walkup import Phase, WalkUpState
from station.ui.theme.colours import Tone, faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import RADIUS, font
from station.ui.widgets.painting import CENTRE, draw_text, fill_rounded, smooth_painter


@dataclass(frozen=True)
class Message:
    icon: str = "identify"
    tone: Tone = Tone.INFO
    headline: str = ""
    detail: str = ""
    digits: str = ""


def message_for(state: WalkUpState, view: LiveView) -> Message:
    """A reason is shown only if the visitor can act on it. The others would help a cheat."""
    result = state.result
    if state.phase is Phase.DECIDED and result is not None:
        if result.subject is not None:
            return Message("good", Tone.GOOD, result.subject.name, "Welcome")
        if result.decision is Decision.RETRY:
            return Message(
                "retry", Tone.WARNING, "Please try again", wording.sentence(result.reason)
            )
        return Message("unknown", Tone.NEUTRAL, "Not recognized", "Try again, or ask the operator.")
    if state.prompt in (view.camera_problem, view.microphone_problem):
        return Message("warning", Tone.WARNING, "Please ask the operator", state.prompt)
    return Message(headline=state.prompt, detail=view.hint, digits=state.digits)


class Board(QWidget):
    """Every size is a share of its width, so that it reads alike on any screen."""

    def __init__(self) -> None:
        super().__init__()
        self.message = Message()

    def show_state(self, state: WalkUpState, view: LiveView) -> None:
        if (message := message_for(state, view)) != self.message:
            self.message = message
            self.setAccessibleName(
                f"{message.headline} {' '.join(message.digits)} {message.detail}"
            )
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, message, box = colours(), self.message, QRectF(self.rect())
        unit = min(box.width(), box.height()) / 100
        ink, middle = c.of(message.tone), box.center()
        ground = c.surface if message.tone is Tone.INFO else c.wash(ink)

        def band(top: float, height: float) -> QRectF:
            return QRectF(5 * unit, middle.y() + top * unit, box.width() - 10 * unit, height * unit)

        with smooth_painter(self) as painter:
            fill_rounded(painter, box, ground, RADIUS)
            if message.digits:
                _draw_wrapped(painter, band(-42, 23), message.headline, c.text, 8 * unit, bold=True)
                for place, digit in enumerate(message.digits):
                    left = middle.x() + (place - len(message.digits) / 2) * 22 * unit + unit
                    tile = QRectF(left, middle.y() - 15 * unit, 20 * unit, 30 * unit)
                    fill_rounded(painter, tile, c.wash(ink), 2 * unit)
                    draw_text(
                        painter, tile, digit, ink, size=int(22 * unit), bold=True, align=CENTRE
                    )
            else:
                disc = QRectF(middle.x() - 14 * unit, middle.y() - 38 * unit, 28 * unit, 28 * unit)
                fill_rounded(painter, disc, faded(ink, 0.14), 14 * unit)
                inset = 5.5 * unit
                draw_icon(painter, message.icon, disc.adjusted(inset, inset, -inset, -inset), ink)
                _draw_wrapped(painter, band(-7, 28), message.headline, c.text, 10 * unit, bold=True)
            _draw_wrapped(painter, band(22, 22), message.detail, c.muted, 6 * unit)


def _draw_wrapped(
    painter: QPainter, box: QRectF, text: str, colour: str, size: float, *, bold: bool = False
) -> None:
    """As large as `size`, or as much smaller as a long name needs."""
    flags = CENTRE.value | Qt.TextFlag.TextWordWrap.value
    for pixels in range(int(size), 7, -4):
        painter.setFont(font(pixels, bold=bold))
        needed = painter.fontMetrics().boundingRect(box.toRect(), flags, text)
        if needed.width() <= box.width() + 1 and needed.height() <= box.height():
            break
    painter.setPen(QColor(colour))
    painter.drawText(box, flags, text)
