"""Playing a recording aloud, so that the station can tell its own sound from a visitor's."""

import math
import time
from contextlib import suppress
from typing import Any

import numpy as np
import soxr

from station.core.biometrics import RATE, Audio
from station.errors import DeviceError
from station.media import portaudio
from station.media.capture import Run, spawn

ECHO_SECONDS = 0.5
"""How long a room rings, and a microphone's buffer holds the sound, after it has been played."""

_BLOCK_SECONDS = 0.05
_playing: dict[Run, bool] = {}
"""Whether each is speech."""
_quiet_from = -math.inf


def play(audio: Audio, *, is_speech: bool = True) -> None:
    """Start playing on the default output, in place of whatever is playing.

    Args:
        audio: At 16 kHz.
        is_speech: Whether it could be taken for a visitor's voice. Only then is `is_playing` true,
            which keeps the station from listening.
    """
    stop()
    with portaudio.library() as sounddevice:
        if sounddevice.default.device[1] < 0:
            raise DeviceError("No speaker was found. Plug in a speaker or headphones.")
        stream = sounddevice.OutputStream(channels=1, dtype="float32", latency=0.1)
        portaudio.start(stream)
    run = Run()
    _playing[run] = is_speech
    spawn("speaker", run, lambda: _feed(run, stream, audio, sounddevice.PortAudioError))


def stop() -> None:
    """Stop whatever is playing."""
    for run in _playing.copy():
        run.stopped.set()


def is_playing() -> bool:
    """True from when speech is played until its echo has died away."""
    # An output that hangs must not keep the station deaf.
    speech = [run for run, is_speech in _playing.copy().items() if is_speech]
    return any(not run.is_stalled for run in speech) or time.monotonic() < _quiet_from


def _feed(run: Run, stream: Any, audio: Audio, unplugged: type[Exception]) -> None:
    global _quiet_from
    try:
        samples = soxr.resample(audio.astype(np.float32), RATE, stream.samplerate)
        # Closing discards what is still in the buffer, so that had better be silence.
        samples = np.pad(samples, (0, round((stream.latency + _BLOCK_SECONDS) * stream.samplerate)))
        step = round(_BLOCK_SECONDS * stream.samplerate)
        with suppress(unplugged):
            for start in range(0, len(samples), step):
                if run.stopped.is_set():
                    break
                stream.write(samples[start : start + step])
                run.report()
    finally:
        portaudio.close(stream)
        if _playing[run]:
            _quiet_from = time.monotonic() + ECHO_SECONDS
        del _playing[run]
