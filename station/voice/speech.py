"""Tell speech from other sound.

Speech is built around vowels: rows of harmonics that are held for a moment and then move on.
Each part of that rules something out. Noise, wind and a slam have no harmonics, a beep has only
one, a knock dies away from its first instant, and a hum never moves on. Every test is a ratio,
so the level of the recording does not matter.
"""

import cv2
import numpy as np
import soxr

from station.biometrics import RATE, Array, Audio
from station.voice.spectrum import HOP, WINDOW, frames, power

# Harmonics are clearest below 2 kHz, and a 64 ms window parts those of the deepest voice.
LOW_RATE = 4000
LOW_WINDOW = 256
LOW_HOP = HOP * LOW_RATE // RATE

# Lengths are in frames.
STEADY = 61
"""Whatever stays at one frequency for this long is background."""
VOWEL = 7
"""The shortest vowel."""
CONSONANT = 20
"""How far speech reaches from a voiced frame."""
PHRASE = 60
"""How far a faint voiced frame may be from a clear vowel."""
GAP = 11
"""Shorter silences, such as the one before a stop, are part of the word."""

CLEAR, FAINT = 0.6, 0.5
"""Harmonicity of a sure vowel, and of a voiced frame near one."""
DYNAMIC_RANGE = 10**3.5
"""A sound this much weaker than its neighbours is breath or echo."""

_HZ = np.fft.rfftfreq(LOW_WINDOW, 1 / LOW_RATE)
_BAND = slice(5, 116)
_HANN = np.hanning(LOW_WINDOW).astype(np.float32)


def _combs() -> Array:
    """(bins, pitches): positive on a pitch's harmonics, negative between them, summing to zero."""
    hz, pitches = _HZ[_BAND, None], np.geomspace(65, 500, 128)
    taper = np.exp(-hz / 1500) * (hz > pitches / 4)
    combs = np.cos(2 * np.pi * hz / pitches) * taper
    combs -= taper * combs.sum(axis=0) / taper.sum(axis=0)
    return np.asarray(combs / np.linalg.norm(combs, axis=0), np.float32)


_COMBS = _combs()


def find_speech(audio: Audio) -> Array:
    """(frames,) bool: which frames hold speech. They are the frames of `filter_banks`."""
    count = len(frames(audio))
    if count < VOWEL:
        return np.zeros(count, bool)
    spectra = _low_spectra(audio)[:count]
    excess = spectra / _background(spectra)
    level = spectra.sum(axis=1)
    audible = _audible(level)
    harmonicity = _harmonicity(excess) * audible
    held = np.r_[level[4:], level[-4:]] > 0.6 * level
    vowels = _lasting((harmonicity > CLEAR) & held, VOWEL)
    voiced = _lasting(harmonicity > FAINT, VOWEL // 2) & widen(vowels, PHRASE)
    sounding = voiced | (audible & (excess.mean(axis=1) > 2.5)) | _hissing(audio)
    return _lasting(~_lasting(~(sounding & widen(voiced, CONSONANT)), GAP), 3)


def widen(mask: Array, reach: int) -> Array:
    """The mask with `reach` more frames on each side of every run."""
    return _highest(mask.astype(np.uint8), 2 * reach + 1).astype(bool)


def _low_spectra(audio: Audio) -> Array:
    """(frames, bins), centred where the standard frames are."""
    low = soxr.resample(np.asarray(audio - audio.mean(), np.float32), RATE, LOW_RATE, "LQ")
    lead = (LOW_WINDOW - WINDOW * LOW_RATE // RATE) // 2
    cut = frames(np.pad(low, (lead, lead + 1)), window=LOW_WINDOW, hop=LOW_HOP)
    return power(cut * _HANN)[:, _BAND] + np.float32(1e-20)


def _background(spectra: Array) -> Array:
    """(frames, bins): steady sound, or what a strong peak nearby would mask."""
    steady = _lasting(cv2.blur(spectra, (3, 9)), STEADY)
    masked = _highest(spectra.max(axis=1), 5)[:, None] / 1000
    floor: Array = np.maximum(2 * steady, masked)
    return floor


def _harmonicity(excess: Array) -> Array:
    """(frames,): how well the peaks fit the best comb. No single peak can count for much."""
    peaks = np.log(np.clip(excess, 1, 30))
    fits = cv2.blur(cv2.dilate(peaks @ _COMBS, np.ones((1, 3), np.uint8)), (1, 5))
    best: Array = fits.max(axis=1) / 5
    return best


def _hissing(audio: Audio) -> Array:
    """(frames,) bool: a rise in the treble, where fricatives are."""
    cut = frames(np.diff(audio, prepend=audio[0]))
    treble = np.einsum("ij,ij->i", cut, cut)
    hissing: Array = (treble > 4 * _lasting(treble, STEADY)) & _audible(treble)
    return hissing


def _audible(level: Array) -> Array:
    audible: Array = level * DYNAMIC_RANGE > _highest(level, 2 * PHRASE + 1)
    return audible


def _highest(values: Array, length: int) -> Array:
    return cv2.dilate(values, np.ones((length, 1), np.uint8)).reshape(values.shape)


def _lasting(values: Array, length: int) -> Array:
    """Level every peak or run that is shorter than an odd `length` of frames."""
    numbers = values.astype(np.uint8) if values.dtype == bool else values
    opened = cv2.morphologyEx(numbers, cv2.MORPH_OPEN, np.ones((length, 1), np.uint8))
    return opened.reshape(values.shape).astype(values.dtype, copy=False)
