"""What rank fusion makes of one probe, whether the scores are the station's or another system's."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from station.core.biometrics import Array, Modality
from station.lab.experiment import Run
from station.lab.formula import Formula, formula
from station.lab.orders import Order, OrderName


@dataclass(frozen=True, eq=False)
class Voter:
    """A modality or a system that ranks everyone."""

    name: str
    """A `Modality`, or a system's name."""
    position: int
    """Where it stands among the voters, from the left."""
    colour: str
    scores: Array
    """(people,), NaN for a person with no score."""
    is_distance: bool = False
    confidence: float | None = None
    """Alam's C. It needs two scores."""
    widest_margin: float = 1.0
    """The margin that gives a confidence of 1."""

    @property
    def title(self) -> str:
        return self.name.capitalize() if isinstance(self.name, Modality) else self.name

    @property
    def icon(self) -> str:
        return self.name if isinstance(self.name, Modality) else "file"

    @cached_property
    def order(self) -> Order:
        return Order.of(self.scores if self.is_distance else -self.scores)


@dataclass(frozen=True, eq=False)
class Standings:
    """Each voter's order of the people, and each rule's."""

    name: Callable[[int], str]
    """Gives the name of the person in a row."""
    voters: Sequence[Voter]
    orders: Mapping[OrderName, Order]
    formula: Callable[[OrderName, int], Formula]
    """Works out an order's formula for the person in a row."""
    mate: int | None = None
    """The row of the person whose probe it really is, if that is known."""
    clean_orders: Mapping[OrderName, Order] = field(default_factory=dict)
    in_use: Collection[OrderName] = ()
    """The order that the station decides by, if these are its own scores."""
    unusable: Sequence[Voter] = ()
    """The modalities that were degraded beyond use. Their scores are empty."""

    @classmethod
    def of(cls, run: Run) -> "Standings":
        """The standings in one of the station's searches, which must have ranked someone."""
        ranking = run.result.ranking
        weights = ranking.method.fusion.rank_weights
        voters = [
            Voter(
                m, m.axis, m, r.scores, r.is_distance, ranking.margins[m], weights[m].widest_margin
            )
            for m, r in ranking.readings.items()
        ]
        return cls(
            name=lambda row: ranking.people[row].name,
            voters=voters,
            orders=run.orders,
            formula=partial(formula, ranking),
            mate=run.mate,
            clean_orders=run.clean_orders,
            in_use=[ranking.method.rule],
            unusable=[
                Voter(m, m.axis, m, np.empty(0)) for m in run.degradable - {*ranking.readings}
            ],
        )

    @property
    def size(self) -> int:
        """How many people are ranked."""
        return len(self.voters[0].scores)

    @property
    def leaders(self) -> tuple[int, ...]:
        """The rows of the best people in the first order."""
        return next(iter(self.orders.values())).leaders

    @property
    def settles_ties(self) -> bool:
        """Whether tied people are listed in the order of the station's SVM."""
        return None in self.orders

    def passed_over(self, order: OrderName) -> int | None:
        """The row that should lead `order` but does not: the mate, or else the clean winner."""
        if (expected := self.mate) is None:
            expected = self.clean_orders[order].leaders[0]
        own = self.orders[order]
        wins = own.leaders[0] == expected if self.settles_ties else own.place(expected) == 1
        return None if wins else expected
