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
EXCERPTS, EXCERPT = 6, 5 * RATE
"""Of longer speech than these add up to, a sample keeps excerpts from beginning to end."""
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
    """At most 30 s of the speech in a recording. A sample's `data` gives that sample again.

    Raises:
        AcquisitionError: There is no speech, or too little.
    """
    return sample_of(*trim(audio))


def trim(audio: Audio) -> tuple[Audio, Array]:
    """The whole recording without its silences, and (frames,) bool: which frames hold speech.

    Raises:
        AcquisitionError: There is no speech, or too little.
    """
    speech = find_speech(audio)
    # A cut changes what counts as background, so look again until nothing is left to cut.
    while speech.any() and np.count_nonzero(~(keep := widen(speech, MARGIN))) >= SLACK:
        audio = select(audio, keep)
        speech = find_speech(audio)
        if len(audio) > EXCERPTS * EXCERPT:  # Its excerpts will be trimmed again.
            break
    if not speech.any():
        raise AcquisitionError(Reason(Code.NO_SPEECH))
    if (seconds := speech.sum() / FRAMES_PER_SECOND) < SHORTEST:
        raise AcquisitionError(Reason.of(Code.SHORT_SPEECH, seconds=float(seconds)))
    return audio, speech


def sample_of(audio: Audio, speech: Array) -> VoiceSample:
    """The sample in what `trim` returns."""
    if len(audio) > EXCERPTS * EXCERPT:
        starts = np.linspace(0, len(audio) - EXCERPT, EXCERPTS).astype(int)
        audio, speech = trim(np.concatenate([audio[start : start + EXCERPT] for start in starts]))
    data = _level(audio - audio.mean(), speech)
    return VoiceSample(data, judge(data, speech), speech)


def select(audio: Audio, keep: Array) -> Audio:
    """The sound of the frames that are true in (frames,) `keep`, joined."""
    kept: Audio = audio[np.pad(keep.repeat(HOP), (0, len(audio) - len(keep) * HOP), mode="edge")]
    return kept


def _level(audio: Audio, speech: Array) -> Audio:
    loudness = np.sqrt(np.mean(frames(audio)[speech, :HOP] ** 2))
    return np.asarray(audio * min(LEVEL / loudness, 0.99 / np.abs(audio).max()), np.float32)
