"""Open-set measures: who is named, who is missed, and who gets a name that is not theirs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, compress

import numpy as np

from station.core.biometrics import Array, Modality
from station.core.progress import Progress
from station.engine.comparison import Comparison
from station.engine.decision import decide
from station.engine.method import Method
from station.engine.result import Decision, Result
from station.evaluation.measures.rates import Rate, Tradeoff, rate
from station.evaluation.protocol.trials import Trial

REFERENCE_FPIR = 0.01
"""The operating point at which systems are compared, whatever their own thresholds."""
SMALL_GALLERIES = (1, 2, 5)
DRAWS = 2
"""How many random galleries of each small size a probe is searched in."""


@dataclass(frozen=True, eq=False)
class Sweep:
    """FNIR against FPIR, as a threshold on the first candidate's score moves."""

    curve: Tradeoff
    fnir: Rate
    """At `REFERENCE_FPIR`."""


@dataclass(frozen=True, eq=False)
class Decisions:
    """What the station answered, on all modalities or on one alone."""

    first: Rate
    """Mated probes whose first candidate is right, whatever the decision."""
    fnir: Rate
    """Mated probes that were not given their own name."""
    wrong_name: Rate
    """Mated probes that were given another's."""
    fpir: Rate
    """Strangers' probes that were given a name."""
    fpir_left_out: Rate
    """Mated probes that were given a name once their own person was taken out of the gallery."""
    fpir_by_size: Mapping[int, Rate]
    """Probes that were given a name in a small random gallery of other people, by its size."""
    outcomes: Mapping[str, Mapping[str, int]]
    """How many "mated" and how many "stranger" probes ended in each decision."""
    sweep: Sweep | None
    """FNIR against the FPIR of strangers. None if the corpus has no strangers."""
    sweep_left_out: Sweep | None
    """FNIR against the FPIR of mated probes whose own person was taken out."""
    det: Tradeoff | None
    """FNMR against FMR, over every comparison."""


def decisions(
    method: Method,
    trials: Sequence[Trial],
    results: Sequence[Result],
    scores: Array,
    *,
    fpir: float,
    seed: int,
    stage: str,
    progress: Progress,
) -> Decisions:
    """Measure the open-set errors of one view: all modalities, or one alone.

    Args:
        method: Decides again, in galleries that lack the probe's own person.
        trials: The probes, and whose they are.
        results: The decision on each trial.
        scores: The (trials, people) similarities behind the results.
        fpir: The target that the results were decided at.
        seed: Seeds the small galleries.
        stage: What `progress` is told that this work is.
        progress: Told of each trial.
    """
    rng, size = np.random.default_rng(seed), scores.shape[1]
    people = np.array([trial.subject for trial in trials])
    mated = np.array([trial.mated for trial in trials])
    mates = np.array([-1 if trial.mate is None else trial.mate for trial in trials])
    genuine = np.arange(size) == mates[:, None]

    left_out: list[tuple[bool, float]] = []
    small: dict[int, list[bool]] = {n: [] for n in SMALL_GALLERIES if n < size}
    for done, (trial, result, own) in enumerate(zip(trials, results, genuine, strict=True)):
        progress(stage, done, len(trials))
        comparison, others = result.ranking.comparison, np.flatnonzero(~own)
        if trial.mated and size > 1:
            left_out.append(_answer(decide(method, comparison.among(others), fpir=fpir)))
        for count, named in small.items():
            drawn = (comparison.among(rng.choice(others, count, False)) for _ in range(DRAWS))
            named += [_answer(decide(method, few, fpir=fpir))[0] for few in drawn]

    matched, best = (np.array(column) for column in zip(*map(_answer, results), strict=True))
    matched_left_out, best_left_out = np.reshape(left_out, (-1, 2)).T
    first = np.array([bool(r.candidates and r.candidates[0].modalities) for r in results])
    first &= np.array([r.candidates[0].row if r.candidates else -1 for r in results]) == mates
    hits = np.where(first, best, np.nan)[mated]
    own_scores = np.where(mates < 0, np.nan, scores[np.arange(len(trials)), mates])[mated]
    return Decisions(
        first=rate(first[mated], people[mated]),
        fnir=rate(~(matched & first)[mated], people[mated]),
        wrong_name=rate((matched & ~first)[mated], people[mated]),
        fpir=rate(matched[~mated], people[~mated]),
        fpir_left_out=rate(matched_left_out, people[mated]),
        fpir_by_size={n: rate(named, people.repeat(DRAWS)) for n, named in small.items()},
        outcomes={"mated": _tally(results, mated), "stranger": _tally(results, ~mated)},
        sweep=sweep(hits, best[~mated], people[mated]),
        sweep_left_out=sweep(hits, best_left_out, people[mated]),
        det=Tradeoff.of(own_scores, scores[~genuine])
        if mated.any() and not genuine.all()
        else None,
    )


def swaps(
    method: Method, trials: Sequence[Trial], *, fpir: float, seed: int, progress: Progress
) -> dict[str, Rate]:
    """How often one person's face with another's voice, and so on, ends in a match.

    Args:
        method: Decides on each mixed probe.
        trials: The probes whose modalities are mixed.
        fpir: The target to decide at.
        seed: Seeds the choice of partners.
        progress: Told of each probe.

    Returns:
        The rate of matches for each kind of pair, such as "enrolled face, stranger's voice".
    """
    rng = np.random.default_rng(seed)
    found = {}
    for pair in combinations(method.modalities, 2):
        for mated in ((True, True), (True, False), (False, True)):
            ones, others = (
                [t for t in trials if t.mated == kind and modality in t.comparison.scores]
                for modality, kind in zip(pair, mated, strict=True)
            )
            # Every take of an enrolled person is tried, with a partner drawn at random.
            leads, partners = (ones, others) if mated[0] else (others, ones)
            matches, people = [], []
            for done, lead in enumerate(leads):
                progress("Swapping modalities", done, len(leads))
                if free := [t for t in partners if t.subject != lead.subject]:
                    both = [lead, free[rng.integers(len(free))]][:: 1 if mated[0] else -1]
                    matches.append(_answer(decide(method, _mixed(both, pair), fpir=fpir))[0])
                    people.append(lead.subject)
            if matches:
                whose = ["enrolled" if kind else "stranger's" for kind in mated]
                found[f"{whose[0]} {pair[0]}, {whose[1]} {pair[1]}"] = rate(matches, people)
    return found


def sweep(hits: Array, strangers: Array, people: Array) -> Sweep | None:
    """FNIR against FPIR, or None if either kind of probe is lacking.

    Args:
        hits: The first candidate's score for each mated probe, or NaN if that candidate is wrong.
        strangers: The first candidate's score for each of the other probes.
        people: Whose each mated probe is.
    """
    if not len(hits) or not len(strangers):
        return None
    curve = Tradeoff.of(hits, strangers)
    return Sweep(curve, rate(~(hits >= curve.threshold_for(REFERENCE_FPIR)), people))


def _mixed(trials: Sequence[Trial], modalities: Sequence[Modality]) -> Comparison:
    return trials[0].comparison.only(modalities[0]) | trials[1].comparison.only(modalities[1])


def _answer(result: Result) -> tuple[bool, float]:
    """Whether a name was given, and the first candidate's score."""
    best = result.candidates[0].score if result.candidates else np.nan
    return result.decision is Decision.MATCH, best


def _tally(results: Sequence[Result], chosen: Array) -> dict[str, int]:
    counts = Counter(result.decision for result in compress(results, chosen))
    return {decision.value: counts[decision] for decision in Decision}
