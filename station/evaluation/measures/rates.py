"""Error rates and their curves. Scores are similarities, and NaN is a comparison that failed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from station.core.biometrics import Array

Z = 1.959964
"""The normal quantile of a two-sided 95% interval."""
RANKS = 10
"""The last rank of a cumulative match characteristic (CMC)."""


@dataclass(frozen=True)
class Rate:
    """`count` events in `total` trials, with a 95% interval from `low` to `high`."""

    count: int
    total: int
    value: float
    """NaN where there was no trial."""
    low: float
    high: float
    by_person: Array | None = field(default=None, compare=False, repr=False)
    """(2, people): each person's events and trials, in the order of their labels."""

    def __str__(self) -> str:
        if not self.total:
            return "not measured"
        counts = f"{self.count} of {self.total}"
        return f"{self.value:.1%} ({counts}; 95% interval {self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True, eq=False)
class Tradeoff:
    """Both errors at every threshold, loosest first. A score at the threshold is accepted."""

    thresholds: Array
    false_positive: Array
    false_negative: Array

    @classmethod
    def of(cls, genuine: Array, impostor: Array) -> "Tradeoff":
        """The curve of `genuine` against `impostor` scores. Neither may be empty.

        A failed comparison (NaN) is refused at every threshold.
        """
        genuine, impostor = (np.sort(_refusing_failures(s)) for s in (genuine, impostor))
        # The curve turns only at a genuine score or just past one, however many the impostors.
        turns = np.r_[genuine, np.nextafter(genuine, np.inf), np.finfo(float).min, np.inf]
        thresholds = np.unique(turns[turns > -np.inf])
        return cls(
            thresholds,
            (len(impostor) - np.searchsorted(impostor, thresholds)) / len(impostor),
            np.searchsorted(genuine, thresholds) / len(genuine),
        )

    @property
    def equal_error(self) -> float:
        """The equal error rate (EER): where the two errors are the same."""
        gap = self.false_negative - self.false_positive
        return float(np.interp(0, gap, self.false_negative))

    def threshold_for(self, false_positive: float) -> float:
        """The lowest threshold that accepts at most the share `false_positive` of impostors."""
        return float(self.thresholds[np.argmax(self.false_positive <= false_positive)])


def rate(events: ArrayLike, people: ArrayLike, *, claims: int = 1) -> Rate:
    """The share of trials in which something happened, with a Wilson interval by person.

    One person's takes fail together, so the number of trials is divided by the design effect: the
    variance between people over that of independent trials. Few errors say little about that ratio,
    so it is estimated as if one more person had failed on every take. With no error at all, each
    person then counts as one trial.

    Args:
        events: (trials,) bool.
        people: (trials,) labels that say whose each trial is.
        claims: How many of these trials one take gives, as when it claims to be each other person
            in turn. The imagined extra person fails in one of them for each take.
    """
    happened = np.asarray(events, bool)
    if not (total := len(happened)):
        return Rate(0, 0, np.nan, 0.0, 1.0)
    whose = np.unique(np.asarray(people), return_inverse=True)[1]
    sizes, counts = np.bincount(whose), np.bincount(whose, happened)
    share, size = happened.mean(), sizes @ sizes / total / claims
    between = ((counts - share * sizes) ** 2).sum() + size**2
    effect = max(between / (total * share * (1 - share) + size), 1)
    weight = Z**2 * effect / total
    centre = (share + weight / 2) / (1 + weight)
    reach = np.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    low, high = np.clip([centre - reach, centre + reach], (0, share), (share, 1)).tolist()
    by_person = np.array([counts, sizes], np.int32)
    return Rate(int(happened.sum()), total, float(share), low, high, by_person)


def mate_rank(costs: Array, mate: int, tie_break: float) -> float:
    """The rank of the right person, from 1, or infinity if they have no score.

    Args:
        costs: (people,), lower is better.
        mate: The right person's index.
        tie_break: A random number in [0, 1) that places the mate among those they tie with.
    """
    if np.isnan(own := costs[mate]):
        return np.inf
    return float(
        np.count_nonzero(costs < own) + int(tie_break * np.count_nonzero(costs == own)) + 1
    )


def cmc(places: ArrayLike, people: Sequence[str] | Array) -> tuple[Rate, ...]:
    """The share of mates within rank 1, within rank 2, and so on to `RANKS`.

    Args:
        places: (trials,) ranks, from `mate_rank`.
        people: (trials,) labels that say whose each trial is.
    """
    return tuple(rate(np.less_equal(places, rank), people) for rank in range(1, RANKS + 1))


def _refusing_failures(scores: Array) -> Array:
    return np.where(np.isnan(scores), -np.inf, scores).astype(float).ravel()
