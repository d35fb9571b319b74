"""The nine rank-level fusion rules that Alam et al. (2014) propose or compare. Lower wins."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from station.core.biometrics import Array
from station.fusion.confidence import margin


class Rule(StrEnum):
    HIGHEST = "highest rank"
    MODIFIED_HIGHEST = "modified highest rank"
    CONFIDENCE_HIGHEST = "confidence highest rank"
    BORDA = "Borda"
    NANSON = "Nanson"
    QUALITY_BORDA = "quality Borda"
    PREDICTOR_BORDA = "predictor Borda"
    CONFIDENCE_BORDA = "confidence Borda"
    LOGISTIC = "logistic regression"


@dataclass(frozen=True)
class RankWeights:
    """One modality's parameters for the rank rules, fitted on development data."""

    widest_margin: float = 1.0
    accuracy: float = 1.0
    """Its rank-1 rate, for predictor Borda."""
    logistic: float = 1.0


@dataclass(frozen=True, eq=False)
class Ballot:
    """The input of a rank rule: how each modality ranks everyone for a probe, and its weights."""

    ranks: Array
    """(modalities, people), from 1, with none missing."""
    confidence: Array
    """(modalities,)"""
    quality: Array
    """(modalities, people): the lower of the probe's quality and the template's."""
    accuracy: Array
    """(modalities,)"""
    logistic: Array
    """(modalities,)"""

    @property
    def perturbation(self) -> int:
        """The modified highest rank's K: a power of ten, from 100, above any sum of ranks."""
        return int(10 ** max(2, len(str(self.ranks.size))))


_RULES: dict[Rule, Callable[[Array, Ballot], Array]] = {
    Rule.HIGHEST: lambda r, b: r.min(0),
    Rule.MODIFIED_HIGHEST: lambda r, b: r.min(0) + r.sum(0) / b.perturbation,
    Rule.CONFIDENCE_HIGHEST: lambda r, b: r.min(0) + b.confidence @ r / r.sum(0),
    Rule.BORDA: lambda r, b: r.sum(0),
    # A lone modality has no worse rank to spare.
    Rule.NANSON: lambda r, b: r.sum(0) - (r.max(0) if len(r) > 1 else 0),
    Rule.QUALITY_BORDA: lambda r, b: (b.quality * r).sum(0),
    Rule.PREDICTOR_BORDA: lambda r, b: b.accuracy @ r,
    Rule.CONFIDENCE_BORDA: lambda r, b: b.confidence @ r,
    Rule.LOGISTIC: lambda r, b: b.logistic @ r,
}


def fuse(rule: Rule, ballot: Ballot) -> Array:
    """Each person's fused rank R under `rule`, (people,), from `ballot`. Lower is better.

    The values are rounded, so that floating-point error does not break a tie.
    """
    return np.round(_RULES[rule](ballot.ranks.astype(float), ballot), 10)


def rank(scores: Array, *, is_distance: bool) -> Array:
    """Rank (people,) `scores` from 1, the lowest first if `is_distance`.

    Equal scores share the better rank, and NaN stays NaN.
    """
    costs = scores if is_distance else -scores
    return np.where(np.isnan(costs), np.nan, np.searchsorted(np.sort(costs), costs) + 1)


def best_first(costs: Array, name_of: Callable[[int], str], *, count: int) -> list[int]:
    """The columns of the best `count` people, in an order that does not depend on their columns.

    Args:
        costs: (keys, people), lower is better. Each key settles the ties of those before it.
        name_of: The name in a column, which settles any tie that is left.
        count: How many to return, at most.
    """
    best = np.lexsort(costs[::-1])[:count]
    is_level = (costs == costs[:, best[-1:]]).all(axis=0)
    ahead = best[~is_level[best]].tolist()
    ahead.sort(key=lambda column: (costs[:, column].tolist(), name_of(column)))
    level = np.flatnonzero(is_level).tolist()
    return [*ahead, *heapq.nsmallest(len(best) - len(ahead), level, name_of)]


def fill_absent(ranks: Array) -> Array:
    """Give a person who lacks a modality their mean rank in the other modalities.

    Args:
        ranks: (modalities, people), NaN where absent. Someone with no rank at all comes last.
    """
    counted = (~np.isnan(ranks)).sum(0)
    means = np.where(counted, np.nansum(ranks, 0) / np.maximum(counted, 1), ranks.shape[1])
    return np.where(np.isnan(ranks), means, ranks)


def fit_rank_weights(
    scores: list[Array], mates: Array, *, is_distance: list[bool]
) -> list[RankWeights]:
    """Fit each modality's `RankWeights` on development scores.

    Args:
        scores: A (probes, people) matrix for each modality.
        mates: (probes,) the column of each probe's own person.
        is_distance: Whether lower is better, for each modality.
    """
    from sklearn.linear_model import LogisticRegression

    modalities = list(zip(scores, is_distance, strict=True))
    ranks = np.array([[rank(row, is_distance=d) for row in matrix] for matrix, d in modalities])
    genuine = np.arange(ranks.shape[2]) == mates[:, None]
    filled = np.stack([fill_absent(ranks[:, i]) for i in range(len(mates))], axis=1)
    model = LogisticRegression(class_weight="balanced", max_iter=1000)
    model.fit(filled.reshape(len(scores), -1).T, genuine.ravel())
    slopes = np.maximum(-model.coef_[0], 1e-6)
    return [
        RankWeights(
            widest_margin=max(margin(row, is_distance=d) or 1e-9 for row in matrix),
            accuracy=float((ranks[m][genuine] == 1).mean()),
            logistic=float(slopes[m] / slopes.sum()),
        )
        for m, (matrix, d) in enumerate(modalities)
    ]
