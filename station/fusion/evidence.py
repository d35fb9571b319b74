"""From one recognizer's scores to evidence: a log-likelihood ratio that allows for quality.

Evidence has the same scale in every modality. It is positive for the same person, negative for
another, and zero where a sample is too poor to tell.
"""

from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from station.core.biometrics import Array

LIMITS = (-12.0, 40.0)
"""Evidence saturates at these values, since some takes are mislabelled or bad in unseen ways."""
QUALITIES = (0.0, 0.05, 0.2, 0.5, 1.0)
"""The qualities at which a line is fitted. Those between are interpolated; 0 gives no evidence."""
BANDS = (0.3, 0.7)
"""The qualities that part poor samples from middling ones, and those from good ones."""
GOOD = len(BANDS)
"""The best band."""
BENDS = (1.5, 2.5, 3.5, 5.0)
"""Where a line may bend, in deviations above a typical impostor."""
FLATTEST = 0.05
"""The least slope, so that a better score is always better evidence."""
STIFFNESS = 1e-4
"""The weight of the penalty that keeps the fitted lines smooth."""
COHORT = 2000
"""The most scores of a gallery that are used to estimate their mean and spread."""


@dataclass(frozen=True)
class Cohort:
    """The mean and standard deviation of a typical probe's impostor similarities."""

    mean: float
    deviation: float

    @classmethod
    def fit(cls, impostor_rows: list[Array]) -> "Cohort":
        """Take the medians over `impostor_rows`, which holds each probe's impostor similarities."""
        means, deviations = zip(*((row.mean(), row.std()) for row in impostor_rows), strict=True)
        return cls(float(np.median(means)), float(np.median(deviations)))

    def standard(self, similarities: Array) -> Array:
        """`similarities` in standard deviations above the typical impostor's."""
        return (similarities - self.mean) / self.deviation

    def normalize(self, similarities: Array) -> Array:
        """Cohort normalization: lower a probe's (people,) `similarities` if all are high.

        People who share a camera, a room or an accent all score higher against one another. The
        gallery, less its best score, serves as the cohort. The correction grows with the gallery's
        size, and it never raises a score.
        """
        sample = similarities[:: len(similarities) // COHORT + 1]
        others = np.sort(sample[~np.isnan(sample)])[:-1]
        if not (count := len(others)):
            return similarities
        shift = max(float(others.mean()) - self.mean, 0) * count / (count + 1)
        spread = 1 + max(float(others.std()) / self.deviation - 1, 0) * count / (count + 15)
        excess = similarities - (self.mean + shift)
        return self.mean + np.minimum(excess, excess / spread)


@dataclass(frozen=True)
class EvidenceCurve:
    """Maps a similarity to evidence by a rising piecewise-linear function for each quality."""

    cohort: Cohort
    lines: list[list[float]]
    """For each of `QUALITIES`: the evidence of a typical impostor, then each segment's slope."""
    amounts: tuple[float, float]
    """The least and the most enrolled material that the curve was fitted on."""
    amount_weight: float
    """The correction for the amount enrolled: more material raises impostors' scores too."""

    @classmethod
    def constant(cls, evidence: float) -> "EvidenceCurve":
        """A curve that gives about this `evidence`, whatever the score."""
        return cls(Cohort(0, 1), [[evidence] + [0] * (len(BENDS) + 1)] * len(QUALITIES), (1, 1), 0)

    @classmethod
    def fit(
        cls,
        similarities: Array,
        genuine: Array,
        quality: Array,
        amount: Array,
        *,
        cohort: Cohort,
        weights: Array | float = 1.0,
    ) -> "EvidenceCurve":
        """Fit the curve by logistic regression. Every array is (comparisons,).

        Args:
            similarities: After `Cohort.normalize`.
            genuine: 1 where the probe and the template are of one person, else 0.
            quality: The probe's, from 0 to 1.
            amount: How many samples, or seconds of speech, the template was made from.
            cohort: The one that normalized the similarities.
            weights: How much each comparison counts within its class.
        """
        from scipy.optimize import minimize
        from scipy.special import expit

        amounts = float(np.quantile(amount, 0.02)), float(np.quantile(amount, 0.98))
        shares = np.array(
            [np.interp(quality, QUALITIES, one) for one in np.eye(len(QUALITIES))[1:]]
        )
        terms = np.array([np.ones(len(genuine)), *_segments(cohort.standard(similarities))])
        shape = len(shares), len(terms)
        design = np.r_[
            (shares[:, None] * terms).reshape(-1, len(genuine)),
            [quality * _surplus(amount, amounts)],
        ]
        # With the classes weighing the same, the log odds are the log-likelihood ratio.
        sign = np.where(genuine, 1, -1)
        totals = np.sum(weights * genuine), np.sum(weights * (1 - genuine))
        weight = weights / np.where(genuine, *totals)
        # Where trials are few, a line is held straight, gentle and like its neighbours.
        every = np.eye(len(design))[:-1].reshape(*shape, -1)
        kinks = [np.diff(every[:, 1:], axis=1), np.diff(every, axis=0) / 4, every[:, 1:] / 4]
        roughness = np.concatenate([kink.reshape(-1, len(design)) for kink in kinks])
        penalty = STIFFNESS * roughness.T @ roughness

        def loss(x: Array) -> tuple[float, Array]:
            margin = sign * (x @ design)
            gradient = 2 * penalty @ x - design @ (weight * sign * expit(-margin))
            return float(weight @ np.logaddexp(0, -margin) + x @ penalty @ x), gradient

        line = [(-np.inf, np.inf)] + [(FLATTEST, np.inf)] * (len(terms) - 1)
        bounds = [*line * len(shares), (-np.inf, 0)]
        x = minimize(loss, np.zeros(len(design)), jac=True, bounds=bounds, tol=1e-8).x.round(4)
        return cls(cohort, [[0] * len(terms), *x[:-1].reshape(shape).tolist()], amounts, x[-1])

    def __call__(self, similarities: Array, *, quality: float, amount: Array) -> Array:
        """The (people,) evidence that the probe is of each person. NaN stays NaN.

        Args:
            similarities: (people,), before cohort normalization.
            quality: The probe's, from 0 to 1.
            amount: (people,) samples, or seconds of speech, that each enrolled.
        """
        offset, *slopes = (
            float(np.interp(quality, QUALITIES, y)) for y in np.transpose(self.lines)
        )
        segments = _segments(self.cohort.standard(self.cohort.normalize(similarities)))
        ratio = offset + quality * self.amount_weight * _surplus(amount, self.amounts)
        ratio = sum((slope * run for slope, run in zip(slopes, segments, strict=True)), ratio)
        limit = np.where(ratio < 0, np.float32(LIMITS[0]), np.float32(LIMITS[1]))
        evidence: Array = limit * np.tanh(ratio / limit)
        return evidence


def band_of(quality: float) -> int:
    """The band of a `quality`: 0 for a poor sample, up to `GOOD`."""
    return bisect(BANDS, quality)


def as_similarities(scores: Array, *, is_distance: bool) -> Array:
    """`scores` with higher as better. If `is_distance`, a logarithm spreads out the small ones."""
    return -np.log(scores + 1e-3) if is_distance else scores


def with_rival_penalty(evidence: Array) -> Array:
    """Lower the (people,) `evidence` of everyone who is far behind a clear leader.

    A voice that is surely Grace's speaks against Ada, even if it is not unlike hers, and even if
    she enrolled none. Those close to the best are spared, so someone enrolled twice is still named.
    """
    best = np.fmax.reduce(evidence, initial=0)
    plainly = float(np.log(max(len(evidence), 10))) + 3
    if best <= plainly:
        return evidence
    own = np.where(np.isnan(evidence), 0, evidence)
    lowered: Array = own - np.maximum(best - plainly - np.maximum(own, 0), 0) / 2
    # A soft floor, so that those far behind keep their order.
    knee, room = LIMITS[0] / 2, -LIMITS[0] / 2
    below = np.maximum(knee - lowered, 0)
    floored: Array = np.maximum(lowered, knee) - room * below / (below + room)
    return floored


def _segments(standard: Array) -> list[Array]:
    """How far each score runs along each segment of the line. Their sum is the score."""
    edges = pairwise([-np.inf, *BENDS, np.inf])
    return [np.clip(standard, low, high) - max(low, 0) for low, high in edges]


def _surplus(amount: Array, amounts: tuple[float, float]) -> Array:
    surplus: Array = np.log(np.clip(amount, *amounts) / amounts[1])
    return surplus
