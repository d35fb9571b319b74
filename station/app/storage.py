"""Where a gallery is kept: opening it, its recovery key, moving it, and exports."""

from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from station.app import connection
from station.app.guard import Ask, Guard
from station.app.inputs import PathLike
from station.app.link import Link
from station.app.preferences import computer_id, desk_name
from station.core.folders import gallery_folder
from station.core.progress import Progress, silent
from station.errors import GalleryError, KeyMissingError, MovedError, NoGalleryError
from station.gallery import archive, keys, moving, opening
from station.gallery.files import replacing
from station.gallery.location import Location, Server, locate
from station.gallery.records import Action, Restored
from station.gallery.store import Gallery

Where = PathLike | Server | None
"""A gallery's folder, its `postgresql://` address, or None for the one that this computer uses."""


def location_of(where: Where) -> Location:
    """The folder or the server that `where` stands for."""
    if where == "":
        raise GalleryError("The gallery's path is empty.")
    if where is None:
        return connection.usual_gallery()
    return connection.with_saved_password(locate(where))


def has_gallery(where: Where) -> bool:
    """Whether there is a gallery there. The server that this computer uses must have one."""
    location = location_of(where)
    if not (exists := Gallery.exists(location)) and where is None and isinstance(location, Server):
        raise NoGalleryError(f"There is no gallery at {location} any more.")
    return exists


def open_gallery(where: Where, *, create: bool) -> Gallery:
    """The gallery there.

    Without `create`, the user's own counts as empty until someone is enrolled in it. A named
    place that holds none is an error, since its name is most likely mistyped.
    """
    if has_gallery(where) or create:
        gallery = Gallery.open(location_of(where))
        gallery.audit.desk_name = desk_name
        return gallery
    if where is not None:
        location = locate(where)
        at = "at" if isinstance(location, Server) else "in"
        raise NoGalleryError(f"There is no gallery {at} {location}.")
    return Gallery.temporary()


def connect(server: Server | None, *, recovery_key: Ask = str, ask: Ask | None = None) -> None:
    """Make the gallery on `server`, or for None the user's own, the one that this computer uses.

    Args:
        server: It must hold a gallery. Any password that it has is kept, encrypted.
        recovery_key: Returns that gallery's. It is called only if this computer lacks the key.
        ask: Returns the operator's passphrase of the gallery that was used so far.

    Raises:
        KeyMissingError: The recovery key is needed.
    """
    with suppress(GalleryError):  # One that no longer opens must not keep the desk from leaving.
        require_operator(None, ask)
    _connect(server, recovery_key)


def require_operator(named: Where, ask: Ask | None) -> None:
    """Ask for the operator's passphrase of the user's own gallery, and of any that is `named`.

    It guards what serves every gallery of this computer. Naming another must not get round it.
    """
    stored = set()
    for where in (None,) if named is None else (None, named):
        with open_gallery(where, create=False) as gallery:
            stored.add(gallery.settings().passphrase_hash)
    for passphrase_hash in stored:
        Guard(partial(str, passphrase_hash), ask).require()


