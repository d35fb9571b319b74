"""The trials that a calibration is fitted on: takes of enroll/ and dev/, clean and degraded.

No probe/ folder is ever opened here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from station.core.biometrics import RATE, Audio, Image, Take
from station.engine.method import Method
from station.evaluation.corpus import Source, sources_in
from station.evaluation.protocol.degradation import blurred, dimmed, with_white_noise
from station.evaluation.protocol.trials import Enrollment, Trial, enroll, search
from station.media.files import read_audio
from station.voice.rooms import noisy, reverberant

HELD_OUT = 3
"""How many of each person's enrollment takes serve in turn as a probe against the others."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DevelopmentTrial(Trial):
    """A trial, with the conditions that it was run in."""

    corpus: str
    degraded: bool
    whole: bool
    """Whether the gallery was enrolled from all of enroll/."""


class Degrader:
    """Degrades each trait of a take in a random way and by a random amount."""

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
        return with_white_noise(blurred(image, rng.uniform(0, 4)), 10 ** rng.uniform(-4, -2), rng)

    def _picture(self, image: Image) -> Image:
        rng = self._rng
        match rng.integers(4):
            case 0:
                return blurred(image, rng.uniform(1.5, 6))
            case 1:
                return dimmed(image, rng.uniform(0.05, 0.35), rng)
            case 2:
                return with_white_noise(image, 10 ** rng.uniform(-2, 0), rng)
        return image

    def _sound(self, audio: Audio) -> Audio:
        rng = self._rng
        audio = audio[: int(rng.uniform(1.2, 3.5) * RATE)]
        if rng.random() < 0.3:
            return noisy(audio, rng.uniform(-5, 30), rng)
        room, noise = (some[rng.integers(len(some))] for some in (self._rooms, self._noises))
        return noisy(reverberant(audio, room), rng.uniform(-3, 22), rng, noise)


def development_trials(
    method: Method, corpus: Path, degrade: Degrader
) -> Iterator[DevelopmentTrial]:
    """Search for dev/ in galleries of every take and of one, then for each held-out take.

    Args:
        method: The recognizers to run.
        corpus: A folder with enroll/ and perhaps dev/.
        degrade: Makes the degraded copy that follows each probe.
    """
    subjects = sources_in(corpus / "enroll")
    dev = sources_in(corpus / "dev") if (corpus / "dev").is_dir() else {}
    enrolled = enroll(method, subjects, keep_samples=True, check=False)
    count = min(map(len, subjects.values()))
    whole = enrolled.from_takes(lambda takes: takes[:count])

    def run(galleries: Sequence[Enrollment], probes: list[Source]) -> Iterator[DevelopmentTrial]:
        # Degraded here, in order, since the search's threads would draw in any order.
        both = [
            replace(probe, read=lambda take=take: take)
            for probe in probes
            for clean in [probe.read()]
            for take in (clean, degrade(clean))
        ]
        conditions = product(probes, (False, True), galleries)
        for trial, (_, degraded, gallery) in zip(search(galleries, both), conditions, strict=True):
            yield DevelopmentTrial(
                **vars(trial), corpus=corpus.name, degraded=degraded, whole=gallery is whole
            )

    first = enrolled.from_takes(lambda takes: takes[:1])
    yield from run([whole, first], [probe for probes in dev.values() for probe in probes])
    for held in range(min(count, HELD_OUT)):
        rest = whole.from_takes(lambda takes, held=held: [*takes[:held], *takes[held + 1 :]])
        yield from run([rest], [takes[held] for takes in subjects.values()])
