"""Raise one degradation step by step, and record where each rule puts the right person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from station.core.biometrics import Array, Modality
from station.core.parallel import in_parallel
from station.core.progress import Progress, silent
from station.engine.method import Method
from station.errors import StationError
from station.evaluation.corpus import CorpusEntry
from station.fusion.ranks import Rule
from station.lab.corpus import LabCorpus, experiment_on
from station.lab.degradation import MODALITY_OF, Degradation
from station.lab.experiment import Experiment, Run
from station.lab.orders import OrderName, order_by

LEVELS = 11
ORDERS: tuple[OrderName, ...] = (*Modality, None, *Rule)
"""Each modality alone, the SVM, and the rank rules."""


@dataclass(frozen=True)
class Ramp:
    """The sliders that a sweep moves, and what its axis says."""

    name: str
    fields: tuple[str, ...]
    unit: str
    tick: Callable[[Degradation], str]
    start: float = 0.0
    """The sliders' first position. The last is 1."""

    @property
    def modalities(self) -> set[Modality]:
        return {MODALITY_OF[field] for field in self.fields}

    def at(self, share: float, held: Degradation) -> Degradation:
        """The degradation at `share` of the way. The other controls stay as in `held`."""
        position = round(self.start + (1 - self.start) * share, 6)
        moved: dict[str, Any] = dict.fromkeys(self.fields, position)
        return replace(held, **moved)

    def levels(self, held: Degradation) -> list[Degradation]:
        """The `LEVELS` degradations of a sweep, with the other controls as in `held`."""
        return [self.at(step / (LEVELS - 1), held) for step in range(LEVELS)]


def _variance(level: Degradation) -> str:
    return f"{level.variance:.2g}"


def _snr(level: Degradation) -> str:
    return f"{round(level.snr)}" if level.speech_noise else "clean"


RAMPS = (
    Ramp("Face noise", ("noise",), "variance", _variance),
    Ramp("Speech noise", ("speech_noise",), "SNR in dB", _snr),
    Ramp(
        "Both noises",
        ("noise", "speech_noise"),
        "variance / SNR in dB",
        lambda level: f"{_variance(level)} /\n{_snr(level)}",
    ),
    Ramp("Blur", ("blur",), "σ in % of the face", lambda level: f"{100 * level.sigma:.2g}"),
    Ramp("Dimness", ("dimness",), "% of the light", lambda level: f"{100 * level.light:.0f}"),
    Ramp("Pitch", ("pitch",), "semitones", lambda level: f"{level.semitones:.0f}", -1),
    Ramp("Tempo", ("tempo",), "times as fast", lambda level: f"{level.speed:.2f}", -1),
)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Where the right person stood at each level, for one probe or for many."""

    ramp: Ramp
    levels: Sequence[Degradation]
    places: Array
    """(probes, levels, `ORDERS`), from 1. NaN where the order gave the person no place."""
    ties: Array
    """The same shape: how many others share that place."""
    named: Array
    """(probes, levels) bool: whether the station's decision named the person."""
    corpus: str = ""
    """The corpus's name, or nothing for a sweep of one probe."""

    @property
    def rank_one(self) -> Array:
        """(levels, `ORDERS`): the share of probes that are won. A tie of n counts as 1 / n."""
        return np.asarray(np.mean((self.places == 1) / (self.ties + 1), axis=0))


def sweep_probe(
    experiment: Experiment, row: int, ramp: Ramp, held: Degradation, progress: Progress = silent
) -> Sweep:
    """Sweep one probe.

    Args:
        experiment: The probe and its gallery. Another thread may be using it.
        row: The person to follow.
        ramp: What to raise.
        held: The position of the other controls.
        progress: Told of each level.
    """
    own, levels, outcomes = experiment.twin(), ramp.levels(held), []
    for done, level in enumerate(levels):
        progress("Sweeping", done, len(levels))
        outcomes.append(_outcome(own.run(level), row))
    return _sweep(ramp, levels, [outcomes])


def sweep_corpus(
    corpus: LabCorpus,
    method: Method,
    ramp: Ramp,
    held: Degradation,
    *,
    fpir: float,
    progress: Progress = silent,
) -> Sweep:
    """Sweep every mated probe of a corpus. A failure to enroll or to acquire counts as a miss.

    Args:
        corpus: The probes and their gallery.
        method: The recognizers to use.
        ramp: What to raise.
        held: The position of the other controls.
        fpir: The share of strangers who may be named.
        progress: Told of each search, from several threads.

    Raises:
        StationError: If the corpus has only strangers' probes.
    """
    if not corpus.mated:
        raise StationError(f"{corpus.name} has no probe of a person who is enrolled in it.")
    gallery, levels = corpus.enrolled(method, progress), ramp.levels(held)

    searches = count()

    def one(probe: CorpusEntry) -> list[_Outcome]:
        experiment, outcomes = experiment_on(probe, gallery, fpir=fpir), []
        for level in levels:
            # Each thread reports for itself, so that Cancel need not wait for whole probes.
            progress("Sweeping", next(searches), len(levels) * len(corpus.mated))
            outcomes.append(_outcome(experiment.run(level), experiment.first.mate))
        return outcomes

    outcomes = list(in_parallel(one, corpus.mated))
    return replace(_sweep(ramp, levels, outcomes), corpus=corpus.name)


@dataclass(frozen=True)
class _Outcome:
    places: Sequence[float] = (np.nan,) * len(ORDERS)
    ties: Sequence[int] = (0,) * len(ORDERS)
    is_named: bool = False


def _outcome(run: Run, row: int | None) -> _Outcome:
    ranking = run.result.ranking
    if row is None or not run.orders or not ranking.compared[row]:
        return _Outcome()
    orders = dict(run.orders)
    orders.update((modality, order_by(ranking, modality)) for modality in ranking.readings)
    return _Outcome(
        [(orders[name].place(row) or np.nan) if name in orders else np.nan for name in ORDERS],
        [orders[name].tied_with(row) if name in orders else 0 for name in ORDERS],
        run.result.subject is ranking.people[row],
    )


def _sweep(ramp: Ramp, levels: Sequence[Degradation], probes: Sequence[list[_Outcome]]) -> Sweep:
    places, ties, named = (
        np.array([[getattr(outcome, field) for outcome in own] for own in probes])
        for field in ("places", "ties", "is_named")
    )
    return Sweep(ramp, levels, places, ties, named)
