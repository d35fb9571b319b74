"""How good speech is for recognition: its length, its noise, its clipping and its channel."""

import cv2
import numpy as np

from station.core.biometrics import Array, Audio, Quality
from station.core.grading import graded
from station.core.reasons import Flaw
from station.voice.channel import Channel, channel_probabilities
from station.voice.spectrum import FRAMES_PER_SECOND, mel_weights, power_spectra

SNR_RANGE = (-10.0, 60.0)


def judge(audio: Audio, speech: Array) -> Quality:
    """The quality of speech.

    Its `channel` measure runs from 0, for plain speech, to 1 after a line or a low-rate codec.

    Args:
        audio: Trimmed speech.
        speech: (frames,) bool, which frames of `audio` hold speech.
    """
    spectra = power_spectra(audio, emphasis=0)
    channel = channel_probabilities(spectra, speech)
    measures = {
        "seconds": float(speech.sum()) / FRAMES_PER_SECOND,
        "snr": _snr(spectra, speech),
        "clipping": _clipping(audio),
        "channel": _channel_effect(channel),
    }
    is_narrow = channel[Channel.NARROW] > channel[Channel.COMPRESSED]
    flaw, lowest = (Flaw.NARROW_BAND, 0.3) if is_narrow else (Flaw.COMPRESSED, 0.4)
    grades = {
        Flaw.SHORT: np.interp(measures["seconds"], [0, 1.2], [0, 1]),
        Flaw.NOISY: np.interp(measures["snr"], [-8, 22], [0, 1]),
        Flaw.CLIPPED: np.interp(measures["clipping"], [0.002, 0.1], [1, 0.3]),
        flaw: np.interp(measures["channel"], [0, 1], [1, lowest]),
    }
    return graded(grades, measures)


def _channel_effect(probabilities: Array) -> float:
    """Plain speech often looks a little compressed, so that verdict must be the surer one."""
    narrow = np.interp(probabilities[Channel.NARROW], [0.4, 0.7], [0, 1])
    return float(max(narrow, np.interp(probabilities[Channel.WIDE], [0.04, 0.12], [1, 0])))


def _snr(spectra: Array, speech: Array) -> float:
    """In dB. Each band falls to the noise now and then, even in speech without a pause."""
    bands = cv2.blur(spectra @ mel_weights(20), (1, 5))
    total = bands.sum(axis=1)
    # Digital silence, from padding or a muted microphone, says nothing about the noise.
    recorded = bands[total > 1e-8 * total.max()]
    noise = 1.6 * float(np.quantile(recorded, 0.05, axis=0).sum())
    ratio = float(total[speech].mean()) / noise - 1
    return float(np.clip(10 * np.log10(max(ratio, 1e-9)), *SNR_RANGE))


def _clipping(audio: Audio) -> float:
    """The share of samples at either extreme, so that turning the level down does not hide it."""
    return float(np.mean((audio > 0.98 * audio.max()) | (audio < 0.98 * audio.min())))
