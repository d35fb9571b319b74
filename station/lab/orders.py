"""Everyone in order: by each rank rule, by the SVM, and by each modality alone."""

from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array, Modality
from station.engine.result import Ranking
from station.fusion.ranks import Rule

LEADERS = 12

OrderName = str | None
"""A `Rule`, None for the station's SVM, or the name of another way to fuse."""


@dataclass(frozen=True, eq=False)
class Order:
    """Everyone's standing under one rule or modality."""

    costs: Array
    """(people,): lower is better. NaN for a person who has no place in it."""
    leaders: tuple[int, ...]
    """The rows of the best, in order."""

    @classmethod
    def of(cls, costs: Array) -> "Order":
        """The order of (people,) `costs`, in which lower is better."""
        best = np.argsort(costs, stable=True)[:LEADERS]
        return cls(costs, tuple(best[~np.isnan(costs[best])].tolist()))

    def place(self, row: int) -> int | None:
        """The rank of the person in `row`, from 1. People who tie share the better rank."""
        own = self.costs[row]
        return None if np.isnan(own) else int(np.count_nonzero(self.costs < own)) + 1

    def place_text(self, row: int) -> str:
        """The place of the person in `row` as it is shown: "3", "=1" for a tie, or a dash."""
        place = self.place(row)
        return "–" if place is None else f"{'=' if self.tied_with(row) else ''}{place:,}"

    def tied_with(self, row: int) -> int:
        """How many others tie with the person in `row`."""
        return max(int(np.count_nonzero(self.costs == self.costs[row])) - 1, 0)


def orders_of(ranking: Ranking) -> dict[OrderName, Order]:
    """The order of `ranking` under each rule, and under None for the SVM.

    Tied leaders are listed as the station lists them.
    """
    if not ranking.readings or not ranking.people:
        return {}
    return {
        rule: Order(
            ranking.costs(rule),
            tuple(candidate.row for candidate in ranking.candidates(rule, count=LEADERS)),
        )
        for rule in (None, *Rule)
    }


def order_by(ranking: Ranking, modality: Modality) -> Order:
    """The order of `ranking` by `modality` alone."""
    reading = ranking.readings[modality]
    return Order.of(reading.scores if reading.is_distance else -reading.scores)


def title_of(order: OrderName) -> str:
    """What a table or a legend calls `order`."""
    return "SVM" if order is None else order[0].upper() + order[1:]
