"""How well a mouth's movement follows a sound, at each lag between the two.

Both are turned into signals at the rate of syllables. A canonical correlation analysis, fitted by
training/lip_sync.py, gives the mixtures of mouth signals and of sound signals that go together.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from station.core.biometrics import RATE, Array, Audio
from station.face.motion import Lips
from station.voice.spectrum import FRAMES_PER_SECOND, WINDOW, mel_weights, power_spectra
from station.voice.speech import widen

REACH = 42
LAGS = np.arange(-REACH, REACH + 1, 2)
"""Frames of sound, of 10 ms each, by which the picture may trail the sound."""
BANDS = 12
SYLLABLES = (2, 16)
"""The widths, in frames, of the two Gaussians whose difference keeps about 1 to 9 Hz."""
MARGIN = 25
"""Frames compared on each side of speech, since a mouth also opens and closes for it."""


@dataclass(frozen=True, eq=False)
class Signals:
    """Measures of a mouth or a sound, for each frame of the sound."""

    values: Array
    """(frames, measures)."""
    valid: Array
    """(frames,) bool: where the mouth was seen, or where the sound is speech or next to it."""


@dataclass(frozen=True, eq=False)
class Link:
    """The fitted link between mouth and sound."""

    mouth: Array
    """(mouth measures, components)."""
    sound: Array
    """(`BANDS`, components)."""
    weights: Array
    """(components,): the canonical correlations, scaled to unit length."""

    def agreement(self, mouth: Signals, sound: Signals) -> tuple[Array, float]:
        """Correlate `mouth_signals` with `sound_signals`.

        Returns:
            A score for each of `LAGS`, and the most seconds that any lag compared. The score is
            Fisher's z of the correlation times the root of the seconds, so that chance scores
            have the same spread whatever the length.
        """
        frames = np.flatnonzero(sound.valid)
        lagged = frames + REACH + LAGS[:, None]
        seen = mouth.valid[lagged]
        moved = ((mouth.values @ self.mouth).T * mouth.valid).take(lagged, axis=1)
        heard = (sound.values[frames] @ self.sound).T
        power = np.einsum("klf,klf->kl", moved, moved) * (heard**2 @ seen.T)
        correlations = np.einsum("klf,kf->kl", moved, heard) / np.sqrt(power + 1e-9)
        seconds = seen.sum(axis=1) / FRAMES_PER_SECOND
        return self.weights @ np.arctanh(0.99 * correlations) * np.sqrt(seconds), seconds.max()


def frame_times(frames: Array, start: float) -> Array:
    """The time of the middle of each of these frames, in a sound that begins at `start`."""
    return start + WINDOW / 2 / RATE + frames / FRAMES_PER_SECOND


def sound_signals(audio: Audio, speech: Array) -> Signals:
    """The rise and fall of the energy in each band. `speech` marks at least one frame."""
    energies = power_spectra(audio, emphasis=0)[: len(speech)] @ mel_weights(BANDS)
    speech = speech[: len(energies)]
    # The floor, 25 dB below each band's speech, makes a quiet room and digital silence alike.
    values = _syllables(np.log(energies / (energies[speech].mean(axis=0) + 1e-12) + 0.003))
    return Signals(values / (values[speech].std() + 1e-9), widen(speech, MARGIN))


def mouth_signals(lips: Sequence[Lips], frames: int, *, start: float) -> Signals:
    """The mouth's shape over a sound of `frames` frames, and `REACH` more at each end.

    Args:
        lips: At least one reading, in order of time.
        frames: The length of the sound.
        start: When the sound begins, on the clock of `lips`.
    """
    times = frame_times(np.arange(-REACH, frames + REACH), start)
    ends, lengths = np.array([(step.time, step.seconds) for step in lips]).T
    steps = np.searchsorted(ends, times).clip(max=len(lips) - 1)
    to_go = ((ends[steps] - times) / lengths[steps]).astype(np.float32)
    seen = (to_go >= 0) & (to_go <= 1)
    parts = []
    for changes in (
        np.array([step.flow for step in lips]),
        np.array([step.shading for step in lips]),
    ):
        # One wild reading, as when a hand passes, must not outweigh the rest.
        sizes = np.linalg.norm(changes, axis=1, keepdims=True)
        changes /= np.hypot(1, sizes / (2 * np.median(sizes) + 1e-9))
        shape = _syllables(
            changes.cumsum(axis=0)[steps] - changes[steps] * to_go.clip(0, 1)[:, None]
        )
        parts.append(
            shape / (np.sqrt(np.mean(shape**2, axis=1) @ seen / max(seen.sum(), 1)) + 1e-9)
        )
    return Signals(np.hstack(parts).astype(np.float32), seen)


def _syllables(signals: Array) -> Array:
    """Band-pass each column."""
    fine, coarse = (cv2.getGaussianKernel(6 * SYLLABLES[1] + 1, width) for width in SYLLABLES)
    return cv2.sepFilter2D(
        signals.astype(np.float32), -1, np.ones(1), fine - coarse, borderType=cv2.BORDER_REPLICATE
    )
