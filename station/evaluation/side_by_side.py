"""Sets each two methods against each other, on every measure that they share trials of."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from station.evaluation.evaluation import Evaluation
from station.evaluation.measures.paired import ALPHA, Difference, difference, holm
from station.evaluation.measures.ranking import FUSED

MEASURES = ("first", "fnir", "wrong_name", "fpir", "fpir_left_out")
"""The rates that are tested, by their names in `Decisions`.

FNIR at a fixed FPIR is not one: its threshold is set on these very probes, which adds an error that
the test cannot see.
"""


@dataclass(frozen=True)
class Contrast:
    """The `difference` of `method` less `other` in one of `MEASURES`."""

    measure: str
    method: str
    other: str
    difference: Difference
    p: float
    """The difference's own, raised to allow for all the contrasts that were made with it."""
    better: str | None
    """Which of the two is, or None if the difference could be chance."""


def contrasts(evaluations: Mapping[str, Evaluation]) -> list[Contrast]:
    """Every contrast between `evaluations`, which are by label and of the same probes."""
    views = {name: own.decisions[FUSED] for name, own in evaluations.items()}
    made = [
        (measure, one, other, gap)
        for one, other in combinations(views, 2)
        for measure in MEASURES
        if (gap := difference(getattr(views[one], measure), getattr(views[other], measure)))
    ]
    found = []
    for (measure, one, other, gap), p in zip(made, holm([row[3].p for row in made]), strict=True):
        # Every measure but the first counts errors.
        ahead = one if (gap.value > 0) == (measure == "first") else other
        found.append(Contrast(measure, one, other, gap, p, ahead if p <= ALPHA else None))
    return found
