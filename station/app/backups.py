"""Daily exports to a folder that the operator chooses, which the recovery key opens."""

import hashlib
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from station.app.link import Link
from station.app.preferences import computer_id
from station.core.progress import Progress, silent
from station.errors import CancelledError, GalleryError, OutOfReachError
from station.gallery import archive
from station.gallery.location import Server
from station.gallery.records import Action
from station.gallery.store import Gallery

KEPT = 7
"""How many daily backups stay. Someone who is erased is in none of them after so many more."""
CHECK_SECONDS = 60
"""How often a running station checks that today has its backup."""
RETRY_SECONDS = 3600.0
"""A backup that failed is tried again after this long."""


class Backups:
    """A gallery's backups, in the folder that the setting `backup_folder` names.

    Of the computers that share a gallery, only the one that chose the folder makes them.
    """

    def __init__(self, gallery: Gallery, link: Link, warn: Callable[[str], None]) -> None:
        self._gallery, self._link, self._warn = gallery, link, warn
        self._failed: tuple[Path, float] | None = None

    @property
    def are_made_elsewhere(self) -> bool:
        """Whether the folder is that of another computer."""
        settings = self._link.settings
        is_shared = isinstance(self._gallery.location, Server) and bool(settings.backup_folder)
        return is_shared and settings.backup_computer != computer_id()

    def files(self) -> dict[date, Path]:
        """This gallery's backups by day, oldest first. Other files in the folder are ignored."""
        if (folder := self._folder()) is None:
            return {}
        found = {}
        with suppress(OSError):  # `make` says what is wrong with the folder.
            for path in sorted(folder.glob(f"station-{self._tag()}-????-??-??.station")):
                with suppress(ValueError):
                    found[date.fromisoformat(path.stem[-10:])] = path
        return found

    def make(self, *, progress: Progress = silent) -> Path:
        """Write today's backup, in place of any earlier one of today, and delete the oldest."""
        if (folder := self._folder()) is None:
            if self.are_made_elsewhere:
                raise GalleryError("Another desk makes the backups; choose a folder to take over.")
            raise GalleryError("No folder is chosen for backups.")
        # It is never created: an unplugged drive's folder would then fill this disk, unnoticed.
        if not os.path.isdir(folder):  # noqa: PTH112 (no OSError for a drive that fails)
            raise GalleryError(f"The backups' folder {folder} is not there, or is out of reach.")
        path = folder / f"station-{self._tag()}-{date.today()}.station"
        key = self._gallery.recovery_key()
        archive.export(self._gallery, path, key, overwrite=True, progress=progress)
        self._gallery.audit.record(Action.BACKED_UP)
        for old in [other for other in self.files().values() if other != path][: 1 - KEPT]:
            with suppress(OSError):
                old.unlink()
        return path

    def make_if_due(self, *, progress: Progress = silent) -> None:
        """Make a backup if today has none. A failure is a warning, at most once an hour."""
        folder = self._folder()
        if folder is None or date.today() in self.files():
            return
        if self._failed and self._failed[0] == folder and time.monotonic() < self._failed[1]:
            return
        try:
            self.make(progress=progress)
        except OutOfReachError:
            pass  # The link has said so, and the next check tries again.
        except GalleryError as error:
            self._failed = folder, time.monotonic() + RETRY_SECONDS
            self._warn(f"Today's backup was not made. {error}")

    @contextmanager
    def in_background(self, on_error: Callable[[Exception], object]) -> Iterator[None]:
        """Make each day's backup on a thread of its own, since a large one takes minutes.

        Leaving the block cancels one that is under way. `on_error` gets any unforeseen fault.
        """
        ended = threading.Event()

        def stop_if_ended(stage: str, done: int, total: int) -> None:
            if ended.is_set():
                raise CancelledError("Stopped.")

        def run() -> None:
            while not ended.is_set():
                try:
                    self.make_if_due(progress=stop_if_ended)
                except CancelledError:
                    break
                except Exception as error:
                    on_error(error)
                ended.wait(CHECK_SECONDS)

        thread = threading.Thread(target=run, name="backups", daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    def _folder(self) -> Path | None:
        chosen = self._link.read_settings().backup_folder
        is_ours = chosen and self._gallery.location and not self.are_made_elsewhere
        return Path(chosen) if is_ours else None

    def _tag(self) -> str:
        """Tells galleries apart that share a folder, and gives nothing of the key away."""
        return hashlib.sha256(f"backup {self._gallery.recovery_key()}".encode()).hexdigest()[:8]
