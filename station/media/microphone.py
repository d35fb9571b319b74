"""A microphone through PortAudio, opened at its own rate, since many refuse any other."""

import queue
import time
from collections import deque
from typing import Any

import numpy as np
import soxr

from station.core.biometrics import RATE, Array
from station.errors import DeviceError
from station.media import portaudio
from station.media.capture import Capture, Run
from station.media.devices import BACKLOG_SECONDS, Sound

SILENT_SECONDS = 4.0
"""A working microphone hisses, so exact zeros for this long mean that it is muted."""
GATED_SILENT_SECONDS = 60.0
"""The same for one with a noise gate, which gives zeros whenever the room is quiet."""

_BLOCK_SECONDS = 0.02
_BREAK_SECONDS = 0.5
_SILENT = "The microphone gives only silence. Unmute it, and allow this program to use it."


def list_microphones() -> list[str]:
    """Empty where there is no PortAudio."""
    try:
        with portaudio.library() as sounddevice:
            return list(portaudio.inputs(sounddevice))
    except DeviceError:
        return []


class PortAudioMicrophone(Capture):
    """`name` is one from `list_microphones`, or None for the system's default."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__("microphone")
        self._wanted = name or None
        self.name = name or "Microphone"
        self._unread: deque[Sound] = deque(maxlen=round(BACKLOG_SECONDS / _BLOCK_SECONDS))
        self._gate = _Gate()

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
        self._gate.seconds = 0

    def _capture(self, run: Run) -> None:
        blocks: queue.SimpleQueue[tuple[Array, float]] = queue.SimpleQueue()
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
                callback=lambda block, *_: blocks.put((block.copy(), time.monotonic())),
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
        blocks: queue.SimpleQueue[tuple[Array, float]],
        converter: "_Converter",
    ) -> None:
        while not run.stopped.is_set():
            try:
                block, arrival = blocks.get(timeout=0.05)
            except queue.Empty:
                if run.is_stalled or not stream.active:
                    raise DeviceError(self._stalled_message) from None
                continue
            sound = converter.convert(block, arrival)
            with self._changed:
                if run is not self._run:
                    return
                if len(sound.audio):
                    self._unread.append(sound)
                self._gate.hear(not np.ptp(block, axis=0).any(), len(block) / converter.rate)
            run.report(_SILENT if self._gate.is_muted else "")
            # On some systems an unplugged device gives zeros until it is opened again.
            if self._gate.is_muted and converter.seconds > 3 * SILENT_SECONDS:
                return


def _end(sound: Sound) -> float:
    return sound.time + len(sound.audio) / RATE


class _Gate:
    """Tells a muted microphone from a gated one, which has come back from silence before."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._returns = 0

    def hear(self, is_silent: bool, seconds: float) -> None:
        if not is_silent and self.seconds > 0.3:
            self._returns += 1
        self.seconds = self.seconds + seconds if is_silent else 0.0

    @property
    def is_muted(self) -> bool:
        return self.seconds > (GATED_SILENT_SECONDS if self._returns >= 3 else SILENT_SECONDS)


class _Converter:
    """Turns one stream's blocks into mono sound at `RATE`, with the time that it was captured."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.seconds = 0.0
        self._resampler = soxr.ResampleStream(rate, RATE, 1, dtype="float32")
        self._given = 0
        self._origins: deque[float] = deque(maxlen=round(2 / _BLOCK_SECONDS))
        self._power: Array = np.zeros(1)
        self._channel = 0

    def convert(self, block: Array, arrival: float) -> Sound:
        """`block` is (n, channels)."""
        # Blocks come late but never early, so the promptest recent one sets the clock.
        self.seconds += len(block) / self.rate
        self._origins.append(arrival - self.seconds)
        start = min(self._origins) + self._given / RATE
        # Many interfaces have a microphone on only one of two channels.
        self._power = 0.9 * self._power + block.var(axis=0)
        if self._power.max() > 4 * self._power[self._channel]:
            self._channel = int(self._power.argmax())
        audio = self._resampler.resample_chunk(np.ascontiguousarray(block[:, self._channel]))
        self._given += len(audio)
        return Sound(np.clip(audio, -1, 1), start)
