"""Compare every fusion rule on other systems' score matrices, by cross-validation.

The subjects are divided into folds. Each fold's probes are searched for in the whole gallery, with
parameters fitted only on the other folds' rows and columns.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array
from station.core.progress import Progress, silent
from station.errors import StationError
from station.evaluation.measures.ranking import Cmcs
from station.evaluation.measures.rates import Tradeoff, cmc, mate_rank
from station.evaluation.papers.two_level import FirstLevel, Scores, fit_svm, svm_scores
from station.evaluation.scores.matrix import Matrix
from station.fusion.confidence import confidence
from station.fusion.pipeline import static_weights
from station.fusion.ranks import (
    Ballot,
    RankWeights,
    Rule,
    fill_absent,
    fit_rank_weights,
    fuse,
    rank,
)

FOLDS = 5
FEWEST = 3
"""The fewest subjects with both a row and a column: one to score, and two to fit on."""
MOST_FITTED = 600
"""The most rows, and the most columns, that a fold's parameters are fitted on."""
MOST_SYSTEMS = 16
SUM, PIPELINE = "pipeline, sum", "pipeline, SVM"


@dataclass(frozen=True)
class System:
    """How one matrix was read."""

    name: str
    is_distance: bool
    failed: int
    """How many of its comparisons failed."""
    failure_marks: tuple[float, ...]
    """The numbers that were read as a failure."""


@dataclass(frozen=True, eq=False)
class Benchmark:
    """How well each system identifies people alone, and each rule with them all."""

    gallery: int
    probes: int
    unscored: tuple[str, ...]
    """The labels of the rows that have no column."""
    folds: int
    systems: tuple[System, ...]
    cmc: Cmcs
    """For each system, each rank rule, `SUM` and `PIPELINE`."""
    equal_error: Mapping[str, float]
    """For each system, and for `SUM`."""


