"""What the speech came through: a plain microphone, a low-rate codec or a telephone line.

A sample rate or a file format says nothing of it, since a call may be saved in any form and with
noise on top. So a small network reads it from the spectrum: which bands rise with the speech,
and whether a codec has left holes in them or smoothed their harmonics away.
"""

from enum import IntEnum
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from station.core.biometrics import Array

WEIGHTS = Path(__file__).with_name("channel.npz")
"""Two layers, `hidden` and `output`, each with its biases as a last row.
`training/channel.py` rebuilds it."""

_EDGES = np.array([2, 5, 8, 12, 20, 32, 48, 64, 80, 96, 108, 118, 128, 144, 168, 196, 224, 248])
"""Of the bands, in bins of 31.25 Hz. They crowd where a telephone's band begins and ends."""
_BINS = np.arange(257)[:, None]
_BANDS = (((_EDGES[:-1] <= _BINS) & (_EDGES[1:] > _BINS)) / np.diff(_EDGES)).astype(np.float32)
_FLOOR = np.float32(1e-6)
"""Anything 60 dB below the vowels counts as absent, whatever a resampler left there."""


class Channel(IntEnum):
    WIDE = 0
    COMPRESSED = 1
    """A codec at 16 kbit/s or less, or a band that ends at about 5 kHz."""
    NARROW = 2
    """A band that ends at 4 kHz or below, with or without a codec."""


def channel_probabilities(spectra: Array, speech: Array) -> Array:
    """(3,): the probability of each `Channel`.

    Args:
        spectra: (frames, 257) power spectra, without pre-emphasis.
        speech: (frames,) bool, which frames hold speech.
    """
    hidden, output = _layers()
    logits = np.append(np.maximum(np.append(cues(spectra, speech), 1) @ hidden, 0), 1) @ output
    odds = np.exp(logits - logits.max())
    probabilities: Array = odds / odds.sum()
    return probabilities


def cues(spectra: Array, speech: Array) -> Array:
    """(119,): seven measures of each band, in natural logs of power. Arguments are as above."""
    spoken = np.flatnonzero(speech)[::2]
    vowels = spectra[spoken, 12:64].mean()
    levels = np.log(cv2.blur(spectra @ _BANDS, (1, 3)) / vowels + _FLOOR)
    noise = np.sort(levels, axis=0)[len(levels) // 10]
    typical, peak = np.sort(levels[spoken], axis=0)[[len(spoken) // 2, len(spoken) * 19 // 20]]
    rise = np.minimum(peak - noise, 2.3)

    power = spectra[spoken] / vowels + _FLOOR
    logs = np.log(power)
    ripple = np.abs(logs - cv2.blur(logs, (7, 1))).mean(axis=0) @ _BANDS
    holes = np.log(power @ _BANDS).mean(axis=0) - logs.mean(axis=0) @ _BANDS
    flicker = np.abs(np.diff(logs, axis=0)).mean(axis=0) @ _BANDS
    return np.concatenate([noise, typical, peak, rise, ripple, holes, flicker])


@cache
def _layers() -> tuple[Array, Array]:
    with np.load(WEIGHTS) as saved:
        return saved["hidden"], saved["output"]
