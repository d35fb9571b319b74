"""CAM++ (Wang et al. 2023): 192 numbers for an utterance, compared by their cosine."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from station.biometrics import Array, Audio, Matcher, Modality
from station.networks.catalogue import CAMPPLUS
from station.networks.embeddings import Remembered, cosine_matcher, pool
from station.networks.runtime import Network
from station.subspace import unit
from station.voice.rooms import in_some_room
from station.voice.sample import VoiceSample
from station.voice.spectrum import filter_banks

SHORTEST, STEP = 300, 100
"""Speech is repeated up to one of a few lengths, in frames. The runtime plans afresh for each new
length, which takes as long as the network itself."""


class CamPlusPlus:
    modality = Modality.VOICE
    is_distance = False

    def __init__(self, models: Path) -> None:
        self._network = Network(models / CAMPPLUS.file, shape=[1, -1, 80])
        self.name = f"campplus/1/{self._network.fingerprint}"
        self._near = Remembered[VoiceSample](lambda sample: self.embed(sample.data))
        self._far = Remembered[VoiceSample](self._embed_far)

    def feature(self, samples: Sequence[VoiceSample]) -> Array:
        return pool([self._near(sample) for sample in samples], _worth(samples))

    def template(self, samples: Sequence[VoiceSample]) -> Array:
        """People enroll close to a quiet microphone, and come back to a noisy room: hold both."""
        both = [self._near(sample) + self._far(sample) for sample in samples]
        return pool(both, _worth(samples)).astype(np.float16)

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return cosine_matcher(templates)

    def embed(self, audio: Audio) -> Array:
        banks = filter_banks(audio)
        spare = max(-len(banks) % STEP, SHORTEST - len(banks))
        repeated = np.pad(banks - banks.mean(axis=0), ((0, spare), (0, 0)), "wrap")
        return unit(self._network(repeated[None])["embedding"][0])

    def _embed_far(self, sample: VoiceSample) -> Array:
        # Seeded by the sample, so that rooms vary and a rebuilt template is the same template.
        return self.embed(in_some_room(sample.data, np.random.default_rng(len(sample.data))))


def _worth(samples: Sequence[VoiceSample]) -> list[float]:
    return [s.quality.value * min(s.quality.measures["seconds"], 6) ** 0.5 for s in samples]
