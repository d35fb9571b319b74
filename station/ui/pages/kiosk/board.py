"""Draws a sign so that it can be read from two metres."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from station.ui.pages.kiosk.signs import Sign
from station.ui.theme.colours import Tone, faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import RADIUS, font
from station.ui.widgets.painting import CENTRE, draw_text, fill_rounded, smooth_painter

_ENGLISH = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class Board(QWidget):
    """Draws a `Sign`. Every size is a share of its own, so that it reads alike on any screen."""

    def __init__(self) -> None:
        super().__init__()
        self.sign = Sign()

    def show_sign(self, sign: Sign) -> None:
        """Show `sign`, and give its words to a screen reader."""
        if sign != self.sign:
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
            # Each text runs the way of its own script, so a nickname does in any language.
            painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
            fill_rounded(painter, box, ground, RADIUS)
            if not sign.icon:
                _draw_wrapped(painter, band(-46, 26), sign.headline, c.text, 9 * unit, bold=True)
                _draw_wrapped(painter, band(-19, 62), sign.detail, c.text, 6.5 * unit)
                return
            if sign.digits:
                _draw_wrapped(painter, band(-44, 25), sign.headline, c.text, 8 * unit, bold=True)
                self._draw_digits(painter, band(-15, 30), unit, ink)
            else:
                disc = QRectF(middle.x() - 14 * unit, middle.y() - 38 * unit, 28 * unit, 28 * unit)
                fill_rounded(painter, disc, faded(ink, 0.14), 14 * unit)
                inset = 5.5 * unit
                draw_icon(painter, sign.icon, disc.adjusted(inset, inset, -inset, -inset), ink)
                _draw_wrapped(painter, band(-7, 28), sign.headline, c.text, 10 * unit, bold=True)
            _draw_wrapped(painter, band(23, 23), sign.detail, c.muted, 6 * unit)

    def _draw_digits(self, painter: QPainter, box: QRectF, unit: float, ink: str) -> None:
        """From left to right in every language, as numbers are written in Arabic too."""
        c, sign = colours(), self.sign
        for place, digit in enumerate(sign.digits):
            left = box.center().x() + (place - len(sign.digits) / 2) * 22 * unit + unit
            tile = QRectF(left, box.top(), 20 * unit, box.height())
            is_lit = place < sign.heard
            fill_rounded(painter, tile, c.good if is_lit else c.wash(ink), 2 * unit)
            face = c.surface if is_lit else ink
            draw_text(painter, tile, digit, face, size=int(22 * unit), bold=True, align=CENTRE)
            if sign.is_spelled:
                under, word = QRectF(left, tile.bottom(), 20 * unit, 8 * unit), _ENGLISH[int(digit)]
                draw_text(painter, under, word, ink, size=int(5 * unit), align=CENTRE)


def _draw_wrapped(
    painter: QPainter, box: QRectF, text: str, colour: str, size: float, *, bold: bool = False
) -> None:
    """Draw centred text `size` pixels high, or smaller if it would not fit the `box`."""
    flags = CENTRE.value | Qt.TextFlag.TextWordWrap.value
    for pixels in range(int(size), 7, -2):
        painter.setFont(font(pixels, bold=bold))
        needed = painter.fontMetrics().boundingRect(box.toRect(), flags, text)
        if needed.width() <= box.width() + 1 and needed.height() <= box.height():
            break
    painter.setPen(QColor(colour))
    painter.drawText(box, flags, text)
