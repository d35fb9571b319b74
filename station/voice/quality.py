"""How good speech is for recognition: its length, its noise and its clipping."""

from dataclasses import replace

import cv2
import numpy as np

from station.core.biometrics import Array, Audio, Quality
from station.core.grading import graded
from station.core.reasons import Flaw
from station.voice.spectrum import FRAMES_PER_SECOND, mel_weights, power_spectra

SNR_RANGE = (-10.0, 60.0)
LEAST_TREBLE = 1e-3
"""Power at 4.5 to 7 kHz over that at 2 to 3.5 kHz. Real speech has 30 times as much, or more."""


def judge(audio: Audio, speech: Array) -> Quality:
    """`speech` is (frames,) bool: which frames of `audio` hold speech."""
    measures = {
        "seconds": float(speech.sum()) / FRAMES_PER_SECOND,
        "snr": _snr(audio, speech),
        "clipping": _clipping(audio),
    }
    grades = {
        Flaw.SHORT: np.interp(measures["seconds"], [0, 1.2], [0, 1]),
        Flaw.NOISY: np.interp(measures["snr"], [-8, 22], [0, 1]),
        Flaw.CLIPPED: np.interp(measures["clipping"], [0.002, 0.1], [1, 0.3]),
    }
    quality = graded(grades, measures)
    if not quality.flaw and is_narrow(audio, speech):
        return replace(quality, flaw=Flaw.NARROW_BAND)
    return quality


def is_narrow(audio: Audio, speech: Array) -> bool:
    """Whether it has nothing above 4 kHz, as after a telephone or a recording at 8 kHz."""
    spectrum = power_spectra(audio)[speech].mean(axis=0)
    return bool(spectrum[144:224].mean() < LEAST_TREBLE * spectrum[64:112].mean())


def _snr(audio: Audio, speech: Array) -> float:
    """In dB. Each band falls to the noise now and then, even in speech without a pause."""
    bands = cv2.blur(power_spectra(audio, emphasis=0) @ mel_weights(20), (1, 5))
    total = bands.sum(axis=1)
    # Digital silence, from padding or a muted microphone, says nothing about the noise.
    recorded = bands[total > 1e-8 * total.max()]
    noise = 1.6 * float(np.quantile(recorded, 0.05, axis=0).sum())
    ratio = float(total[speech].mean()) / noise - 1
    return float(np.clip(10 * np.log10(max(ratio, 1e-9)), *SNR_RANGE))


def _clipping(audio: Audio) -> float:
    """The share of samples at either extreme, so that turning the level down does not hide it."""
    return float(np.mean((audio > 0.98 * audio.max()) | (audio < 0.98 * audio.min())))
