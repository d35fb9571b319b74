"""The key to the SVM map."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from station.ui.theme.colours import faded
from station.ui.theme.current import colours
from station.ui.theme.scale import CAPTION, XS, S
from station.ui.widgets.painting import draw_text, fill_rounded, smooth_painter
from station.ui.widgets.text import plain_tip

LINE = 16
_TIP = (
    "A candidate in the match region is given a name. In a conflict region, one modality says yes "
    "and the other plainly says no. The clouds are development comparisons of the same person "
    "(genuine) and of two people (impostor)."
)


def draw_region(painter: QPainter, shape: QPolygonF, colour: str, *, is_hatched: bool) -> None:
    """The hatching is for eyes that cannot tell the red from the green."""
    painter.setPen(QPen(faded(colour, 0.8), 1))
    painter.setBrush(faded(colour, 0.12))
    painter.drawPolygon(shape)
    if is_hatched:
        painter.setBrush(QBrush(faded(colour, 0.3), Qt.BrushStyle.BDiagPattern))
        painter.drawPolygon(shape)


class MapLegend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(92, 6 * LINE + XS)
        self.setToolTip(plain_tip(_TIP))

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        regions = {"Match": c.good, "Unknown": c.muted, "Conflict": c.bad}
        points = {"Candidates": c.accent, "Genuine": c.good, "Impostor": c.muted}
        with smooth_painter(self) as painter:
            for line, (text, colour) in enumerate((regions | points).items()):
                top = line * LINE + XS * (text in points)
                if text in regions:
                    swatch = QPolygonF(QRectF(0.5, top + 2.5, 11, 11))
                    draw_region(painter, swatch, colour, is_hatched=text == "Conflict")
                else:
                    fill_rounded(painter, QRectF(2, top + XS, S, S), colour, XS)
                draw_text(painter, QRectF(18, top, 74, LINE), text, c.muted, size=CAPTION)
