"""Failures that an operator can act on. Each message is one sentence that names the cause."""

from station.core import wording
from station.core.reasons import Reason


class StationError(Exception):
    """Shown to the user as it stands, with no traceback."""


class MediaError(StationError):
    """A file cannot be read, or is past a stated limit."""


class DeviceError(StationError):
    """A camera or a microphone is missing or has stopped."""


class AcquisitionError(StationError):
    """A take holds no usable face, speech or iris."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(wording.clause(reason))
        self.reason = reason


class EnrollmentError(StationError):
    """What was offered may not be stored, and nothing was."""


class UnconfirmedError(EnrollmentError):
    """The station cannot tell that this is the same person. The operator may confirm it."""


class GalleryError(StationError):
    """The gallery cannot be opened, or cannot be changed as asked."""


class NoGalleryError(GalleryError):
    """The folder that was named holds no gallery."""


class KeyMissingError(GalleryError):
    """The gallery is there but its key is not at hand. The recovery key opens it."""


class OutOfReachError(GalleryError):
    """The gallery's server is down, silent or cut off. Trying again later may succeed."""


class MovedError(GalleryError):
    """The gallery was here, and has been moved."""


class NameTakenError(GalleryError):
    """Someone of that name is enrolled already."""


class LockedError(StationError):
    """The operator's passphrase is needed, or was wrong."""


class ModelError(StationError):
    """A pretrained network is missing, damaged or out of reach."""


class CancelledError(StationError):
    """The operator stopped long work."""
