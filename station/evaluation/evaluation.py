"""Run a method on a corpus, and gather every measure in one value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from station.core import wording
from station.core.biometrics import Array, Modality
from station.core.progress import Progress, silent
from station.engine.decision import DEFAULT_FPIR, decide
from station.engine.method import Method
from station.engine.result import Result
from station.engine.two_level_fusion import TwoLevelFusion
from station.errors import StationError
from station.evaluation.corpus import Corpus, CorpusEntry
from station.evaluation.measures.decisions import Decisions, decisions, swaps
from station.evaluation.measures.ranking import (
    FUSED,
    Cmcs,
    Confidences,
    NoiseCell,
    cmcs,
    confidences,
    noise_cells,
)
from station.evaluation.measures.rates import Rate, rate
from station.evaluation.papers.agrawal2007 import StageTable, stage_table
from station.evaluation.protocol.trials import (
    EnrolledCorpus,
    Trial,
    enroll_each,
    raw_scores,
    search,
)
from station.evaluation.protocol.walk_up import WalkUps, walk_ups
from station.evaluation.scores.matrix import Matrix

MOST_PROBES, MOST_COMPARISONS = 3000, 5_000_000
"""Past either limit, a random sample of the probes is searched for, to bound the work."""


@dataclass(frozen=True)
class Counts:
    """How many people and probes took part."""

    enrolled: int
    """The gallery's size: the people offered, less those who failed to enroll."""
    mated_probes: int
    mated_people: int
    stranger_probes: int
    strangers: int
    unsampled_probes: int
    """Probes left out because the corpus is past `MOST_PROBES` or `MOST_COMPARISONS`."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """All that was measured. It holds subjects' names, but no face, voice or template.

    A view is what a decision was made on: `FUSED` for all modalities, or one modality's name.
    """

    corpus: str
    protocol: str
    method: str
    recognizers: str
    target_fpir: float
    seed: int
    modalities: tuple[Modality, ...]
    """The method's modalities that occur in the corpus."""
    counts: Counts
    failed_to_enroll: Mapping[str, Rate]
    """By view: people left with no template."""
    failed_to_acquire: Mapping[str, Rate]
    """By view: probes with no sample."""
    problems: tuple[tuple[str, str], ...]
    """Each take that was left out or unusable, whole or in part, and why."""
    cmc: Cmcs
    decisions: Mapping[str, Decisions]
    """By view."""
    walk_up: WalkUps | None
    """What visitors would get, from the probes that are videos. None without any."""
    swaps: Mapping[str, Rate]
    """How often a probe made of two people's modalities is a match, by kind of pair."""
    confidence: Mapping[Modality, Confidences]
    noise: tuple[NoiseCell, ...]
    """The noise grid, or nothing if it was not asked for."""
    stages: StageTable | None
    """The errors after each stage of two-level fusion. None under other methods."""
    scores: tuple[Matrix, ...]
    """A score matrix for each recognizer, and then the fused one."""


