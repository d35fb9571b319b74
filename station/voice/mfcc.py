"""Mel-frequency cepstral coefficients, and how they change."""

import numpy as np

from station.core.biometrics import Array, Audio
from station.voice.spectrum import MelWeights, filter_banks, mel_weights


def mfcc(
    audio: Audio, *, count: int = 13, bands: int = 26, weights: MelWeights = mel_weights
) -> Array:
    """The (frames, count) MFCCs: the orthonormal cosine transform of the log mel energies.

    Args:
        audio: Mono, at 16 kHz.
        count: How many coefficients to keep, from c0 up.
        bands: How many mel bands to use.
        weights: Makes the filter bank.
    """
    cosines = np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(count)))
    cosines /= np.linalg.norm(cosines, axis=0)
    cepstra: Array = filter_banks(audio, bands=bands, weights=weights) @ cosines.astype(np.float32)
    return cepstra


def deltas(features: Array) -> Array:
    """The slope of each of the (frames, n) `features`, by a line fitted to five frames."""
    padded = np.pad(features, ((2, 2), (0, 0)), mode="edge")
    slopes: Array = (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10
    return slopes
