"""The report's charts, drawn in the window's own colours."""

from math import ceil, floor, log10

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from station.core.biometrics import Array
from station.evaluation.charts.chart import Axis, Chart, Heatmap, Mark, Scale, Series
from station.ui.theme.colours import faded, mix
from station.ui.theme.current import colours
from station.ui.theme.scale import CAPTION, XS, L, M, font
from station.ui.widgets.painting import CENTRE, RIGHT, draw_text, fill_rounded, smooth_painter

LINE = 18
_ROLES = {
    "fused": "text",
    "genuine": "good",
    "impostor": "bad",
    "1": "accent",
    "2": "good",
    "3": "warning",
}


class Plot(QWidget):
    def __init__(self, chart: Chart | Heatmap) -> None:
        super().__init__()
        self.chart = chart
        self.setAccessibleName(chart.title)
        self.setMinimumHeight(272)

    def paintEvent(self, event: QPaintEvent) -> None:
        chart = self.chart
        with smooth_painter(self) as painter:
            top = self._draw_legend(painter, chart) if isinstance(chart, Chart) else 0
            plot = QRectF(self.rect()).adjusted(64, top + M, -L, -40)
            if isinstance(chart, Heatmap):
                _draw_cells(painter, plot, chart)
            else:
                _draw_chart(painter, plot, chart)
            ink = colours().text
            below = QRectF(plot.left(), self.height() - L, plot.width(), L)
            draw_text(painter, below, chart.x.label, ink, size=CAPTION, align=CENTRE)
            painter.translate(0, plot.bottom())
            painter.rotate(-90)
            beside = QRectF(0, 0, plot.height(), L)
            draw_text(painter, beside, chart.y.label, ink, size=CAPTION, align=CENTRE)

    def _draw_legend(self, painter: QPainter, chart: Chart) -> float:
        """Returns its height."""
        x, y = 0.0, 0.0
        for series in (series for series in chart.series if series.label):
            width = QFontMetricsF(font(CAPTION)).horizontalAdvance(series.label) + 2
            if x and x + 24 + width > self.width():
                x, y = 0, y + LINE
            ends = (1, 18) if series.mark in (Mark.LINE, Mark.DASHES) else (10,)
            _draw_series(painter, series, [QPointF(x + end, y + LINE / 2) for end in ends])
            box = QRectF(x + 24, y, width, LINE)
            draw_text(painter, box, series.label, colours().muted, size=CAPTION)
            x += 24 + width + M
        return y + LINE if x else 0


def shares_along(axis: Axis, values: Array) -> Array:
    """How far along the axis each value lies, from 0 to 1."""
    spread = np.log10 if axis.scale is Scale.LOG else np.asarray
    low, high = spread(np.array(axis.limits, float))
    return np.asarray((spread(np.clip(values, *axis.limits)) - low) / (high - low))


def ticks_of(axis: Axis) -> list[tuple[float, str]]:
    low, high = axis.limits
    if axis.ticks:
        return list(enumerate(axis.ticks, ceil(low)))
    if axis.scale is Scale.LOG:
        values = 10.0 ** np.arange(ceil(log10(low)), floor(log10(high)) + 1)
    else:
        unit = 10.0 ** floor(log10((high - low) / 5))
        step = next(unit * n for n in (1, 2, 5, 10) if (high - low) / (unit * n) <= 6)
        values = step * np.arange(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)
    return [(v, f"{v:g}" if axis.scale is Scale.LINEAR else f"{100 * v:g}%") for v in values]


def _draw_chart(painter: QPainter, plot: QRectF, chart: Chart) -> None:
    def across(values: Array) -> Array:
        return plot.left() + plot.width() * shares_along(chart.x, values)

    def up(values: Array) -> Array:
        return plot.bottom() - plot.height() * shares_along(chart.y, values)

    if chart.regions is not None:
        _draw_regions(painter, plot, chart.regions)
    grid = faded(colours().muted, 0.16)
    for value, text in ticks_of(chart.x):
        x = round(float(across(np.array(value))))
        painter.fillRect(QRectF(x, plot.top(), 1, plot.height()), grid)
        _label_across(painter, plot, x, text)
    for value, text in ticks_of(chart.y):
        y = round(float(up(np.array(value))))
        painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), grid)
        _label_up(painter, plot, y, text)
    for series in chart.series:
        points = np.c_[across(series.x), up(series.y)]
        _draw_series(painter, series, [QPointF(x, y) for x, y in points.tolist()])


def _draw_series(painter: QPainter, series: Series, points: list[QPointF]) -> None:
    colour = getattr(colours(), _ROLES.get(series.colour, series.colour))
    # The fused curve still shows where a modality's lies on top of it.
    is_bold = (series.colour, series.mark) == ("fused", Mark.LINE)
    pen = QPen(QColor(colour), 3.4 if is_bold else 1.7)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if series.mark is Mark.DASHES:
        pen.setDashPattern([3, 2.5])
    painter.setPen(Qt.PenStyle.NoPen if series.mark is Mark.DOTS else pen)
    painter.setBrush(faded(colour, 0.55 if series.mark is Mark.DOTS else 0))
    if series.mark in (Mark.LINE, Mark.DASHES):
        painter.drawPolyline(QPolygonF(points))
        return
    radius = 2.4 if series.mark is Mark.DOTS else 5
    draw = painter.drawRect if series.mark is Mark.SQUARES else painter.drawEllipse
    for point in points:
        draw(QRectF(point.x() - radius, point.y() - radius, 2 * radius, 2 * radius))


def _draw_regions(painter: QPainter, plot: QRectF, scores: Array) -> None:
    """Impostor and genuine, each paler within the margin."""
    c = colours()
    fine = cv2.resize(scores[::-1], (int(plot.width()), int(plot.height())))
    bands = np.digitize(fine, [-1, 0, 1]).astype(np.uint8)
    height, width = bands.shape
    image = QImage(bands.data, width, height, width, QImage.Format.Format_Indexed8)
    washes = (c.bad, 0.12), (c.bad, 0.05), (c.good, 0.06), (c.good, 0.15)
    image.setColorTable([QColor(c.wash(*wash)).rgb() for wash in washes])
    painter.drawImage(plot, image)


def _draw_cells(painter: QPainter, plot: QRectF, heatmap: Heatmap) -> None:
    c = colours()
    height, width = np.divide((plot.height(), plot.width()), heatmap.shares.shape).tolist()
    for (down, across), share in np.ndenumerate(heatmap.shares):
        cell = QRectF(plot.left() + across * width, plot.top() + down * height, width, height)
        fill_rounded(painter, cell.adjusted(1, 1, -1, -1), mix(c.sunken, c.accent, share**2), XS)
        ink = c.on_accent if share > 0.78 else c.text
        draw_text(painter, cell, f"{100 * share:.1f}", ink, size=CAPTION, align=CENTRE)
    for place, text in enumerate(heatmap.x.ticks):
        _label_across(painter, plot, plot.left() + (place + 0.5) * width, text)
    for place, text in enumerate(heatmap.y.ticks):
        _label_up(painter, plot, plot.top() + (place + 0.5) * height, text)


def _label_across(painter: QPainter, plot: QRectF, x: float, text: str) -> None:
    box = QRectF(x - 60, plot.bottom() + XS, 120, L)
    draw_text(painter, box, text, colours().muted, size=CAPTION, align=CENTRE)


def _label_up(painter: QPainter, plot: QRectF, y: float, text: str) -> None:
    box = QRectF(plot.left() - 52, y - L / 2, 46, L)
    draw_text(painter, box, text, colours().muted, size=CAPTION, align=RIGHT)