def benchmark(
    matrices: Sequence[Matrix],
    *,
    distances: Collection[str] = (),
    failure_marks: Collection[float] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> Benchmark:
    """Fuse score matrices under every rule, and measure each.

    Args:
        matrices: One for each system, with the same labels in any order.
        distances: The names of those in which lower is better. A matrix whose genuine scores are
            the lower ones is also read that way.
        failure_marks: The numbers that stand for a failed comparison. By default that is -1, if no
            other score is negative.
        seed: Seeds the folds and the breaking of ties.
        progress: Told of each fold.

    Raises:
        StationError: If the labels differ, or there are too few people or scores.
    """
    rows, columns, raw = _matched(matrices)
    marks = {name: _marks(scores, failure_marks) for name, scores in raw.items()}
    column_of = {label: column for column, label in enumerate(columns)}
    mated = np.array([label in column_of for label in rows])
    mates = np.array([column_of[label] for label in rows if label in column_of])
    scores = {n: np.where(np.isin(s, marks[n]), np.nan, s)[mated] for n, s in raw.items()}
    rng = np.random.default_rng(seed)
    if len(subjects := rng.permutation(np.unique(mates))) < FEWEST:
        raise StationError(
            f"Fusion needs {FEWEST} people with both a row and a column, not {len(subjects)}."
        )

    tie_breaks = rng.random(len(mates))
    places: dict[str, Array] = {}
    summed, votes = np.empty((len(mates), len(columns))), Counter[str]()
    folds = np.array_split(subjects, min(FOLDS, len(subjects)))
    for done, fold in enumerate(folds):
        progress("Fitting and fusing", done, len(folds))
        fitted = _Fitted.of(scores, mates, subjects[~np.isin(subjects, fold)], distances)
        votes.update(name for name in scores if fitted.is_distance[name])
        for row in np.flatnonzero(np.isin(mates, fold)):
            costs = fitted.costs({name: own[row] for name, own in scores.items()})
            summed[row] = -costs[SUM]
            for order, own in costs.items():
                found = places.setdefault(order, np.empty(len(mates)))
                found[row] = mate_rank(own, mates[row], tie_breaks[row])

    systems = tuple(
        System(name, 2 * votes[name] > len(folds), int(np.isnan(own).sum()), marks[name])
        for name, own in scores.items()
    )
    genuine = np.arange(len(columns)) == mates[:, None]
    similarities = {s.name: -scores[s.name] if s.is_distance else scores[s.name] for s in systems}
    return Benchmark(
        gallery=len(columns),
        probes=len(mates),
        unscored=tuple(label for label in rows if label not in column_of),
        folds=len(folds),
        systems=systems,
        cmc={order: cmc(own, mates) for order, own in places.items()},
        equal_error={
            name: Tradeoff.of(own[genuine], own[~genuine]).equal_error
            for name, own in (similarities | {SUM: summed}).items()
        },
    )


class _Fitted:
    """One fold's parameters."""

    def __init__(self, scores: Scores, mates: Array, distances: Collection[str]) -> None:
        genuine = np.arange(mates.max() + 1) == mates[:, None]
        self.is_distance = {
            name: _is_distance(name, own[genuine], own[~genuine]) or name in distances
            for name, own in scores.items()
        }
        groups = [{name: 1.0} for name in scores]
        self._first = FirstLevel.fit(scores, genuine, groups=groups, is_distance=self.is_distance)
        self._svm = fit_svm(self._first(scores), genuine)
        self._weights: list[RankWeights] = fit_rank_weights(
            list(scores.values()), mates, is_distance=list(self.is_distance.values())
        )

    @classmethod
    def of(
        cls, scores: Scores, mates: Array, subjects: Array, distances: Collection[str]
    ) -> "_Fitted":
        """Fit on the rows and columns of `subjects` alone."""
        rows = np.flatnonzero(np.isin(mates, subjects[:MOST_FITTED]))
        rows = np.random.default_rng(0).permutation(rows)[:MOST_FITTED]
        columns, own_mates = np.unique(mates[rows], return_inverse=True)
        return cls(
            {n: own[np.ix_(rows, columns)] for n, own in scores.items()}, own_mates, distances
        )

    def costs(self, scores: Scores) -> dict[str, Array]:
        """One probe's (people,) costs in each order, NaN for a person with no score at all."""
        systems = list(zip(scores.values(), self.is_distance.values(), self._weights, strict=True))
        ranks = fill_absent(np.array([rank(own, is_distance=d) for own, d, _ in systems]))
        margins = [confidence(own, is_distance=d, widest=w.widest_margin) for own, d, w in systems]
        ballot = Ballot(
            ranks=ranks,
            confidence=np.array([margin or 0.0 for margin in margins]),
            quality=np.ones_like(ranks),
            accuracy=np.array([weight.accuracy for weight in self._weights]),
            logistic=np.array([weight.logistic for weight in self._weights]),
        )
        levels = self._first(scores)
        summed = static_weights(list(levels.points.T), [1.0] * len(systems))
        costs = {name: own if self.is_distance[name] else -own for name, own in scores.items()}
        costs |= {str(r): np.where(np.isnan(summed), np.nan, fuse(r, ballot)) for r in Rule}
        # Elimination's verdict comes first, and the SVM orders those with the same one.
        settled = np.pi * levels.verdicts + np.arctan(svm_scores(self._svm, levels.points))
        return costs | {SUM: -summed, PIPELINE: -settled}


def _is_distance(name: str, genuine: Array, impostor: Array) -> bool:
    if np.isnan(genuine).all() or np.isnan(impostor).all():
        raise StationError(f"Too many of the scores in {name} have failed to fit anything on.")
    return Tradeoff.of(*(s[~np.isnan(s)] for s in (genuine, impostor))).equal_error > 0.5


def _marks(scores: Array, given: Collection[float]) -> tuple[float, ...]:
    """Unless others are named, -1 marks a failure where no other score is negative."""
    if given:
        return tuple(given)
    return (-1.0,) if np.array_equal(np.unique(scores[scores < 0]), [-1]) else ()


def _matched(matrices: Sequence[Matrix]) -> tuple[list[str], list[str], dict[str, Array]]:
    """Row labels, column labels and scores, all in the labels' order, whatever the files'.

    A person's several probes are matched by their order in each matrix.
    """
    first = matrices[0]
    names = [matrix.name for matrix in matrices]
    if len(names) > MOST_SYSTEMS:
        raise StationError(f"At most {MOST_SYSTEMS} matrices can be fused, not {len(names)}.")
    if taken := [n for n in names if names.count(n) > 1 or n in (*Rule, SUM, PIPELINE)]:
        raise StationError(f"The name {taken[0]!r} would stand for two things; rename the file.")
    scores = {}
    for matrix in matrices:
        for one, other in ((first, matrix), (matrix, first)):
            for kind in ("row", "column"):
                ours, theirs = (
                    Counter(m.rows if kind == "row" else m.columns) for m in (one, other)
                )
                for label in ours - theirs:
                    raise StationError(
                        f"{one.name} has a {kind} for {label!r} that {other.name} lacks. "
                        "Remove it, or add it with empty scores."
                    )
        order = (np.argsort(labels, stable=True) for labels in (matrix.rows, matrix.columns))
        scores[matrix.name] = matrix.scores[np.ix_(*order)]
    return sorted(first.rows), sorted(first.columns), scores