def evaluate(
    method: Method,
    corpus: Corpus,
    *,
    fpir: float = DEFAULT_FPIR,
    noise_grid: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> Evaluation:
    """Enroll a corpus, search for its probes, and measure the errors.

    Args:
        method: From `load_method`.
        corpus: From `open_corpus` or `gallery_corpus`.
        fpir: The share of strangers who may be named, which sets the threshold.
        noise_grid: Also rank at every level of face and speech noise. This is slow.
        seed: Seeds the sampling, the noise and the breaking of ties.
        progress: Called on the caller's thread. It cancels the work by raising `CancelledError`.

    Raises:
        StationError: If nobody can be enrolled, or no usable probe is of an enrolled person.
    """
    return evaluate_each(
        [method], corpus, fpir=fpir, noise_grid=noise_grid, seed=seed, progress=progress
    )[0]


def evaluate_each(
    methods: Sequence[Method],
    corpus: Corpus,
    *,
    fpir: float,
    noise_grid: bool,
    seed: int,
    progress: Progress,
) -> list[Evaluation]:
    """`evaluate` each of `methods`, on the same probes with the same noise, reading them once."""
    if not 0 < fpir < 1:
        raise StationError(f"The FPIR must lie between 0 and 1, not {fpir}.")
    staged = [isinstance(method.fusion, TwoLevelFusion) for method in methods]
    galleries = enroll_each(methods, corpus.enroll, keep_samples=staged, progress=progress)
    probes = _sampled(corpus.probes, max(galleries, key=lambda own: len(own.rows)), seed)
    trials = search(galleries, probes, noise=noise_grid, seed=seed, progress=progress)
    return [
        _measured(
            corpus,
            enrollment,
            probes,
            trials[place :: len(methods)],
            fpir=fpir,
            noise_grid=noise_grid,
            seed=seed,
            progress=progress,
        )
        for place, enrollment in enumerate(galleries)
    ]


def _measured(
    corpus: Corpus,
    enrollment: EnrolledCorpus,
    probes: Sequence[CorpusEntry],
    trials: Sequence[Trial],
    *,
    fpir: float,
    noise_grid: bool,
    seed: int,
    progress: Progress,
) -> Evaluation:
    method = enrollment.watchlist.method
    fusion = method.fusion
    modalities = _modalities(method, trials)

    fused = [decide(method, trial.comparison, fpir=fpir) for trial in trials]
    results: dict[str, list[Result]] = {FUSED: fused}
    for modality in modalities:
        results[modality] = [decide(method, t.comparison.only(modality), fpir=fpir) for t in trials]
    views = [FUSED, *map(str, modalities if len(modalities) > 1 else ())]
    similarities = {view: _similarities(results[view], view) for view in views}
    decided = {
        view: decisions(
            method,
            trials,
            results[view],
            similarities[view],
            fpir=fpir,
            seed=seed,
            stage=f"Deciding: {view}",
            progress=progress,
        )
        for view in views
    }
    noise, stages = tuple[NoiseCell, ...](), None
    if noise_grid:
        noise = noise_cells(method, trials, modalities, seed=seed, progress=progress)
    if isinstance(fusion, TwoLevelFusion):
        dev = search(
            [enrollment],
            _sampled(corpus.dev, enrollment, seed),
            stage="Searching dev/",
            progress=progress,
        )
        stages = stage_table(enrollment, dev, trials, fusion.weights, progress=progress)

    subjects = tuple(trial.subject for trial in trials)
    matrices = raw_scores([trial.comparison for trial in trials]) | {FUSED: similarities[FUSED]}
    wanted = {view: {m for m in modalities if view in (FUSED, m)} for view in views}
    return Evaluation(
        corpus=corpus.name,
        protocol=corpus.protocol,
        method=method.name,
        recognizers=method.description,
        target_fpir=fpir,
        seed=seed,
        modalities=modalities,
        counts=_counts(corpus, enrollment, trials),
        failed_to_enroll={view: _unenrolled(enrollment, own) for view, own in wanted.items()},
        failed_to_acquire={
            view: rate([own.isdisjoint(t.comparison.scores) for t in trials], subjects)
            for view, own in wanted.items()
        },
        problems=_problems(enrollment, trials),
        cmc=cmcs(trials, fused, modalities, seed),
        decisions=decided,
        walk_up=walk_ups(enrollment, probes, fpir=fpir, progress=progress),
        swaps=swaps(method, trials, fpir=fpir, seed=seed, progress=progress),
        confidence={m: confidences(trials, results[m], m) for m in modalities},
        noise=noise,
        stages=stages,
        scores=tuple(
            Matrix(name.split("/")[0], subjects, tuple(enrollment.rows), scores)
            for name, scores in matrices.items()
        ),
    )


def _sampled(
    entries: Sequence[CorpusEntry], enrollment: EnrolledCorpus, seed: int
) -> list[CorpusEntry]:
    most = min(MOST_PROBES, MOST_COMPARISONS // len(enrollment.rows))
    chosen = np.random.default_rng(seed).permutation(len(entries))[:most]
    return [entries[i] for i in sorted(chosen)]


def _modalities(method: Method, trials: Sequence[Trial]) -> tuple[Modality, ...]:
    found = tuple(m for m in method.modalities if any(m in t.comparison.scores for t in trials))
    if not found:
        first = trials[0].comparison.presentation
        raise StationError(f"No probe is usable ({first.name}: {wording.clause(first.problem)}).")
    if not any(trial.mated for trial in trials):
        raise StationError(
            f"No probe is of an enrolled person: there is no {trials[0].subject!r} "
            "in enroll/, for one. A person's folders must have the same name."
        )
    return found


def _similarities(results: Sequence[Result], view: str) -> Array:
    """(probes, people): the SVM's scores, or one modality's own. NaN where nothing was compared."""
    scores = np.full((len(results), len(results[0].ranking.people)), np.nan, np.float32)
    for row, ranking in zip(scores, (result.ranking for result in results), strict=True):
        if view == FUSED:
            row[:] = np.where(np.isnan(ranking.points).all(axis=1), np.nan, ranking.scores)
        elif reading := ranking.readings.get(Modality(view)):
            row[:] = -reading.scores if reading.is_distance else reading.scores
    return scores


def _counts(corpus: Corpus, enrollment: EnrolledCorpus, trials: Sequence[Trial]) -> Counts:
    mated, others = ([t.subject for t in trials if t.mated == kind] for kind in (True, False))
    return Counts(
        enrolled=len(enrollment.rows),
        mated_probes=len(mated),
        mated_people=len(set(mated)),
        stranger_probes=len(others),
        strangers=len(set(others)),
        unsampled_probes=len(corpus.probes) - len(trials),
    )


def _unenrolled(enrollment: EnrolledCorpus, modalities: set[Modality]) -> Rate:
    reviews = enrollment.reviews
    failed = [all(modalities.isdisjoint(t.samples) for t in r.kept) for r in reviews.values()]
    return rate(failed, list(reviews))


def _problems(enrollment: EnrolledCorpus, trials: Sequence[Trial]) -> tuple[tuple[str, str], ...]:
    skipped = [pair for review in enrollment.reviews.values() for pair in review.skipped]
    probes = (trial.comparison.presentation for trial in trials)
    unusable = [(probe.name, problem) for probe in probes if (problem := probe.problem)]
    return tuple((name, wording.clause(why)) for name, why in [*skipped, *unusable])
