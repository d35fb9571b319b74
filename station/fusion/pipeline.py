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
    """Similarities in [0, 1]. Scores outside the development range are clipped to it."""
    if not low < high:
        raise ValueError(f"the range from {low} to {high} is empty")
    scaled: Array = (np.clip(scores, low, high) - low) / (high - low)
    return 1 - scaled if is_distance else scaled


def align(scores: Array, *, threshold: float) -> Array:
    """Move `threshold` to `CENTRE`, and keep 0 and 1 where they are."""
    if not 0 < threshold < 1:
        raise ValueError(f"the threshold {threshold} is not between 0 and 1")
    return np.asarray(np.interp(scores, [0, threshold, 1], [0, CENTRE, 1]))


def best_threshold(genuine: Array, impostor: Array) -> float:
    """The similarity with the least FAR + FRR, midway between the scores on either side of it."""
    values = np.unique(np.r_[0, genuine, impostor, 1])
    cuts = (values[:-1] + values[1:]) / 2
    rejected, turned_away = (
        np.searchsorted(np.sort(scores), cuts) / len(scores) for scores in (genuine, impostor)
    )
    return float(np.clip(cuts[np.argmax(turned_away - rejected)], MARGIN, 1 - MARGIN))


def offsets(genuine: Array, impostor: Array) -> tuple[float, float]:
    """The highest score with no genuine below it, and the lowest with no impostor above it."""
    return float(genuine.min()), float(impostor.max())


def eliminate(scores: Array, *, lower: float, upper: float) -> Array:
    """int8 verdicts: `IMPOSTOR` below the lower offset, `GENUINE` above the upper one.

    Where development scores do not overlap, the offsets cross. A score between them is then past
    both, like none that was seen, and is left `UNDECIDED`.
    """
    verdict: Array = np.greater(scores, upper).astype(np.int8) - np.less(scores, lower)
    return verdict


def join_verdicts(verdicts: Sequence[Array]) -> Array:
    """Any one recognizer decides, unless another says the opposite."""
    joined: Array = np.sign(np.max(verdicts, axis=0) + np.min(verdicts, axis=0))
    return joined


def dynamic_weight(scores: Array) -> Array:
    """Linear up to `CENTRE`, then the exponential from (`CENTRE`, `CENTRE`) to (1, 1)."""
    weighted: Array = np.where(scores > CENTRE, CENTRE ** ((1 - scores) / (1 - CENTRE)), scores)
    return weighted


def static_weights(scores: Sequence[Array], weights: Sequence[float]) -> Array:
    """One modality's score: the weighted mean over those of its recognizers that did not fail."""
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
        """From raw scores of any shape. Failed ones are left out."""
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
        scores = np.asarray(raw, float)
        normalized = min_max(scores, low=self.low, high=self.high, is_distance=self.is_distance)
        aligned = align(normalized, threshold=self.threshold)
        verdict = eliminate(aligned, lower=self.lower, upper=self.upper)
        return Stages(scores, normalized, aligned, verdict, dynamic_weight(aligned))
