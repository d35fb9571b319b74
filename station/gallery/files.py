"""Writing a file so that it is either whole or not there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from station.errors import GalleryError


@contextmanager
def replacing(path: Path, *, overwrite: bool = True, spare: Path | None = None) -> Iterator[Path]:
    """Yield an empty, owner-only draft, which becomes `path` once the block has succeeded.

    The file `spare`, a gallery's own database, is never replaced.
    """

    def check_vacant() -> None:
        if path.exists() and spare and path.samefile(spare):
            raise GalleryError(f"{path} is the gallery itself; choose another name.")
        if path.exists() and not overwrite:
            raise GalleryError(f"{path} already exists; choose another name.")

    try:
        check_vacant()
        handle, name = tempfile.mkstemp(prefix=".station-", suffix=".part", dir=path.parent)
        os.close(handle)
        draft = Path(name)
        try:
            yield draft
            _flush(draft, os.O_RDWR)
            check_vacant()
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GalleryError(f"Cannot write {path}: {error.strerror}.") from error
    with suppress(OSError):  # Windows and some network drives cannot flush a folder.
        _flush(path.parent, os.O_RDONLY)


def _flush(path: Path, flags: int) -> None:
    handle = os.open(path, flags)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
