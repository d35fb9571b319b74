"""Noticing that a camera's picture stays black, or stays exactly the same."""

from enum import Enum

import cv2
import numpy as np

from station.core.biometrics import Image
from station.media.devices import Frame

FAULT_SECONDS = 2.0
"""How long a fault must last to count. Cameras start dark, until their exposure settles."""

_BLACK_LEVEL = 20
_FLAT_RANGE = 6


class Fault(Enum):
    """What is wrong with a picture. The value tells the operator what to do."""

    BLACK = "The camera shows only black. Open its shutter, or turn on a light."
    FROZEN = "The camera's picture is frozen. Unplug it and plug it in again."


class PictureMonitor:
    """Follows the frames of one opened camera.

    Args:
        may_repeat: Whether equal frames are normal, as in a video file. A real sensor's noise
            makes every frame differ, even of an empty room.
    """

    def __init__(self, *, may_repeat: bool = False) -> None:
        self.is_good = False
        """Whether the last frame showed that the camera works. A first frame cannot."""
        self.seconds = 0.0
        """How long the picture has been as it is now: good, black or frozen."""
        self._may_repeat = may_repeat
        self._previous: Image = np.zeros(0)
        self._fault: Fault | None = None
        self._since = 0.0

    def update(self, frame: Frame) -> Fault | None:
        """Take the next frame, and return the fault that has lasted `FAULT_SECONDS`, if any."""
        sample = frame.image[::8, ::8].copy()
        fault = None
        if _is_black(sample):
            fault = Fault.BLACK
        elif not self._may_repeat and np.array_equal(sample, self._previous):
            fault = Fault.FROZEN
        if fault is not self._fault:
            self._fault, self._since = fault, frame.time
        self.is_good = fault is None and self._previous.size > 0
        self.seconds = frame.time - self._since
        self._previous = sample
        return fault if self.seconds > FAULT_SECONDS else None


def _is_black(image: Image) -> bool:
    """Behind a shutter a camera turns its gain up, so dark, featureless noise is black too."""
    if image.max() <= _BLACK_LEVEL:
        return True
    regions = cv2.resize(image, (8, 6), interpolation=cv2.INTER_AREA).mean(axis=2)
    return bool(regions.max() <= _BLACK_LEVEL and np.ptp(regions) < _FLAT_RANGE)
