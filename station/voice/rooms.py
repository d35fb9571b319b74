"""Speech as it would sound from across a room, with noise about."""

import numpy as np

from station.core.biometrics import RATE, Audio


def reverberant(audio: Audio, response: Audio) -> Audio:
    """Convolved with a room's impulse response, keeping its length, timing and level."""
    size = 1 << (len(audio) + len(response)).bit_length()
    heard = np.fft.irfft(np.fft.rfft(audio, size) * np.fft.rfft(response, size))
    heard = heard[np.abs(response).argmax() :][: len(audio)]
    return np.asarray(heard * audio.std() / (heard.std() + 1e-12), np.float32)


def noisy(audio: Audio, snr: float, rng: np.random.Generator, noise: Audio | None = None) -> Audio:
    """With white noise, or a stretch of `noise`, `snr` dB below the recording's mean power."""
    if noise is None:
        stretch = rng.standard_normal(len(audio), np.float32)
    else:
        stretch = noise.take(rng.integers(len(noise)) + np.arange(len(audio)), mode="wrap")
    gain = np.sqrt(np.mean(audio**2) / (np.mean(stretch**2) + 1e-20) / 10 ** (snr / 10))
    mixed = audio + gain * stretch
    return np.asarray(mixed / max(np.abs(mixed).max(), 1), np.float32)


def in_some_room(audio: Audio, rng: np.random.Generator) -> Audio:
    """In a made-up room: echoes that die away, and noise that is somewhere from pink to brown."""
    times = np.arange(RATE // 2) / RATE
    echoes = rng.standard_normal(len(times)) * 10 ** (-3 * times / rng.uniform(0.2, 0.6))
    response = echoes / np.linalg.norm(echoes) * rng.uniform(0.3, 0.8)
    response[0] = 1
    frequencies = np.fft.rfftfreq(2**16, 1 / RATE)
    colour = np.maximum(frequencies, 100) ** -rng.uniform(0.4, 1.0)
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(2**16)) * colour)
    return noisy(reverberant(audio, response), rng.uniform(3, 12), rng, noise)
