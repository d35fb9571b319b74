"""Generated sounds: a voice, and the things that must not be taken for one."""

import numpy as np
from scipy.signal import lfilter

from station.core.biometrics import RATE

VOWELS = [(730, 1090, 2440), (270, 2290, 3010), (300, 870, 2240), (530, 1840, 2480)]


def clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def silence(seconds):
    return np.zeros_like(clock(seconds))


def join(*parts):
    return np.concatenate(parts).astype(np.float32)


def peak(sound, level=0.3):
    return (sound * level / np.abs(sound).max()).astype(np.float32)


def voice(syllables=4, *, pitch=120, tract=1.0, gap=0.08, seed=0):
    """Pulses through three formants, 0.25 s a syllable. `tract` scales the formants."""
    rng, parts = np.random.default_rng(seed), []
    for index in range(syllables):
        time = clock(0.25)
        hz = pitch * rng.uniform(0.9, 1.1) * (1 + rng.uniform(-0.5, 0.5) * time)
        sound = lfilter([1], [1, -0.9], np.diff(np.floor(np.cumsum(hz) / RATE), prepend=0))
        for formant in VOWELS[(index + seed) % len(VOWELS)]:
            angle = 2 * np.pi * formant * tract / RATE
            sound = lfilter([1], [1, -2 * 0.98 * np.cos(angle), 0.98**2], sound)
        fade = np.minimum(np.minimum(time, time[::-1]) / 0.03, 1)
        parts += [silence(gap), peak((sound - sound.mean()) * fade)]
    return join(*parts[1:])


def white(seconds, *, seed=0):
    return peak(np.random.default_rng(seed).standard_normal(len(clock(seconds))))


def noisy(audio, snr, *, seed=0):
    noise = white(len(audio) / RATE, seed=seed)
    return audio + noise * (audio.std() / noise.std() * 10 ** (-snr / 20))


def hum(seconds, hz=50):
    return peak(sum(np.sin(2 * np.pi * hz * k * clock(seconds) + k**2) / k for k in range(1, 20)))


def tone(seconds, hz=440):
    return peak(np.sin(2 * np.pi * hz * clock(seconds)))


def slam(*, seed=0):
    rng = np.random.default_rng(seed)
    rumble = lfilter([1], [1, -rng.uniform(0.5, 0.98)], white(1, seed=seed))
    return peak(rumble * np.exp(-clock(1) / rng.uniform(0.03, 0.2)), 0.9)


def knocks(*, seed=0):
    """Three raps on something with four resonances."""
    rng, time = np.random.default_rng(seed), clock(0.25)
    modes = np.sin(2 * np.pi * rng.uniform(100, 1200, (4, 1)) * time)
    return peak(np.tile((modes * np.exp(-time / rng.uniform(0.01, 0.06, (4, 1)))).sum(axis=0), 3))


def wind(seconds, *, seed=0):
    gusts = 1.1 + np.sin(2 * np.pi * 0.7 * clock(seconds) + seed)
    return peak(lfilter([1], [1, -1.9, 0.905], white(seconds, seed=seed)) * gusts)
