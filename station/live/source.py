"""Where visitors come from: real devices, or a demo that plays people to replayed ones."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from station.core.biometrics import Take
from station.live.activity import Activity
from station.media.devices import Camera, Microphone


class DigitStatus(Enum):
    """Whether visitors must say the digits that they are shown, and if not, why."""

    IN_FORCE = auto()
    NO_MODEL = auto()
    TURNED_OFF = auto()
    NO_PROMPT = auto()
    """The people are recordings, which were made without this prompt."""


@dataclass(eq=False)
class CaptureSource:
    """A camera and a microphone, and what holds for the people in front of them."""

    camera: Camera
    microphone: Microphone
    is_real: bool = True
    """Whether these are the computer's own devices, which Settings can change."""
    is_synthetic: bool = False
    """Whether the people are generated, so that error rates on them mean nothing."""
    check_liveness: bool = True
    """False where the people are still pictures."""
    check_digits: bool = True
    """False where the people cannot say what they are asked to."""
    notice: str = ""
    """What the operator must know about this source for as long as it is in use."""
    caption: str = ""
    """What is happening in front of the camera now, if the source knows."""
    example: Callable[[], Take] | None = None
    """Makes a take of an enrolled person, if the source has one."""

    def digit_status(self, *, has_model: bool, is_on: bool) -> DigitStatus:
        """The status here, given whether the digit model is installed and the setting is on."""
        if not self.check_digits:
            return DigitStatus.NO_PROMPT
        if not is_on:
            return DigitStatus.TURNED_OFF
        return DigitStatus.IN_FORCE if has_model else DigitStatus.NO_MODEL

    def follow(self, activity: Activity | None) -> None:
        """Be told what the devices serve from now on. Real people read the screen themselves."""

    def close(self) -> None:
        """Stop any work of the source's own."""
