"""The score pipeline of Agrawal et al. 2007, up to the SVM, for any recognizers.

Every step maps an array to one of the same shape. NaN is a failed score, and stays NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from station.core.biometrics import Array

CENTRE = 0.5
"""The paper's c: where every recognizer's threshold is moved to."""
MARGIN = 0.01
"""A fitted threshold stays this far inside [0, 1], so that neither side of it collapses."""

IMPOSTOR, UNDECIDED, GENUINE = -1, 0, 1


def min_max(scores: Array, *, low: float, high: float, is_distance: bool) -> Array:
    """Scale raw scores to similarities in [0, 1].

    Args:
        scores: Those outside the range are clipped to it.
        low: The lowest raw score in development.
        high: The highest.
        is_distance: Whether lower is better, so that the scale is reversed.
    """
    if not low < high:
        raise ValueError(f"the range from {low} to {high} is empty")
    scaled: Array = (np.clip(scores, low, high) - low) / (high - low)
    return 1 - scaled if is_distance else scaled


def align(scores: Array, *, threshold: float) -> Array:
    """Stretch `scores` in [0, 1] so that `threshold` moves to `CENTRE`, and 0 and 1 stay."""
    if not 0 < threshold < 1:
        raise ValueError(f"the threshold {threshold} is not between 0 and 1")
    return np.asarray(np.interp(scores, [0, threshold, 1], [0, CENTRE, 1]))


def best_threshold(genuine: Array, impostor: Array) -> float:
    """The threshold with the least FAR + FRR on `genuine` and `impostor` similarities in [0, 1].

    It lies midway between the scores on either side of it.
    """
    values = np.unique(np.r_[0, genuine, impostor, 1])
    cuts = (values[:-1] + values[1:]) / 2
    rejected, turned_away = (
        np.searchsorted(np.sort(scores), cuts) / len(scores) for scores in (genuine, impostor)
    )
    return float(np.clip(cuts[np.argmax(turned_away - rejected)], MARGIN, 1 - MARGIN))


def offsets(genuine: Array, impostor: Array) -> tuple[float, float]:
    """The elimination offsets: the lowest `genuine` score, and the highest `impostor` score."""
    return float(genuine.min()), float(impostor.max())


def eliminate(scores: Array, *, lower: float, upper: float) -> Array:
    """Data elimination: `IMPOSTOR` for `scores` below `lower`, and `GENUINE` above `upper`.

    The rest are `UNDECIDED`. Where development scores do not overlap, the offsets cross, and a
    score between them is past both. It is unlike any that was seen, so it is undecided too.
    """
    verdict: Array = np.greater(scores, upper).astype(np.int8) - np.less(scores, lower)
    return verdict


def join_verdicts(verdicts: Sequence[Array]) -> Array:
    """Combine each recognizer's `verdicts`: any one decides, unless another says the opposite."""
    joined: Array = np.sign(np.max(verdicts, axis=0) + np.min(verdicts, axis=0))
    return joined


def dynamic_weight(scores: Array) -> Array:
    """Keep `scores` up to `CENTRE`. Put higher ones on an exponential that ends at (1, 1)."""
    weighted: Array = np.where(scores > CENTRE, CENTRE ** ((1 - scores) / (1 - CENTRE)), scores)
    return weighted


def static_weights(scores: Sequence[Array], weights: Sequence[float]) -> Array:
    """One modality's score: the weighted mean over those of its recognizers that did not fail.

    Args:
        scores: An array for each recognizer, all of one shape.
        weights: One for each recognizer, none negative.
    """
    if len(scores) != len(weights) or min(weights) < 0:
        raise ValueError(f"{len(scores)} recognizers cannot have the weights {list(weights)}")
    stacked = np.stack(scores, axis=-1)
    shares = np.where(np.isnan(stacked), 0, weights)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.nansum(stacked * shares, axis=-1) / shares.sum(axis=-1))


@dataclass(frozen=True, eq=False)
class Stages:
    """One recognizer's scores after each step, all of one shape."""

    raw: Array
    normalized: Array
    aligned: Array
    verdict: Array
    weighted: Array


@dataclass(frozen=True)
class ScoreMap:
    """One recognizer's parameters, from development data."""

    low: float
    high: float
    """The range of the raw scores."""
    is_distance: bool
    threshold: float
    """On the normalized scale."""
    lower: float
    upper: float
    """The elimination offsets, on the aligned scale."""

    @classmethod
    def fit(cls, genuine: ArrayLike, impostor: ArrayLike, *, is_distance: bool) -> "ScoreMap":
        """Fit on raw development scores of any shape. Failed ones are left out.

        Args:
            genuine: Scores of people against themselves.
            impostor: Scores of people against others.
            is_distance: Whether lower is better.
        """
        raw = [np.asarray(scores, float) for scores in (genuine, impostor)]
        raw = [scores[np.isfinite(scores)] for scores in raw]
        if not all(map(len, raw)):
            raise ValueError(f"cannot fit {len(raw[0])} genuine and {len(raw[1])} impostor scores")
        low, high = float(min(map(np.min, raw))), float(max(map(np.max, raw)))
        if low == high:
            low, high = low - 1, high + 1
        normalized = [min_max(s, low=low, high=high, is_distance=is_distance) for s in raw]
        threshold = best_threshold(*normalized)
        lower, upper = offsets(*(align(s, threshold=threshold) for s in normalized))
        return cls(low, high, is_distance, threshold, lower, upper)

    def apply(self, raw: ArrayLike) -> Stages:
        """Take `raw` scores through normalization, alignment, elimination and weighting."""
        scores = np.asarray(raw, float)
        normalized = min_max(scores, low=self.low, high=self.high, is_distance=self.is_distance)
        aligned = align(normalized, threshold=self.threshold)
        verdict = eliminate(aligned, lower=self.lower, upper=self.upper)
        return Stages(scores, normalized, aligned, verdict, dynamic_weight(aligned))
