"""Compiled networks on disk, one under each name. Losing one costs only time."""

import mmap
import zlib
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from station.core.folders import cache_folder


def recall(name: str, recipe: object) -> mmap.mmap | None:
    """What was remembered for this very recipe, unless a single bit of it has changed.

    It is mapped, not read, so that the parts which are no longer needed take no memory.
    """
    with suppress(OSError, ValueError):  # An empty file cannot be mapped.
        for path in _folder().glob(f"{name}.*"):
            with path.open("rb") as file:
                content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            if _path(name, recipe, content) == path:
                return content
    return None


def remember(name: str, recipe: object, content: bytes) -> None:
    """Keep `content` in place of whatever had this name, if the folder can be written."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        for old in _folder().glob(f"{name}.*"):
            with suppress(OSError):  # Windows keeps a file that another program has mapped.
                old.unlink()
        # Never written in place, for the same reason. A file that is cut short fits no name.
        draft = _folder() / f"{name}.{uuid4().hex}"
        draft.write_bytes(content)
        draft.replace(_path(name, recipe, content))


def _path(name: str, recipe: object, content: bytes | mmap.mmap) -> Path:
    return _folder() / f"{name}.{zlib.crc32(content, zlib.crc32(repr(recipe).encode())):08x}"


def _folder() -> Path:
    return cache_folder() / "networks"
