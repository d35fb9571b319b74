"""Compare every fusion rule on other systems' scores, by cross-validation.

The subjects are divided into folds. Each fold's probes are searched for in the whole gallery, with
parameters fitted only on the other folds' rows and columns.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from station.core.biometrics import Array
from station.core.progress import Progress, silent
from station.errors import StationError
from station.evaluation.measures.decisions import Sweep, sweep
from station.evaluation.measures.ranking import Cmcs
from station.evaluation.measures.rates import Tradeoff, cmc, mate_rank
from station.evaluation.papers.two_level import FirstLevel, Scores, fit_svm, svm_scores
from station.evaluation.scores.matching import matched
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
SUM, PIPELINE = "pipeline, sum", "pipeline, SVM"


@dataclass(frozen=True)
class System:
    """How one system's scores were read. The counts are of the enrolled people's probes."""

    name: str
    is_distance: bool
    failed: int
    """How many of its comparisons failed."""
    failure_marks: tuple[float, ...]
    """The numbers that were read as a failure."""
    missing: int
    """How many pairs of a probe and a person its file lacks."""
    templates: int
    """More than the gallery's size if a person has several. The best one's score is theirs."""
    layout: str


@dataclass(frozen=True, eq=False)
class Inspection:
    """How one probe was fused. Arrays are (people,), and mappings are by system."""

    scores: Scores
    is_distance: Mapping[str, bool]
    weights: Mapping[str, RankWeights]
    ballot: Ballot
    costs: Mapping[str, Array]
    """Also for each rule, `SUM` and `PIPELINE`. Lower is better, and NaN is no score at all."""


@dataclass(frozen=True, eq=False)
class Benchmark:
    """How well each system identifies people alone, and each rule with them all."""

    gallery: int
    probes: int
    """How many probes are of enrolled people."""
    unscored: tuple[str, ...]
    """Whose the other probes are. These strangers count only in `open_set`."""
    folds: int
    systems: tuple[System, ...]
    cmc: Cmcs
    """For each system, each rank rule, `SUM` and `PIPELINE`."""
    det: Mapping[str, Tradeoff]
    """For each system, and for `SUM`, over the comparisons that were made."""
    open_set: Mapping[str, Sweep]
    """For the same. Empty without strangers."""
    people: tuple[str, ...]
    """The gallery."""
    mates: Array
    """(probes,): the place in `people` of each probe's person."""
    probe_names: tuple[str, ...]
    scores: Scores
    """(probes, people) by system."""
    fitted: Sequence["_Fitted"]
    """For each probe, the parameters that it was scored with."""

    @property
    def equal_error(self) -> dict[str, float]:
        """The EER of each system, and of `SUM`."""
        return {name: curve.equal_error for name, curve in self.det.items()}

    def inspect(self, probe: int) -> Inspection:
        """How the probe at index `probe` was fused."""
        return self.fitted[probe].inspect({name: own[probe] for name, own in self.scores.items()})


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
    names = [matrix.name for matrix in matrices]
    if taken := [n for n in names if names.count(n) > 1 or n in (*Rule, SUM, PIPELINE)]:
        raise StationError(f"The name {taken[0]!r} would stand for two things; rename the file.")
    people, matrices = matched(matrices)
    column_of, rows = {name: column for column, name in enumerate(people)}, matrices[0].rows
    mated = np.array([name in column_of for name in rows])
    mates = np.array([column_of[name] for name in rows if name in column_of])
    rng = np.random.default_rng(seed)
    if len(subjects := rng.permutation(np.unique(mates))) < FEWEST:
        raise StationError(
            f"Fusion needs {FEWEST} people with both a row and a column, not {len(subjects)}."
        )
    marks = {matrix.name: _marks(matrix.scores, failure_marks) for matrix in matrices}
    scores, strangers, compared = {}, {}, {}
    for name, matrix in zip(names, matrices, strict=True):
        own, made = _by_person(matrix, column_of, marks[name], is_distance=name in distances)
        scores[name], strangers[name], compared[name] = own[mated], own[~mated], made[mated]

    tie_breaks = rng.random(len(mates))
    places: dict[str, Array] = {}
    summed, votes = np.empty((len(mates), len(people))), Counter[str]()
    strangers[SUM], used = np.empty((len(rows) - len(mates), len(people))), {}
    folds = np.array_split(subjects, min(FOLDS, len(subjects)))
    for done, fold in enumerate(folds):
        progress("Fitting and fusing", done, len(folds))
        fitted = _Fitted.of(scores, mates, subjects[~np.isin(subjects, fold)], distances)
        votes.update(name for name in scores if fitted.is_distance[name])
        for row in np.flatnonzero(np.isin(mates, fold)).tolist():
            costs = fitted.inspect({name: own[row] for name, own in scores.items()}).costs
            summed[row], used[row] = -costs[SUM], fitted
            for order, own in costs.items():
                found = places.setdefault(order, np.empty(len(mates)))
                found[row] = mate_rank(own, mates[row], tie_breaks[row])
        for row in range(done, len(strangers[SUM]), len(folds)):
            strangers[SUM][row] = fitted.summed({name: strangers[name][row] for name in names})

    systems = tuple(
        System(
            name,
            is_distance=2 * votes[name] > len(folds),
            failed=int((np.isnan(scores[name]) & compared[name]).sum()),
            failure_marks=marks[name],
            missing=int((~compared[name]).sum()),
            templates=len(matrix.columns),
            layout=matrix.layout,
        )
        for name, matrix in zip(names, matrices, strict=True)
    )
    genuine = np.arange(len(people)) == mates[:, None]
    compared[SUM] = np.any([*compared.values()], axis=0)
    signs = {system.name: -1 if system.is_distance else 1 for system in systems} | {SUM: 1}
    det, open_set = {}, {}
    for name, raw in (scores | {SUM: summed}).items():
        own, made = signs[name] * raw, compared[name]
        det[name] = Tradeoff.of(own[genuine & made], own[~genuine & made])
        hits = np.where(places[name] == 1, own[genuine], np.nan)
        if curve := sweep(hits, np.fmax.reduce(signs[name] * strangers[name], axis=1), mates):
            open_set[name] = curve
    return Benchmark(
        gallery=len(people),
        probes=len(mates),
        unscored=tuple(compress(rows, ~mated)),
        folds=len(folds),
        systems=systems,
        cmc={order: cmc(own, mates) for order, own in places.items()},
        det=det,
        open_set=open_set,
        people=tuple(people),
        mates=mates,
        probe_names=tuple(compress(matrices[0].probes or rows, mated)),
        scores=scores,
        fitted=[used[row] for row in sorted(used)],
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

    def summed(self, scores: Scores) -> Array:
        """One probe's (people,) `scores` under `SUM`."""
        return static_weights(list(self._first(scores).points.T), [1.0] * len(scores))

    def inspect(self, scores: Scores) -> Inspection:
        """Fuse one probe's (people,) `scores` under every rule."""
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
        weights = dict(zip(scores, self._weights, strict=True))
        costs |= {SUM: -summed, PIPELINE: -settled}
        return Inspection(scores, self.is_distance, weights, ballot, costs)


def _is_distance(name: str, genuine: Array, impostor: Array) -> bool:
    if np.isnan(genuine).all() or np.isnan(impostor).all():
        raise StationError(f"Too many of the scores in {name} have failed to fit anything on.")
    return Tradeoff.of(*(s[~np.isnan(s)] for s in (genuine, impostor))).equal_error > 0.5


def _marks(scores: Array, given: Collection[float]) -> tuple[float, ...]:
    """Unless others are named, -1 marks a failure where no other score is negative."""
    if given:
        return tuple(given)
    return (-1.0,) if np.array_equal(np.unique(scores[scores < 0]), [-1]) else ()


def _by_person(
    matrix: Matrix, column_of: Mapping[str, int], marks: tuple[float, ...], *, is_distance: bool
) -> tuple[Array, Array]:
    """(rows, people): the score of each person's best template, and whether any was compared."""
    scores = np.where(np.isin(matrix.scores, marks), np.nan, matrix.scores)
    owners = np.array([column_of[name] for name in matrix.columns])
    if len({*matrix.columns}) < len(owners) and not is_distance:
        genuine = np.array([column_of.get(name, -1) for name in matrix.rows])[:, None] == owners
        is_distance = _is_distance(matrix.name, scores[genuine], scores[~genuine])
    best = np.full((len(column_of), len(scores)), np.nan)
    compared = np.zeros(best.shape, bool)
    for column, owner in enumerate(owners):
        best[owner] = (np.fmin if is_distance else np.fmax)(best[owner], scores[:, column])
        compared[owner] |= matrix.compared is None or matrix.compared[:, column]
    return best.T, compared.T
