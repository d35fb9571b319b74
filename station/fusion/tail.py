"""How high impostors' scores reach, and so where a threshold must lie."""

from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array

SHARE, FEWEST = 0.002, 12
"""The tail is this share of the scores, or this many where that is more."""
CAUTION = 3
"""Thresholds aim this many times below their target: other people and rooms differ from those
of the calibration, and a few look-alikes account for most false matches."""


@dataclass(frozen=True)
class Tail:
    """Past `start`, each further `scale` of score is taken to be e times rarer.

    That is measured to about one comparison in 100,000, and extrapolated beyond. It errs on the
    safe side wherever the true tail falls faster than an exponential, as a Gaussian one does.
    """

    start: float
    scale: float
    share: float
    """Of all impostor scores, those past `start`."""

    @classmethod
    def fit(cls, impostor: Array) -> "Tail":
        share = max(SHARE, FEWEST / len(impostor))
        start = float(np.quantile(impostor, 1 - share))
        return cls(start, float((impostor[impostor >= start] - start).mean()), share)

    def threshold(self, fmr: float) -> float:
        """The score that at most a share `fmr` of impostor comparisons reach."""
        return self.start + self.scale * float(np.log(self.share * CAUTION / fmr))
