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

from station.core.biometrics import Array, Modality
from station.engine.result import Candidate
from station.fusion.boundary import Boundary
from station.ui.theme.colours import faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import CAPTION, CONTROL_RADIUS, XS, L, M, font
from station.ui.widgets.layout import column, row
from station.ui.widgets.map_legend import MapLegend, draw_region
from station.ui.widgets.map_plane import Plane
from station.ui.widgets.painting import CENTRE, RIGHT, draw_text, fill_rounded, smooth_painter

GRID = 200
"""Points along each axis at which the boundary is asked."""
CLOUD = 300
"""The most points drawn of a cloud."""
_AXIS = {modality: axis for axis, modality in enumerate(Modality)}


class SvmMap(QWidget):
    """The regions are wherever `boundary.accepts` and `boundary.conflicts` say they are.

    A subclass adds to the map through `limits`, `mark_at`, `draw_clouds` and `draw_marks`.
    """

    def __init__(self) -> None:
        super().__init__()
        self.pair = (Modality.FACE, Modality.VOICE)
        self._boundary: Boundary | None = None
        self._candidates: Sequence[Candidate] = ()
        self.hovered: Candidate | None = None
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
        self._boundary, self._candidates, self.hovered = boundary, candidates, None
        self._frame()

    def set_pair(self, across: Modality, up: Modality) -> None:
        self.pair = (across, up)
        self._frame()

    def redraw(self) -> None:
        """Call it when `limits` or `draw_clouds` would now give something else."""
        self._backdrop_key = ()
        self._frame()

    def position(self, point: Array) -> QPointF:
        """Where a (3,) point is drawn. One that is out of view waits at the edge."""
        return self._plane.places(np.clip(point, *self._limits))[0]

    def limits(self, boundary: Boundary, candidates: Sequence[Candidate]) -> tuple[float, float]:
        """The boundary's own, less the tenths at the top with no candidate and hardly a point."""
        low, high = boundary.limits
        cloud = boundary.filled(boundary.genuine)[:, self._axes]
        points = [np.quantile(cloud, 0.995) if len(cloud) else high]
        points += [boundary.filled(candidate.point)[self._axes].max() for candidate in candidates]
        tenth = (high - low) / 10
        return low, float(high - tenth * np.clip((high - max(points)) // tenth, 0, 3))

    def mark_at(self, plane: Plane, at: QPointF) -> Candidate | None:
        """What is named while the pointer is there."""
        points = np.clip([candidate.point for candidate in self._candidates], *plane.limits)
        found = plane.nearest(points, at, within=L)
        return None if found is None else self._candidates[found]

    def draw_clouds(self, painter: QPainter, plane: Plane) -> None:
        """Over the regions. The drawing is kept until the boundary or the plane changes."""
        c, boundary = colours(), plane.boundary
        painter.setPen(Qt.PenStyle.NoPen)
        for cloud, colour in ((boundary.impostor, c.muted), (boundary.genuine, c.good)):
            # Where no corpus has both modalities, those with one lie along its axis.
            known = (~np.isnan(cloud[:, plane.axes])).sum(axis=1)
            shown = cloud[known >= max(known.max(initial=0), 1)]
            painter.setBrush(faded(colour, 0.35))
            for at in plane.places(shown[:: len(shown) // CLOUD + 1]):
                painter.drawEllipse(at, 2, 2)

    def draw_marks(self, painter: QPainter) -> None:
        """Over the clouds and under the name, at every paint."""
        c = colours()
        for place, candidate in reversed(list(enumerate(self._candidates))):
            painter.setPen(QPen(QColor(c.surface), 1.5))
            painter.setBrush(QColor(c.accent))
            radius = 4.5 if place else 7
            painter.drawEllipse(self.position(candidate.point), radius, radius)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._boundary is not None:
            self.hovered = self.mark_at(self._plane, event.position())
            self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._boundary is None:
            return
        with smooth_painter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop_of(self._plane))
            self.draw_marks(painter)
            if self._candidates:
                self._draw_name(painter, self.hovered or self._candidates[0])

    def _frame(self) -> None:
        if self._boundary is not None:
            self._limits = self.limits(self._boundary, self._candidates)
        self.update()

    @property
    def _axes(self) -> list[int]:
        return [_AXIS[modality] for modality in self.pair]

    @property
    def _plane(self) -> Plane:
        assert self._boundary is not None
        box = QRectF(self.rect()).adjusted(self.side.geometry().right() + M + 44, 2, -1, -32)
        return Plane(self._boundary, self._axes, self._limits, box)

    def _backdrop_of(self, plane: Plane) -> QPixmap:
        """All but the candidates, which move far more often than the rest."""
        held = self._candidates[0].point.copy() if self._candidates else np.full(3, np.nan)
        held[self._axes] = 0
        boundary, ratio = plane.boundary, self.devicePixelRatioF()
        key = (
            *(boundary.svm, boundary.threshold, boundary.veto, id(boundary.genuine)),
            *(held.tobytes(), self.pair, plane.limits, plane.box, ratio, colours()),
        )
        if key != self._backdrop_key:
            self._backdrop_key, self._backdrop = key, QPixmap(self.size() * ratio)
            self._backdrop.setDevicePixelRatio(ratio)
            self._backdrop.fill(Qt.GlobalColor.transparent)
            with QPainter(self._backdrop) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_axes(painter, plane)
                painter.setClipRect(plane.box)
                _draw_regions(painter, plane, held)
                self.draw_clouds(painter, plane)
        return self._backdrop

    def _draw_axes(self, painter: QPainter, plane: Plane) -> None:
        c, plot, boundary = colours(), plane.box, plane.boundary
        painter.fillRect(plot, faded(c.muted, 0.07))
        low, high = plane.limits
        step = 0.25 if high - low <= 1 else 10
        for tick in np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0:
            at = plane.pixels(np.array([[tick, tick]]))[0].toPoint()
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

    def _draw_name(self, painter: QPainter, candidate: Candidate) -> None:
        c, plot, at = colours(), self._plane.box, self.position(candidate.point)
        box = QRectF(0, 0, min(_width(candidate.person.name) + L + 2, plot.width() / 2 + 40), 20)
        box.moveCenter(at + QPointF(0, 22 if at.y() - 34 < plot.top() else -22))
        box.moveLeft(min(max(box.left(), plot.left() + 2), plot.right() - box.width() - 2))
        fill_rounded(painter, box, faded(c.text, 0.88), CONTROL_RADIUS)
        inner = box.adjusted(XS, 0, -XS, 0)
        draw_text(painter, inner, candidate.person.name, c.surface, size=CAPTION, align=CENTRE)


def _draw_regions(painter: QPainter, plane: Plane, held: Array) -> None:
    c, (low, high), boundary = colours(), plane.span, plane.boundary
    # Past the plot's edge, so that a region's outline is only ever the boundary itself.
    values = np.linspace(low - (high - low) / 50, high + (high - low) / 50, GRID)
    grid = np.tile(held.astype(np.float32), (GRID, GRID, 1))
    grid[..., plane.axes] = np.dstack(np.meshgrid(*[np.clip(values, *boundary.limits)] * 2))
    accepted, conflicting = boundary.accepts(grid), boundary.conflicts(grid)
    for mask, colour in ((accepted, c.good), (conflicting, c.bad)):
        found, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        for outline in found:
            corners = values[cv2.approxPolyDP(outline, 1.0, closed=True)[:, 0].astype(int)]
            shape = QPolygonF(plane.pixels(corners))
            draw_region(painter, shape, colour, is_hatched=mask is conflicting)


def _width(text: str) -> float:
    return QFontMetricsF(font(CAPTION)).horizontalAdvance(text)
