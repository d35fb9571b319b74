"""Closed-set measures: the rank of the right person under each rule, clean and in noise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from station.core.biometrics import Array, Modality
from station.core.progress import Progress
from station.engine.comparison import Comparison
from station.engine.decision import decide
from station.engine.method import Method
from station.engine.result import Result
from station.evaluation.measures.rates import Rate, cmc, mate_rank
from station.evaluation.protocol.trials import SNRS, VARIANCES, Trial
from station.fusion.ranks import Rule, fuse

FUSED = "fused"
"""The method's own order and decision, on whatever modalities a probe has."""

Cmcs = Mapping[str, tuple[Rate, ...]]
"""A CMC for `FUSED`, for each modality and for each rank rule: a rate for every rank from 1."""


@dataclass(frozen=True, eq=False)
class NoiseCell:
    """The CMCs at one level of speech noise and one of face noise."""

    snr: int | None
    """Of the speech, in dB. None is clean."""
    variance: float
    """Of the noise on the face. 0 is clean."""
    cmc: Cmcs


@dataclass(frozen=True, eq=False)
class Confidences:
    """How sure one modality was of its own best candidate. Arrays are (answers,)."""

    right: Array
    mated: Array
    margin: Array
    """Alam's C; NaN in a gallery of one."""
    probability: Array


def cmcs(
    trials: Sequence[Trial], results: Sequence[Result], modalities: Sequence[Modality], seed: int
) -> Cmcs:
    """The CMCs of the mated trials. A failure to enroll or to acquire counts as a miss.

    A probe's ties are broken the same way in every order, so chance does not set two orders apart.

    Args:
        trials: The probes, and whose they are.
        results: The decision on each trial.
        modalities: Those that get a CMC of their own.
        seed: Seeds the breaking of ties.
    """
    mated = [(t, result) for t, result in zip(trials, results, strict=True) if t.mated]
    tie_breaks = np.random.default_rng(seed).random(len(mated))
    places = [
        _places(r, t.mate, tie_break) for (t, r), tie_break in zip(mated, tie_breaks, strict=True)
    ]
    people = np.array([trial.subject for trial, _ in mated])
    orders = [FUSED, *modalities, *(Rule if len(modalities) > 1 else ())]
    return {str(order): cmc([p.get(order, np.inf) for p in places], people) for order in orders}


def noise_cells(
    method: Method,
    trials: Sequence[Trial],
    modalities: Sequence[Modality],
    *,
    seed: int,
    progress: Progress,
) -> tuple[NoiseCell, ...]:
    """The CMCs at every level of speech noise with every level of face noise, clean first.

    Args:
        method: Fuses the noisy comparisons.
        trials: From `search` with `noise=True`.
        modalities: Those that the corpus has.
        seed: Seeds the breaking of ties.
        progress: Told of each pair of levels.
    """
    mated = [trial for trial in trials if trial.mated]
    snrs = (None, *SNRS) if Modality.VOICE in modalities else (None,)
    variances = (0.0, *VARIANCES) if Modality.FACE in modalities else (0.0,)
    levels = list(product(enumerate(snrs), enumerate(variances)))
    cells: list[NoiseCell] = []
    for (voice, snr), (face, variance) in levels:
        progress("Fusing in noise", len(cells), len(levels))
        results = [decide(method, _in_noise(trial, face=face, voice=voice)) for trial in mated]
        cells.append(NoiseCell(snr, variance, cmcs(mated, results, modalities, seed)))
    return tuple(cells)


def confidences(trials: Sequence[Trial], alone: Sequence[Result], of: Modality) -> Confidences:
    """The confidence of the modality `of` in `trials`, from its results `alone` on each."""
    answers = [
        (result.candidates[0].row == trial.mate, trial.mated, sure.margin, sure.probability)
        for trial, result in zip(trials, alone, strict=True)
        if (sure := result.confidence.get(of)) and sure.is_enrolled
    ]
    right, mated, margin, probability = np.array(answers, float).reshape(-1, 4).T
    return Confidences(right > 0, mated > 0, margin, probability)


def _places(result: Result, mate: int | None, tie_break: float) -> dict[str, float]:
    ranking = result.ranking
    if mate is None or np.isnan(ranking.points[mate]).all():
        return {}
    costs: dict[str, Array] = {rule: fuse(rule, ranking.ballot) for rule in Rule}
    costs |= {m: r.scores if r.is_distance else -r.scores for m, r in ranking.readings.items()}
    costs[FUSED] = -ranking.scores
    if ranking.method.rule is not None:
        # The station settles a tie by the SVM's score, so only its own list tells the order.
        costs[FUSED] = np.full(len(ranking.people), np.inf)
        costs[FUSED][[c.row for c in result.candidates]] = range(len(result.candidates))
    return {order: mate_rank(own, mate, tie_break) for order, own in costs.items()}


def _in_noise(trial: Trial, *, face: int, voice: int) -> Comparison:
    """Levels count from 0, which is clean."""
    comparison = trial.comparison
    for modality, level in ((Modality.FACE, face), (Modality.VOICE, voice)):
        if level:
            rest = comparison.only(*set(Modality) - {modality})
            comparison = rest | trial.noisy[modality][level - 1]
    return comparison
