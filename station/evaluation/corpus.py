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
from station.media.takes import Skipped, find_subjects

STRANGER_SHARE = 0.2
"""Of the people in a split, so many are never enrolled."""
PROBE_SHARE = 1 / 3
"""Of an enrolled person's takes, so many are left out to search with, and at least one."""

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Source:
    """A take that is read only when its turn comes."""

    subject: str
    name: str
    read: Callable[[], Take]


@dataclass(frozen=True, eq=False)
class Corpus:
    name: str
    protocol: str
    """How it was divided, in a few words."""
    enroll: Mapping[str, Sequence[Source]]
    probes: Sequence[Source]
    """A probe whose subject is not in `enroll` is a stranger's."""
    dev: Sequence[Source] = ()
    """Further takes that parameters may be fitted on. None of them is a probe."""


def open_corpus(
    folder: Path, *, on: str = "probe", seed: int = 0, skipped: Skipped = lambda path, why: None
) -> Corpus:
    """A folder with enroll/ and probe/, and perhaps dev/; or else one folder a person.

    With `on="dev"`, dev/ is searched for and probe/ is never opened.
    """

    def sources(root: Path) -> dict[str, list[Source]]:
        return {
            subject: [Source(subject, files.name, files.read) for files in takes]
            for subject, takes in find_subjects(root, skipped=skipped).items()
        }

    def part(name: str) -> list[Source]:
        found = sources(folder / name) if (folder / name).is_dir() else {}
        return [source for own in found.values() for source in own]

    name = folder.resolve().name
    if on == "probe" and not any((folder / own).is_dir() for own in ("enroll", "probe")):
        return split(name, sources(folder), seed=seed)
    enroll, probes = sources(folder / "enroll"), part(on)
    for lacking in [key for key, found in (("enroll", enroll), (on, probes)) if not found]:
        raise StationError(f"{folder / lacking} must hold a folder of takes for each person.")
    dev = part("dev") if on == "probe" else []
    return Corpus(name, f"{on}/ searched in enroll/", enroll, probes, dev)


def split(name: str, subjects: Mapping[str, Sequence[Source]], *, seed: int = 0) -> Corpus:
    """Hold out some people as strangers, and some takes of the others as probes."""
    rng = np.random.default_rng(seed)
    # Someone with a single take can be no mated probe, and so is the first choice for a stranger.
    names = sorted(_shuffled(list(subjects), rng), key=lambda subject: len(subjects[subject]) > 1)
    if not names or len(subjects[names[-1]]) < 2:
        raise StationError(
            f"Nobody in {name} has two takes, so none can be left out. "
            "It needs one folder a person, or the folders enroll/ and probe/."
        )
    strangers = set(names[: round(STRANGER_SHARE * len(names))])
    enroll, probes = {}, list[Source]()
    for subject, takes in subjects.items():
        if subject in strangers:
            probes += takes
        else:
            enroll[subject], left_out = _leave_out(takes, rng)
            probes += left_out
    return Corpus(name, f"one folder a person, split with seed {seed}", enroll, probes)


def gallery_corpus(gallery: Gallery, *, seed: int = 0, progress: Progress = silent) -> Corpus:
    """Everyone in a gallery, less some takes of each modality, which are joined into probes.

    The frames of one take stay together: apart, they would only be matched with themselves.
    """
    stored = lru_cache(8)(gallery.samples)

    def read(person_id: int, digests: Sequence[str]) -> Take:
        return _take([sample for sample in stored(person_id) if sample.take in digests])

    rng = np.random.default_rng(seed)
    people = [person for person in gallery.people() if not person.is_expired()]
    enroll, probes = {}, list[Source]()
    for done, person in enumerate(people):
        progress("Reading the gallery", done, len(people))
        subject = f"{person.name} #{person.id}"
        own = ([s.take for s in stored(person.id) if s.modality is m] for m in Modality)
        parts = [_leave_out(list(dict.fromkeys(digests)), rng) for digests in own]
        enroll[subject], left_out = (
            [
                Source(subject, f"{subject}/{i + 1}", partial(read, person.id, digests))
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
    """Those to enroll, and those to search with. A lone take is enrolled."""
    count = round(PROBE_SHARE * len(takes))
    shuffled = _shuffled(takes, rng)
    return shuffled[count:], shuffled[:count]


def _side_by_side(lists: Sequence[Sequence[T]]) -> list[list[T]]:
    return [[own[i] for own in lists if i < len(own)] for i in range(max(map(len, lists)))]


def _take(samples: Sequence[StoredSample]) -> Take:
    faces, voices, irises = (tuple(s.data for s in samples if s.modality is m) for m in Modality)
    return Take(frames=faces, audio=np.concatenate(voices) if voices else None, irises=irises)
