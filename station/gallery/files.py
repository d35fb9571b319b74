"""Writing a file so that it is either whole or not there."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import sqlcipher3

from station.errors import GalleryError


@contextmanager
def replacing(path: Path, *, overwrite: bool = True, spare: Path | None = None) -> Iterator[Path]:
    """Yield an empty, owner-only draft, which becomes `path` once the block has succeeded.

    The file `spare`, a gallery's own database, is never replaced. Drafts that killed programs left
    in the same folder are deleted.
    """

    def check_vacant() -> None:
        if path.exists() and spare and path.samefile(spare):
            raise GalleryError(f"{path} is the gallery itself; choose another name.")
        if path.exists() and not overwrite:
            raise GalleryError(f"{path} already exists; choose another name.")

    try:
        check_vacant()
        _clear_drafts(path.parent)
        draft = path.parent / f".station-{secrets.token_hex(8)}.part"
        with _claiming(draft):
            draft.touch(mode=0o600, exist_ok=False)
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


def _clear_drafts(folder: Path) -> None:
    for draft in folder.glob(".station-*.part"):
        with suppress(OSError), _claiming(draft) as is_abandoned:
            if is_abandoned:
                draft.unlink()


@contextmanager
def _claiming(draft: Path) -> Iterator[bool]:
    """Try to lock a draft, and yield whether that worked. Its writer holds the lock until the end.

    The lock is an empty database beside it, which works on every system and dies with its process.
    """
    path, is_claimed = draft.with_suffix(".lock"), False
    with ExitStack() as held:
        with suppress(sqlcipher3.Error):
            lock = held.enter_context(closing(sqlcipher3.connect(str(path.absolute()), timeout=0)))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            is_claimed = True
        try:
            yield is_claimed
        finally:
            held.close()
            if not draft.exists():
                with suppress(OSError):
                    path.unlink()


def _flush(path: Path, flags: int) -> None:
    handle = os.open(path, flags)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
