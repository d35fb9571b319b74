"""Where a gallery is kept: opening it, its recovery key, and moving it through an export."""

from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from station.app.guard import Ask, Guard
from station.app.inputs import PathLike
from station.app.preferences import desk_name
from station.core.folders import gallery_folder
from station.core.progress import Progress, silent
from station.errors import GalleryError, NoGalleryError
from station.gallery import archive, keys
from station.gallery.files import replacing
from station.gallery.records import Action, Restored
from station.gallery.store import Gallery


def has_gallery(folder: PathLike | None) -> bool:
    """Whether there is a gallery in `folder`, or for None the user's own."""
    return Gallery.exists(_folder(folder))


def open_gallery(folder: PathLike | None, *, create: bool) -> Gallery:
    """The gallery in `folder`, or the user's own.

    Without `create`, the user's own counts as empty until someone is enrolled in it. A named
    folder that holds none is an error, since its name is most likely mistyped.
    """
    if create or has_gallery(folder):
        gallery = Gallery.open(_folder(folder))
        gallery.audit.desk_name = desk_name
        return gallery
    if folder is not None:
        raise NoGalleryError(f"There is no gallery in {folder}.")
    return Gallery.temporary()


def require_operator(named: PathLike | None, ask: Ask | None) -> None:
    """Ask for the operator's passphrase of the user's own gallery, and of any that is `named`.

    It guards what serves every gallery of this computer. Naming another must not get round it.
    """
    stored = set()
    for where in {None, named}:
        with open_gallery(where, create=False) as gallery:
            stored.add(gallery.settings().passphrase_hash)
    for passphrase_hash in stored:
        Guard(partial(str, passphrase_hash), ask).require()


def restore_into(
    folder: PathLike | None,
    file: PathLike,
    passphrase: str,
    *,
    ask: Ask,
    bring_back_removed: bool = False,
    progress: Progress = silent,
) -> Restored:
    """As `Storage.restore`, but a gallery is created only once the export has proved good.

    `ask` returns the operator's passphrase, if the gallery has one.
    """
    with ExitStack() as opened:

        def open_target() -> Gallery:
            return opened.enter_context(open_gallery(folder, create=True))

        existing = open_target() if has_gallery(folder) else None
        if existing is not None:
            Guard(lambda: existing.settings().passphrase_hash, ask).require()
        return archive.restore(
            existing or open_target,
            Path(file),
            passphrase,
            bring_back_removed=bring_back_removed,
            progress=progress,
        )


def notes_on(restored: Restored) -> list[str]:
    """What an operator must know of a restore besides its counts, a sentence each."""
    notes = [
        f"ID {old} of the export is ID {new} here." for old, new in restored.renumbered.items()
    ]
    notes += [
        f"ID {id} did not get the export's reference, which someone else here has."
        for id in restored.references_not_taken
    ]
    if restored.settings_not_taken:
        notes.append(f"These settings were not taken: {', '.join(restored.settings_not_taken)}.")
    if count := restored.samples_not_taken:
        notes.append(f"Samples left out because no consent covers them: {count}.")
    return notes


def describe_key_storage() -> str:
    """Where the key of a new gallery would be kept on this machine."""
    return keys.describe_key_storage()


def recover_key(folder: PathLike | None, recovery_key: str) -> None:
    """Put a recovery key in the place of a gallery's lost key."""
    keys.recover(_folder(folder), recovery_key)


def require_strong(passphrase: str) -> None:
    """Refuse an export's passphrase that is among the first million that anyone would try."""
    from zxcvbn import zxcvbn

    judged = passphrase.strip()[:64]  # Judging takes quadratic time.
    if len(judged) < 8 or zxcvbn(judged, ["station", "gallery", "export"])["score"] < 2:
        raise GalleryError("That passphrase is too easy to guess. Use several unrelated words.")


class Storage:
    """A desk's gallery as a whole."""

    def __init__(self, gallery: Gallery, guard: Guard) -> None:
        self._gallery, self._guard = gallery, guard

    @property
    def folder(self) -> Path | None:
        """None for a gallery that is only in memory."""
        return self._gallery.folder

    @property
    def is_saved(self) -> bool:
        """False for a gallery that is only in memory."""
        return self.folder is not None

    def recovery_key(self) -> str:
        """What opens the gallery if this computer loses its key. Keep it away from here."""
        self._guard.require()
        key = self._gallery.recovery_key()
        with suppress(GalleryError):  # A failing disk is just when the key is needed.
            self._gallery.audit.record(Action.SHOWED_KEY)
        return key

    def save_recovery_key(self, file: PathLike) -> None:
        """Write it to a text file that only this user can read."""
        with replacing(Path(file), spare=self._gallery.database.path) as draft:
            draft.write_text(self.recovery_key() + "\n", encoding="ascii")

    def export(
        self,
        file: PathLike,
        passphrase: str,
        *,
        overwrite: bool = False,
        progress: Progress = silent,
    ) -> int:
        """Write everything but the templates to one encrypted file. Returns how many people.

        Args:
            file: It appears whole or not at all.
            passphrase: Nothing else opens the file. A trivial one is refused.
            overwrite: Replace the file if it exists.
            progress: Called with (stage, done, total).
        """
        self._guard.require()
        require_strong(passphrase)
        count = archive.export(
            self._gallery, Path(file), passphrase, overwrite=overwrite, progress=progress
        )
        with suppress(GalleryError):  # A gallery that cannot be written must still be saved.
            self._gallery.audit.record(Action.EXPORTED, details=["gallery"])
        return count

    def restore(
        self,
        file: PathLike,
        passphrase: str,
        *,
        bring_back_removed: bool = False,
        progress: Progress = silent,
    ) -> Restored:
        """Add what an export has and the gallery lacks. Nobody is removed.

        Args:
            file: Made by `export`.
            passphrase: The one that it was made with. For a backup, the recovery key.
            bring_back_removed: Also restore people and samples that were erased here.
            progress: Called with (stage, done, total).
        """
        self._guard.require()
        return archive.restore(
            self._gallery,
            Path(file),
            passphrase,
            bring_back_removed=bring_back_removed,
            progress=progress,
        )


def _folder(folder: PathLike | None) -> Path:
    if folder == "":
        raise GalleryError("The gallery's path is empty.")
    return gallery_folder() if folder is None else Path(folder)
