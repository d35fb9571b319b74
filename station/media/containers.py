"""Opening sound and video files with FFmpeg, which is kept to the one file that it is given."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

import av
from av.container import InputContainer

from station.media.kinds import SUFFIXES
from station.media.reading import CUT_SHORT, NOT_MEDIA, opened, refusal

MAX_SECONDS = 600
MAX_FRAME_PIXELS = 8192 * 4352
TOO_LONG = f"is longer than the limit of {MAX_SECONDS // 60} minutes"
DECODER_OPTIONS = {"max_pixels": str(MAX_FRAME_PIXELS)}

_STATE_THEIR_LENGTH = ("mov", "matroska", "flac", "ogg", "wav", "aiff")
_OPTIONS = {
    # No playlists, scripts or picture sequences: these name other files and addresses.
    "format_whitelist": "wav,w64,flac,mp3,aac,ogg,aiff,caf,amr,au,nistsphere,"
    "mov,matroska,avi,asf,mpeg,mpegts,mpegvideo",
    "protocol_whitelist": "none",
}
# A tag that is not UTF-8 must not cost the recording. From version 19, which needs Python 3.12,
# PyAV sees to that itself and has no such option.
_ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "replace"} if int(av.__version__.partition(".")[0]) < 19 else {}
)


class _Source:
    """A file that fails a seek as FFmpeg expects. PyAV prints a traceback for an exception."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.name, self.read, self.tell = file.name, file.read, file.tell

    def seek(self, offset: int, whence: int) -> int:
        try:
            return self._file.seek(offset, whence)
        except OSError:
            return -1


@contextmanager
def open_container(path: Path) -> Iterator[InputContainer]:
    """Open a recording or a video. FFmpeg's errors, also in the block, become `MediaError`."""
    with opened(path) as file:
        if _ends_early(file):
            raise refusal(path, CUT_SHORT)
        file.seek(0)
        try:
            container = av.open(
                cast(BinaryIO, _Source(file)),
                "r",
                container_options=_OPTIONS,
                options=DECODER_OPTIONS,
                **_ANY_TAGS,
            )
        except (av.FFmpegError, OSError) as error:
            is_named = path.suffix.lower() in SUFFIXES
            cause = "is not a recording or a video, or is cut short" if is_named else NOT_MEDIA
            raise refusal(path, cause) from error
        try:
            with container:
                yield container
        except av.FFmpegError as error:
            raise refusal(path, CUT_SHORT) from error


def stated_seconds(container: InputContainer) -> float:
    """The length that the file's header promises, or 0 where FFmpeg has only a guess."""
    kind = container.format.name.split(",")[0]
    # An MP3 with a length in its header also gives its encoder's delay there.
    stated = kind in _STATE_THEIR_LENGTH or (kind == "mp3" and container.start_time)
    return (container.duration or 0) / av.time_base if stated else 0.0


def _ends_early(file: BinaryIO) -> bool:
    """Whether a WAV, AVI, AIFF or Ogg file is cut short, which FFmpeg would not report."""
    head = file.read(8)
    size = file.seek(0, os.SEEK_END)
    if head[:4] in (b"RIFF", b"FORM"):
        stated = int.from_bytes(head[4:], "little" if head[:4] == b"RIFF" else "big")
        # Writers get the header's own length wrong, and put 2 or 4 GB if they cannot seek.
        return size + 64 < stated < 0x7FFF0000
    if head[:4] == b"OggS":
        file.seek(max(0, size - 2**16))
        _, found, page = file.read().rpartition(b"OggS")
        # A page: 22 bytes of header, a count, that many lengths, then the data.
        segments = page[22] if len(page) > 22 else 0
        return bool(found) and len(page) < 23 + segments + sum(page[23 : 23 + segments])
    return False
