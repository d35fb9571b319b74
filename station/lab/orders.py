"""Everyone in order: by each rank rule, by the SVM, and by each modality alone."""

from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array, Modality
from station.engine.result import Ranking
from station.fusion.ranks import Rule, fuse, rank

LEADERS = 12


@dataclass(frozen=True, eq=False)
class Order:
    """Everyone's standing under one rule or modality."""

    costs: Array
    """(people,): lower is better. NaN for a person who has no place in it."""
    leaders: tuple[int, ...]
    """The rows of the best, in order."""

    def place(self, row: int) -> int | None:
        """The rank of the person in `row`, from 1. People who tie share the better rank."""
        own = self.costs[row]
        return None if np.isnan(own) else int(np.count_nonzero(self.costs < own)) + 1

    def tied_with(self, row: int) -> int:
        """How many others tie with the person in `row`."""
        return max(int(np.count_nonzero(self.costs == self.costs[row])) - 1, 0)


def orders_of(ranking: Ranking) -> dict[Rule | None, Order]:
    """The order of `ranking` under each rule, and under None for the SVM.

    Tied leaders are listed as the station lists them.
    """
    if not ranking.readings or not ranking.people:
        return {}
    return {
        rule: Order(
            -ranking.scores if rule is None else fuse(rule, ranking.ballot),
            tuple(candidate.row for candidate in ranking.candidates(rule, count=LEADERS)),
        )
        for rule in (None, *Rule)
    }


def order_by(ranking: Ranking, modality: Modality) -> Order:
    """The order of `ranking` by `modality` alone."""
    reading = ranking.readings[modality]
    ranks = rank(reading.scores, is_distance=reading.is_distance)
    best = np.argsort(ranks)[:LEADERS]
    return Order(ranks, tuple(best[~np.isnan(ranks[best])].tolist()))
