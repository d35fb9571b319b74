"""A chart that follows the camera or a slider, in pyqtgraph: matplotlib could not keep up."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QBrush, QMouseEvent, QPainter, QPainterPath, QPen, QShowEvent
from PySide6.QtWidgets import QGraphicsPathItem, QWidget

from station.evaluation.charts.chart import BAR_WIDTH, Chart, Mark, Series
from station.ui.plots.chart_menu import ChartMenu
from station.ui.theme.colours import faded
from station.ui.theme.current import colours, theme
from station.ui.theme.scale import CAPTION, CONTROL_RADIUS, XS, font
from station.ui.widgets.layout import column, row
from station.ui.widgets.text import Label

REACH = 14
"""How near the pointer must come to a point to name it, in pixels."""
_CROSS = pg.arrayToQPath(np.array([-0.5, 0.5, 0, 0]), np.array([0, 0, -0.5, 0.5]), "pairs")


class LivePlot(QWidget):
    """Shows a `Chart` on linear axes, and names the point under the pointer.

    A series that is the same object as in the last chart is not rebuilt.

    Args:
        name: For screen readers.
        margins: The room for the axis of each side that has one: "left", "right" or "bottom".
        grid: Whether the ticks run across the plot.
    """

    picked = Signal(int)
    """The row of a person whose point was clicked."""

    def __init__(self, name: str, margins: dict[str, int], *, grid: bool = True) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._items: dict[tuple[int, Mark], tuple[Any, Series | None]] = {}
        self._hovered: tuple[Series, int] | None = None
        self._margins, self._has_grid = margins, grid
        self._is_built = False
        self.tag = Label(centred=True)
        """The name of the point under the pointer, or else of a large disc."""
        self.tag.setParent(self)
        self.tag.hide()
        self.setAccessibleName(name)
        self.menu = ChartMenu(self, lambda: self.chart)
        self._layout = row(column(self.menu, None), gap=XS)
        self.setLayout(self._layout)

    def showEvent(self, event: QShowEvent) -> None:
        # A view is slow to make, so it waits until it is seen and its page has been drawn.
        QTimer.singleShot(0, self, self._build)

    def show_chart(self, chart: Chart) -> None:
        before, self.chart, self._hovered = self.chart, chart, None
        if self._is_built:
            self._draw(chart, before)

    def _build(self) -> None:
        if self._is_built:
            return
        self._is_built, margins, grid = True, self._margins, self._has_grid
        self._view = pg.GraphicsLayoutWidget()
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.ci.setContentsMargins(0, 0, 0, 0)
        self._view.ci.setSpacing(0)
        self._box = self._view.addViewBox(0, 1, enableMouse=False, enableMenu=False)
        self._axes = {side: pg.AxisItem(side, linkView=self._box) for side in margins}
        for side, axis in self._axes.items():
            self._view.addItem(axis, *{"left": (0, 0), "right": (0, 2), "bottom": (1, 1)}[side])
            (axis.setHeight if side == "bottom" else axis.setWidth)(margins[side])
            axis.setStyle(tickFont=font(CAPTION - grid), tickLength=0, hideOverlappingLabels=False)
            axis.label.setFont(font(CAPTION))
            axis.enableAutoSIPrefix(False)
            axis.setGrid(grid and 36)
        self.tag.setParent(self._view)
        self.tag.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._view.viewport().installEventFilter(self)
        self._box.sigTransformChanged.connect(self._place_tag)
        theme().changed.connect(self._tint)
        self._tint()
        self._layout.insertWidget(0, self._view, 1)

    def _draw(self, chart: Chart, before: Chart | None) -> None:
        if before is None or (before.x, before.y) != (chart.x, chart.y):
            self._box.invertY(bool(chart.y.limits[0] > chart.y.limits[1]))
            self._box.setRange(xRange=chart.x.limits, yRange=sorted(chart.y.limits), padding=0)
            for side, drawn in self._axes.items():
                axis = chart.x if side == "bottom" else chart.y
                drawn.setTicks([list(axis.ticks.items())])
                # The ticks on the right are words, which leave no room for a label.
                drawn.setLabel("" if side == "right" else axis.label, color=colours().text)
        wanted = {(z, series.mark): series for z, series in enumerate(chart.series)}
        for key in wanted.keys() - self._items.keys():
            self._items[key] = (item := _new_item(key[1])), None
            item.setZValue(key[0])
            self._box.addItem(item, ignoreBounds=True)
        for key, (item, shown) in self._items.items():
            series = wanted.get(key)
            item.setVisible(series is not None and len(series.x) > 0)
            if item.isVisible() and series is not None and series is not shown:
                # pyqtgraph drops the old points before Qt can ask where they were.
                self._view.viewport().update(self._area_of(item))
                _fill(item, series, chart.y.limits[0])
                self._items[key] = item, series
        self._place_tag()

    def _area_of(self, item: Any) -> QRect:
        corners = self._view.mapFromScene(item.sceneBoundingRect())
        return QRect(corners.boundingRect()).adjusted(-2, -2, 2, 2)

    def position(self, x: float, y: float) -> QPointF:
        """Where a point of the chart is in this widget."""
        return QPointF(self._box.mapViewToScene(QPointF(x, y)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) or event.type() == QEvent.Type.Leave:
            found = self._point_at(event.position()) if isinstance(event, QMouseEvent) else None
            self._hovered = found
            self._place_tag()
            if found and found[0].rows and event.type() == QEvent.Type.MouseButtonPress:
                self.picked.emit(found[0].rows[found[1]])
        return False

    def _point_at(self, at: QPointF) -> tuple[Series, int] | None:
        """The nearest point of the topmost series that has a named one in reach."""
        origin, unit = self.position(0, 0), self.position(1, 1) - self.position(0, 0)
        for series in reversed(self.chart.series if self.chart else ()):
            if series.names:
                across = np.abs(origin.x() + unit.x() * series.x - at.x())
                up = origin.y() + unit.y() * series.y - at.y()
                is_bars = series.mark is Mark.BARS
                gaps = across * 2 / unit.x() if is_bars else np.hypot(across, up) / REACH
                if gaps.min() <= 1:
                    return series, int(gaps.argmin())
        return None

    def _place_tag(self) -> None:
        every = self.chart.series if self.chart else ()
        marked = ((s, 0) for s in every if s.mark is Mark.LARGE_DISCS and s.names)
        found = self._hovered or next(marked, None)
        if found is None:
            self.tag.say("")
        else:
            series, index = found
            plot = self._box.sceneBoundingRect().toRect().adjusted(2, 2, -2, -2)
            metrics, at = self.tag.fontMetrics(), self.position(series.x[index], series.y[index])
            text = metrics.elidedText(series.names[index], Qt.TextElideMode.ElideMiddle, 200)
            box = QRect(0, 0, metrics.horizontalAdvance(text) + 16, 20)
            box.moveCenter((at + QPointF(0, 22 if at.y() - 32 < plot.top() else -22)).toPoint())
            box.moveLeft(max(min(box.left(), plot.right() - box.width()), plot.left()))
            self.tag.say(text)
            self.tag.setGeometry(box)

    def _tint(self) -> None:
        c = colours()
        self._view.setBackground(c.surface)
        self.tag.setStyleSheet(
            f"background: {c.text}; color: {c.surface}; font-size: {CAPTION}px;"
            f"border-radius: {CONTROL_RADIUS}px"
        )
        for axis in self._axes.values():
            axis.setPen(faded(c.muted, 0))
            axis.setTickPen(c.muted)
            axis.setTextPen(c.muted if axis.grid else c.text)
        self._items = {key: (item, None) for key, (item, _) in self._items.items()}
        if self.chart is not None:
            self._draw(self.chart, None)


def pen_and_brush(series: Series) -> tuple[QPen, QBrush]:
    """What `series` is outlined and filled with, in the present theme."""
    style, colour = series.mark.value, getattr(colours(), series.colour)
    pen = pg.mkPen(faded(colour, series.opacity), width=style.stroke)
    if not style.stroke:
        pen = pg.mkPen(colours().surface if style.fill == 1 and style.size else None)
    elif style.is_patterned and style.shape == "line":
        pen.setDashPattern([4, 3])
    return pen, QBrush(faded(colour, style.fill * series.opacity))


def symbol_of(mark: Mark) -> QPainterPath:
    """The shape of a point of `mark`, one unit wide."""
    shape = mark.value.shape
    path: QPainterPath = pg.graphicsItems.ScatterPlotItem.Symbols.get(shape)
    return _CROSS if shape == "+" else path


class _Path(QGraphicsPathItem):
    """A line or an area, smoothed, with any hatching at the scale of the screen."""

    hatch = QBrush()

    def paint(self, painter: QPainter, *options: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter, *options)
        painter.fillPath(self.path(), self.hatch)


def _new_item(mark: Mark) -> Any:
    if mark is Mark.BARS:
        return pg.BarGraphItem(x=[0], height=[0], width=BAR_WIDTH)
    if mark.value.size:
        # Discs are few, so they are drawn afresh, and stay sharp where the plot is enlarged.
        symbol, is_cached = symbol_of(mark), mark.value.fill < 1
        return pg.ScatterPlotItem(
            symbol=symbol, size=mark.value.size, antialias=True, useCache=is_cached
        )
    return _Path()


def _fill(item: Any, series: Series, floor: float) -> None:
    (pen, brush), x, y = pen_and_brush(series), series.x, series.y
    if series.mark is Mark.BARS:
        item.setOpts(x=x, y0=floor, height=y - floor, pen=pen, brush=brush)
    elif series.mark.value.size:
        item.setPen(pen, update=False)
        item.setBrush(brush, update=False)
        item.setData(x=x, y=y)
    else:
        item.setPath(pg.arrayToQPath(x, y, "finite"))
        item.setPen(pen)
        item.setBrush(brush if series.mark.value.fill else QBrush())
        if series.mark is Mark.HATCHED:
            item.hatch = QBrush(faded(pen.color().name(), 0.3), Qt.BrushStyle.BDiagPattern)
