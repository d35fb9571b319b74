"""The SVM map as a chart: a boundary's regions over two modalities, and the points on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from station.core.biometrics import Array, Modality
from station.evaluation.charts.chart import Axis, Chart, Mark, Series
from station.fusion.boundary import Boundary

Pair = tuple[Modality, Modality]
GRID = 200
"""Points along each axis at which the boundary is evaluated."""
OVERHANG = 0.04
"""How far the axes go past the coordinates' limits, so that a point on a limit shows whole."""
MOST_DOTS = 300


@dataclass(frozen=True, eq=False)
class MapPlane:
    """The part of a boundary's space that a map shows. Points are (n, 3), as for `Boundary`."""

    boundary: Boundary
    pair: Pair
    """The modalities that run across and up."""
    limits: tuple[float, float]
    """Of both axes."""

    @classmethod
    def around(cls, boundary: Boundary, pair: Pair, points: Array) -> "MapPlane":
        """The plane of `pair`, less up to three tenths at the top that `points` do not need."""
        (low, high), whole = boundary.limits, cls(boundary, pair, boundary.limits)
        cloud, tenth = whole.project(boundary.genuine), (high - low) / 10
        least = np.quantile(cloud, 0.995) if len(cloud) else high
        top = float(whole.project(points).max(initial=least))
        return replace(whole, limits=(low, high - tenth * min(max((high - top) // tenth, 0), 3)))

    @property
    def axes(self) -> list[int]:
        return [modality.axis for modality in self.pair]

    def project(self, points: Array) -> Array:
        """The (n, 2) places of `points`. An absent coordinate is drawn as the neutral one."""
        return self.boundary.filled(points.reshape(-1, 3))[:, self.axes]

    def chart(self, series: Sequence[Series]) -> Chart:
        """The map, with `series` on it."""
        low, high = self.limits
        step = 0.25 if high - low <= 1 else 10
        values = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0
        ticks = {value: f"{value:g}".replace("-", "−") for value in values.tolist()}
        names = (f"{modality.capitalize()} {self.boundary.unit}" for modality in self.pair)
        x, y = (Axis(name, widened(self.limits, OVERHANG), ticks=ticks) for name in names)
        return Chart("SVM map", x, y, series)

    def regions(self, held: Array) -> list[Series]:
        """Where the boundary accepts and finds a conflict, with the third modality as in `held`."""
        values, grid = self._grid(held)
        grid = np.clip(grid, *self.boundary.limits)
        everywhere = outlines(np.ones((2, 2), bool), values[[0, -1]])
        return [
            Series("Unknown", *everywhere, "muted", Mark.AREA, opacity=0.55),
            Series("Match", *outlines(self.boundary.accepts(grid), values), "good", Mark.AREA),
            Series(
                "Conflict", *outlines(self.boundary.conflicts(grid), values), "bad", Mark.HATCHED
            ),
        ]

    def margins(self) -> Series:
        """The lines along which the SVM scores -1 and 1."""
        values, grid = self._grid(np.full(3, np.nan))
        return margin_lines(self.boundary.score(grid), values)

    def clouds(self) -> list[Series]:
        """A sample of the boundary's development points."""
        found = []
        for label, cloud, colour in (
            ("Impostor", self.boundary.impostor, "muted"),
            ("Genuine", self.boundary.genuine, "good"),
        ):
            # Where no corpus has both modalities, those with one lie along its axis.
            known = (~np.isnan(cloud[:, self.axes])).sum(axis=1)
            shown = cloud[known >= max(known.max(initial=0), 1)]
            sample = shown[:: len(shown) // MOST_DOTS + 1]
            found.append(replace(self.scatter(label, sample, colour, Mark.DOTS), opacity=0.7))
        return found

    def scatter(
        self, label: str, points: Array, colour: str, mark: Mark, names: Sequence[str] = ()
    ) -> Series:
        """A series of those `points` that are in view. The other parameters are `Series`'s."""
        places, (low, high) = self.project(points), widened(self.limits, OVERHANG)
        seen: Array = np.all((low <= places) & (places <= high), axis=1)
        x, y = places[seen].T
        return Series(label, x, y, colour, mark, names=[*compress(names, seen)])

    def candidates(self, points: Array, names: Sequence[str], rows: Sequence[int]) -> list[Series]:
        """Discs at `points`, the first larger, for the people with these `names` and `rows`.

        A point that is out of view is drawn at the edge.
        """
        x, y = np.clip(self.project(points), *self.limits).T
        return [
            Series(label, x[part], y[part], "accent", mark, 1, listed, names[part], rows[part])
            for label, part, mark, listed in (
                ("Candidates", slice(1, None), Mark.DISCS, True),
                ("Marked candidate", slice(1), Mark.LARGE_DISCS, False),
            )
        ]

    def _grid(self, held: Array) -> tuple[Array, Array]:
        # Past the axes' ends, so that the only outline in view is the boundary itself.
        values = np.linspace(*widened(self.limits, OVERHANG + 0.02), GRID)
        grid = np.tile(held.astype(np.float32), (GRID, GRID, 1))
        grid[..., self.axes] = np.dstack(np.meshgrid(values, values))
        return values, grid


def widened(limits: tuple[float, float], share: float) -> tuple[float, float]:
    """`limits`, each moved outwards by a `share` of their distance."""
    low, high = limits
    return low - share * (high - low), high + share * (high - low)


def outlines(mask: Array, values: Array) -> tuple[Array, Array]:
    """The x and y of the closed outlines of a (y, x) `mask`, sampled at `values` on both axes."""
    found, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    tolerance = len(values) / GRID
    rings = [values[cv2.approxPolyDP(one, tolerance, True)[:, 0].astype(int)] for one in found]
    gap = np.full((1, 2), np.nan)
    x, y = np.concatenate([np.empty((0, 2)), *(np.r_[r, r[:1], gap] for r in rings)])[:-1].T
    return x, y


def margin_lines(scores: Array, values: Array) -> Series:
    """Where an SVM's (y, x) `scores`, sampled at `values` on both axes, cross -1 and 1."""
    return Series("Margin", *outlines(np.abs(scores) <= 1, values), "text", Mark.GUIDE, 0.55)
