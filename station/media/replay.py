"""A camera and a microphone that play takes, for the demo and for tests."""

import math
import threading
import time
from collections import deque
from dataclasses import replace

import numpy as np

from station.core.biometrics import RATE, Audio, Take
from station.media.devices import BACKLOG_SECONDS, Frame, Sound
from station.media.scenes import FRAME_RATE, Scene, empty_room, room_noise, stage


class Replay:
    """Plays its queue in real time, while its camera or its microphone is started.

    Time stamps count the media's own seconds. At `speed` 1 they are `time.monotonic()`, and at
    any other they draw away from it: `now` gives the time on their clock.
    """

    def __init__(self, speed: float = 1.0) -> None:
        if not 0 < speed < math.inf:
            raise ValueError(f"speed must be above zero, not {speed}")
        self.speed = speed
        self.camera = _Camera(self)
        self.microphone = _Microphone(self)
        self._lock = threading.RLock()
        self._epoch = time.monotonic()
        self._scenes: deque[Scene] = deque()
        self._free_from = self._epoch
        self._paused_at: float | None = self._epoch

    def now(self) -> float:
        return self._epoch + (time.monotonic() - self._epoch) * self.speed

    @property
    def idle(self) -> bool:
        """Whether all that was queued has been played."""
        return not self.seconds_left

    @property
    def seconds_left(self) -> float:
        """How long the rest of the queue will take to play."""
        with self._lock:
            return max(self._free_from - self._position(), 0.0)

    def play(
        self, take: Take, *, lead: float = 0.8, tail: float = 0.8, at_once: bool = False
    ) -> None:
        """Queue a take.

        Args:
            take: A video, or photos with or without a recording.
            lead: The seconds for which its first picture shows before its sound begins.
            tail: The seconds for which its last picture stays after its sound ends.
            at_once: Whether it takes the place of all that is playing or queued.
        """
        scene = stage(take, lead=lead, tail=tail)
        with self._lock:
            if at_once:
                self.clear()
            self._queue(scene)

    def pause(self, seconds: float) -> None:
        """Queue an empty room."""
        self._queue(Scene(seconds))

    def clear(self) -> None:
        """Empty the room now, and drop the queue."""
        with self._lock:
            now = self._position()
            self._scenes = deque(
                replace(scene, seconds=min(scene.seconds, now - scene.start))
                for scene in self._scenes
                if scene.start < now
            )
            self._free_from = min(self._free_from, now)

    def _position(self) -> float:
        return self.now() if self._paused_at is None else self._paused_at

    def _queue(self, scene: Scene) -> None:
        with self._lock:
            now = self._position()
            self._drop_played(now)
            scene = replace(scene, start=max(now, self._free_from))
            self._scenes.append(scene)
            self._free_from = scene.end

    def _drop_played(self, now: float) -> None:
        heard = self.microphone.heard if self.microphone.is_on else now
        while self._scenes and self._scenes[0].end < max(heard, now - BACKLOG_SECONDS):
            self._scenes.popleft()

    def _follow_devices(self) -> None:
        """The queue waits while nobody is watching or listening."""
        if not (self.camera.is_on or self.microphone.is_on):
            self._paused_at = self._position()
        elif self._paused_at is not None:
            delay = self.now() - self._paused_at
            self._scenes = deque(replace(s, start=s.start + delay) for s in self._scenes)
            self._free_from += delay
            self._paused_at = None

    def _frame(self) -> Frame:
        with self._lock:
            now = self._position()
            self._drop_played(now)
            scene = next((s for s in self._scenes if now < s.end), None)
            if scene is None:
                since = self._free_from
                return Frame(empty_room(), since + int((now - since) * FRAME_RATE) / FRAME_RATE)
            return scene.frame(now)

    def _sound(self, start: float, length: int) -> Audio:
        audio = room_noise(round((start - self._epoch) * RATE), length)
        for scene in self._scenes:
            scene.sound_into(audio, start)
        return audio


class _Device:
    name = "Replay"
    problem = ""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self.is_on = False

    def start(self) -> None:
        self._switch(True)

    def stop(self) -> None:
        self._switch(False)

    def _switch(self, is_on: bool) -> None:
        with self._replay._lock:
            self.is_on = is_on
            self._replay._follow_devices()


class _Camera(_Device):
    def latest(self) -> Frame | None:
        return self._replay._frame() if self.is_on else None

    def wait(self, after: float, timeout: float) -> Frame | None:
        deadline = time.monotonic() + timeout
        while (frame := self.latest()) is None or frame.time <= after:
            left = deadline - time.monotonic()
            if left <= 0:
                return None
            # Most frames come at the usual rate. One that is late is looked for more often.
            step = 1 / FRAME_RATE
            due = min(max(after + step - self._replay.now(), step / 5), step)
            time.sleep(min(left, due / self._replay.speed))
        return frame


class _Microphone(_Device):
    heard = 0.0
    """The time of the next sample to be read."""

    def start(self) -> None:
        with self._replay._lock:
            if not self.is_on:
                self.heard = self._replay.now()
            super().start()

    def read(self) -> Sound:
        with self._replay._lock:
            now = self._replay.now()
            if not self.is_on:
                return Sound(np.zeros(0, np.float32), now)
            start = max(self.heard, now - BACKLOG_SECONDS)
            audio = self._replay._sound(start, max(0, int((now - start) * RATE)))
            self.heard = start + len(audio) / RATE
            return Sound(audio, start)
