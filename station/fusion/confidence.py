"""How sure one modality is: the margin of Alam et al. (2014), and a calibrated probability."""

import numpy as np

from station.core.biometrics import Array

NEAREST = 5
"""The paper's k: the best score is set against the next k - 1."""


def best_and_rest(scores: Array, *, is_distance: bool) -> tuple[float, float] | None:
    """The paper's s1 and mu: the best score, and the mean of the next four.

    Args:
        scores: (people,), NaN for a person with no score.
        is_distance: Whether lower is better.

    Returns:
        The two numbers, or None if there are fewer than two scores.
    """
    sign = 1 if is_distance else -1
    costs = sign * scores[~np.isnan(scores)]
    if len(costs) < 2:
        return None
    count = min(NEAREST, len(costs))
    nearest = sign * np.sort(np.partition(costs, count - 1)[:count])
    return float(nearest[0]), float(nearest[1:].mean())


def margin(scores: Array, *, is_distance: bool) -> float | None:
    """The margin |s1 - mu| / mu. `scores` and `is_distance` are as for `best_and_rest`."""
    if (found := best_and_rest(scores, is_distance=is_distance)) is None:
        return None
    best, rest = found
    return abs(best - rest) / max(abs(rest), 1e-9)


def confidence(scores: Array, *, is_distance: bool, widest: float) -> float | None:
    """Alam's confidence C (equation 8), from 0 to 1, or None with fewer than two scores.

    Args:
        scores: (people,), NaN for a person with no score.
        is_distance: Whether lower is better.
        widest: The widest margin seen in development, which gives a confidence of 1.
    """
    found = margin(scores, is_distance=is_distance)
    return None if found is None else min(found / widest, 1.0)


def posterior(evidence: Array, candidate: int) -> float:
    """The probability that the probe is of one candidate.

    The prior gives half to a stranger, and shares the other half evenly among the enrolled.

    Args:
        evidence: (people,) log-likelihood ratios. NaN counts as 0.
        candidate: An index into `evidence`.
    """
    ratios = np.exp(np.minimum(np.where(np.isnan(evidence), 0, evidence), 60))
    return float(ratios[candidate] / (ratios.sum() + len(ratios)))
