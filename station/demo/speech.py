"""A source-filter synthesizer that speaks digits.

Glottal pulses and breath excite a cascade of formant resonators; a second noise source with one
resonance makes the fricatives. The filters change every few milliseconds, and are applied to
overlapping frames in the frequency domain.
"""

from dataclasses import dataclass

import numpy as np

from station.core.biometrics import RATE, Array, Audio
from station.demo.phones import DIGITS, PHONES, Phone

HOP = 128
FFT = 512
HERTZ = np.fft.rfftfreq(FFT, 1 / RATE).astype(np.float32)
LEAD, GAP, TAIL = 180, 95, 220
"""Milliseconds of quiet before, between and after the digits. Closer digits are misheard."""
LEVEL = 0.06
ROOM = 3e-4
UPPER_FORMANTS = (3400, 4400, 5500, 6500, 7500)
BANDWIDTHS = (70, 90, 140, 220, 280, 400, 550, 700)


@dataclass(frozen=True)
class Voice:
    pitch: float
    """In Hz."""
    tract: float
    """The vocal tract's length in cm."""
    breath: float
    """Noise in the voice: 0 is clear, and 1.5 is husky."""
    brightness: float
    """From 0, a soft voice whose spectrum falls steeply, to 1, a pressed one."""
    damping: float
    """Scales the formants' bandwidths."""
    melody: float
    """How far the pitch falls over a word, in semitones. A negative value rises."""
    rasp: float
    """How uneven the glottal pulses are, from 0 to 1."""
    pace: float
    """Scales the speed of speaking."""
    accent: int
    """Seeds how this speaker's vowels depart from the table."""
    timbre: int
    """Seeds the resonances that do not move with the tongue."""


@dataclass(frozen=True, eq=False)
class SpokenDigits:
    audio: Audio
    jaw: Array
    """(frames,): how far the mouth is open, from 0 to 1, every `HOP` samples."""

    def opening(self, times: Array) -> Array:
        """How far the mouth is open at these times, in seconds."""
        return np.asarray(np.interp(times * RATE / HOP, np.arange(len(self.jaw)), self.jaw))


def utter(voice: Voice, digits: str, rng: np.random.Generator) -> SpokenDigits:
    if not digits or set(digits) - set(DIGITS):
        raise ValueError(f"only the digits 0 to 9 can be spoken, not {digits!r}")
    tracks, progress = _plan(voice, digits, rng)
    formants = _smooth(tracks[:, :-5], 11)
    voicing, aspiration, frication, _, nasality = _smooth(tracks[:, -5:], 3).T
    voicing = voicing * (1 - 0.35 * progress**2)
    size = len(tracks) * HOP

    pulses, phase = _glottis(voice, progress, rng)
    # Breath escapes mostly while the folds are apart.
    breath = _noise(size, rng) * (1 + 0.7 * np.cos(phase))
    corner = 250 * 6**voice.brightness
    source = _frames(pulses) * voicing[:, None] * _slope(corner)
    source += _frames(breath) * (aspiration + 0.12 * voice.breath * voicing)[:, None] * 0.3
    timbre = np.random.default_rng(voice.timbre)
    formants[:, 3:] *= np.exp(timbre.normal(0, 0.05, len(UPPER_FORMANTS)))
    bandwidths = voice.damping * np.exp(timbre.normal(0, 0.35, len(BANDWIDTHS))) * BANDWIDTHS
    tract = _tract(formants, np.outer(1 + 1.5 * nasality, bandwidths)) * _cavities(timbre)
    tract *= 1 + nasality[:, None] * ((0.3 + 0.7 * _slope(500)) * _cavities(timbre) - 1)
    voiced = source * tract
    # Without this, vowels whose formants fall on a harmonic would be far louder than the rest.
    power = _smooth(np.linalg.norm(voiced, axis=1, keepdims=True), 7)[:, 0]
    wanted = _smooth((voicing + aspiration)[:, None], 7)[:, 0]
    voiced *= (wanted / (power + 1e-6))[:, None]

    hiss = tracks[:, -2:-1]
    front = 1 / (1 + 4j * (HERTZ / hiss - hiss / (HERTZ + 1))) * _cavities(timbre)
    fricative = _frames(_noise(size, rng)) * front
    fricative *= (frication / np.linalg.norm(fricative, axis=1))[:, None]

    audio = _overlap_add(voiced + fricative)
    audio *= LEVEL * rng.uniform(0.85, 1.15) / audio.std()
    audio += ROOM * _noise(size, rng)
    jaw = np.interp(formants[:, 0] * voice.tract / 17.5, [200, 700], [0.4, 1]) * wanted
    jaw = _smooth((jaw + frication)[:, None], 7)[:, 0]
    return SpokenDigits(np.clip(audio, -1, 1).astype(np.float32), np.clip(jaw, 0, 1))


def with_noise(audio: Audio, snr: float, rng: np.random.Generator) -> Audio:
    """Add noise like a fan's, `snr` decibels below the audio."""
    hertz = np.fft.rfftfreq(len(audio), 1 / RATE)
    noise = np.fft.irfft(np.fft.rfft(_noise(len(audio), rng)) / np.sqrt(hertz + 300), len(audio))
    mixed = audio + noise * audio.std() / noise.std() * 10 ** (-snr / 20)
    return np.asarray(mixed / max(1, np.abs(mixed).max()), np.float32)


