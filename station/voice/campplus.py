"""CAM++ (Wang et al. 2023): 192 numbers for an utterance, compared by their cosine."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from station.core.biometrics import RATE, Array, Audio, Matcher, Modality
from station.core.subspace import unit
from station.networks.catalogue import CAMPPLUS
from station.networks.embeddings import Remembered, cosine_matcher, pool
from station.networks.runtime import Network
from station.voice.rooms import in_some_room
from station.voice.sample import VoiceSample
from station.voice.spectrum import filter_banks

WHITENING = Path(__file__).with_name("whitening.npy")
"""(192, 192): shrinks the directions in which one person's voice varies with words, room and noise.
`training/whitening.py` rebuilds it."""
BRIEF = 1.6 * RATE
"""Shorter speech is played twice: the network was trained on longer, and does better so."""
STEP = 50
"""Lengths are rounded to this many frames, in the margins around the speech. The runtime plans
afresh for each length that it has not seen, which takes as long as the network itself."""


class CamPlusPlus:
    modality = Modality.VOICE
    is_distance = False

    def __init__(self, models: Path) -> None:
        self._network = Network(models / CAMPPLUS.file, shape=[1, -1, 80])
        self.name = f"campplus/1/{self._network.fingerprint}"
        self._near = Remembered[VoiceSample](lambda sample: self.embed(sample.data))
        self._far = Remembered[VoiceSample](self._embed_far)

    def feature(self, samples: Sequence[VoiceSample]) -> Array:
        return self._pool([self._near(sample) for sample in samples], samples)

    def template(self, samples: Sequence[VoiceSample]) -> Array:
        """People enroll close to a quiet microphone, and come back to a noisy room: hold both."""
        both = [self._near(sample) + self._far(sample) for sample in samples]
        return self._pool(both, samples).astype(np.float16)

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return cosine_matcher(templates)

    def embed(self, audio: Audio) -> Array:
        banks = filter_banks(np.tile(audio, 2) if len(audio) < BRIEF else audio)
        spare = len(banks) - STEP * max(round(len(banks) / STEP), 1)
        if spare > 0:
            banks = banks[spare // 2 :][: len(banks) - spare]
        else:
            banks = np.pad(banks, ((0, -spare), (0, 0)), "reflect")
        return unit(self._network((banks - banks.mean(axis=0))[None])["embedding"][0])

    def _embed_far(self, sample: VoiceSample) -> Array:
        # Seeded by the sample, so that rooms vary and a rebuilt template is the same template.
        return self.embed(in_some_room(sample.data, np.random.default_rng(len(sample.data))))

    def _pool(self, embeddings: Sequence[Array], samples: Sequence[VoiceSample]) -> Array:
        worth = [s.quality.value * min(s.quality.measures["seconds"], 6) ** 0.5 for s in samples]
        return unit(pool(embeddings, worth) @ self._whitening)

    @cached_property
    def _whitening(self) -> Array:
        return np.asarray(np.load(WHITENING), np.float32)
