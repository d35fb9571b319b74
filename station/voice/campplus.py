"""CAM++ (Wang et al. 2023): 192 numbers for an utterance, compared by their cosine.

To the network, voices that came through the same telephone line or codec are all somewhat alike.
The embedding of such speech is therefore corrected towards that of plain speech, and a few more
numbers describe its channel. A score is the cosine, less the likeness of the two channels.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from station.core.biometrics import RATE, Array, Audio, Matcher, Modality, Quality
from station.core.subspace import unit
from station.networks.catalogue import CAMPPLUS
from station.networks.embeddings import Remembered, cosine_matcher, pool
from station.networks.network import Network
from station.voice.rooms import in_some_room
from station.voice.sample import VoiceSample
from station.voice.selection import select_frames
from station.voice.spectrum import filter_banks

WHITENING = Path(__file__).with_name("whitening.npy")
"""(192, 192): shrinks the directions in which one person's voice varies with words, room and noise.
`training/whitening.py` rebuilds it."""
COMPENSATION = Path(__file__).with_name("compensation.npz")
"""A (192, 192) `correction` and (192, 16) channel `axes`, from `training/compensation.py`."""
SHARED_CHANNEL = 0.8
"""How much of their channels' likeness a pair loses. Strangers on one line then score no higher
than strangers at a microphone."""
ANY_CHANNEL = 0.7
"""With another network the channel cannot be described, so any two calls lose about 0.4."""
BRIEF_TURN = 1.6 * RATE
"""In samples of sound. A shorter part of a recording is played twice, or one person's parts would
seem less alike."""


def voice_recognizer(models: Path) -> "VoiceNetwork":
    """CAM++ if the folder `models` holds the published network, and otherwise the user's own."""
    published = CamPlusPlus(models)
    return published if CAMPPLUS.is_published(published.fingerprint) else VoiceNetwork(models)


class VoiceNetwork:
    """A voice recognizer on any network that turns 80 filter banks into an embedding.

    Args:
        models: The folder that holds the network.
    """

    modality = Modality.VOICE
    is_distance = False
    version = "voice-network/2"
    shape: Sequence[int] = (1, -1, 80)

    def __init__(self, models: Path) -> None:
        self._network = Network(CAMPPLUS.path_in(models), shape=self.shape)
        self.fingerprint = CAMPPLUS.identity(self._network.fingerprint)
        self.name = f"{self.version}/{self.fingerprint}"
        self._near = Remembered[VoiceSample](lambda sample: self.embed(sample.data, sample.speech))
        self._far = Remembered[VoiceSample](self._embed_far)

    def load(self) -> None:
        """Load the network now, which the first embedding would otherwise wait for."""
        self._network.load()

    def feature(self, samples: Sequence[VoiceSample]) -> Array:
        """The voice, then its channel, weighted so that a product gives the score."""
        voice, channel = self._pool(list(map(self._near, samples)), [s.quality for s in samples])
        return np.concatenate([voice, -SHARED_CHANNEL * channel])

    def template(self, samples: Sequence[VoiceSample]) -> Array:
        """The voice as recorded and as heard in a noisy room, then its channel.

        People enroll close to a quiet microphone, and come back to a noisy room.
        """
        both = [self._near(sample) + self._far(sample) for sample in samples]
        return np.concatenate(self._pool(both, [s.quality for s in samples])).astype(np.float16)

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return cosine_matcher(templates)

    def embed(self, audio: Audio, speech: Array | None = None) -> Array:
        """The network's own output, scaled to length 1.

        Args:
            audio: Trimmed speech.
            speech: (frames,) bool, which frames hold speech. By default, all do.
        """
        outputs = self._network(_input(audio, speech)[None])
        return unit(next(iter(outputs.values())).ravel())

    def _embed_far(self, sample: VoiceSample) -> Array:
        if sample.quality.measures["channel"] > 0.5:  # A call has no detail to spare.
            return self._near(sample)
        # Seeded by the sample, so that rooms vary and a rebuilt template is the same template.
        far = in_some_room(sample.data, np.random.default_rng(len(sample.data)))
        return self.embed(far, sample.speech)

    def _pool(
        self, embeddings: Sequence[Array], qualities: Sequence[Quality]
    ) -> tuple[Array, Array]:
        """One voice of length 1, and one number for its channel, which is zero for plain speech."""
        channel = np.mean([quality.measures["channel"] for quality in qualities])
        return pool(embeddings, _worth(qualities)), np.array([ANY_CHANNEL * channel], np.float32)


class CamPlusPlus(VoiceNetwork):
    """The published network, with the whitening and channel compensation that were fitted to it."""

    version = "campplus/3"
    shape = (-1, -1, 80)

    def prepare(self, sample: VoiceSample) -> Array:
        """The network's input."""
        return _input(sample.data, sample.speech)

    def embed_prepared(self, samples: Sequence[VoiceSample], inputs: Sequence[Array]) -> None:
        """Embed samples in one run, ready for `feature`. Their inputs must be equally long."""
        outputs = self._network(np.array(inputs))
        self._near.learn(samples, unit(next(iter(outputs.values()))))

    def voiceprint(self, audio: Audio, quality: Quality) -> Array:
        """(192,), of length 1: the voice alone, in a part of a recording of this quality."""
        played = np.tile(audio, 2) if len(audio) < BRIEF_TURN else audio
        return self._pool([self.embed(played)], [quality])[0]

    def _pool(
        self, embeddings: Sequence[Array], qualities: Sequence[Quality]
    ) -> tuple[Array, Array]:
        """One whitened voice of length 1, and 16 numbers for its channel."""
        whitening, correction, axes = _matrices()
        worth, heard = _worth(qualities), unit(np.array(embeddings))
        affected = heard * np.array([[q.measures["channel"]] for q in qualities], np.float32)
        voice = unit(pool(list(heard + affected @ correction), worth) @ whitening)
        # What the samples share, such as their channel, grows as their mean is scaled to length 1.
        weights = np.array(worth, np.float32) + 1e-3
        return voice, weights @ affected @ axes / np.linalg.norm(weights @ heard)


def _input(audio: Audio, speech: Array | None) -> Array:
    """(frames, 80): the selected filter banks, less the mean of all."""
    banks = filter_banks(audio)
    selected = select_frames(np.ones(len(banks), bool) if speech is None else speech)
    centred: Array = banks[selected] - banks.mean(axis=0)
    return centred


def _worth(qualities: Sequence[Quality]) -> list[float]:
    return [q.value * min(q.measures["seconds"], 6) ** 0.5 for q in qualities]


@cache
def _matrices() -> list[Array]:
    with np.load(COMPENSATION) as saved:
        matrices = np.load(WHITENING), saved["correction"], saved["axes"]
    return [matrix.astype(np.float32) for matrix in matrices]
