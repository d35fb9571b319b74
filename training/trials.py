"""Development trials for calibration: comparisons from enroll/ and dev/, clean and spoiled.

No probe/ folder is ever opened here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from station.core.biometrics import RATE, Array, Audio, Image, Take
from station.engine.comparison import Comparison
from station.engine.enrollment import stand_in
from station.engine.method import Method
from station.engine.watchlist import Watchlist
from station.evaluation.protocol.degradation import blurred, dimmed, speckled
from station.media.files import read_audio
from station.media.takes import find_subjects
from station.voice.rooms import noisy, reverberant

HELD_OUT = 3
"""So many of each person's enrollment takes serve in turn as a probe against the others."""


@dataclass(frozen=True, eq=False)
class Trial:
    corpus: str
    spoiled: bool
    whole: bool
    """Whether the gallery was enrolled from all of enroll/."""
    comparison: Comparison
    genuine: Array
    """(people,) bool, all false for a stranger."""


class Spoiler:
    """Spoils a take's traits, each in its own way and by its own amount."""

    def __init__(self, background: Path) -> None:
        self._rng = np.random.default_rng(0)
        self._rooms, self._noises = (
            [read_audio(path) for path in sorted((background / kind).iterdir())]
            for kind in ("rooms", "noise")
        )

    def __call__(self, take: Take) -> Take:
        audio = None if take.audio is None else self._sound(take.audio)
        frames, irises = map(self._picture, take.frames), map(self._eye, take.irises)
        return replace(take, frames=tuple(frames), audio=audio, irises=tuple(irises))

    def _eye(self, image: Image) -> Image:
        rng = self._rng
        return speckled(blurred(image, rng.uniform(0, 4)), 10 ** rng.uniform(-4, -2), rng)

    def _picture(self, image: Image) -> Image:
        rng = self._rng
        match rng.integers(4):
            case 0:
                return blurred(image, rng.uniform(1.5, 6))
            case 1:
                return dimmed(image, rng.uniform(0.05, 0.35), rng)
            case 2:
                return speckled(image, 10 ** rng.uniform(-2, 0), rng)
        return image

    def _sound(self, audio: Audio) -> Audio:
        rng = self._rng
        audio = audio[: int(rng.uniform(1.2, 3.5) * RATE)]
        if rng.random() < 0.3:
            return noisy(audio, rng.uniform(-5, 30), rng)
        room, noise = (some[rng.integers(len(some))] for some in (self._rooms, self._noises))
        return noisy(reverberant(audio, room), rng.uniform(-3, 22), rng, noise)


def run_trials(method: Method, corpus: Path, spoil: Spoiler) -> Iterator[Trial]:
    enroll, dev = (_read(corpus / part) for part in ("enroll", "dev"))
    samples = {
        name: [sum(method.acquire(take, enrolling=True).samples.values(), ()) for take in takes]
        for name, takes in enroll.items()
    }

    def gallery(kept: list[int]) -> Watchlist:
        return Watchlist.of(
            method,
            {
                stand_in(id, name): [sample for i in kept for sample in own[i]]
                for id, (name, own) in enumerate(samples.items())
            },
        )

    every = list(range(min(map(len, enroll.values()))))
    whole = gallery(every)
    folds = [([whole, gallery([0])], dev)]
    for held in every[:HELD_OUT]:
        rest = gallery([i for i in every if i != held])
        folds.append(([rest], {name: [takes[held]] for name, takes in enroll.items()}))
    for galleries, probes in folds:
        for name, takes in probes.items():
            genuine = np.array([name == other for other in enroll])
            for take in takes:
                for spoiled in (False, True):
                    probe = method.probe(spoil(take) if spoiled else take)
                    for one in galleries:
                        yield Trial(corpus.name, spoiled, one is whole, one.compare(probe), genuine)


def _read(folder: Path) -> dict[str, list[Take]]:
    subjects = find_subjects(folder) if folder.is_dir() else {}
    return {name: [files.read() for files in takes] for name, takes in subjects.items()}
