"""The desk of guest mode. Its gallery is in memory, and it erases each guest in time."""

import threading
from contextlib import suppress
from pathlib import Path

from station.app.consent import GUEST_SETTINGS
from station.app.desk import Desk
from station.app.guard import Guard
from station.app.models import Warn
from station.app.people import People
from station.errors import GalleryError
from station.gallery.records import Person
from station.gallery.store import Gallery

SWEEP_SECONDS = 1.0
"""How soon after their consent has ended a guest is erased. They are no longer matched at once."""


class GuestDesk(Desk):
    """A desk that makes its own empty gallery, and cannot be given another.

    So nothing that is done at it can reach a real gallery, or its history, events or backups.

    Args:
        models: As for `station.open`.
        method: As for `station.open`.
        warn: As for `station.open`.
        passphrase_hash: That of the real gallery, whose operator also guards this one.
    """

    def __init__(self, *, models: Path, method: str, warn: Warn, passphrase_hash: str = "") -> None:
        gallery = Gallery.temporary()
        gallery.configure(passphrase_hash=passphrase_hash, **GUEST_SETTINGS)
        super().__init__(gallery, models=models, method=method, warn=warn)
        # A guest's erasure must not wait for the operator's passphrase.
        self._unguarded = People(gallery, Guard(lambda: ""))
        self._closed = threading.Event()
        self._sweeper = threading.Thread(target=self._sweep, name="guests", daemon=True)
        self._sweeper.start()

    def erase(self, guest: Person) -> None:
        """Erase a guest with their samples and history, unless they are gone already."""
        try:
            self._unguarded.remove(guest)
        except GalleryError:
            if any(person.id == guest.id for person in self.people):
                raise

    def close(self) -> None:
        """Erase everyone."""
        self._closed.set()
        self._sweeper.join()
        super().close()

    def _sweep(self) -> None:
        while not self._closed.wait(SWEEP_SECONDS):
            with suppress(GalleryError):  # Someone else erased a guest first. The rest are next.
                self._unguarded.remove_expired()
