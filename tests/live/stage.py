"""Plays takes to an activity on a clock of its own: no threads, and faster than real time."""

from dataclasses import replace

from station.core.biometrics import RATE
from station.live.ears import Ears
from station.live.eyes import Eyes, Sight
from station.live.walkup import Phase
from station.media.devices import Frame, Sound
from station.media.scenes import Scene, room_noise, stage


class Stage:
    def __init__(self, station, activity, *, rate=25):
        self.station, self.activity, self.rate = station, activity, rate
        self.eyes, self.ears = Eyes(station.method), Ears()
        self.camera_problem = self.microphone_problem = ""
        self.ticks = 0
        self.states = []
        """Every change, as (time, state)."""

    @property
    def now(self):
        return self.ticks / self.rate

    def play(self, take, *, lead=0.6, tail=1.0, until=None):
        """The states that it brought about. `until` cuts it short, in seconds from its start."""
        scene = stage(take, lead=lead, tail=tail)
        return self._run(replace(scene, seconds=until or scene.seconds))

    def pause(self, seconds):
        return self._run(Scene(seconds))

    def _run(self, scene):
        scene, first = replace(scene, start=self.now), len(self.states)
        while self.now < scene.end:
            self._tell(self._look(Frame(scene.frame(self.now + 1e-6).image, self.now)))
            start, end = (tick * RATE // self.rate for tick in (self.ticks, self.ticks + 1))
            audio = room_noise(start, 0 if self.microphone_problem else end - start)
            scene.sound_into(audio, start / RATE)
            for hearing in self.ears.listen(Sound(audio, start / RATE)):
                self._tell(replace(hearing, problem=self.microphone_problem))
            self.ticks += 1
        return [state for _, state in self.states[first:]]

    def _look(self, frame):
        if self.eyes.method is not self.station.method:
            self.eyes = Eyes(self.station.method)
        if self.camera_problem:
            return Sight(frame.time, self.eyes.method, problem=self.camera_problem)
        return self.eyes.look(frame)

    def _tell(self, observation):
        self.activity.observe(observation)
        if not self.states or self.states[-1][1] is not self.activity.state:
            self.states.append((self.now, self.activity.state))


def decisions(states):
    return [state.result for state in states if state.phase is Phase.DECIDED]
