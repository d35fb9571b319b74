"""The one PortAudio that microphones and the speaker share. It is not safe across threads."""

import atexit
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from station.errors import DeviceError
from station.media.capture import release_all
from station.media.devices import distinct

_WAIT_SECONDS = 2.0
_lock = threading.Lock()
_streams: set[Any] = set()


@contextmanager
def library() -> Iterator[Any]:
    """Exclusive use of `sounddevice`, with as fresh a list of devices as can be had."""
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError(
            "The PortAudio library is missing. Install it (libportaudio2 on Debian and Ubuntu, "
            "portaudio elsewhere)."
        ) from error
    # Exit handlers run last first, and streams must close before sounddevice's ends PortAudio.
    atexit.unregister(release_all)
    atexit.register(release_all)
    if not _lock.acquire(timeout=_WAIT_SECONDS):
        raise DeviceError("The sound system is not answering. Try again, or restart the station.")
    try:
        # PortAudio lists devices only as it starts, and restarting it closes every stream.
        if not _streams:
            if sounddevice._initialized:
                sounddevice._terminate()
            sounddevice._initialize()
        yield sounddevice
    except sounddevice.PortAudioError as error:
        raise DeviceError(
            f"The sound device cannot be used ({error.args[0]}). Check that it is plugged in, "
            "and close other programs that use it."
        ) from error
    finally:
        _lock.release()


def inputs(sounddevice: Any) -> dict[str, dict[str, Any]]:
    """Input devices by name, under the default host API: Windows lists each under four."""
    devices = [
        device
        for device in sounddevice.query_devices()
        if device["max_input_channels"] and device["hostapi"] == sounddevice.default.hostapi
    ]
    # ALSA ends a name with the card's number, which changes with replugging.
    names = distinct(re.sub(r" \(hw:\d+,\d+\)$", "", device["name"]) for device in devices)
    return dict(zip(names, devices, strict=True))


def start(stream: Any) -> None:
    """Start a stream. Call this inside `library`, and pass the stream to `close` afterwards."""
    try:
        stream.start()
    except BaseException:
        stream.close()
        raise
    _streams.add(stream)


def close(stream: Any) -> None:
    """Close a stream that `start` started. Call this outside `library`."""
    with _lock:
        stream.close()
        _streams.discard(stream)
