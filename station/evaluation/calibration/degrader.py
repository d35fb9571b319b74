"""Poor copies of good samples, so that a calibration sees every level of quality."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.random import Generator

from station.core.biometrics import RATE, Audio, Image, Modality, Sample
from station.engine.method import Method
from station.engine.probe import Presentation
from station.evaluation.protocol.degradation import blurred, dimmed, with_white_noise
from station.face.coverings import COVERINGS
from station.face.sample import FaceSample
from station.voice.rooms import in_some_room, noisy, reverberant
from station.voice.telephone import compressed, over_some_line


@dataclass(frozen=True, eq=False)
class Degrader:
    """Degrades each sample of a take in a random way and by a random amount."""

    rooms: Sequence[Audio] = ()
    """Recorded impulse responses. Without them, rooms and their noise are made up."""
    noises: Sequence[Audio] = ()

    def __call__(self, method: Method, take: Presentation, rng: Generator) -> Presentation:
        """The best sample of each modality in `take`, degraded and found again by `method`."""
        found = {
            modality: method.reacquire(modality, self._degraded(samples[0], rng))
            for modality, samples in take.only(*method.modalities).samples.items()
        }
        return Presentation(take.name, {m: samples for m, samples in found.items() if samples})

    def _degraded(self, sample: Sample, rng: Generator) -> Image | Audio:
        if isinstance(sample, FaceSample):
            return _face(sample, rng)
        if sample.modality is Modality.VOICE:
            return self._speech(sample.data, rng)
        unfocused = blurred(sample.data, rng.uniform(0, 4))
        return with_white_noise(unfocused, 10 ** rng.uniform(-4, -2), rng)

    def _speech(self, audio: Audio, rng: Generator) -> Audio:
        kind = rng.random()
        if kind < 0.3:
            channel = over_some_line if kind < 0.23 else compressed
            return channel(audio[: int(rng.uniform(1.5, 6) * RATE)], rng)
        audio = audio[: int(rng.uniform(1, 3.2) * RATE)]
        if kind < 0.5:
            return noisy(audio, rng.uniform(-5, 30), rng)
        if not self.rooms:
            return in_some_room(audio, rng)
        room, noise = (some[int(rng.integers(len(some)))] for some in (self.rooms, self.noises))
        return noisy(reverberant(audio, room), rng.uniform(-3, 22), rng, noise)


def _face(sample: FaceSample, rng: Generator) -> Image:
    match rng.integers(5):
        case 0:
            return blurred(sample.data, rng.uniform(0.015, 0.06) * sample.face.width)
        case 1:
            return dimmed(sample.data, rng.uniform(0.05, 0.35), rng)
        case 2:
            return with_white_noise(sample.data, 10 ** rng.uniform(-2, 0), rng)
    cover = list(COVERINGS.values())[rng.integers(len(COVERINGS))]
    return cover(sample.data, sample.face, rng)
