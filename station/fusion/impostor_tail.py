"""A model of the highest impostor scores, from which a threshold follows for any FMR."""

from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array

SHARE, FEWEST = 0.002, 12
"""The tail is this share of the scores, or this many where that is more."""
CAUTION = 3
"""Thresholds aim for an FMR this many times below their target.

Other people and rooms differ from the calibration's, and a few look-alikes account for most false
matches.
"""


@dataclass(frozen=True)
class ImpostorTail:
    """An exponential tail: past `start`, each further `scale` of score is e times rarer.

    That is measured to about one comparison in 100,000, and extrapolated beyond. It errs on the
    safe side wherever the true tail falls faster than an exponential, as a Gaussian one does.
    """

    start: float
    scale: float
    share: float
    """The share of all impostor scores that lie past `start`."""

    @classmethod
    def fit(cls, impostor: Array) -> "ImpostorTail":
        """Fit the tail to the highest of (comparisons,) `impostor` scores."""
        share = max(SHARE, FEWEST / len(impostor))
        start = float(np.quantile(impostor, 1 - share))
        return cls(start, float((impostor[impostor >= start] - start).mean()), share)

    def threshold(self, fmr: float) -> float:
        """The score that at most a share `fmr` of impostor comparisons reach."""
        return self.start + self.scale * float(np.log(self.share * CAUTION / fmr))
