"""Plays takes to an activity as devices would, but with no threads and faster than real time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from station.core.biometrics import RATE, Audio
from station.live.activity import Activity, Observation
from station.live.audio import AudioAnalyzer
from station.live.searchers import Searcher
from station.live.video import VideoAnalyzer, VideoObservation
from station.media.devices import Frame, Sound
from station.media.scenes import room_noise

CHUNK = RATE // 10
"""The most samples that are handed on at once, however far apart the frames are."""


class Player:
    """Feeds `activity` on a clock of its own. The method of `searcher` finds the faces."""

    def __init__(self, searcher: Searcher, activity: Activity) -> None:
        self.searcher, self.activity = searcher, activity
        self._video, self._audio = VideoAnalyzer(searcher.method), AudioAnalyzer()
        self._played = 0

    @property
    def now(self) -> float:
        """The seconds played so far."""
        return self._played / RATE

    def run(
        self, frames: Iterable[Frame], audio: Audio | None = None, *, audio_cue: float = 0.0
    ) -> Iterator[Observation]:
        """Play up to the last frame, and yield each observation once the activity has had it.

        Args:
            frames: In order, with their times in seconds from the start of this call.
            audio: The sound. A quiet room is heard before and after it.
            audio_cue: When `audio` begins, on the clock of `frames`.
        """
        origin = self._played
        audio = np.zeros(0, np.float32) if audio is None else audio
        cue = origin + round(audio_cue * RATE)
        for frame in frames:
            due = origin + math.floor(frame.time * RATE + 0.5)
            while (length := min(due - self._played, CHUNK)) > 0:
                sound = Sound(_cut(audio, self._played - cue, length), self.now)
                self._played += length
                for heard in self.hear(sound):
                    self.activity.observe(heard)
                    yield heard
            seen = self.see(replace(frame, time=self.now))
            self.activity.observe(seen)
            yield seen

    def see(self, frame: Frame) -> VideoObservation:
        """Analyze one frame."""
        if self._video.method is not self.searcher.method:
            self._video = VideoAnalyzer(self.searcher.method)
        return self._video.analyze(frame)

    def hear(self, sound: Sound) -> Iterable[Observation]:
        """Analyze one piece of sound."""
        return self._audio.analyze(sound)


def _cut(audio: Audio, start: int, length: int) -> Audio:
    """`length` samples from `start`, with room noise where they lie outside `audio`."""
    piece = room_noise(start, length)
    first, last = max(start, 0), min(start + length, len(audio))
    if first < last:
        piece[first - start : last - start] = audio[first:last]
    return piece
