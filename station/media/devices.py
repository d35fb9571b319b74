"""What a camera and a microphone are, whether real or replayed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from station.core.biometrics import Audio, Image

BACKLOG_SECONDS = 600
"""A microphone that nobody reads keeps this much of its newest sound."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture from a camera."""

    image: Image
    """Shared by all who ask for it: copy it before drawing on it."""
    time: float
    """When it was captured, by `time.monotonic()`."""


@dataclass(frozen=True, eq=False)
class Sound:
    """An unbroken stretch of audio from a microphone."""

    audio: Audio
    time: float
    """When its first sample was captured, on the clock of `Frame.time`."""

    @property
    def is_silent(self) -> bool:
        """Whether it holds nothing but exact zeros.

        A muted microphone gives these, but so does one that suppresses noise, in a quiet room.
        They show a fault only while someone has been asked to speak.
        """
        return not self.audio.any()


class Device(Protocol):
    """What cameras and microphones have in common."""

    @property
    def name(self) -> str:
        """The name of the device in use. An automatic choice may change it while it runs."""

    @property
    def problem(self) -> str:
        """What is wrong and what to do about it, or an empty string while it works."""

    def start(self) -> None:
        """Returns at once, and does nothing if it is started. A failure shows in `problem`."""

    def stop(self) -> None:
        """Releases the device and drops what is unread. Returns at once, and may be repeated."""


class Camera(Device, Protocol):
    def latest(self) -> Frame | None:
        """The newest frame, if the camera is giving any. Never blocks."""

    def wait(self, after: float, timeout: float) -> Frame | None:
        """The newest frame once its time is past `after`, or None after `timeout` seconds."""


class Microphone(Device, Protocol):
    def read(self) -> Sound:
        """The audio captured since the last read, which may be empty. Never blocks."""


def distinct(names: Iterable[str]) -> list[str]:
    """Number repeated names, so that a second device of one model becomes "Name (2)"."""
    seen = Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return numbered
