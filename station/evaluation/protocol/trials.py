"""Enroll a corpus and compare its probes, once. Every measure starts from these comparisons."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from station.core import wording
from station.core.biometrics import Array, Modality, Sample, Take
from station.core.parallel import in_parallel
from station.core.progress import Progress
from station.core.reasons import Code, Reason
from station.engine.comparison import Comparison
from station.engine.enrollment import Review, screen, stand_in
from station.engine.method import Method
from station.engine.probe import Presentation
from station.engine.watchlist import Watchlist
from station.errors import MediaError, StationError
from station.evaluation.corpus import Source
from station.evaluation.protocol.degradation import speckled
from station.face.sample import FaceSample, cut_out
from station.voice.rooms import noisy

SNRS = (30, 24, 18, 12, 6)
"""Of the white noise on speech, in dB, as in Alam et al."""
VARIANCES = (0.1, 0.3, 0.5, 0.7, 0.9)
"""Of the white noise on a face, on the [0, 1] scale."""

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Enrollment:
    watchlist: Watchlist
    rows: Mapping[str, int]
    """Where each subject is in the watchlist. Whoever failed to enroll is not here."""
    reviews: Mapping[str, Review]
    """What was kept of everyone's takes, without pixels and sound unless they were asked for."""


@dataclass(frozen=True, eq=False)
class Trial:
    source: Source
    mated: bool
    """Whether the subject was offered for enrollment, whatever came of that."""
    mate: int | None
    """The subject's row in the comparison."""
    comparison: Comparison
    noisy: Mapping[Modality, Sequence[Comparison]] = field(default_factory=dict)
    """The face alone at each of `VARIANCES`, and the voice alone at each of `SNRS`."""


def enroll(
    method: Method, subjects: Mapping[str, Sequence[Source]], *, keep: bool, progress: Progress
) -> Enrollment:
    """Screen and enroll as the station does. `keep` keeps the samples, to be enrolled again."""

    def one(sources: Sequence[Source]) -> tuple[Review, Mapping[str, Array]]:
        review = screen(method, [_present(method, s, enrolling=True)[1] for s in sources])
        templates = method.templates(review.samples)
        return review if keep else replace(review, kept=tuple(map(_bare, review.kept))), templates

    made = dict(zip(subjects, each(one, [*subjects.values()], "Enrolling", progress), strict=True))
    reviews = {name: review for name, (review, _) in made.items()}
    names = [
        name
        for name, review in reviews.items()
        if any(modality in take.samples for take in review.kept for modality in method.modalities)
    ]
    if not names:
        skipped = (pair for review in reviews.values() for pair in review.skipped)
        why = [f" ({take}: {wording.clause(why)})" for take, why in skipped]
        raise StationError(f"Nobody could be enrolled for {method.name}{''.join(why[:1])}.")
    templates = {
        key: {row: made[name][1][key] for row, name in enumerate(names)}
        for key in method.template_names
    }
    people = [stand_in(row, name) for row, name in enumerate(names)]
    rows = {name: row for row, name in enumerate(names)}
    return Enrollment(Watchlist(method, people, templates), rows, reviews)


def search(
    enrollment: Enrollment,
    sources: Sequence[Source],
    *,
    noise: bool = False,
    seed: int = 0,
    stage: str = "Searching",
    progress: Progress,
) -> list[Trial]:
    """Compare each take with everyone; with `noise`, each mated one at every level of noise too."""
    watchlist, method = enrollment.watchlist, enrollment.watchlist.method

    def compare(presentation: Presentation) -> Comparison:
        comparison = watchlist.compare(method.extract(presentation))
        return replace(comparison, presentation=_bare(presentation))

    def one(index: int) -> Trial:
        source = sources[index]
        take, presentation = _present(method, source)
        mated = source.subject in enrollment.reviews
        trial = Trial(source, mated, enrollment.rows.get(source.subject), compare(presentation))
        if not (noise and mated):
            return trial
        rng = np.random.default_rng([seed, index])
        faces = [compare(_noisy_face(presentation, variance, rng)) for variance in VARIANCES]
        sounds = [None if take.audio is None else noisy(take.audio, snr, rng) for snr in SNRS]
        voices = [compare(method.acquire(Take(audio=audio))) for audio in sounds]
        return replace(trial, noisy={Modality.FACE: faces, Modality.VOICE: voices})

    return each(one, range(len(sources)), stage, progress)


def raw_scores(comparisons: Sequence[Comparison]) -> dict[str, Array]:
    """Each recognizer's (probes, people) scores, NaN where either lacks the modality."""
    matrices: dict[str, Array] = {}
    for row, comparison in enumerate(comparisons):
        for found in comparison.scores.values():
            for name, scores in found.items():
                if name not in matrices:
                    matrices[name] = np.full((len(comparisons), len(scores)), np.nan, np.float32)
                matrices[name][row] = scores
    return matrices


def each(function: Callable[[T], R], items: Sequence[T], stage: str, progress: Progress) -> list[R]:
    """Map over all cores, telling of each item as it is done."""
    progress(stage, 0, len(items))
    results = []
    for result in in_parallel(function, items):
        results.append(result)
        progress(stage, len(results), len(items))
    return results


def _present(
    method: Method, source: Source, *, enrolling: bool = False
) -> tuple[Take, Presentation]:
    """A take that cannot be read is one more failure to acquire."""
    try:
        take = replace(source.read(), name=source.name)
    except MediaError as error:
        why = Reason.of(Code.UNREADABLE, message=str(error))
        return Take(), Presentation(source.name, problems={method.modalities[0]: why})
    return take, method.acquire(take, enrolling=enrolling)


def _noisy_face(clean: Presentation, variance: float, rng: np.random.Generator) -> Presentation:
    """The faces stay where they were found on the clean frames, and are judged again."""
    faces = [s for s in clean.samples.get(Modality.FACE, ()) if isinstance(s, FaceSample)]
    spoiled = [cut_out(speckled(face.data, variance, rng), face.face) for face in faces]
    spoiled.sort(key=lambda sample: -sample.quality.value)
    return Presentation(samples={Modality.FACE: tuple(spoiled)} if spoiled else {})


def _bare(presentation: Presentation) -> Presentation:
    """Only the qualities, which are all that fusion reads, so that memory holds no one's face."""
    samples = {
        modality: tuple(Sample(np.empty(0), sample.quality) for sample in own)
        for modality, own in presentation.samples.items()
    }
    return replace(presentation, samples=samples)
