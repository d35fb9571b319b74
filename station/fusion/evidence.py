"""From one recognizer's scores to evidence: a log-likelihood ratio that allows for quality.

Evidence is one currency for every modality. Zero says nothing: a ruined sample says just that.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from station.core.biometrics import Array

LIMITS = (-12.0, 40.0)
"""Evidence levels off: some takes are mislabelled or spoiled in ways that no measure shows."""
QUALITIES = (0.0, 0.05, 0.2, 0.5, 1.0)
"""A line is fitted at each, and blended between them. At the first it is zero throughout."""
BENDS = (1.5, 2.5, 3.5, 5.0)
"""Where a line may bend, in deviations above a typical impostor."""
FLATTEST = 0.05
"""The least slope, so that a better score is always better evidence."""
STIFFNESS = 1e-4
COHORT = 2000
"""So many of a gallery's scores tell all there is to know of their spread."""


@dataclass(frozen=True)
class Cohort:
    """How a typical probe scores against people it is not, as similarities."""

    mean: float
    deviation: float

    @classmethod
    def fit(cls, impostor_rows: list[Array]) -> "Cohort":
        means, deviations = zip(*((row.mean(), row.std()) for row in impostor_rows), strict=True)
        return cls(float(np.median(means)), float(np.median(deviations)))

    def standard(self, similarities: Array) -> Array:
        return (similarities - self.mean) / self.deviation

    def tighten(self, similarities: Array) -> Array:
        """Lower a probe's (people,) similarities if it is unusually like everybody.

        People who share a camera, a room or an accent all score higher against one another. The
        gallery is believed as far as it is large, and only where it makes a match harder.
        """
        sample = similarities[:: len(similarities) // COHORT + 1]
        others = np.sort(sample[~np.isnan(sample)])[:-1]
        if not (count := len(others)):
            return similarities
        shift = max(float(others.mean()) - self.mean, 0) * count / (count + 3)
        spread = 1 + max(float(others.std()) / self.deviation - 1, 0) * count / (count + 30)
        excess = similarities - (self.mean + shift)
        return self.mean + np.minimum(excess, excess / spread)


@dataclass(frozen=True)
class EvidenceCurve:
    """Evidence is a rising broken line of the score, and there is one line for each quality."""

    cohort: Cohort
    lines: list[list[float]]
    """For each of `QUALITIES`: the evidence of a typical impostor, then each segment's slope."""
    amounts: tuple[float, float]
    """The least and the most enrolled material that the curve was fitted on."""
    amount_weight: float
    """More enrolled material raises every score, so it raises what a score must reach."""

    @classmethod
    def fit(
        cls, similarities: Array, genuine: Array, quality: Array, amount: Array, *, cohort: Cohort
    ) -> "EvidenceCurve":
        """By logistic regression on (comparisons,) arrays, the similarities already tightened."""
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
        sign, weight = np.where(
            genuine, [[1], [1 / genuine.sum()]], [[-1], [1 / (1 - genuine).sum()]]
        )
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
        x = minimize(loss, np.zeros(len(design)), jac=True, bounds=bounds, tol=1e-9).x.round(4)
        return cls(cohort, [[0] * len(terms), *x[:-1].reshape(shape).tolist()], amounts, x[-1])

    def __call__(self, similarities: Array, *, quality: float, amount: Array) -> Array:
        """(people,) evidence from their similarities and how much each enrolled. NaN stays NaN."""
        offset, *slopes = (
            float(np.interp(quality, QUALITIES, y)) for y in np.transpose(self.lines)
        )
        segments = _segments(self.cohort.standard(self.cohort.tighten(similarities)))
        ratio = offset + quality * self.amount_weight * _surplus(amount, self.amounts)
        ratio = sum((slope * run for slope, run in zip(slopes, segments, strict=True)), ratio)
        limit = np.where(ratio < 0, np.float32(LIMITS[0]), np.float32(LIMITS[1]))
        evidence: Array = limit * np.tanh(ratio / limit)
        return evidence


def as_similarities(scores: Array, *, is_distance: bool) -> Array:
    """Distances crowd towards zero, and their logarithm spreads them out again."""
    return -np.log(scores + 1e-3) if is_distance else scores


def contest(evidence: Array) -> Array:
    """Lower everyone's (people,) evidence where it is plainly somebody else's.

    A voice that is surely Grace's speaks against Ada, even if it is not unlike hers, and even if
    she enrolled none. Those close to the best are spared, so someone enrolled twice is still named.
    """
    best = np.fmax.reduce(evidence, initial=0)
    plainly = float(np.log(max(len(evidence), 10))) + 3
    if best <= plainly:
        return evidence
    own = np.where(np.isnan(evidence), 0, evidence)
    lowered: Array = own - np.maximum(best - plainly - np.maximum(own, 0), 0) / 2
    return np.maximum(lowered, LIMITS[0])


def _segments(standard: Array) -> list[Array]:
    """How far each score runs along each segment of the line. Their sum is the score."""
    edges = pairwise([-np.inf, *BENDS, np.inf])
    return [np.clip(standard, low, high) - max(low, 0) for low, high in edges]


def _surplus(amount: Array, amounts: tuple[float, float]) -> Array:
    surplus: Array = np.log(np.clip(amount, *amounts) / amounts[1])
    return surplus
