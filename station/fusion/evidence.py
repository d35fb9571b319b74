"""From one recognizer's scores to evidence: a log-likelihood ratio that allows for quality.

Evidence is one currency for every modality. Zero says nothing, and is all that a ruined sample says.
"""

from dataclasses import dataclass

import numpy as np

from station.biometrics import Array

LIMITS = (-12.0, 40.0)
"""Evidence levels off: some takes are mislabelled or spoiled in ways that no measure shows."""
KNOTS = (0.0, 0.05, 0.2, 0.5, 1.0)
"""The qualities at which a curve's slope and offset are fitted. At the first, both are zero."""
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
    cohort: Cohort
    slopes: tuple[float, ...]
    offsets: tuple[float, ...]
    """One of each for every knot, on similarities in the cohort's deviations."""
    amounts: tuple[float, float]
    """The least and the most enrolled material that the curve was fitted on."""
    amount_weight: float
    """More enrolled material raises every score, so it raises what a score must reach."""

    @classmethod
    def fit(
        cls, similarities: Array, genuine: Array, quality: Array, amount: Array, *, cohort: Cohort
    ) -> "EvidenceCurve":
        """By logistic regression on (comparisons,) arrays, the similarities already tightened."""
        from sklearn.linear_model import LogisticRegression

        amounts = float(np.quantile(amount, 0.02)), float(np.quantile(amount, 0.98))
        shares = np.array([np.interp(quality, KNOTS, knot) for knot in np.eye(len(KNOTS))[1:]]).T
        standard = (similarities - cohort.mean) / cohort.deviation
        design = np.c_[shares * standard[:, None], shares, quality * _surplus(amount, amounts)]
        # With the classes weighing the same, the log odds are the log-likelihood ratio.
        model = LogisticRegression(fit_intercept=False, class_weight="balanced", max_iter=2000)
        *fitted, amount_weight = model.fit(design, genuine).coef_[0].tolist()
        slopes, offsets = np.reshape(fitted, (2, -1))
        offsets = np.where(slopes > 0, offsets, 0)
        return cls(cohort, (0, *slopes.clip(0)), (0, *offsets), amounts, amount_weight)

    def __call__(self, similarities: Array, *, quality: float, amount: Array) -> Array:
        """(people,) evidence from their similarities and how much each enrolled. NaN stays NaN."""
        slope, offset = (float(np.interp(quality, KNOTS, y)) for y in (self.slopes, self.offsets))
        standard = (self.cohort.tighten(similarities) - self.cohort.mean) / self.cohort.deviation
        ratio = slope * standard + offset
        ratio += quality * self.amount_weight * _surplus(amount, self.amounts)
        limit = np.where(ratio < 0, *np.float32(LIMITS))
        evidence: Array = limit * np.tanh(ratio / limit)
        return evidence


def contest(evidence: Array) -> Array:
    """Lower everyone's (people,) evidence where it is plainly somebody else's.

    A voice that is surely Grace's speaks against Ada, even if it is not unlike hers. Those close
    to the best are spared, so a person who was enrolled twice is still named.
    """
    best = np.fmax.reduce(evidence, initial=0)
    plainly = float(np.log(max(len(evidence), 10))) + 3
    lowered: Array = evidence - np.maximum(best - plainly - np.maximum(evidence, 0), 0) / 2
    return np.maximum(lowered, LIMITS[0])


def _surplus(amount: Array, amounts: tuple[float, float]) -> Array:
    surplus: Array = np.log(np.clip(amount, *amounts) / amounts[1])
    return surplus
