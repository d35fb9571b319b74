"""The product's player, with devices that can fail and a log of the states."""

from dataclasses import replace

import numpy as np

from station.live.player import Player
from station.live.video import VideoObservation
from station.live.walkup import Phase
from station.media.devices import Frame
from station.media.scenes import Scene, stage


class Stage(Player):
    def __init__(self, engine, activity, *, rate=25):
        super().__init__(engine, activity)
        self.rate = rate
        self.camera_problem = self.microphone_problem = ""
        self.suppresses_noise = False
        self.states = []
        """Every change, as (time, state)."""

    def play(self, take, *, lead=0.6, tail=1.0, until=None):
        """The states that it brought about. `until` cuts it short, in seconds from its start."""
        scene = stage(take, lead=lead, tail=tail)
        return self._show(replace(scene, seconds=until or scene.seconds))

    def pause(self, seconds):
        return self._show(Scene(seconds))

    def see(self, frame):
        if self.camera_problem:
            return VideoObservation(frame.time, self.searcher.method, problem=self.camera_problem)
        return super().see(frame)

    def hear(self, sound):
        if self.microphone_problem:
            sound = replace(sound, audio=sound.audio[:0])
        elif self.suppresses_noise and sound.audio.std() < 1e-3:
            sound = replace(sound, audio=np.zeros_like(sound.audio))
        return [replace(heard, problem=self.microphone_problem) for heard in super().hear(sound)]

    def _show(self, scene):
        first, times = len(self.states), np.arange(1, scene.seconds * self.rate + 0.99) / self.rate
        frames = (Frame(scene.frame(time + 1e-6).image, time) for time in times)
        for _ in self.run(frames, scene.audio, audio_cue=scene.audio_cue):
            if not self.states or self.states[-1][1] is not self.activity.state:
                self.states.append((self.now, self.activity.state))
        return [state for _, state in self.states[first:]]


def decisions(states):
    return [state.result for state in states if state.phase is Phase.DECIDED]
