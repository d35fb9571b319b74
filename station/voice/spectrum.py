"""Short-time spectra and mel filter banks, computed as Kaldi computes them."""

from collections.abc import Callable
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

MelWeights = Callable[[int], Array]
"""Gives the (257, bands) filter bank for a number of bands."""

_POVEY = np.pad(np.hanning(WINDOW) ** 0.85, (0, FFT - WINDOW)).astype(np.float32)


def frames(audio: Audio, *, window: int = WINDOW, hop: int = HOP) -> Array:
    """A (frames, window) view of every whole `window` of `audio`. Frame i starts at `i * hop`."""
    if len(audio) < window:
        return np.empty((0, window), np.float32)
    return sliding_window_view(np.asarray(audio, np.float32), window)[::hop]


def power(windowed: Array) -> Array:
    """The (frames, n / 2 + 1) power spectra of (frames, n) `windowed` samples. n is even."""
    if not len(windowed):
        return windowed[:, : windowed.shape[1] // 2 + 1]
    # In single precision, OpenCV's transform is three times as fast as NumPy's. It packs a row as
    # the first bin, the real and imaginary parts of those between, and the last bin.
    parts: Array = cv2.dft(windowed, flags=cv2.DFT_ROWS)
    parts *= parts
    return np.hstack([parts[:, :1], parts[:, 1:-1:2] + parts[:, 2::2], parts[:, -1:]])


def power_spectra(audio: Audio, *, emphasis: float = EMPHASIS) -> Array:
    """The (frames, 257) power spectra of `audio`.

    Each frame has its mean removed, then a pre-emphasis of `emphasis`, then a Povey window.
    """
    # The window is zero at the first sample, which has no predecessor to subtract.
    emphasized = frames(audio[1:] - emphasis * audio[:-1], window=WINDOW - 1)
    means = np.einsum("ij->i", frames(audio))[:, None] * np.float32((1 - emphasis) / WINDOW)
    padded = np.zeros((len(means), FFT), np.float32)
    np.subtract(emphasized, means, out=padded[:, 1:WINDOW])
    padded *= _POVEY
    return power(padded)


@cache
def mel_weights(bands: int) -> Array:
    """(257, bands): triangles of equal width in mel, from 20 Hz to half the sample rate."""
    mel = np.log1p(np.fft.rfftfreq(FFT, 1 / RATE) / 700)
    edges, step = np.linspace(np.log1p(LOWEST_HZ / 700), mel[-1], bands + 2, retstep=True)
    weights: Array = np.maximum(1 - np.abs(mel[:, None] - edges[1:-1]) / step, 0)
    return weights.astype(np.float32)


@cache
def librosa_mel_weights(bands: int) -> Array:
    """The bank of `mel_weights`, on librosa's mel scale. The method of Alam et al. uses it.

    Loading librosa takes time, so nothing that runs at start-up may call this.
    `librosa.filters.mel` would not do: its triangles are straight in Hz, and not in mel.
    """
    import librosa

    corners = librosa.mel_frequencies(bands + 2, fmin=LOWEST_HZ, fmax=RATE / 2, htk=True)
    bins = librosa.fft_frequencies(sr=RATE, n_fft=FFT)
    at, knots = (librosa.hz_to_mel(hz, htk=True) for hz in (bins, corners))
    triangles = [np.interp(at, knots[band : band + 3], [0, 1, 0]) for band in range(bands)]
    return np.ascontiguousarray(np.transpose(triangles), np.float32)


def filter_banks(audio: Audio, *, bands: int = 80, weights: MelWeights = mel_weights) -> Array:
    """Log mel energies, (frames, bands): 25 ms every 10 ms, with the mean left in.

    Args:
        audio: Mono, at 16 kHz.
        bands: How many mel bands to use.
        weights: Makes the filter bank.
    """
    energies: Array = np.log(np.maximum(power_spectra(audio) @ weights(bands), FLOOR))
    return energies
