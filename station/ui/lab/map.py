"""The SVM map, with the margin, the support vectors, the errors and the probe's trail."""

from collections.abc import Callable, Sequence

import numpy as np
from pyqtgraph import isocurve
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QCheckBox, QWidget

from station.core.biometrics import Array
from station.engine.enrollment import stand_in
from station.engine.result import Candidate
from station.fusion.boundary import Boundary
from station.lab.formula import number
from station.lab.svm_variant import Trial, flattened
from station.ui.lab.canvas import Scene
from station.ui.theme.colours import faded
from station.ui.theme.current import colours
from station.ui.theme.scale import CAPTION, M
from station.ui.widgets.map_legend import LINE
from station.ui.widgets.map_plane import Plane
from station.ui.widgets.painting import draw_text, smooth_painter
from station.ui.widgets.svm_map import GRID, SvmMap

ZOOM = 0.5
"""The share of each axis that is left, about the neutral point, where the errors crowd."""


class LabMap(SvmMap):
    """It shows one plane, in which the third modality is absent."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._trial: Trial | None = None
        self._scene: Scene | None = None
        self.trail: list[Candidate] = []
        """The selected candidate, from the clean probe to the present one."""
        self._zoom, self._errors, self._vectors = boxes = [
            QCheckBox(text) for text in ("Zoom in", "Errors", "Support vectors")
        ]
        for place, box in enumerate(boxes):
            box.setChecked(box is not self._zoom)
            box.toggled.connect(self.redraw)
            self.side.insertWidget(place, box)
        self.side.addWidget(_Key())

    def show_trial(self, trial: Trial) -> None:
        self._trial, self.pair = trial, trial.settings.pair
        self.show_scene(self._scene)

    def show_scene(self, scene: Scene | None) -> None:
        self._scene, self.trail = scene, []
        if self._trial is None:
            return
        shown = []
        if scene is not None:
            rows = dict.fromkeys([scene.row, *scene.look.orders[None].leaders])
            shown = [self._mark(scene.name(row), scene.ranking.points[row], row) for row in rows]
            self.trail = [
                self._mark(", ".join(s.spoiling.amounts.values()) or "Clean", s.points[scene.row])
                for s in scene.look.trail
            ]
        self.show_boundary(self._trial.boundary, shown)

    def limits(self, boundary: Boundary, candidates: Sequence[Candidate]) -> tuple[float, float]:
        if self._zoom.isChecked():
            low, high = (ZOOM * end + (1 - ZOOM) * boundary.neutral for end in boundary.limits)
            return low, high
        # The whole trail sets the axes, so that they hold still while the probe sinks.
        return super().limits(boundary, [*candidates, *self.trail])

    def mark_at(self, plane: Plane, at: QPointF) -> Candidate | None:
        if (candidate := super().mark_at(plane, at)) or (trial := self._trial) is None:
            return candidate
        steps, boundary = np.array([step.point for step in self.trail]), plane.boundary
        if (step := plane.nearest(steps, at, within=M)) is not None:
            return self.trail[step]
        points = np.r_[boundary.genuine, boundary.impostor]
        if (found := plane.nearest(points, at, within=M)) is None:
            return None
        is_error = bool(np.r_[trial.false_rejects, trial.false_accepts][found])
        is_genuine = found < len(boundary.genuine)
        kind = [["Impostor", "False accept"], ["Genuine", "False reject"]][is_genuine][is_error]
        score = number(float(boundary.score(points[found])), 2)
        return self._mark(f"{kind}, score {score}", points[found])

    def draw_marks(self, painter: QPainter) -> None:
        super().draw_marks(painter)
        if len(self.trail) > 1:
            _draw_trail(painter, [self.position(step.point) for step in self.trail])

    def draw_clouds(self, painter: QPainter, plane: Plane) -> None:
        """Every point, since the error rates count them all."""
        assert self._trial is not None
        c, trial, boundary = colours(), self._trial, plane.boundary
        for line in _margins(plane):
            _draw_margin(painter, line)
        for at in plane.places(trial.support_vectors) if self._vectors.isChecked() else []:
            _draw_vector(painter, at, is_one_of_many=len(trial.support_vectors) > 100)
        painter.setPen(Qt.PenStyle.NoPen)
        for cloud, colour in ((boundary.impostor, c.muted), (boundary.genuine, c.good)):
            painter.setBrush(faded(colour, 0.55))
            for at in plane.places(cloud):
                painter.drawEllipse(at, 2, 2)
        if not self._errors.isChecked():
            return
        for at in plane.places(boundary.genuine[trial.false_rejects]):
            _draw_false_reject(painter, at)
        for at in plane.places(boundary.impostor[trial.false_accepts]):
            _draw_false_accept(painter, at)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.hovered is not None and self.hovered.row >= 0:
            self.picked.emit(self.hovered.row)

    def _mark(self, name: str, point: Array, row: int = -1) -> Candidate:
        """The base map names candidates, so any point that has a name is made one."""
        return Candidate(stand_in(row, name), row, 0, None, False, flattened(point, self.pair), {})


def _margins(plane: Plane) -> list[list[QPointF]]:
    """The lines along which the SVM scores -1 and 1."""
    values = np.linspace(*plane.span, GRID // 4)
    grid = np.full((len(values), len(values), 3), np.nan)
    grid[..., plane.axes] = np.dstack(np.meshgrid(values, values, indexing="ij"))
    scores = plane.boundary.score(grid)
    return [
        # `isocurve` counts from the corner of a cell, and the scores are at the centres.
        plane.pixels(np.interp(np.array(line) - 0.5, np.arange(len(values)), values))
        for level in (-1, 1)
        for line in isocurve(scores, level, connected=True)
    ]


def _draw_trail(painter: QPainter, points: list[QPointF]) -> None:
    c = colours()
    pen = QPen(faded(c.accent, 0.85), 2.2, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.drawPolyline(QPolygonF(points))
    painter.setBrush(QColor(c.surface))
    painter.drawEllipse(points[0], 3.5, 3.5)


def _draw_margin(painter: QPainter, points: list[QPointF]) -> None:
    painter.setPen(QPen(faded(colours().text, 0.55), 1, Qt.PenStyle.DashLine))
    painter.drawPolyline(QPolygonF(points))


def _draw_vector(painter: QPainter, at: QPointF, *, is_one_of_many: bool = False) -> None:
    painter.setPen(QPen(faded(colours().muted, 0.35 if is_one_of_many else 0.9), 1))
    for arm in (QPointF(4.5, 0), QPointF(0, 4.5)):
        painter.drawLine(at - arm, at + arm)


def _draw_false_accept(painter: QPainter, at: QPointF) -> None:
    painter.setPen(QPen(faded(colours().bad, 0.85), 1.2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(at, 4.5, 4.5)


def _draw_false_reject(painter: QPainter, at: QPointF) -> None:
    painter.setPen(QPen(faded(colours().warning, 0.6), 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(at.x() - 4, at.y() - 4, 8, 8))


_MARKS: dict[str, Callable[[QPainter, QPointF], None]] = {
    "False accept": _draw_false_accept,
    "False reject": _draw_false_reject,
    "Support vector": _draw_vector,
    "Margin": lambda painter, at: _draw_margin(painter, [at - QPointF(6, 0), at + QPointF(7, 0)]),
    "Trail from clean": lambda p, at: _draw_trail(p, [at - QPointF(1, 0), at + QPointF(7, 0)]),
}


class _Key(QWidget):
    """It continues the base map's legend."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(116, LINE * len(_MARKS))

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth_painter(self) as painter:
            for line, (text, draw) in enumerate(_MARKS.items()):
                draw(painter, QPointF(6, (line + 0.5) * LINE))
                box = QRectF(18, line * LINE, self.width() - 18, LINE)
                draw_text(painter, box, text, colours().muted, size=CAPTION)
