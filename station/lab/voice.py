"""Disguise a voice, and picture it, with librosa.

librosa is imported only in these functions, to keep it off the start-up path. Do not call them on
the GUI thread.
"""

import threading

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from station.core.biometrics import RATE, Array, Audio
from station.voice.spectrum import FFT, HOP, frames

PITCHES = (60.0, 600.0)
"""The lowest and highest pitch that is looked for, in Hz."""
PITCH_WINDOW = 800
LEAST_PERIODICITY = 0.6
"""A frame is voiced if it correlates this well with itself one period later."""
NEARBY, MOST_OCTAVES = 50, 0.7
"""A pitch this far from the median of the frames on either side of it is taken for an error."""
DEPTH = 70.0
"""How far below its loudest point a spectrogram reaches, in dB."""

_LOADING = threading.Lock()


def disguised(audio: Audio, *, semitones: float, speed: float) -> Audio:
    """Change the pitch and the tempo of speech independently, with a phase vocoder.

    Args:
        audio: Mono, at 16 kHz.
        semitones: How much higher it becomes. The formants move too, as in a toy voice changer.
        speed: How many times as fast it becomes.
    """
    _load()
    # Resampling raises the pitch and the tempo alike, so the stretch makes up the difference.
    higher = 2 ** (semitones / 12)
    changed = soxr.resample(_stretched(audio, speed / higher), RATE * higher, RATE)
    changed *= audio.std() / max(changed.std(), 1e-9)
    return np.asarray(changed / max(np.abs(changed).max(), 1), np.float32)


def spectrogram(audio: Audio) -> Array:
    """(257, frames) levels of `audio` in dB, from -`DEPTH` to 0. Row 0 is 0 Hz."""
    _load()
    import librosa

    magnitudes = np.abs(librosa.stft(audio, n_fft=FFT, hop_length=HOP))
    return np.asarray(librosa.amplitude_to_db(magnitudes, ref=np.max, top_db=DEPTH))


def pitch(audio: Audio) -> Array:
    """The (frames,) pitch of `audio` in Hz, by YIN. It is NaN where the sound is not voiced."""
    _load()
    found = _yin(audio)
    # YIN gives a pitch even for noise, so check that the frame does repeat at that period.
    now = frames(np.pad(audio, PITCH_WINDOW // 2), window=PITCH_WINDOW)
    later = np.rint(RATE / found).astype(int)[:, None] + np.arange(PITCH_WINDOW // 2)
    first, second = now[:, : PITCH_WINDOW // 2], np.take_along_axis(now, later, axis=1)
    energy = np.sqrt((first**2).sum(axis=1) * (second**2).sum(axis=1))
    repeats = (first * second).sum(axis=1) > LEAST_PERIODICITY * energy
    is_loud = energy > energy.max() / 300
    return _without_leaps(np.where(repeats & is_loud, found, np.nan))


def _without_leaps(contour: Array) -> Array:
    """Drop the frames in which YIN took a strong harmonic, or twice the period, for the pitch."""
    voiced = np.flatnonzero(~np.isnan(contour))
    around = sliding_window_view(np.pad(contour, NEARBY, constant_values=np.nan), 2 * NEARBY + 1)
    octaves = np.abs(np.log2(contour[voiced] / np.nanmedian(around[voiced], axis=1)))
    contour[voiced[octaves > MOST_OCTAVES]] = np.nan
    return contour


def _load() -> None:
    """Import all of librosa that is used here. Two threads at once could deadlock in it."""
    with _LOADING:
        import librosa.core.pitch  # noqa: F401


def _stretched(audio: Audio, speed: float) -> Audio:
    """`librosa.effects.time_stretch`, whose module would load scikit-learn for nothing."""
    import librosa

    spectra = librosa.phase_vocoder(librosa.stft(audio, n_fft=FFT), rate=speed)
    # istft's own `length` fails on a frame that starts past the end, unless Numba compiled it.
    stretched = librosa.util.fix_length(librosa.istft(spectra), size=round(len(audio) / speed))
    return np.asarray(stretched, np.float32)


def _yin(audio: Audio) -> Array:
    import librosa

    low, high = PITCHES
    return np.asarray(
        librosa.yin(audio, fmin=low, fmax=high, sr=RATE, frame_length=PITCH_WINDOW, hop_length=HOP)
    )
