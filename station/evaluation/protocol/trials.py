"""The one runner of trials, for evaluation and calibration: enroll a corpus, then search it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypeVar

import numpy as np

from station.core import wording
from station.core.biometrics import Array, Modality, Sample, Take
from station.core.parallel import in_parallel
from station.core.progress import Progress, silent
from station.core.reasons import Code, Reason
from station.engine.comparison import Comparison
from station.engine.enrollment import check_enrollment
from station.engine.method import Method
from station.engine.probe import Presentation, Probe
from station.engine.review import Review
from station.engine.watchlist import Watchlist, stand_in
from station.errors import MediaError, StationError
from station.evaluation.corpus import CorpusEntry
from station.evaluation.protocol.degradation import with_white_noise
from station.face.sample import FaceSample, cut_out
from station.voice.rooms import noisy

SNRS = (30, 24, 18, 12, 6)
"""Signal-to-noise ratios of the white noise added to speech, in dB, as in Alam et al."""
VARIANCES = (0.1, 0.3, 0.5, 0.7, 0.9)
"""Variances of the white noise added to a face, with pixels scaled to [0, 1]."""

Takes = Sequence[Presentation]
_Enrolled = tuple[Review, Mapping[str, Array]]
"""One person's takes, and their templates."""
T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class Trial:
    """One probe compared with everyone in a gallery, and whose probe it really is."""

    subject: str
    mated: bool
    """Whether the subject was offered for enrollment, even if that failed."""
    mate: int | None
    """The subject's row in the comparison. None for a stranger or a failure to enroll."""
    comparison: Comparison
    noisy: Mapping[Modality, Sequence[Comparison]] = field(default_factory=dict)
    """The face alone at each of `VARIANCES`, and the voice alone at each of `SNRS`."""

    @property
    def genuine(self) -> Array:
        """(people,) bool: true only in the subject's own row."""
        return np.asarray(np.arange(len(self.comparison.people)) == self.mate)


@dataclass(frozen=True, eq=False)
class EnrolledCorpus:
    """A corpus's people, enrolled in memory."""

    watchlist: Watchlist
    rows: Mapping[str, int]
    """Each subject's row in the watchlist. Those who failed to enroll have none."""
    reviews: Mapping[str, Review]
    """The takes that were kept and skipped, for every subject who was offered."""

    def trial(self, subject: str, probe: Probe) -> Trial:
        """Compare `probe`, which is really of `subject`, with everyone."""
        comparison = self.watchlist.compare(probe)
        comparison = replace(comparison, presentation=_without_data(probe.presentation))
        return Trial(subject, subject in self.reviews, self.rows.get(subject), comparison)

    def from_takes(self, choose: Callable[[Takes], Takes]) -> "EnrolledCorpus":
        """The same people in the same rows, each enrolled from the takes that `choose` returns.

        This enrollment must have been made with `keep_samples`.
        """
        reviews = {
            subject: Review(tuple(choose(review.kept))) for subject, review in self.reviews.items()
        }
        samples = {person: reviews[person.name].samples for person in self.watchlist.people}
        return EnrolledCorpus(Watchlist.of(self.watchlist.method, samples), self.rows, reviews)


def enroll(
    method: Method,
    subjects: Mapping[str, Sequence[CorpusEntry]],
    *,
    keep_samples: bool = False,
    check: bool = True,
    progress: Progress = silent,
) -> EnrolledCorpus:
    """Enroll people in memory, as the station would in its gallery.

    Args:
        method: The recognizers to make templates for.
        subjects: Each person's takes, by name.
        keep_samples: Keep the pixels and sound, which `EnrolledCorpus.from_takes` needs.
        check: Leave out ruined takes and other people's, as a real enrollment does.
        progress: Told of each person who is done.

    Raises:
        StationError: If nobody could be enrolled.
    """
    return enroll_each(
        [method], subjects, keep_samples=[keep_samples], check=check, progress=progress
    )[0]


def enroll_each(
    methods: Sequence[Method],
    subjects: Mapping[str, Sequence[CorpusEntry]],
    *,
    keep_samples: Sequence[bool],
    check: bool = True,
    progress: Progress = silent,
) -> list[EnrolledCorpus]:
    """`enroll` under each of `methods`, with a `keep_samples` for each. Every take is read once."""

    def one(entries: Sequence[CorpusEntry]) -> list[_Enrolled]:
        presented = [present_each(methods, entry, enrolling=True)[1] for entry in entries]
        found: list[_Enrolled] = []
        for place, method in enumerate(methods):
            takes = [own[place] for own in presented]
            review = check_enrollment(method, takes) if check else Review(tuple(takes))
            templates = method.templates(review.samples)
            if not keep_samples[place]:
                review = replace(review, takes=tuple(map(_without_data, review.takes)))
            found.append((review, templates))
        return found

    made = map_with_progress(one, [*subjects.values()], "Enrolling", progress)
    return [
        _gallery(method, {name: own[place] for name, own in zip(subjects, made, strict=True)})
        for place, method in enumerate(methods)
    ]


