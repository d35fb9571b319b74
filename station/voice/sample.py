"""From a recording to a voice sample: find the speech, trim the silence, set the level."""

from dataclasses import dataclass

import numpy as np

from station.core.biometrics import RATE, Array, Audio, Modality, Sample
from station.core.reasons import Code, Reason
from station.errors import AcquisitionError
from station.voice.quality import judge
from station.voice.spectrum import FRAMES_PER_SECOND, HOP, frames
from station.voice.speech import find_speech, widen

LEVEL = 0.05
"""The root mean square of the speech, unless its peaks would then clip."""
LONGEST = 30 * RATE
SHORTEST = 0.2
"""Seconds of speech."""
MARGIN = 30
"""Frames kept on each side of speech. In noise, they hold the sounds too weak to be found."""
SLACK = 20
"""Fewer spare frames than this are not worth a cut, so trimmed speech is not trimmed again."""


@dataclass(frozen=True, eq=False)
class VoiceSample(Sample):
    modality = Modality.VOICE
    speech: Array
    """(frames,) bool: which frames of `data` hold speech."""


def acquire_voice(audio: Audio) -> VoiceSample:
    """The speech in a recording. Acquiring from a sample's `data` gives that sample again."""
    speech = find_speech(audio)
    # A cut changes what counts as background, so look again until nothing is left to cut.
    while speech.any() and len(trimmed := _trim(audio, speech)) < len(audio):
        audio, speech = trimmed, find_speech(trimmed)
    if not speech.any():
        raise AcquisitionError(Reason(Code.NO_SPEECH))
    if (seconds := speech.sum() / FRAMES_PER_SECOND) < SHORTEST:
        raise AcquisitionError(Reason.of(Code.SHORT_SPEECH, seconds=float(seconds)))
    data = _level(audio - audio.mean(), speech)
    return VoiceSample(data, judge(data, speech), speech)


def _trim(audio: Audio, speech: Array) -> Audio:
    keep = widen(speech, MARGIN)
    if np.count_nonzero(~keep) >= SLACK:
        audio = audio[np.pad(keep.repeat(HOP), (0, len(audio) - len(keep) * HOP), mode="edge")]
    return audio[:LONGEST]


def _level(audio: Audio, speech: Array) -> Audio:
    loudness = np.sqrt(np.mean(frames(audio)[speech, :HOP] ** 2))
    return np.asarray(audio * min(LEVEL / loudness, 0.99 / np.abs(audio).max()), np.float32)
