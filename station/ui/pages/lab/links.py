"""The chart that links each candidate's rank in every modality to their fused rank."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPen

from station.evaluation.charts.chart import Bars
from station.lab.charts import rank_table
from station.lab.orders import LEADERS, Order
from station.ui.pages.lab.canvas import Canvas, Selection, name_within, text_width
from station.ui.plots.chart_menu import ChartMenu
from station.ui.theme.colours import faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import BODY, CAPTION, CONTROL_RADIUS, XS, S
from station.ui.widgets.painting import CENTRE, draw_text, fill_rounded

HEAD, LEAST_PITCH, MOST_PITCH = 26, 26, 48
LEAST_WIDTH = 104
"""Of a column and its links."""
LINK = 0.42
"""The room for the links, as a share of a column's width."""


@dataclass(frozen=True)
class _Column:
    title: str
    icon: str
    colour: str
    order: Order
    area: QRectF
    boxes: dict[int, QRectF]
    """By row, for those who are listed."""


class RankLinks(Canvas):
    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Ranks in each modality, linked to the fused rank")
        self.setMinimumSize(240, HEAD + 4 * LEAST_PITCH)
        self.menu = ChartMenu(self, self._chart, "Ranks")

    def _chart(self) -> Bars | None:
        shown = self.selection
        return None if shown is None else rank_table(shown.standings, shown.rule)

    def show_selection(self, selection: Selection) -> None:
        self.setMinimumWidth(LEAST_WIDTH * (len(selection.standings.voters) + 1))
        super().show_selection(selection)

    def draw(self, painter: QPainter, selection: Selection) -> None:
        columns = self._columns(selection)
        for left, right in pairwise(columns):
            rows = sorted({*left.boxes, *right.boxes}, key=lambda row: row == selection.row)
            for row in rows:
                _draw_link(painter, left, right, row, is_selected=row == selection.row)
        for column in columns:
            x, ink = column.area.left() + XS, column.colour
            draw_icon(painter, column.icon, QRectF(x, 2, 16, 16), ink)
            title = QRectF(x + 22, 0, column.area.width() - 26, 20)
            title.setRight(min(title.right(), self.menu.x() - XS))
            draw_text(painter, title, column.title, colours().text, bold=True)
            for row in column.boxes:
                self._draw_person(painter, selection, column, row)

    def _columns(self, selection: Selection) -> list[_Column]:
        c, standings = colours(), selection.standings
        found = [(v.title, v.icon, getattr(c, v.colour), v.order) for v in standings.voters]
        fused = ("Fused", "merge", c.accent, standings.orders[selection.rule])
        found.insert(max(len(found) // 2, 1), fused)
        width = self.width() / (len(found) + LINK * (len(found) - 1))
        room = self.height() - HEAD
        count = min(room // LEAST_PITCH, LEADERS, standings.size)
        pitch = min(room / count, MOST_PITCH)
        columns = []
        for place, (title, icon, colour, order) in enumerate(found):
            area = QRectF(place * width * (1 + LINK), HEAD, width, count * pitch)
            rows = list(order.leaders[:count])
            if rows and selection.row not in rows and order.place(selection.row):
                rows[-1] = selection.row  # However far they fall, they stay in sight.
            gap = pitch / 6
            boxes = {
                row: QRectF(area.left(), HEAD + down * pitch, width, pitch - gap)
                for down, row in enumerate(rows)
            }
            columns.append(_Column(title, icon, colour, order, area, boxes))
        return columns

    def _draw_person(
        self, painter: QPainter, selection: Selection, column: _Column, row: int
    ) -> None:
        c, box, is_selected = colours(), column.boxes[row], row == selection.row
        fill = c.wash(column.colour, 0.22 if is_selected else 0.07)
        fill_rounded(painter, box, fill, CONTROL_RADIUS)
        if is_selected:
            painter.setPen(QPen(QColor(column.colour), 1.5))
            painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), CONTROL_RADIUS, CONTROL_RADIUS)
        level = column.order.tied_with(row)
        place = column.order.place_text(row)
        size = BODY if box.width() > 150 else BODY - 1 if box.width() > 100 else CAPTION
        indent = max(text_width(text, size, bold=True) for text in (place, "=8", "88")) + S
        figure = QRectF(box.left() + 2, box.top(), indent, box.height())
        ink = c.warning if level else c.muted
        draw_text(painter, figure, place, ink, size=size, bold=True, align=CENTRE)
        name = box.adjusted(indent + 2, 0, -XS, 0)
        text = name_within(selection, row, name.width(), size)
        draw_text(painter, name, text, c.text, size=size, bold=is_selected)
        tie = f", tied with {level:,} more" if level else ""
        tip = f"{selection.name(row)}\n{column.title} rank {column.order.place(row):,}{tie}"
        self.spots.append((box, tip, partial(self.picked.emit, row)))


def _draw_link(
    painter: QPainter, left: _Column, right: _Column, row: int, *, is_selected: bool
) -> None:
    """It fades away towards a column in which the person is too far down to be listed."""
    if left.order.place(row) is None or right.order.place(row) is None:
        return
    start, end = (
        QPointF(x, column.boxes[row].center().y() if row in column.boxes else column.area.bottom())
        for column, x in ((left, left.area.right()), (right, right.area.left()))
    )
    path, middle = QPainterPath(start), (start.x() + end.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
    ink = QLinearGradient(start.x(), 0, end.x(), 0)
    strength = 1 if is_selected else 0.45 if row in left.boxes and row in right.boxes else 0.22
    for at, column in enumerate((left, right)):
        ink.setColorAt(at, faded(column.colour, strength * (row in column.boxes)))
    pen = QPen(ink, 3.5 if is_selected else 1.4)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    painter.strokePath(path, pen)
