"""The SVM map: two modalities' coordinates, the boundary's regions, its clouds, and candidates."""

from collections.abc import Sequence

import cv2
import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
)
from PySide6.QtWidgets import QWidget

from station.biometrics import Array, Modality
from station.engine.result import Candidate
from station.fusion.boundary import Boundary
from station.ui.theme.colours import faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import CAPTION, CONTROL_RADIUS, XS, L, M, font
from station.ui.widgets.layout import column, row
from station.ui.widgets.map_legend import MapLegend, draw_region
from station.ui.widgets.painting import CENTRE, RIGHT, draw_text, fill_rounded, smooth_painter

GRID = 200
"""Points along each axis at which the boundary is asked."""
OVERHANG = 0.04
"""How far the axes go past the coordinates' limits, so that a point on a limit shows whole."""
CLOUD = 300
"""The most points drawn of a cloud."""
_AXIS = {modality: axis for axis, modality in enumerate(Modality)}


class SvmMap(QWidget):
    """The regions are wherever `boundary.accepts` and `boundary.conflicts` say they are."""

    def __init__(self) -> None:
        super().__init__()
        self.pair = (Modality.FACE, Modality.VOICE)
        self._boundary: Boundary | None = None
        self._candidates: Sequence[Candidate] = ()
        self._hovered: Candidate | None = None
        self._backdrop = QPixmap()
        self._backdrop_key: tuple[object, ...] = ()
        self._limits = (0.0, 1.0)
        self.side = column(None, MapLegend(), gap=XS)
        """The column beside the plot. A title or controls may be inserted above the legend."""
        self.setLayout(row(self.side, None))
        self.setMinimumWidth(340)
        self.setMouseTracking(True)
        self.setAccessibleName("SVM map")

    def show_boundary(self, boundary: Boundary, candidates: Sequence[Candidate] = ()) -> None:
        """The third modality is held at the first candidate's coordinate."""
        self._boundary, self._candidates, self._hovered = boundary, candidates, None
        self._frame()

    def set_pair(self, across: Modality, up: Modality) -> None:
        self.pair = (across, up)
        self._frame()

    def position(self, point: Array) -> QPointF:
        """Where a (3,) point is drawn. An absent coordinate is drawn as the neutral one."""
        assert self._boundary is not None
        x, y = self._boundary.filled(point)[self._axes]
        return self._place(x, y)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        def distance(candidate: Candidate) -> float:
            return (self.position(candidate.point) - event.position()).manhattanLength()

        self._hovered = min(
            (c for c in self._candidates if distance(c) < L), key=distance, default=None
        )
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (boundary := self._boundary) is None:
            return
        with smooth_painter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop_of(boundary))
            c = colours()
            for place, candidate in reversed(list(enumerate(self._candidates))):
                painter.setPen(QPen(QColor(c.surface), 1.5))
                painter.setBrush(QColor(c.accent))
                radius = 4.5 if place else 7
                painter.drawEllipse(self.position(candidate.point), radius, radius)
            if self._candidates:
                self._draw_name(painter, self._hovered or self._candidates[0])

    def _frame(self) -> None:
        if self._boundary is not None:
            self._limits = _limits_of(self._boundary, self._candidates, self._axes)
        self.update()

    @property
    def _axes(self) -> list[int]:
        return [_AXIS[modality] for modality in self.pair]

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(self.side.geometry().right() + M + 44, 2, -1, -32)

    @property
    def _span(self) -> tuple[float, float]:
        low, high = self._limits
        return low - OVERHANG * (high - low), high + OVERHANG * (high - low)

    def _place(self, x: float, y: float) -> QPointF:
        (low, high), plot = self._span, self._plot
        return QPointF(
            plot.left() + (x - low) / (high - low) * plot.width(),
            plot.bottom() - (y - low) / (high - low) * plot.height(),
        )

    def _backdrop_of(self, boundary: Boundary) -> QPixmap:
        """All but the candidates, which move far more often than the rest."""
        held = self._candidates[0].point.copy() if self._candidates else np.full(3, np.nan)
        held[self._axes] = 0
        ratio = self.devicePixelRatioF()
        key = (
            *(boundary.svm, boundary.threshold, boundary.veto, id(boundary.genuine)),
            *(held.tobytes(), self.pair, self._limits, self._plot, ratio, colours()),
        )
        if key != self._backdrop_key:
            self._backdrop_key, self._backdrop = key, QPixmap(self.size() * ratio)
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(Qt.GlobalColor.transparent)
            with QPainter(self._backdrop) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_axes(painter, boundary)
                painter.setClipRect(self._plot)
                self._draw_regions(painter, boundary, held)
                self._draw_clouds(painter, boundary)
        return self._backdrop

    def _draw_axes(self, painter: QPainter, boundary: Boundary) -> None:
        c, plot = colours(), self._plot
        painter.fillRect(plot, faded(c.muted, 0.07))
        low, high = self._limits
        step = 0.25 if high - low <= 1 else 10
        for tick in np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0:
            at = self._place(tick, tick).toPoint()
            ink = faded(c.muted, 0.35 if tick == boundary.neutral else 0.1)
            painter.fillRect(QRectF(at.x(), plot.top(), 1, plot.height()), ink)
            painter.fillRect(QRectF(plot.left(), at.y(), plot.width(), 1), ink)
            text = f"{tick:g}".replace("-", "−")
            below = QRectF(at.x() - 20, plot.bottom() + 1, 40, 14)
            draw_text(painter, below, text, c.muted, size=CAPTION - 1, align=CENTRE)
            beside = QRectF(plot.left() - 32, at.y() - 7, 28, 14)
            draw_text(painter, beside, text, c.muted, size=CAPTION - 1, align=RIGHT)
        middles = (
            QPointF(plot.center().x(), self.height() - 8),
            QPointF(plot.left() - 37, plot.center().y()),
        )
        for modality, middle, angle in zip(self.pair, middles, (0, -90), strict=True):
            text = f"{modality.capitalize()} {boundary.unit}"
            left = -(_width(text) + 18) / 2
            painter.save()
            painter.translate(middle)
            painter.rotate(angle)
            draw_icon(painter, modality, QRectF(left, -7, 14, 14), c.of(modality))
            draw_text(painter, QRectF(left + 18, -8, 200, 16), text, c.text, size=CAPTION)
            painter.restore()

    def _draw_regions(self, painter: QPainter, boundary: Boundary, held: Array) -> None:
        c, (low, high) = colours(), self._span
        # Past the plot's edge, so that a region's outline is only ever the boundary itself.
        values = np.linspace(low - (high - low) / 50, high + (high - low) / 50, GRID)
        grid = np.tile(held.astype(np.float32), (GRID, GRID, 1))
        grid[..., self._axes] = np.dstack(np.meshgrid(*[np.clip(values, *boundary.limits)] * 2))
        accepted, conflicting = boundary.accepts(grid), boundary.conflicts(grid)
        for mask, colour in ((accepted, c.good), (conflicting, c.bad)):
            found, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
            for outline in found:
                corners = values[cv2.approxPolyDP(outline, 1.0, closed=True)[:, 0].astype(int)]
                shape = QPolygonF([self._place(x, y) for x, y in corners])
                draw_region(painter, shape, colour, is_hatched=mask is conflicting)

    def _draw_clouds(self, painter: QPainter, boundary: Boundary) -> None:
        c = colours()
        painter.setPen(Qt.PenStyle.NoPen)
        for cloud, colour in ((boundary.impostor, c.muted), (boundary.genuine, c.good)):
            shown = cloud[:, self._axes]
            # Where no corpus has both modalities, those with one lie along its axis.
            known = (~np.isnan(shown)).sum(axis=1)
            shown = boundary.filled(shown[known >= max(known.max(initial=0), 1)])
            painter.setBrush(faded(colour, 0.35))
            for x, y in shown[:: len(shown) // CLOUD + 1].tolist():
                painter.drawEllipse(self._place(x, y), 2, 2)

    def _draw_name(self, painter: QPainter, candidate: Candidate) -> None:
        c, plot, at = colours(), self._plot, self.position(candidate.point)
        box = QRectF(0, 0, min(_width(candidate.person.name) + L + 2, plot.width() / 2 + 40), 20)
        box.moveCenter(at + QPointF(0, 22 if at.y() - 34 < plot.top() else -22))
        box.moveLeft(min(max(box.left(), plot.left() + 2), plot.right() - box.width() - 2))
        fill_rounded(painter, box, faded(c.text, 0.88), CONTROL_RADIUS)
        inner = box.adjusted(XS, 0, -XS, 0)
        draw_text(painter, inner, candidate.person.name, c.surface, size=CAPTION, align=CENTRE)


def _limits_of(
    boundary: Boundary, candidates: Sequence[Candidate], axes: list[int]
) -> tuple[float, float]:
    """The boundary's own, less the tenths at the top that hold no candidate and hardly a point."""
    low, high = boundary.limits
    cloud = boundary.filled(boundary.genuine)[:, axes]
    points = [np.quantile(cloud, 0.995) if len(cloud) else high]
    points += [boundary.filled(candidate.point)[axes].max() for candidate in candidates]
    tenth = (high - low) / 10
    return low, float(high - tenth * np.clip((high - max(points)) // tenth, 0, 3))


def _width(text: str) -> float:
    return QFontMetricsF(font(CAPTION)).horizontalAdvance(text)
