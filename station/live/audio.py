"""From a microphone's sound to timed speech, and to the waveform that the window draws."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from station.core.biometrics import RATE, Array, Audio
from station.engine.liveness import Delay
from station.live.guidance import Cue, Message
from station.live.view import FRAMES, SECONDS, SILENCE, LiveView
from station.media.devices import Sound
from station.voice.endpoint import HISTORY, Endpointer, Utterance
from station.voice.mfcc import mfcc
from station.voice.spectrum import FRAMES_PER_SECOND, HOP

BREAK_SECONDS = 0.5
"""Sound that comes this much later than was due starts a new stream."""
LOUD_ROOM = -30
"""A background louder than this, in dBFS, gets a hint even when nobody speaks."""
LEAST_SNR = 10
"""Speech that stands less far above the background, in dB, gets a hint."""


@dataclass(frozen=True, eq=False)
class Speech:
    """An utterance, whole or so far. It holds at least one frame of speech."""

    audio: Audio
    spoken: Array
    """For each `HOP` samples of `audio`, whether they are speech."""
    start: float
    """When `audio` begins."""
    ended: bool

    @property
    def end(self) -> float:
        return self.start + len(self.spoken) / FRAMES_PER_SECOND

    @cached_property
    def times(self) -> Array:
        """The time of each frame of speech."""
        return self.start + np.flatnonzero(self.spoken) / FRAMES_PER_SECOND

    def since(self, time: float) -> "Speech | None":
        """The part from `time` on, or None if that holds no speech."""
        cut = max(round((time - self.start) * FRAMES_PER_SECOND), 0)
        if not self.spoken[cut:].any():
            return None
        start = self.start + cut / FRAMES_PER_SECOND
        return Speech(self.audio[cut * HOP :], self.spoken[cut:], start, self.ended)


@dataclass(frozen=True, eq=False)
class AudioObservation:
    """What the microphone had picked up by `time`."""

    time: float
    speech: Speech | None = None
    """What is being said, or has just ended."""
    is_silent: bool = False
    """Whether the newest sound was all zeros: the microphone is muted, or suppresses noise."""
    problem: str = ""
    """What is wrong with the microphone."""
    delay: Delay | None = None
    """What is known of how far this microphone and the camera are out of step."""


class AudioAnalyzer:
    """Finds speech in one stream. Not thread-safe, but any thread may read `view` and `hint`."""

    def __init__(self) -> None:
        self._endpointer = Endpointer()
        self.reset()

    def reset(self) -> None:
        """Forget all that was heard."""
        self._endpointer.reset()
        self._fed = 0
        self._origin = 0.0
        self._shown = 0
        self.view = LiveView()
        """Only the fields on sound are filled in."""
        self.hint: Message | None = None

    def analyze(self, sound: Sound) -> list[AudioObservation]:
        """Take the next sound. Returns each utterance that ended in it, then the one under way."""
        audio = sound.audio
        if len(audio):
            if abs(sound.time - self._fed / RATE - self._origin) > BREAK_SECONDS:
                self.reset()
            self._origin = sound.time - self._fed / RATE
        now = sound.time + len(audio) / RATE
        observations = []
        # In pieces, so that the endpointer still remembers each utterance that it reports.
        for piece in np.split(audio, range(RATE, len(audio), RATE)):
            self._fed += len(piece)
            while utterance := self._endpointer.feed(piece):
                observations.append(AudioObservation(now, self._speech(utterance, ended=True)))
                piece = piece[:0]
        current = self._endpointer.current()
        speech = self._speech(current, ended=False) if current else None
        observations.append(AudioObservation(now, speech, sound.is_silent))
        self._draw()
        return observations

    def _speech(self, utterance: Utterance, *, ended: bool) -> Speech | None:
        _, spoken = self._endpointer.recent(HISTORY / FRAMES_PER_SECOND)
        spoken = spoken[utterance.start // HOP - self._fed // HOP :][: len(utterance.audio) // HOP]
        start = self._origin + utterance.start / RATE
        return Speech(utterance.audio, spoken, start, ended).since(start)

    def _draw(self) -> None:
        fresh = min(self._fed // HOP - self._shown, FRAMES - 2)
        if not fresh:
            return
        self._shown = self._fed // HOP
        audio, spoken = self._endpointer.recent(SECONDS)
        waveform, speech = np.zeros(SECONDS * RATE, np.float32), np.zeros(FRAMES, bool)
        waveform[-len(audio) :], speech[-len(spoken) :] = audio, spoken
        # A frame spans two and a half hops.
        cepstra = np.concatenate([self.view.mfcc[fresh:], mfcc(waveform[-(fresh + 2) * HOP :])])
        level = _decibels(float(waveform[-5 * HOP :].var()))
        self.view = replace(self.view, waveform=waveform, speech=speech, mfcc=cepstra, level=level)
        if self._shown % 50 < fresh:
            self.hint = Message(Cue.TOO_NOISY) if _noisy(audio, spoken) else None


def _noisy(audio: Audio, spoken: Array) -> bool:
    powers = audio.reshape(-1, HOP).var(axis=1)
    floor = _decibels(float(np.sort(powers)[len(powers) // 10]))
    drowned = spoken.any() and _decibels(float(powers[spoken].mean())) < floor + LEAST_SNR
    return bool(drowned or (floor > LOUD_ROOM and not spoken.any()))


def _decibels(power: float) -> float:
    return 10 * float(np.log10(max(power, 10 ** (SILENCE / 10))))
