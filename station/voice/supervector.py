"""The voice recognizer of Alam et al.: linear regression on GMM-UBM supervectors."""

from collections.abc import Sequence

import numpy as np

from station.core.biometrics import NO_TEMPLATE, Array, Matcher, Modality
from station.core.subspace import span, spread, subspace_matcher
from station.voice import background
from station.voice.sample import VoiceSample
from station.voice.spectrum import MelWeights, mel_weights

RANK = 6
LONGEST = 500
"""Frames in one supervector. Longer speech is divided, so distances keep to one scale."""
MOST_ENROLLED, MOST_PROBED = 120, 9


class SupervectorLrc:
    """The built-in voice recognizer. A score is the distance from a person's subspace.

    Args:
        weights: Makes the filter bank of the MFCCs. It must be the background model's bank.
    """

    name = "supervector-lrc/2"
    modality = Modality.VOICE
    is_distance = True

    def __init__(self, weights: MelWeights = mel_weights) -> None:
        self._weights = weights

    def feature(self, samples: Sequence[VoiceSample]) -> Array:
        """(pieces, 7680), each of length 1."""
        joined = np.concatenate([self._describe(sample) for sample in samples])
        return _supervectors(spread(_pieces(joined), MOST_PROBED))

    def template(self, samples: Sequence[VoiceSample]) -> Array:
        """(at most `RANK`, 7680): an orthonormal basis. It may be empty.

        Speech that came through a line or a low-rate codec is left out: to the background model,
        it all sounds like one person.
        """
        wide = [sample for sample in samples if sample.quality.measures["channel"] <= 0.5]
        if not wide:
            return NO_TEMPLATE
        pieces = [piece for sample in wide for piece in _pieces(self._describe(sample))]
        return span(_supervectors(spread(pieces, MOST_ENROLLED)), rank=RANK).astype(np.float16)

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return subspace_matcher(templates)

    def _describe(self, sample: VoiceSample) -> Array:
        return background.describe(sample.data, sample.speech, self._weights)


def _pieces(features: Array) -> list[Array]:
    return np.array_split(features, -(-len(features) // LONGEST))


def _supervectors(pieces: Sequence[Array]) -> Array:
    return np.array([background.load().supervector(piece) for piece in pieces])
