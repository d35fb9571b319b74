"""Tell speech from other sound.

Speech is built around vowels: rows of harmonics that keep moving. Noise, wind and a slam have no
harmonics. A hum, a beep and a knock may have some, but nothing new appears in them once they have
begun. Every test is a ratio, so the level of the recording does not matter.
"""

import cv2
import numpy as np
import soxr

from station.core.biometrics import RATE, Array, Audio
from station.voice.spectrum import HOP, WINDOW, frames, power

# Harmonics are clearest below 2 kHz, and a 64 ms window parts those of the deepest voice.
LOW_RATE = 4000
LOW_WINDOW = 256
LOW_HOP = HOP * LOW_RATE // RATE

# Lengths are in frames.
STEADY = 61
"""Whatever stays at one frequency for this long is background."""
VOWEL = 7
"""How long harmonics must hold their place."""
CONSONANT = 20
"""How far speech reaches from a voiced frame."""
PHRASE = 70
"""How far to each side harmonicity is gathered."""
GAP = 11
"""Shorter silences, such as the one before a stop, are part of the word."""

ENOUGH = 3.0
"""The harmonicity that a phrase must gather. A clear syllable gives several times as much."""
ABOVE = 4.0
"""How many times stronger than the background a sound must be to count."""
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
    """Which frames of `audio` hold speech, as (frames,) bool. They are those of `filter_banks`."""
    count = len(frames(audio))
    if count < VOWEL:
        return np.zeros(count, bool)
    spectra = _low_spectra(audio)[:count]
    excess = spectra / _background(spectra)
    audible = _audible(spectra.sum(axis=1))
    harmonicity = _harmonicity(excess) * audible
    moving = harmonicity * ~_unchanging(spectra, excess > ABOVE)
    gathered = _mean(moving, 2 * PHRASE + 1, cv2.BORDER_CONSTANT) * (2 * PHRASE + 1)
    voiced = _lasting(harmonicity > 0, 3) & (gathered > ENOUGH)
    sounding = voiced | (audible & (excess.mean(axis=1) > ABOVE)) | _hissing(audio)
    return _lasting(~_lasting(~(sounding & widen(voiced, CONSONANT)), GAP), 3)


def widen(mask: Array, reach: int) -> Array:
    """`mask` with `reach` more frames on each side of every run."""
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
    masked = _highest(spectra.max(axis=1), 5)[:, None] / DYNAMIC_RANGE
    floor: Array = np.maximum(1.3 * steady, masked)
    return floor


def _harmonicity(excess: Array) -> Array:
    """(frames,): how much better than by chance the peaks fit a comb, or 0."""
    heights = np.log(np.maximum(excess, 1))
    peaks = np.clip(heights - cv2.blur(heights, (15, 1)), -2, 2)
    fits = _mean(cv2.dilate(peaks @ _COMBS, np.ones((1, 3), np.uint8)), VOWEL)
    chance = 1 + 2.5 * _mean(np.sqrt(np.mean(peaks**2, axis=1)), VOWEL)
    margin: Array = np.maximum(fits.max(axis=1) - chance, 0)
    return margin


def _unchanging(spectra: Array, foreground: Array) -> Array:
    """(frames,) bool: within or near any 40 ms in which the sound only holds or fades."""
    magnitudes = np.sqrt(spectra)
    later = magnitudes[4:] * foreground[4:]
    growth = np.maximum(later - magnitudes[:-4], 0).sum(axis=1)
    return widen(np.pad(growth < 0.03 * later.sum(axis=1), (3, 1)), 6)


def _hissing(audio: Audio) -> Array:
    """(frames,) bool: a rise in the treble, where fricatives are."""
    cut = frames(np.diff(audio, prepend=audio[0]))
    treble = np.einsum("ij,ij->i", cut, cut)
    hissing: Array = (treble > ABOVE * _lasting(treble, STEADY)) & _audible(treble)
    return hissing


def _audible(level: Array) -> Array:
    audible: Array = level * DYNAMIC_RANGE > _highest(level, 2 * PHRASE + 1)
    return audible


def _mean(values: Array, length: int, border: int = cv2.BORDER_REFLECT) -> Array:
    return cv2.blur(values, (1, length), borderType=border).reshape(values.shape)


def _highest(values: Array, length: int) -> Array:
    return cv2.dilate(values, np.ones((length, 1), np.uint8)).reshape(values.shape)


def _lasting(values: Array, length: int) -> Array:
    """Remove every peak or run shorter than `length` frames, which is odd: an opening."""
    numbers = values.astype(np.uint8) if values.dtype == bool else values
    opened = cv2.morphologyEx(numbers, cv2.MORPH_OPEN, np.ones((length, 1), np.uint8))
    return opened.reshape(values.shape).astype(values.dtype, copy=False)
