"""A model of the highest impostor scores, from which a threshold follows for any FMR."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array

TAIL, LARGEST_SHARE = 100, 0.05
"""The tail is this many of the highest scores, but no more than this share of them."""
OUTLYING = 0.95
"""Scores above this quantile of the tail count as equal to it. Every large corpus has someone
under two names, whose scores are not an impostor's."""
CAUTION = 2
"""Thresholds aim for an FMR this many times below their target: other people and rooms differ,
and among a hundred people a few look-alikes account for most false matches."""
MANY_PAIRS, SLIGHT_CAUTION = 100_000, 1.2
"""Modalities that were measured on so many pairs of people need only this much caution."""


@dataclass(frozen=True)
class ImpostorTail:
    """An exponential tail: past `start`, each further `scale` of score is e times rarer.

    It errs on the safe side wherever the true tail falls faster, as a Gaussian one does.
    """

    start: float
    scale: float
    share: float
    """The share of all impostor scores that lie past `start`."""
    pairs: int
    """How many pairs of people were compared. An FMR below one in so many is extrapolated."""
    band: int = 0
    """The band of quality of the probes."""

    @classmethod
    def fit(cls, impostor: Array, *, pairs: int, band: int = 0) -> "ImpostorTail":
        """Fit the tail to the highest of (comparisons,) `impostor` scores."""
        share = min(TAIL / len(impostor), LARGEST_SHARE)
        start = float(np.quantile(impostor, 1 - share))
        excess = impostor[impostor >= start] - start
        # Capping an exponential at its quantile q leaves q times its mean.
        scale = np.minimum(excess, np.quantile(excess, OUTLYING)).mean() / OUTLYING
        return cls(start, float(scale), share, pairs, band)

    def threshold(self, fmr: float) -> float:
        """The score that at most a share `fmr` of impostor comparisons reach."""
        return self.start + self.scale * float(np.log(self.share / fmr))


def strictest(tails: Sequence[ImpostorTail], fmr: float, *, band: int | None = None) -> float:
    """The highest threshold for `fmr` among the `tails` of one set of modalities, with caution.

    Where one tail was measured on ten times as many pairs as another, the smaller counts only as
    far as it was measured: a measurement is better than an extrapolation.

    Args:
        tails: One for each corpus and condition.
        fmr: The share of impostor comparisons that may reach the threshold.
        band: If given, and measured, only the tails of this band of quality count.
    """
    tails = [tail for tail in tails if tail.band == band] or tails
    most = max(tail.pairs for tail in tails)
    caution = SLIGHT_CAUTION if most >= MANY_PAIRS else CAUTION
    return max(
        tail.threshold((max(fmr, 1 / tail.pairs) if 10 * tail.pairs < most else fmr) / caution)
        for tail in tails
    )
