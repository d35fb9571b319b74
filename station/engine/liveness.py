"""Whether a mouth moves apart from its head, and in time with the sound.

A jaw drops for a vowel and lips close for many consonants, so the jaw's height follows the loudness
of the formants from syllable to syllable. docs/walk-up.md says what this does not stop.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from station.core.biometrics import RATE, Array, Audio, Take
from station.face.geometry import FaceFinder
from station.face.motion import Lips
from station.voice.spectrum import FFT, FRAMES_PER_SECOND, WINDOW, power_spectra
from station.voice.speech import widen

# A movement of the mouth between two frames. Lengths are in face heights.
LEAST_DROP = 0.003
LEAST_BEND = 0.003
CLEAR = 4.0
"""How many times its own noise a drop must be."""
LEAST_CHANGE = 1.1
"""Parting lips uncover something new. Noise and a flexed print change all of a face alike."""
MOVEMENTS = 2
"""So many are needed each way, opening and closing; one more where no sound bears them out."""

FORMANTS = slice(500 * FFT // RATE, 2500 * FFT // RATE)
SYLLABLES = (2, 12)
"""The widths, in frames, of the two Gaussians whose difference keeps about 1.5 to 9 Hz."""
LAGS = np.arange(-6, 21, 2)
"""Frames by which the picture may trail the sound. Lips lead a little by nature."""
AGREEMENT = 0.8
"""Chance correlations shrink with the root of the length, so this is atanh(r) * sqrt(seconds)."""
COUNTED_SECONDS = 4.0
"""Longer speech does not lower the bar any further."""
LONGEST_STEP = 0.25
"""Seconds. Frames further apart say nothing of syllables."""


@dataclass(frozen=True, eq=False)
class Speaker:
    """Which of the faces in view said what was heard."""

    track: int | None = None
    """None if every mouth was still."""
    live: bool = False
    """False if the mouth was still, or clearly did not move with this sound."""
    clear: bool = True
    """False if a second face fits the speech about as well."""
    evidence: float = 0.0

    @property
    def still(self) -> bool:
        """Whether every mouth was still, so that the speech was someone else's."""
        return self.track is None


class Delay:
    """How long the picture trails the sound, for one camera and microphone."""

    seconds = 0.0

    def learn(self, speaker: Speaker) -> None:
        """Take in a visit that ended in a match."""


def find_speaker(
    lips: Mapping[int, Sequence[Lips]],
    audio: Audio,
    speech: Array,
    *,
    start: float,
    delay: Delay | None = None,
) -> Speaker:
    """Which track is speaking. `speech` marks the frames of `audio`, which begins at `start`."""
    if not len(spoken := _times(len(speech), start)[speech]):
        return Speaker()
    fits = {
        track: agreement(own, audio, speech, start=start)
        for track, own in lips.items()
        if mouth_moves(
            [s for s in own if spoken[0] - 0.2 <= s.time <= spoken[-1] + 0.3], movements=1
        )
    }
    if not fits:
        return Speaker()
    track = max(fits, key=fits.__getitem__)
    clear = sum(fit >= AGREEMENT for fit in fits.values()) <= 1
    return Speaker(track, mouth_speaks(lips[track], audio, speech, start=start), clear, fits[track])


def judge_liveness(take: Take, finder: FaceFinder) -> bool | None:
    from station.engine.video import judge_video

    judged = judge_video(take, finder)
    return judged.live if judged else None


def mouth_moves(lips: Sequence[Lips], *, movements: int = MOVEMENTS + 1) -> bool:
    """Whether it has opened and closed, as no picture of it could."""
    drops = [
        step.drop
        for step in lips
        if abs(step.drop) >= max(LEAST_DROP, CLEAR * step.doubt)
        and step.bend >= LEAST_BEND
        and step.change >= LEAST_CHANGE
    ]
    opening = sum(drop > 0 for drop in drops)
    return min(opening, len(drops) - opening) >= movements


def mouth_speaks(lips: Sequence[Lips], audio: Audio, speech: Array, *, start: float) -> bool:
    """`speech` marks the frames of `audio`, which begins at `start` on the clock of `lips`."""
    if not len(spoken := _times(len(speech), start)[speech]):
        return False
    during = [step for step in lips if spoken[0] - 0.2 <= step.time <= spoken[-1] + 0.3]
    moves = mouth_moves(during, movements=MOVEMENTS)
    return moves and agreement(lips, audio, speech, start=start) >= AGREEMENT


def agreement(lips: Sequence[Lips], audio: Audio, speech: Array, *, start: float) -> float:
    """How far beyond chance the jaw follows the sound, at the lag that suits it best."""
    loudness = power_spectra(audio, emphasis=0)[:, FORMANTS].sum(axis=1) ** 0.2
    times = _times(len(loudness), start)
    seen = np.array([step.time for step in lips])
    gaps = np.diff(seen, prepend=-math.inf, append=math.inf)[np.searchsorted(seen, times)]
    wanted = widen(speech[: len(times)], 5)
    frames = np.flatnonzero(wanted & (gaps <= LONGEST_STEP))
    if len(frames) <= wanted.sum() / 2:
        return 0.0
    longer = times[0] + np.arange(LAGS[0], len(times) + LAGS[-1]) / FRAMES_PER_SECOND
    jaw = np.interp(longer, seen, np.cumsum([step.drop for step in lips]))
    jaws = _syllables(jaw)[frames + (LAGS - LAGS[0])[:, None]]
    best = float((_standard(jaws) @ _standard(_syllables(loudness)[frames])).max())
    seconds = min(len(frames) / FRAMES_PER_SECOND, COUNTED_SECONDS)
    return math.atanh(0.999 * best) * math.sqrt(seconds)


def _times(count: int, start: float) -> Array:
    """The middle of each frame of sound."""
    return start + WINDOW / 2 / RATE + np.arange(count) / FRAMES_PER_SECOND


def _syllables(signal: Array) -> Array:
    fine, coarse = (cv2.GaussianBlur(signal[None], (8 * s + 1, 1), s)[0] for s in SYLLABLES)
    band: Array = fine - coarse
    return band


def _standard(rows: Array) -> Array:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    standard: Array = centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-12)
    return standard
