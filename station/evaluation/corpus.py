"""Who is enrolled and who is searched for: from a corpus, one folder a person, or a gallery."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from station.core.biometrics import Modality, Take
from station.core.progress import Progress, silent
from station.errors import StationError
from station.gallery.records import StoredSample
from station.gallery.store import Gallery
from station.media.takes import Skipped, TakeFiles, find_subjects

STRANGER_SHARE = 0.2
"""The share of people that a split keeps out of the gallery, as strangers."""
PROBE_SHARE = 1 / 3
"""The share of an enrolled person's takes that a split uses as probes."""

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class CorpusEntry:
    """A take of a known subject, which is not read until it is needed."""

    subject: str
    name: str
    read: Callable[[], Take]
    files: TakeFiles | None = None
    """Where it is on disk, unless it comes from a gallery."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """Takes divided into those to enroll and those to search for."""

    name: str
    protocol: str
    """How it was divided, in a few words."""
    enroll: Mapping[str, Sequence[CorpusEntry]]
    probes: Sequence[CorpusEntry]
    """A probe whose subject is not in `enroll` is a stranger's."""
    dev: Sequence[CorpusEntry] = ()
    """Further takes that parameters may be fitted on. None of them is a probe."""


def open_corpus(
    folder: Path, *, on: str = "probe", seed: int = 0, skipped: Skipped = lambda path, why: None
) -> Corpus:
    """List the takes of a corpus, without reading them yet.

    Args:
        folder: Holds enroll/, probe/ and perhaps dev/. If it holds one folder a person instead, it
            is divided by `split`.
        on: The folder to search for, "probe" or "dev". With "dev", probe/ is never opened.
        seed: Seeds the split.
        skipped: Called with each file that belongs to no take, and the reason.

    Raises:
        StationError: If there is nothing to enroll or to search for.
    """

    def part(name: str) -> list[CorpusEntry]:
        found = entries_in(folder / name, skipped=skipped) if (folder / name).is_dir() else {}
        return [entry for own in found.values() for entry in own]

    name = folder.resolve().name
    if on == "probe" and not any((folder / own).is_dir() for own in ("enroll", "probe")):
        return split(name, entries_in(folder, skipped=skipped), seed=seed)
    enroll, probes = entries_in(folder / "enroll", skipped=skipped), part(on)
    for lacking in [key for key, found in (("enroll", enroll), (on, probes)) if not found]:
        raise StationError(f"{folder / lacking} must hold a folder of takes for each person.")
    dev = part("dev") if on == "probe" else []
    return Corpus(name, f"{on}/ searched in enroll/", enroll, probes, dev)


def entries_in(
    folder: Path, *, skipped: Skipped = lambda path, why: None
) -> dict[str, list[CorpusEntry]]:
    """Each person's takes in `folder`, which has a folder a person. `skipped` hears of the rest."""
    return {
        subject: [CorpusEntry(subject, files.name, files.read, files) for files in takes]
        for subject, takes in find_subjects(folder, skipped=skipped).items()
    }


def split(name: str, subjects: Mapping[str, Sequence[CorpusEntry]], *, seed: int = 0) -> Corpus:
    """Hold out some people as strangers, and some takes of the others as probes.

    Args:
        name: What reports call the corpus.
        subjects: Each person's takes.
        seed: Seeds the choice.
    """
    rng = np.random.default_rng(seed)
    # Someone with a single take can be no mated probe, and so is the first choice for a stranger.
    names = sorted(_shuffled(list(subjects), rng), key=lambda subject: len(subjects[subject]) > 1)
    if not names or len(subjects[names[-1]]) < 2:
        raise StationError(
            f"Nobody in {name} has two takes, so none can be left out. "
            "It needs one folder a person, or the folders enroll/ and probe/."
        )
    strangers = set(names[: round(STRANGER_SHARE * len(names))])
    enroll, probes = {}, list[CorpusEntry]()
    for subject, takes in subjects.items():
        if subject in strangers:
            probes += takes
        else:
            enroll[subject], left_out = _leave_out(takes, rng)
            probes += left_out
    return Corpus(name, f"one folder a person, split with seed {seed}", enroll, probes)


def gallery_corpus(gallery: Gallery, *, seed: int = 0, progress: Progress = silent) -> Corpus:
    """Make a corpus of a gallery's people, with some takes of each modality held out as probes.

    The frames of one take stay together, or they would be matched with near copies of themselves.

    Args:
        gallery: It is only read. People whose retention has expired are left out.
        seed: Seeds the choice of takes.
        progress: Told of each person who is read.

    Raises:
        StationError: If nobody has two takes of one modality.
    """
    stored = lru_cache(8)(gallery.samples)

    def read(person_id: int, digests: Sequence[str]) -> Take:
        return _take([sample for sample in stored(person_id) if sample.take in digests])

    rng = np.random.default_rng(seed)
    people = [person for person in gallery.people() if not person.is_expired()]
    enroll, probes = {}, list[CorpusEntry]()
    for done, person in enumerate(people):
        progress("Reading the gallery", done, len(people))
        subject = f"{person.name} #{person.id}"
        own = ([s.take for s in stored(person.id) if s.modality is m] for m in Modality)
        parts = [_leave_out(list(dict.fromkeys(digests)), rng) for digests in own]
        enroll[subject], left_out = (
            [
                CorpusEntry(subject, f"{subject}/{i + 1}", partial(read, person.id, digests))
                for i, digests in enumerate(_side_by_side(part))
            ]
            for part in zip(*parts, strict=True)
        )
        probes += left_out
    if not probes:
        raise StationError(
            "Nobody in the gallery has two takes of one kind, so none can be left out. "
            "Add a second photo or recording to some people, or name a corpus."
        )
    return Corpus("the gallery", f"takes left out with seed {seed}", enroll, probes)


def _shuffled(items: Sequence[T], rng: np.random.Generator) -> list[T]:
    return [items[i] for i in rng.permutation(len(items))]


def _leave_out(takes: Sequence[T], rng: np.random.Generator) -> tuple[list[T], list[T]]:
    """Divide takes into those to enroll and those to search for. A single take is enrolled."""
    count = round(PROBE_SHARE * len(takes))
    shuffled = _shuffled(takes, rng)
    return shuffled[count:], shuffled[:count]


def _side_by_side(lists: Sequence[Sequence[T]]) -> list[list[T]]:
    return [[own[i] for own in lists if i < len(own)] for i in range(max(map(len, lists)))]


def _take(samples: Sequence[StoredSample]) -> Take:
    faces, voices, irises = (tuple(s.data for s in samples if s.modality is m) for m in Modality)
    return Take(frames=faces, audio=np.concatenate(voices) if voices else None, irises=irises)