def _gallery(method: Method, made: Mapping[str, _Enrolled]) -> EnrolledCorpus:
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
    return EnrolledCorpus(Watchlist(method, people, templates), rows, reviews)


def search(
    enrollments: Sequence[EnrolledCorpus],
    entries: Sequence[CorpusEntry],
    *,
    noise: bool = False,
    seed: int = 0,
    stage: str = "Searching",
    progress: Progress = silent,
) -> list[Trial]:
    """Compare each take with everyone. It is read once, and its features are made once a method.

    Args:
        enrollments: The galleries to search, all of the same subjects.
        entries: The takes to search for.
        noise: Also compare each mated take at every level of noise, for `Trial.noisy`.
        seed: Seeds the noise.
        stage: What `progress` is told that this work is.
        progress: Told of each take that is done.

    Returns:
        The first take's trial in each gallery, then the second take's, and so on.
    """
    methods = list(dict.fromkeys(gallery.watchlist.method for gallery in enrollments))

    def one(index: int) -> list[Trial]:
        subject = entries[index].subject
        take, presentations = present_each(methods, entries[index])
        probes, degraded = {}, {}
        for method, presentation in zip(methods, presentations, strict=True):
            probes[method] = method.extract(presentation)
            if noise and subject in enrollments[0].reviews:
                rng = np.random.default_rng([seed, index])
                degraded[method] = _noisy_probes(method, take, presentation, rng)
        return [
            replace(
                gallery.trial(subject, probes[gallery.watchlist.method]),
                noisy={
                    modality: [gallery.trial(subject, level).comparison for level in levels]
                    for modality, levels in degraded.get(gallery.watchlist.method, {}).items()
                },
            )
            for gallery in enrollments
        ]

    return [*chain(*map_with_progress(one, range(len(entries)), stage, progress))]


def raw_scores(comparisons: Sequence[Comparison]) -> dict[str, Array]:
    """Each recognizer's (probes, people) scores in `comparisons`, NaN where there is none."""
    matrices: dict[str, Array] = {}
    for row, comparison in enumerate(comparisons):
        for found in comparison.scores.values():
            for name, scores in found.items():
                if name not in matrices:
                    matrices[name] = np.full((len(comparisons), len(scores)), np.nan, np.float32)
                matrices[name][row] = scores
    return matrices


def map_with_progress(
    function: Callable[[T], R], items: Sequence[T], stage: str, progress: Progress
) -> list[R]:
    """Call `function` on `items` in parallel, and report each to `progress` under `stage`."""
    progress(stage, 0, len(items))
    results = []
    for result in in_parallel(function, items):
        results.append(result)
        progress(stage, len(results), len(items))
    return results


def present(
    method: Method, entry: CorpusEntry, *, enrolling: bool = False
) -> tuple[Take, Presentation]:
    """Read a take and find its samples. An unreadable one counts as a failure to acquire."""
    take, (presentation,) = present_each([method], entry, enrolling=enrolling)
    return take, presentation


def present_each(
    methods: Sequence[Method], entry: CorpusEntry, *, enrolling: bool = False
) -> tuple[Take, list[Presentation]]:
    """`present` under each of `methods`, from one reading of `entry`."""
    try:
        take = replace(entry.read(), name=entry.name)
    except MediaError as error:
        why = Reason.of(Code.UNREADABLE, message=str(error))
        return Take(), [Presentation(entry.name, problems={m.modalities[0]: why}) for m in methods]
    return take, [method.acquire(take, enrolling=enrolling) for method in methods]


def _noisy_probes(
    method: Method, take: Take, clean: Presentation, rng: np.random.Generator
) -> dict[Modality, list[Probe]]:
    faces = [method.extract(_noisy_face(clean, variance, rng)) for variance in VARIANCES]
    sounds = [None if take.audio is None else noisy(take.audio, snr, rng) for snr in SNRS]
    voices = [method.probe(Take(audio=audio)) for audio in sounds]
    return {Modality.FACE: faces, Modality.VOICE: voices}


def _noisy_face(clean: Presentation, variance: float, rng: np.random.Generator) -> Presentation:
    """Add noise to the faces found in the clean frames, and measure their quality again."""
    faces = [s for s in clean.samples.get(Modality.FACE, ()) if isinstance(s, FaceSample)]
    degraded = [cut_out(with_white_noise(face.data, variance, rng), face.face) for face in faces]
    degraded.sort(key=lambda sample: -sample.quality.value)
    return Presentation(samples={Modality.FACE: tuple(degraded)} if degraded else {})


def _without_data(presentation: Presentation) -> Presentation:
    """Drop the pixels and sound. Fusion reads only the samples' qualities."""
    samples = {
        modality: tuple(Sample(np.empty(0), sample.quality) for sample in own)
        for modality, own in presentation.samples.items()
    }
    return replace(presentation, samples=samples)
