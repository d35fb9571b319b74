"""A recording is one person's only if all of it is: refuse one that holds a second voice.

The recording is cut into turns, and groups of turns are compared with the rest. Supervectors are
cheap and compare them first. Where there is a speaker network, it has the last word, and is spared
only the clean, short recordings that the supervectors find plainly one voice.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, runtime_checkable

import numpy as np

from station.core.biometrics import Array, Audio, Modality, Quality, Recognizer
from station.core.reasons import Code, Reason
from station.errors import AcquisitionError
from station.voice.sample import VoiceSample, sample_of, trim
from station.voice.turns import SHORTEST, Turn, find_turns

SHORTEST_PROBE = 300
"""Frames of speech. A probe with no more is not examined, so that a short search costs no more."""
PLAINLY_ONE = 0.065
"""The supervectors' margin above which the network is not asked."""
CLEAN = 15
"""The SNR, in dB, below which all voices are alike to the supervectors."""
SUSPICION = 0.15
"""How much more the network must find where the supervectors hear two voices. The surer they are,
the more is added again."""
CALLERS = 0.1
"""How much more it must find in a call that is to be enrolled: two callers are somewhat alike."""


@runtime_checkable
class SpeakerNetwork(Protocol):
    def voiceprint(self, audio: Audio, quality: Quality) -> Array:
        """A vector of length 1 for the voice in a part of a recording of this quality."""


@dataclass(frozen=True)
class Floor:
    """The least cosine between two parts of one person's speech: offset + slope * reliability."""

    offset: float
    slope: float
    half: float
    """Seconds of speech that give a reliability of one half. It rises towards 1 with length."""
    highest: float
    """Of the floor, since a voice changes in the course of a long recording."""
    leniency: float
    """Taken off for each e-fold of turns, since each turn is one more chance of a false alarm."""

    def margin(self, vectors: Array, seconds: Array) -> float:
        """How far above the floor the least alike grouping lies. Below 0 means two voices.

        Args:
            vectors: (turns, dimensions), each of length 1.
            seconds: (turns,), of speech.
        """
        weighted = vectors * np.sqrt(seconds)[:, None]
        products = weighted @ weighted.T
        inside = _groupings(vectors @ vectors.T, seconds)

        def product(left: Array, right: Array) -> Array:
            total: Array = ((left @ products) * right).sum(axis=1)
            return total

        lengths = np.sqrt(product(inside, inside) * product(~inside, ~inside))
        noise = (1 + self.half / (inside @ seconds)) * (1 + self.half / (~inside @ seconds))
        floor = np.minimum(self.offset + self.slope / np.sqrt(noise), self.highest)
        margins = product(inside, ~inside) / lengths - floor
        return float(margins.min() + self.leniency * np.log(len(vectors) / 2))


SUPERVECTORS = Floor(offset=-0.047, slope=0.86, half=25, highest=0.3, leniency=0.03)
NETWORK = Floor(offset=0, slope=0.45, half=1, highest=1, leniency=0.02)


def acquire_one_voice(
    audio: Audio, recognizers: Sequence[Recognizer[Any]], *, enrolling: bool = False
) -> VoiceSample:
    """The voice sample in a recording, once all of the recording is found to be one person's.

    Args:
        audio: The recording. Time grows in step with its length.
        recognizers: The method's. A speaker network among them is used.
        enrolling: Examine even short speech, from 1.6 s.

    Raises:
        AcquisitionError: There is too little speech, or more than one voice.
    """
    audio, speech = trim(audio)
    sample = sample_of(audio, speech)
    if speech.sum() > (2 * SHORTEST if enrolling else SHORTEST_PROBE):
        network = next((r for r in recognizers if isinstance(r, SpeakerNetwork)), None)
        if _are_two_voices(find_turns(audio, speech), sample.quality, network, enrolling=enrolling):
            raise AcquisitionError(Reason.of(Code.TWO_PEOPLE, modality=Modality.VOICE))
    return sample


def _are_two_voices(
    turns: list[Turn], quality: Quality, network: SpeakerNetwork | None, *, enrolling: bool
) -> bool:
    seconds = np.array([turn.seconds for turn in turns])
    margin = SUPERVECTORS.margin(np.array([turn.supervector for turn in turns]), seconds)
    if network is None:
        return margin < 0
    over_a_line = quality.measures["channel"] > 0.5
    is_easy = len(turns) == 2 and quality.measures["snr"] > CLEAN and not over_a_line
    if is_easy and margin > PLAINLY_ONE:
        return False
    suspicion = SUSPICION - 2 * margin if margin < 0 else CALLERS * (enrolling and over_a_line)
    floor = replace(NETWORK, slope=NETWORK.slope + suspicion)
    voiceprints = np.array([network.voiceprint(turn.audio, quality) for turn in turns])
    return floor.margin(voiceprints, seconds) < 0


def _groupings(cosines: Array, seconds: Array) -> Array:
    """(groupings, turns) bool: the turns least like the others, one, then two, and so on.

    They are ordered twice: by their likeness to the whole, which finds a brief second voice, and
    along the axis on which they differ most, which finds one that has half of the recording.
    """
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1)[:, None] + cosines.mean()
    orders = (cosines @ seconds - seconds, np.linalg.eigh(centred)[1][:, -1])
    counts = np.arange(1, len(seconds))[:, None]
    return np.vstack([order.argsort().argsort() < counts for order in orders])