def restore_into(
    where: Where,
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
            return opened.enter_context(open_gallery(where, create=True))

        existing = open_target() if has_gallery(where) else None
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


def expect_unlock_prompts() -> None:
    """Wait a minute for a locked keyring, as befits a program that someone is looking at."""
    keys.expect_unlock_prompts()


def describe_key_storage() -> str:
    """Where the key of a new gallery would be kept on this machine."""
    return keys.describe_key_storage()


def recover_key(where: Where, recovery_key: str) -> None:
    """Give this computer a gallery's key: in place of a lost one, or to join it on a server."""
    opening.recover(location_of(where), recovery_key)


def require_strong(passphrase: str) -> None:
    """Refuse an export's passphrase that is among the first million that anyone would try."""
    from zxcvbn import zxcvbn

    judged = passphrase.strip()[:64]  # Judging takes quadratic time.
    if len(judged) < 8 or zxcvbn(judged, ["station", "gallery", "export"])["score"] < 2:
        raise GalleryError("That passphrase is too easy to guess. Use several unrelated words.")


class Storage:
    """A desk's gallery as a whole."""

    def __init__(self, gallery: Gallery, link: Link, guard: Guard) -> None:
        self._gallery, self._link, self._guard = gallery, link, guard

    @property
    def folder(self) -> Path | None:
        """None for a gallery that is on a server, or only in memory."""
        return self._gallery.folder

    @property
    def server(self) -> Server | None:
        """The server that the gallery is on, if any. As text it has no password."""
        return location if isinstance(location := self._gallery.location, Server) else None

    @property
    def is_saved(self) -> bool:
        """False for a gallery that is only in memory."""
        return self._gallery.location is not None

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

    def connect(self, server: Server | None, *, recovery_key: Ask = str) -> None:
        """As the function `connect`, on the word of this desk's operator."""
        self._guard.require()
        _connect(server, recovery_key)

    def move(self, to: PathLike | Server, *, progress: Progress = silent) -> int:
        """Move the gallery, whole and with its IDs and its key. Then close the desk.

        If it was the one that this computer uses, it still is on a server or in the user's own
        folder. Returns how many people were moved.

        Args:
            to: From a folder, a `postgresql://` address; from a server, a folder. It must hold
                no other gallery, but for the user's own if nobody was ever in that.
            progress: Called with (stage, done, total).
        """
        self._guard.require()
        gallery, target = self._gallery, location_of(to)
        key = keys.Key.parse(gallery.recovery_key())
        was_usual = _is_same(gallery.location, connection.usual_gallery())
        if self.folder and gallery.settings().backup_folder:
            gallery.configure(backup_computer=computer_id())
        if self._link.waiting:
            raise GalleryError("Some attempts have not reached the server yet; try again shortly.")
        if self.server and _is_same(target, gallery_folder()) and _is_own_unused():
            _set_own_aside()  # The window made it before this desk joined.
        # To the link, the gallery that it has just left would look like an outage.
        warned, self._link.warns_of_outages = self._link.warns_of_outages, False
        try:
            count = moving.move(gallery, target, progress=progress)
        except BaseException:
            self._link.warns_of_outages = warned
            raise
        if was_usual and isinstance(target, Server):
            connection.remember(target, key)
        elif was_usual and _is_same(target, gallery_folder()):
            connection.forget()
        return count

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


def _connect(server: Server | None, recovery_key: Ask) -> None:
    if server is None:
        if _has_own_moved():
            _set_own_aside()
        connection.forget()
        return
    if not has_gallery(server):
        raise NoGalleryError(f"There is no gallery at {server} yet; move one there first.")
    try:
        gallery = open_gallery(server, create=False)
    except KeyMissingError:
        if not (typed := recovery_key()):
            raise
        recover_key(server, typed)
        gallery = open_gallery(server, create=False)
    with gallery:
        assert isinstance(gallery.location, Server)
        connection.remember(gallery.location, keys.Key.parse(gallery.recovery_key()))


def _is_own_unused() -> bool:
    """Whether the user's own folder has a gallery, and nobody was ever in it."""
    with suppress(GalleryError), open_gallery(gallery_folder(), create=False) as own:
        return not own.changes(0)[1]
    return False


def _has_own_moved() -> bool:
    """Whether the user's own folder has only the note that a move leaves."""
    try:
        open_gallery(gallery_folder(), create=False).close()
    except GalleryError as error:
        return isinstance(error, MovedError)
    return False


def _set_own_aside() -> None:
    file = gallery_folder() / keys.DATABASE_NAME
    file.replace(file.with_suffix(".unused"))


def _is_same(one: Location | None, other: Location) -> bool:
    if isinstance(one, Path) and isinstance(other, Path):
        return one.resolve() == other.resolve()
    return str(one) == str(other)
