"""Short-time spectra and mel filter banks, computed as Kaldi computes them."""

from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from station.core.biometrics import RATE, Array, Audio

HOP = 160
WINDOW = 400
FFT = 512
FRAMES_PER_SECOND = RATE // HOP
EMPHASIS = 0.97
LOWEST_HZ = 20
FLOOR = np.finfo(np.float32).eps

_POVEY = (np.hanning(WINDOW) ** 0.85).astype(np.float32)


def frames(audio: Audio, *, window: int = WINDOW, hop: int = HOP) -> Array:
    """A (frames, window) view of every whole `window` of `audio`. Frame i starts at `i * hop`."""
    if len(audio) < window:
        return np.empty((0, window), np.float32)
    return sliding_window_view(np.asarray(audio, np.float32), window)[::hop]


def power(windowed: Array) -> Array:
    """The (frames, n / 2 + 1) squared spectral magnitudes of (frames, n) `windowed` samples."""
    if not len(windowed):
        return windowed[:, : windowed.shape[1] // 2 + 1]
    # In single precision, OpenCV's transform is three times as fast as NumPy's.
    whole = cv2.dft(windowed, flags=cv2.DFT_ROWS | cv2.DFT_COMPLEX_OUTPUT)
    half = whole[:, : windowed.shape[1] // 2 + 1]
    squares: Array = half[..., 0] ** 2 + half[..., 1] ** 2
    return squares


def power_spectra(audio: Audio, *, emphasis: float = EMPHASIS) -> Array:
    """The (frames, 257) power spectra of `audio`.

    Each frame has its mean removed, then a pre-emphasis of `emphasis`, then a Povey window.
    """
    cut = frames(audio)
    centred = cut - cut.mean(axis=1, keepdims=True)
    padded = np.zeros((len(cut), FFT), np.float32)
    # The window is zero at the first sample, which has no predecessor to subtract.
    padded[:, 1:WINDOW] = (centred[:, 1:] - emphasis * centred[:, :-1]) * _POVEY[1:]
    return power(padded)


@cache
def mel_weights(bands: int) -> Array:
    """(257, bands): triangles of equal width in mel, from 20 Hz to half the sample rate."""
    mel = np.log1p(np.fft.rfftfreq(FFT, 1 / RATE) / 700)
    edges, step = np.linspace(np.log1p(LOWEST_HZ / 700), mel[-1], bands + 2, retstep=True)
    weights: Array = np.maximum(1 - np.abs(mel[:, None] - edges[1:-1]) / step, 0)
    return weights.astype(np.float32)


def filter_banks(audio: Audio, *, bands: int = 80) -> Array:
    """Log mel energies of `audio`, (frames, `bands`): 25 ms every 10 ms, with the mean left in."""
    energies: Array = np.log(np.maximum(power_spectra(audio) @ mel_weights(bands), FLOOR))
    return energies
