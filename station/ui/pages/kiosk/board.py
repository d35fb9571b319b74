"""What a visitor reads from two metres: what to do, then their own result and nobody else's."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from station.engine.result import Decision
from station.live.guidance import Cue, explain
from station.live.view import LiveView
from station.live.walkup import Phase, WalkUpState
from station.live.wording import say
from station.ui.theme.colours import Tone, faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import RADIUS, font
from station.ui.widgets.painting import CENTRE, draw_text, fill_rounded, smooth_painter


@dataclass(frozen=True)
class Sign:
    """What the board shows at one moment."""

    icon: str = "identify"
    tone: Tone = Tone.INFO
    headline: str = ""
    detail: str = ""
    digits: str = ""
    heard: int = 0
    """How many of the digits are lit."""


def sign_for(state: WalkUpState, view: LiveView) -> Sign:
    """What to tell the visitor. It gives only reasons that they can act on: others help a cheat."""
    result = state.result
    if state.phase is Phase.DECIDED and result is not None:
        if result.subject is not None:
            return Sign("good", Tone.GOOD, result.subject.name, say(Cue.WELCOME))
        if result.decision is Decision.RETRY:
            return Sign("retry", Tone.WARNING, say(Cue.TRY_AGAIN), say(explain(result.reason)))
        return Sign("unknown", Tone.NEUTRAL, say(Cue.NOT_RECOGNIZED), say(Cue.TRY_OR_ASK))
    if state.prompt.cue is Cue.PROBLEM:
        return Sign("warning", Tone.WARNING, say(Cue.ASK_OPERATOR), say(state.prompt))
    if state.phase is Phase.DELAYED:
        return Sign("retry", Tone.WARNING, say(state.prompt))
    return Sign("identify", Tone.INFO, say(state.prompt), say(view.hint), state.digits, state.heard)


class Board(QWidget):
    """Draws a `Sign`. Every size is a share of its own, so that it reads alike on any screen."""

    def __init__(self) -> None:
        super().__init__()
        self.sign = Sign()

    def show_state(self, state: WalkUpState, view: LiveView) -> None:
        """Show the sign for the walk-up's `state`, with the hint on where to stand from `view`."""
        if (sign := sign_for(state, view)) != self.sign:
            self.sign = sign
            self.setAccessibleName(f"{sign.headline} {' '.join(sign.digits)} {sign.detail}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, sign, box = colours(), self.sign, QRectF(self.rect())
        unit = min(box.width(), box.height()) / 100
        ink, middle = c.of(sign.tone), box.center()
        ground = c.surface if sign.tone is Tone.INFO else c.wash(ink)

        def band(top: float, height: float) -> QRectF:
            return QRectF(5 * unit, middle.y() + top * unit, box.width() - 10 * unit, height * unit)

        with smooth_painter(self) as painter:
            fill_rounded(painter, box, ground, RADIUS)
            if sign.digits:
                _draw_wrapped(painter, band(-42, 23), sign.headline, c.text, 8 * unit, bold=True)
                for place, digit in enumerate(sign.digits):
                    left = middle.x() + (place - len(sign.digits) / 2) * 22 * unit + unit
                    tile = QRectF(left, middle.y() - 15 * unit, 20 * unit, 30 * unit)
                    is_lit = place < sign.heard
                    fill_rounded(painter, tile, c.good if is_lit else c.wash(ink), 2 * unit)
                    face = c.surface if is_lit else ink
                    draw_text(
                        painter, tile, digit, face, size=int(22 * unit), bold=True, align=CENTRE
                    )
            else:
                disc = QRectF(middle.x() - 14 * unit, middle.y() - 38 * unit, 28 * unit, 28 * unit)
                fill_rounded(painter, disc, faded(ink, 0.14), 14 * unit)
                inset = 5.5 * unit
                draw_icon(painter, sign.icon, disc.adjusted(inset, inset, -inset, -inset), ink)
                _draw_wrapped(painter, band(-7, 28), sign.headline, c.text, 10 * unit, bold=True)
            _draw_wrapped(painter, band(22, 22), sign.detail, c.muted, 6 * unit)


def _draw_wrapped(
    painter: QPainter, box: QRectF, text: str, colour: str, size: float, *, bold: bool = False
) -> None:
    """Draw centred text `size` pixels high, or smaller if it would not fit the `box`."""
    flags = CENTRE.value | Qt.TextFlag.TextWordWrap.value
    for pixels in range(int(size), 7, -4):
        painter.setFont(font(pixels, bold=bold))
        needed = painter.fontMetrics().boundingRect(box.toRect(), flags, text)
        if needed.width() <= box.width() + 1 and needed.height() <= box.height():
            break
    painter.setPen(QColor(colour))
    painter.drawText(box, flags, text)