def _plan(voice: Voice, digits: str, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each frame's targets (frames, 13), and how far through its word it is (frames,)."""
    accent = np.random.default_rng(voice.accent)
    habit = accent.normal(0, [0.07, 0.04, 0.05])
    reach = accent.uniform(0.85, 1.15)
    neutral = np.array(PHONES["ax"].formants)
    scale = 17.5 / voice.tract
    sibilance = np.sqrt(scale) * accent.uniform(0.8, 1.15)

    def targets(phone: Phone) -> Array:
        shift = np.exp(habit + accent.normal(0, 0.04, 3))
        vowel = neutral * (phone.formants / neutral) ** reach * shift
        formants = np.r_[vowel, UPPER_FORMANTS] * scale
        return np.array([*formants, *phone[2:5], phone.hiss * sibilance, phone.nasality])

    def frames(milliseconds: float) -> int:
        return round(milliseconds * rng.uniform(0.92, 1.08) * RATE / HOP / 1000 / voice.pace)

    own = {name: targets(phone) for name, phone in PHONES.items()}
    tracks, progress = [], []
    for index, digit in enumerate(digits):
        names = DIGITS[digit].split()
        lengths = [frames(PHONES[name].milliseconds) for name in names]
        word = np.repeat([own[name] for name in names], lengths, axis=0)
        before = frames(GAP / 2 if index else LEAD)
        after = frames(TAIL if index == len(digits) - 1 else GAP / 2)
        track = np.pad(word, ((before, after), (0, 0)), "edge")
        track[:before, -5:-2] = track[-after:, -5:-2] = 0
        tracks.append(track)
        progress.append(np.pad(np.linspace(0, 1, len(word)), (before, after), "edge"))
    return np.concatenate(tracks, dtype=np.float32), np.concatenate(progress, dtype=np.float32)


def _glottis(voice: Voice, progress: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """A band-limited pulse train of about unit power, and its phase."""
    count = len(progress)
    semitones = (
        voice.melody * 0.5 * np.cos(np.pi * progress**1.3)
        + np.linspace(0.6, -0.6, count)
        + _smooth(rng.normal(0, 1.2, (count, 1)), 25)[:, 0]
        + rng.normal(0, 0.05 + 0.6 * voice.rasp, count)
    )
    pitch = voice.pitch * 2 ** (semitones / 12)
    hertz = np.interp(np.arange(count * HOP) / HOP, np.arange(count), pitch)
    cycles = np.cumsum(hertz / RATE)
    phase = ((cycles % 1 - 0.5) * 2 * np.pi).astype(np.float32)
    strengths = 1 + rng.normal(0, 0.25 * voice.rasp, int(cycles[-1]) + 1).astype(np.float32)
    harmonics = int(RATE / 2 / pitch.max())
    # The Dirichlet kernel sums all the harmonics at once.
    cosines = (harmonics + 0.5) * np.sinc((harmonics + 0.5) * phase / np.pi)
    pulses = cosines / np.sinc(phase / (2 * np.pi)) * strengths[cycles.astype(int)] - 0.5
    return pulses * (2 / harmonics) ** 0.5, phase


def _tract(formants: Array, bandwidths: Array) -> Array:
    """(frames, bins): two-pole resonators in series, from (frames, formants) of each in Hz."""
    # A digital resonator repeats at its sampling rate. At this rate, the repeats stand in for the
    # formants above the last.
    rate = 2 * formants[:, -2:].mean() + 2000
    delays = np.exp(-2j * np.pi * np.outer(range(3), HERTZ) / rate).astype(np.complex64)
    radius, angle = np.exp(-np.pi * bandwidths.T / rate), 2 * np.pi * formants.T / rate
    taps = np.stack([np.ones_like(radius), -2 * radius * np.cos(angle), radius**2], axis=-1)
    inverses = (taps / taps.sum(axis=-1, keepdims=True)).astype(np.complex64) @ delays
    return np.asarray(1 / inverses.prod(axis=0))


def _cavities(rng: np.random.Generator) -> Array:
    """(bins,): the fixed peaks and dips that side branches such as the sinuses add."""
    centres = np.geomspace(300, 7000, 10)[:, None] * rng.uniform(0.85, 1.15, (10, 1))
    peaks = 1 / (1 + 1j * (HERTZ - centres) / (60 + 0.08 * centres))
    return np.asarray(np.exp(rng.normal(0, 0.7, 10) @ peaks), np.complex64)


def _slope(corner: float) -> Array:
    """(bins,): a one-pole low-pass filter."""
    return np.asarray(1 / (1 + 1j * HERTZ / corner), np.complex64)


def _noise(size: int, rng: np.random.Generator) -> Array:
    return rng.standard_normal(size, np.float32)


def _smooth(tracks: Array, width: int) -> Array:
    window = np.hanning(width + 2)[1:-1].astype(np.float32)
    padded = np.pad(tracks, ((width // 2, width // 2), (0, 0)), "edge")
    views = np.lib.stride_tricks.sliding_window_view(padded, width, axis=0)
    return np.asarray(views @ (window / window.sum()))


def _frames(signal: Array) -> Array:
    """(frames, bins): half-overlapping spectra, padded so that a filter has room to ring."""
    views = np.lib.stride_tricks.sliding_window_view(np.pad(signal, (HOP, 0)), 2 * HOP)[::HOP]
    return np.fft.rfft((views * np.hanning(2 * HOP + 1)[:-1]).astype(np.float32), FFT)


def _overlap_add(spectra: Array) -> Array:
    count, parts = len(spectra), FFT // HOP
    blocks = np.fft.irfft(spectra, FFT).reshape(count, parts, HOP)
    signal = np.zeros((count + parts, HOP), np.float32)
    for part in range(parts):
        signal[part : part + count] += blocks[:, part]
    return signal[1 : count + 1].ravel()
