"""Whether two rates that were measured on the same trials really differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array
from station.evaluation.measures.rates import Rate, Z

ALPHA = 0.05
"""The chance that any difference in a table is called real when none is."""


@dataclass(frozen=True)
class Difference:
    """One rate less another, with a 95% interval from `low` to `high`."""

    value: float
    low: float
    high: float
    higher: int
    """How many people had more events under the first."""
    lower: int
    p: float
    """The chance of so large a difference, either way, if the two were interchangeable."""


def difference(one: Rate | None, other: Rate | None) -> Difference | None:
    """`one` less `other`, person by person. None unless both were measured on the same trials.

    People are the independent units, because one person's takes fail together. With one take each,
    the test is McNemar's exact one and the interval is that of Bonett and Price (2012).
    """
    if one is None or other is None or one.by_person is None or other.by_person is None:
        return None
    (counts, sizes), (others, other_sizes) = one.by_person.astype(int), other.by_person
    if not np.array_equal(sizes, other_sizes):
        return None
    gaps = counts - others
    # Two imagined people, who differ on every take in opposite ways, keep few differences from
    # giving a narrow interval.
    size = sizes @ sizes / one.total
    padded, weights = np.r_[gaps, size, -size], np.r_[sizes, size, size]
    centre, value = padded.sum() / weights.sum(), float(gaps.sum() / one.total)
    reach = Z * np.linalg.norm(padded - centre * weights) / weights.sum()
    low, high = np.clip([centre - reach, centre + reach], (-1, value), (value, 1)).tolist()
    return Difference(value, low, high, int((gaps > 0).sum()), int((gaps < 0).sum()), _p(gaps))


def holm(ps: Sequence[float]) -> list[float]:
    """The p-values `ps`, raised by Holm's method to allow for their number."""
    order = np.argsort(ps)
    raised = np.empty(len(ps))
    raised[order] = np.maximum.accumulate(np.sort(ps) * np.arange(len(ps), 0, -1))
    return [min(float(p), 1.0) for p in raised]


def _p(gaps: Array) -> float:
    """Exact, over every way of giving each person's gap a sign."""
    chances = np.ones(1)  # Of each sum of the gaps that come out positive.
    for gap in np.abs(gaps[gaps != 0]):
        chances = (np.pad(chances, (0, gap)) + np.pad(chances, (gap, 0))) / 2
    smaller = min(gaps[gaps > 0].sum(), -gaps[gaps < 0].sum())
    return min(2 * float(chances[: smaller + 1].sum()), 1.0)
