"""How sure one modality is: the margin of Alam et al. (2014), and a calibrated probability."""

import numpy as np

from station.core.biometrics import Array

NEAREST = 5
"""The paper's k: the best score is set against the next k - 1."""


def best_and_rest(scores: Array, *, is_distance: bool) -> tuple[float, float] | None:
    """The paper's s1 and mu from (people,) scores, or None with fewer than two. NaN is absent."""
    sign = 1 if is_distance else -1
    costs = sign * scores[~np.isnan(scores)]
    if len(costs) < 2:
        return None
    count = min(NEAREST, len(costs))
    nearest = sign * np.sort(np.partition(costs, count - 1)[:count])
    return float(nearest[0]), float(nearest[1:].mean())


def margin(scores: Array, *, is_distance: bool) -> float | None:
    """|s1 - mu| / mu."""
    if (found := best_and_rest(scores, is_distance=is_distance)) is None:
        return None
    best, rest = found
    return abs(best - rest) / max(abs(rest), 1e-9)


def confidence(scores: Array, *, is_distance: bool, widest: float) -> float | None:
    """Equation 8: the margin as a share of the widest seen in development, within [0, 1]."""
    found = margin(scores, is_distance=is_distance)
    return None if found is None else min(found / widest, 1.0)


def posterior(evidence: Array, candidate: int) -> float:
    """The probability that the probe is `candidate`, from (people,) log-likelihood ratios.

    Beforehand a visitor is as likely a stranger as not, and no enrolled person is likelier than
    another. NaN is no evidence either way.
    """
    ratios = np.exp(np.minimum(np.where(np.isnan(evidence), 0, evidence), 60))
    return float(ratios[candidate] / (ratios.sum() + len(ratios)))
