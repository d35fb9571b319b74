"""The boundary between a match and a refusal. The decision and the SVM map both use it."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from station.core.biometrics import Array
from station.fusion.svm import Svm


@dataclass(frozen=True, eq=False)
class Boundary:
    """An SVM, its threshold and the veto.

    Points are (..., 3): a coordinate for each `Modality` in order, NaN where it is absent.
    """

    svm: Svm
    threshold: float
    """The SVM's score from which a point is a match."""
    neutral: float
    """The coordinate that speaks neither for nor against, and stands in for an absent one."""
    veto: float
    """One coordinate below this refuses the match, however high the others are."""
    limits: tuple[float, float]
    """The range of the coordinates."""
    unit: str
    """What a coordinate is, for the map's axes."""
    genuine: Array
    """(n, 3) development points, for the map's clouds."""
    impostor: Array

    def filled(self, points: Array) -> Array:
        """`points` with the neutral coordinate in place of each absent one."""
        return np.where(np.isnan(points), self.neutral, points)

    def score(self, points: Array) -> Array:
        """The SVM's score of each of `points`."""
        return self.svm(self.filled(points))

    def accepts(self, points: Array) -> Array:
        """Which of `points` are a match: they reach the threshold, and no modality vetoes."""
        accepted: Array = (self.score(points) >= self.threshold) & ~self._vetoes(points)
        return accepted

    def conflicts(self, points: Array) -> Array:
        """Which of `points` would be a match without the modality that vetoes them."""
        without_dissent = np.where(points < self.veto, self.neutral, points)
        found: Array = self._vetoes(points) & (self.score(without_dissent) >= self.threshold)
        return found

    def _vetoes(self, points: Array) -> Array:
        vetoed: Array = reduce(np.logical_or, np.moveaxis(points < self.veto, -1, 0))
        return vetoed
