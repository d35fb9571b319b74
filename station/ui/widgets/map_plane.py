"""Where the points of a boundary's space fall on a map of two of its modalities."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from station.core.biometrics import Array
from station.fusion.boundary import Boundary

OVERHANG = 0.04
"""How far the axes go past the coordinates' limits, so that a point on a limit shows whole."""


@dataclass(frozen=True, eq=False)
class Plane:
    boundary: Boundary
    axes: list[int]
    """The coordinates that run across and up."""
    limits: tuple[float, float]
    """Of both axes."""
    box: QRectF

    @property
    def span(self) -> tuple[float, float]:
        """The coordinates at the edges of `box`."""
        low, high = self.limits
        return low - OVERHANG * (high - low), high + OVERHANG * (high - low)

    def pixels(self, pairs: Array) -> list[QPointF]:
        """Of (n, 2) coordinates across and up."""
        (low, high), box = self.span, self.box
        offsets = (pairs - low) / (high - low) * (box.width(), -box.height())
        left, bottom = box.left(), box.bottom()
        return [QPointF(left + x, bottom + y) for x, y in offsets.tolist()]

    def places(self, points: Array) -> list[QPointF]:
        """Of (n, 3) points. An absent coordinate is drawn as the neutral one."""
        return self.pixels(self.boundary.filled(points.reshape(-1, 3))[:, self.axes])

    def nearest(self, points: Array, to: QPointF, *, within: float) -> int | None:
        distances = [(at - to).manhattanLength() for at in self.places(points)]
        return int(np.argmin(distances)) if min(distances, default=within) < within else None
