"""The trials that a calibration is fitted on: takes of enroll/ and dev/, clean and degraded.

No probe/ folder is ever opened here.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path

import numpy as np

from station.core.progress import Progress, silent
from station.engine.method import Method
from station.engine.probe import Presentation
from station.evaluation.calibration.degrader import Degrader
from station.evaluation.corpus import entries_in
from station.evaluation.protocol.trials import (
    EnrolledCorpus,
    Takes,
    Trial,
    enroll,
    map_with_progress,
    present,
)

HELD_OUT = 3
"""How many of each person's enrollment takes serve in turn as a probe against the others."""
DEGRADED = 2
"""How many of those also do so degraded."""


class GalleryKind(StrEnum):
    """What the people in a development gallery were enrolled from."""

    ALL = "all takes"
    OTHERS = "all takes but the probe"
    FIRST = "the first take"
    POOR = "the first take, degraded"


@dataclass(frozen=True, eq=False, kw_only=True)
class DevelopmentTrial(Trial):
    """A trial, with the conditions that it was run in."""

    corpus: str
    degraded: bool
    """Whether the probe was."""
    enrolled: GalleryKind


def development_trials(
    method: Method, corpus: Path, degrade: Degrader, *, progress: Progress = silent
) -> list[DevelopmentTrial]:
    """Search for every take of dev/, and for held-out takes of enroll/, in several galleries.

    Each take's features are extracted once, whatever the number of galleries.

    Args:
        method: The recognizers to run.
        corpus: A folder with enroll/ and perhaps dev/.
        degrade: Makes the poor copies of probes and of enrolled samples.
        progress: Told of each person and take.

    Raises:
        StationError: Nobody can be enrolled from enroll/.
    """
    subjects = entries_in(corpus / "enroll")
    whole = enroll(method, subjects, keep_samples=True, check=False, progress=progress)
    takes = {name: whole.reviews[name].kept for name in whole.rows}
    repeated = [name for name in takes if len(takes[name]) > 1]

    def compare(
        subject: str,
        take: Presentation,
        galleries: Mapping[GalleryKind, EnrolledCorpus],
        degraded: bool,
    ) -> list[DevelopmentTrial]:
        probe = method.extract(take)
        return [
            DevelopmentTrial(
                **vars(gallery.trial(subject, probe)),
                corpus=corpus.name,
                degraded=degraded,
                enrolled=enrolled,
            )
            for enrolled, gallery in galleries.items()
            if probe.features
        ]

    def poor_copies(name: str) -> dict[Presentation, Presentation]:
        rng = np.random.default_rng([0, whole.rows[name]])
        return {take: degrade(method, take, rng) for take in takes[name][:DEGRADED]}

    copies = map_with_progress(poor_copies, repeated, "Degrading takes", progress)
    poor = {take: copy for own in copies for take, copy in own.items()}
    single = {
        GalleryKind.FIRST: whole.from_takes(lambda own: own[:1]),
        GalleryKind.POOR: whole.from_takes(lambda own: [poor.get(take, take) for take in own[:1]]),
    } if repeated else {}  # fmt: skip
    rests = [whole.from_takes(_without(held)) for held in range(HELD_OUT if repeated else 0)]

    def held_out(name: str) -> list[DevelopmentTrial]:
        trials = []
        for held, (take, rest) in enumerate(zip(takes[name], rests, strict=False)):
            galleries = {GalleryKind.OTHERS: rest, **(single if held else {})}
            trials += compare(name, take, galleries, False)
            trials += compare(name, poor[take], galleries, True) if take in poor else []
        return trials

    dev = [*chain(*entries_in(corpus / "dev").values())] if (corpus / "dev").is_dir() else []

    def visitor(index: int) -> list[DevelopmentTrial]:
        subject, (_, take) = dev[index].subject, present(method, dev[index])
        copy = degrade(method, take, np.random.default_rng([1, index]))
        galleries = {GalleryKind.ALL: whole, **single}
        return compare(subject, take, galleries, False) + compare(subject, copy, galleries, True)

    return [
        *chain(*map_with_progress(held_out, repeated, "Comparing enroll/", progress)),
        *chain(*map_with_progress(visitor, range(len(dev)), "Comparing dev/", progress)),
    ]


def _without(held: int) -> Callable[[Takes], Takes]:
    """Chooses all of a person's takes but number `held`. An only take stays."""
    return lambda takes: [*takes[:held], *takes[held + 1 :]] or takes
