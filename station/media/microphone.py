"""A microphone through PortAudio, opened at its own rate, since many refuse any other."""

import queue
import statistics
import time
from collections import deque
from typing import Any, NamedTuple

import numpy as np
import soxr

from station.core.biometrics import RATE, Array
from station.errors import DeviceError
from station.media import portaudio
from station.media.capture import Capture, Run
from station.media.devices import BACKLOG_SECONDS, Sound

REOPEN_SECONDS = 30.0
"""After exact zeros for this long it is opened again, in case it was unplugged unnoticed."""

_BLOCK_SECONDS = 0.02
_BREAK_SECONDS = 0.5
_MAX_AGE_SECONDS = 1.0


class _Block(NamedTuple):
    """What one call from PortAudio delivers."""

    samples: Array
    """(n, channels)."""
    arrival: float
    """When the call came, by `time.monotonic()`."""
    age: float
    """How long before the call the first sample was captured, or 0 if that is not known."""


def list_microphones() -> list[str]:
    """The microphones' names. The list is empty where PortAudio is not installed."""
    try:
        with portaudio.library() as sounddevice:
            return list(portaudio.inputs(sounddevice))
    except DeviceError:
        return []


class PortAudioMicrophone(Capture):
    """A `Microphone` that captures on a thread of its own.

    Args:
        name: A name from `list_microphones`, or None for the system's default.
    """

    def __init__(self, name: str | None = None) -> None:
        super().__init__("microphone")
        self._wanted = name or None
        self.name = name or "Microphone"
        self._unread: deque[Sound] = deque(maxlen=round(BACKLOG_SECONDS / _BLOCK_SECONDS))

    def read(self) -> Sound:
        """Sound from after a reconnection waits for the next read, so that times stay true."""
        with self._changed:
            if not self._unread:
                return Sound(np.zeros(0, np.float32), time.monotonic())
            sounds = [self._unread.popleft()]
            while self._unread and self._unread[0].time - _end(sounds[-1]) < _BREAK_SECONDS:
                sounds.append(self._unread.popleft())
        return Sound(np.concatenate([sound.audio for sound in sounds]), sounds[0].time)

    def _forget(self) -> None:
        self._unread.clear()

    def _capture(self, run: Run) -> None:
        blocks: queue.SimpleQueue[_Block] = queue.SimpleQueue()
        with portaudio.library() as sounddevice:
            device = self._choose(sounddevice)
            rate = device["default_samplerate"]
            stream = sounddevice.InputStream(
                device=device["index"],
                samplerate=rate,
                channels=min(2, device["max_input_channels"]),
                dtype="float32",
                blocksize=round(rate * _BLOCK_SECONDS),
                # Room for the callback to wait its turn while Python is busy.
                latency=0.2,
                callback=lambda samples, _, times, __: blocks.put(
                    _Block(samples.copy(), time.monotonic(), _age(times))
                ),
            )
            portaudio.start(stream)
        try:
            self._watch(run, stream, blocks, _Converter(rate))
        finally:
            portaudio.close(stream)

    def _choose(self, sounddevice: Any) -> dict[str, Any]:
        devices = portaudio.inputs(sounddevice)
        if self._wanted is None:
            if not devices:
                raise DeviceError("No microphone was found. Plug one in.")
            default = sounddevice.default.device[0]
            self.name = min(devices, key=lambda name: devices[name]["index"] != default)
        elif self._wanted not in devices:
            raise DeviceError(f"{self._wanted} is not connected. Plug it in, or choose another.")
        return devices[self.name]

    def _watch(
        self,
        run: Run,
        stream: Any,
        blocks: queue.SimpleQueue[_Block],
        converter: "_Converter",
    ) -> None:
        while not run.stopped.is_set():
            try:
                block = blocks.get(timeout=0.05)
            except queue.Empty:
                if run.is_stalled or not stream.active:
                    raise DeviceError(self._stalled_message) from None
                continue
            sound = converter.convert(block)
            with self._changed:
                if run is not self._run:
                    return
                if len(sound.audio):
                    self._unread.append(sound)
            run.report()
            if converter.silent_seconds > REOPEN_SECONDS:
                return


def _age(times: Any) -> float:
    """The age of a block by PortAudio's own clock, which need not be Python's.

    Windows' MME and DirectSound give no capture time, and older WASAPI gives one in the future.
    """
    age: float = times.currentTime - times.inputBufferAdcTime
    return age if times.inputBufferAdcTime and 0 < age < _MAX_AGE_SECONDS else 0.0


def _end(sound: Sound) -> float:
    return sound.time + len(sound.audio) / RATE


class _Converter:
    """Turns one stream's blocks into mono sound at `RATE`, with the time that it was captured."""

    def __init__(self, rate: float) -> None:
        self.silent_seconds = 0.0
        """How long the stream has given only silence."""
        self._rate = rate
        self._seconds = 0.0
        self._resampler = soxr.ResampleStream(rate, RATE, 1, dtype="float32")
        self._given = 0
        # When the stream began, as each recent block's arrival and reported age would have it.
        self._by_arrival: deque[float] = deque(maxlen=round(2 / _BLOCK_SECONDS))
        self._by_age = self._by_arrival.copy()
        self._power: Array = np.zeros(1)
        self._channel = 0

    def convert(self, block: _Block) -> Sound:
        """The next stretch of sound. It may be empty, since the resampler holds some back."""
        seconds = len(block.samples) / self._rate
        start = self._origin(block, seconds) + self._given / RATE
        samples = block.samples
        if np.ptp(samples, axis=0).any():
            self.silent_seconds = 0.0
        else:
            # Some muted devices give a constant other than zero.
            samples = np.zeros_like(samples)
            self.silent_seconds += seconds
        # Many interfaces have a microphone on only one of two channels.
        self._power = 0.9 * self._power + samples.var(axis=0)
        if self._power.max() > 4 * self._power[self._channel]:
            self._channel = int(self._power.argmax())
        audio = self._resampler.resample_chunk(np.ascontiguousarray(samples[:, self._channel]))
        self._given += len(audio)
        return Sound(np.clip(audio, -1, 1), start)

    def _origin(self, block: _Block, seconds: float) -> float:
        """When the stream's first sample was captured, given one more block of `seconds`."""
        self._by_age.append(block.arrival - max(block.age, seconds) - self._seconds)
        self._seconds += seconds
        self._by_arrival.append(block.arrival - self._seconds)
        # Reported ages jitter, hence the median. And no block arrives before it is captured, so
        # the promptest one sets a limit, which is all there is to go by when no age is reported.
        return min(statistics.median(self._by_age), *self._by_arrival)
