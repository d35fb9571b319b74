"""Where the operator is in an enrollment."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QWidget

from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import CAPTION, XS, S
from station.ui.widgets.painting import CENTRE, draw_text, fill_rounded, smooth_painter

STEPS = ("Consent", "Capture", "Review")
WIDTH, DISC = 128, 22


class Steps(QWidget):
    """A numbered disc for each of `STEPS`, ticked once it is done."""

    def __init__(self) -> None:
        super().__init__()
        self.current = STEPS[0]
        self.setFixedSize(WIDTH * len(STEPS) - 40, DISC)

    def go(self, step: str) -> None:
        """Mark `step` as the present one."""
        self.current = step
        self.setAccessibleName(f"Step {STEPS.index(step) + 1} of {len(STEPS)}: {step}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, reached = colours(), STEPS.index(self.current)
        with smooth_painter(self) as painter:
            for place, step in enumerate(STEPS):
                disc = QRectF(place * WIDTH, 0, DISC, DISC)
                fill_rounded(painter, disc, c.accent if place <= reached else c.border, DISC / 2)
                if place < reached:
                    draw_icon(painter, "tick", disc.adjusted(XS, XS, -XS, -XS), c.on_accent)
                else:
                    ink = c.on_accent if place == reached else c.muted
                    number = str(place + 1)
                    draw_text(painter, disc, number, ink, size=CAPTION, bold=True, align=CENTRE)
                words = QRectF(disc.right() + S, 0, 64, DISC)
                draw_text(painter, words, step, c.text if place == reached else c.muted)
                if place:
                    painter.fillRect(QRectF(disc.left() - 32, DISC / 2, 22, 1), QColor(c.outline))
