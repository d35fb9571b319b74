"""Compiled networks on disk, one under each name. Losing one costs only time."""

import zlib
from contextlib import suppress
from pathlib import Path

from station.core.folders import cache_folder


def recall(name: str, recipe: object) -> bytes | None:
    """What was remembered for this very recipe, unless a single bit of it has changed."""
    with suppress(OSError):
        for path in _folder().glob(f"{name}.*"):
            if _path(name, recipe, content := path.read_bytes()) == path:
                return content
    return None


def remember(name: str, recipe: object, content: bytes) -> None:
    """Keep `content` in place of whatever had this name, if the folder can be written."""
    with suppress(OSError):
        _folder().mkdir(parents=True, exist_ok=True)
        for old in _folder().glob(f"{name}.*"):
            old.unlink()
        # A file that is cut short by a crash or a full disk no longer fits its name.
        _path(name, recipe, content).write_bytes(content)


def _path(name: str, recipe: object, content: bytes) -> Path:
    return _folder() / f"{name}.{zlib.crc32(content, zlib.crc32(repr(recipe).encode())):08x}"


def _folder() -> Path:
    return cache_folder() / "networks"
