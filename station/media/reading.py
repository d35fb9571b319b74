"""Opening a user's file, with every refusal worded the same way."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from station.errors import MediaError

CUT_SHORT = "is cut short or damaged"
NOT_MEDIA = "is not a photo, a recording or a video"


def refusal(path: Path, cause: str) -> MediaError:
    """The error "PATH CAUSE.", with line breaks and control characters in the path escaped."""
    name = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(path))
    return MediaError(f"{name} {cause}.")


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """Open an ordinary file for reading, or raise a `MediaError` that says why not.

    Decoders get the open file, never its name, which FFmpeg would take for an address.
    """
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise refusal(path, "is a folder, not a file")
        if not stat.S_ISREG(status.st_mode):
            raise refusal(path, "is not an ordinary file")
        if status.st_size == 0:
            raise refusal(path, "is empty")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise refusal(path, "does not exist") from None
    except OSError as error:
        raise refusal(path, f"cannot be read: {error.strerror}") from error
