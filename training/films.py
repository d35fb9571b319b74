"""Videos made from videos: what a poor camera would show, and what should not pass as live."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from station.core.biometrics import RATE, Array, Audio, Take
from station.face.geometry import Face
from station.voice.spectrum import FRAMES_PER_SECOND
from station.voice.speech import find_speech, widen

PAUSE_MARGIN = 30
"""Frames of sound, on each side of speech, in which a mouth still opens and closes for it."""


def thinned(take: Take, kept: Iterable[int]) -> Take:
    """Only the frames with these indices."""
    frames, times = zip(*((take.frames[i], take.times[i]) for i in kept), strict=True)
    return replace(take, frames=frames, times=times)


def slowed(take: Take, rate: float = 10) -> Take:
    """As a camera at `rate` frames a second would show it."""
    due = np.arange(take.times[0], take.times[-1], 1 / rate)
    return thinned(take, np.unique(np.searchsorted(take.times, due - 0.015)))


def dimmed(take: Take, *, gain: float = 0.3, noise: float = 6) -> Take:
    """Darker, with sensor noise whose deviation is `noise` grey levels."""
    rng, (height, width, _) = np.random.default_rng(0), take.frames[0].shape
    grain = rng.normal(0, noise, (height + 64, width + 64, 3)).astype(np.float32)
    frames = (
        cv2.addWeighted(frame, gain, grain[y : y + height, x : x + width], 1, 0, dtype=cv2.CV_8U)
        for frame, (y, x) in zip(
            take.frames, rng.integers(64, size=(len(take.frames), 2)), strict=True
        )
    )
    return replace(take, frames=tuple(frames))


def silent(take: Take, seconds: float = 3) -> Take | None:
    """The longest pause of a video, played to and fro. None if no pause lasts 0.4 s."""
    busy = np.r_[widen(find_speech(take.audio), PAUSE_MARGIN), True]
    places = (np.array(take.times) * FRAMES_PER_SECOND).astype(int).clip(0, len(busy) - 1)
    quiet = np.flatnonzero(~busy[places])
    pause = max(np.split(quiet, np.flatnonzero(np.diff(quiet) > 1) + 1), key=len)
    period = np.median(np.diff(take.times))
    if len(pause) * period < 0.4:
        return None
    times = np.arange(0, seconds, period)
    order = np.resize(np.r_[pause, pause[-2:0:-1]], len(times))
    return replace(take, frames=tuple(take.frames[i] for i in order), times=tuple(times))


def stretched(image: Array, face: Face, audio: Audio, *, rate: int = 25) -> Take:
    """One photo whose jaw is pulled down as far as `audio` is loud."""
    step = RATE // rate
    loudness = np.sqrt(audio[: len(audio) // step * step].reshape(-1, step).std(axis=1))
    ys, xs = np.indices(image.shape[:2], np.float32)
    across, down = (np.array([xs, ys]) - face.eyes.mean(axis=0)[:, None, None]) / face.box[3]
    pull = np.interp(down, [0.36, 0.45, 0.65, 0.9], [0, 1, 1, 0]) * np.exp(-((across / 0.3) ** 2))
    pull = (0.06 * face.box[3] * pull / loudness.max()).astype(np.float32)
    frames = tuple(cv2.remap(image, xs, ys - level * pull, cv2.INTER_LINEAR) for level in loudness)
    return Take("stretched", frames, audio, times=tuple(np.arange(len(frames)) / rate))
