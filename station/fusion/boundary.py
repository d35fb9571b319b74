"""The line between a match and a refusal. The decision and the SVM map both ask this one value."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from station.core.biometrics import Array
from station.fusion.svm import Svm


@dataclass(frozen=True, eq=False)
class Boundary:
    """Points are (..., 3), one coordinate for each `Modality` in order, NaN where it is absent."""

    svm: Svm
    threshold: float
    """The SVM's score from which a point is a match."""
    neutral: float
    """The coordinate that speaks neither for nor against, and stands in for an absent one."""
    veto: float
    """Below this coordinate a modality says "someone else" too plainly to be outvoted."""
    limits: tuple[float, float]
    """The range of the coordinates."""
    unit: str
    """What a coordinate is, for the map's axes."""
    genuine: Array
    """(n, 3) development points, for the map's clouds."""
    impostor: Array

    def filled(self, points: Array) -> Array:
        return np.where(np.isnan(points), self.neutral, points)

    def score(self, points: Array) -> Array:
        return self.svm(self.filled(points))

    def accepts(self, points: Array) -> Array:
        accepted: Array = (self.score(points) >= self.threshold) & ~self._vetoes(points)
        return accepted

    def conflicts(self, points: Array) -> Array:
        """Where a point would be a match but for a modality that says "someone else"."""
        without_dissent = np.where(points < self.veto, self.neutral, points)
        found: Array = self._vetoes(points) & (self.score(without_dissent) >= self.threshold)
        return found

    def _vetoes(self, points: Array) -> Array:
        vetoed: Array = reduce(np.logical_or, np.moveaxis(points < self.veto, -1, 0))
        return vetoed
