"""The SVM map: two modalities' coordinates, the boundary's regions, its clouds, and candidates."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from station.engine.result import Candidate
from station.evaluation.charts.chart import Series
from station.evaluation.charts.svm_map import MapPlane, Pair
from station.fusion.boundary import Boundary
from station.ui.plots.live_plot import LivePlot, pen_and_brush, symbol_of
from station.ui.theme.current import colours
from station.ui.theme.scale import CAPTION, XS, S
from station.ui.widgets.layout import column, row
from station.ui.widgets.painting import draw_text, smooth_painter
from station.ui.widgets.text import plain_tip

LINE = 16
_TIP = (
    "A candidate in the match region is given a name. In a conflict region, one modality says yes "
    "and the other plainly says no. The clouds are development comparisons of the same person "
    "(genuine) and of two people (impostor)."
)


class SvmMap(QWidget):
    """The plot, and beside it the column `side`, where controls may be put above the legend.

    Args:
        rename: Gives the words to show for the label of an axis or a series.
    """

    def __init__(self, rename: Callable[[str], str] = str) -> None:
        super().__init__()
        self._rename = rename
        self.plot = LivePlot("SVM map", {"left": 44, "bottom": 32})
        self._legend = _Legend(rename)
        self._backdrop: list[Series] = []
        self._backdrop_key: tuple[object, ...] = ()
        self.side = column(None, self._legend, gap=XS)
        self.setLayout(row(self.side, (self.plot, 1), gap=S))
        self.setMinimumWidth(340)

    def show_boundary(
        self,
        boundary: Boundary,
        pair: Pair,
        candidates: Sequence[Candidate] = (),
        *,
        named: bool = True,
    ) -> None:
        """Show `candidates` on the plane of `pair`, with their names if `named`.

        The regions are those of `boundary` at the first candidate's third coordinate.
        """
        candidates = [candidate for candidate in candidates if candidate.modalities]
        points = np.array([candidate.point for candidate in candidates])
        plane = MapPlane.around(boundary, pair, points)
        held = points[0].copy() if candidates else np.full(3, np.nan)
        held[plane.axes] = 0
        names, rows = [c.person.name for c in candidates if named], [c.row for c in candidates]
        self.show_layers(
            plane,
            (boundary.svm, boundary.threshold, boundary.veto, held.tobytes()),
            lambda: plane.regions(held) + plane.clouds(),
            plane.candidates(points, names, rows),
        )

    def show_layers(
        self,
        plane: MapPlane,
        key: object,
        backdrop: Callable[[], list[Series]],
        marks: list[Series],
    ) -> None:
        """Show `marks` over a `backdrop`, which is made again only if `plane` or `key` changes."""
        if (whole := (key, plane.pair, plane.limits)) != self._backdrop_key:
            self._backdrop_key, self._backdrop = whole, backdrop()
        chart = plane.chart(self._backdrop + marks)
        x, y = (replace(axis, label=self._rename(axis.label)) for axis in (chart.x, chart.y))
        self.plot.show_chart(replace(chart, x=x, y=y))
        self._legend.show_series([series for series in chart.series if series.in_legend])


class _Legend(QWidget):
    def __init__(self, rename: Callable[[str], str]) -> None:
        super().__init__()
        self._rename = rename
        self._series: Sequence[Series] = ()
        self.setToolTip(plain_tip(_TIP))

    def show_series(self, series: Sequence[Series]) -> None:
        before, self._series = self._series, series
        if [one.label for one in before] != [one.label for one in series]:
            self.setFixedSize(116, LINE * len(series))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for line, series in enumerate(self._series):
                (pen, brush), middle = pen_and_brush(series), (line + 0.5) * LINE
                painter.setPen(pen)
                painter.setBrush(brush)
                if series.mark.value.shape == "line":
                    painter.drawLine(QLineF(0, middle, 13, middle))
                elif series.mark.value.shape == "area":
                    painter.drawRect(QRectF(0.5, middle - 5.5, 11, 11))
                    if series.mark.value.is_patterned:
                        painter.drawLine(QLineF(0.5, middle + 5.5, 11.5, middle - 5.5))
                else:
                    painter.drawPath(QTransform(8, 0, 0, 8, 6, middle).map(symbol_of(series.mark)))
                box = QRectF(18, line * LINE, self.width() - 18, LINE)
                draw_text(painter, box, self._rename(series.label), colours().muted, size=CAPTION)
