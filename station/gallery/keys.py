"""Each gallery has one random key, kept in the OS keyring or else in an owner-only file.

A key is filed under its label, a digest of it that also opens the database file as SQLCipher's
salt. So the file itself says which key it needs, wherever it is moved.
"""

import base64
import hashlib
import re
import secrets
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Self, TypeVar

import sqlcipher3

from station.core.folders import keys_folder
from station.errors import GalleryError, KeyMissingError
from station.gallery.files import replacing
from station.gallery.location import Location, title_of

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

DATABASE_NAME = "gallery.db"
SERVICE = "station"
PROMPT_PATIENCE = 60.0
"""Seconds for someone to see a keyring's prompt and type their password."""
KEYRING_PATIENCE = PROMPT_PATIENCE if sys.platform == "darwin" else 8.0
"""Seconds to wait for a keyring, which may be showing a prompt that nobody sees. A Mac asks for a
password whenever a new executable wants the key, and typing one takes longer."""

_MAGIC = b"STN\x00"
_LABEL_BYTES = 16
_KEY_BYTES = 32
_LOOKALIKES = str.maketrans("018", "OIB")


@dataclass(frozen=True)
class Key:
    """A gallery's 256-bit key, and the ways in which it is written."""

    secret: bytes = field(repr=False)

    @classmethod
    def random(cls) -> Self:
        return cls(secrets.token_bytes(_KEY_BYTES))

    @classmethod
    def parse(cls, typed: str) -> Self:
        """Read a recovery key, typed in any case and with any spaces or dashes."""
        letters = "".join(filter(str.isalnum, typed)).upper().translate(_LOOKALIKES)
        with suppress(ValueError):
            key = cls(base64.b32decode(letters)[:_KEY_BYTES])
            if key.spelled.replace("-", "") == letters:
                return key
        raise GalleryError("The recovery key is mistyped: check its 14 groups of 4 characters.")

    @property
    def spelled(self) -> str:
        """The recovery key: the secret and three check bytes, in base 32."""
        check = hashlib.sha256(b"check" + self.secret).digest()[:3]
        letters = base64.b32encode(self.secret + check).decode()
        return "-".join(letters[start : start + 4] for start in range(0, len(letters), 4))

    @property
    def label(self) -> str:
        """A public name for the key: a marker and a digest of it, in hexadecimal."""
        return (_MAGIC + hashlib.sha256(b"label" + self.secret).digest())[:_LABEL_BYTES].hex()

    @property
    def raw(self) -> str:
        """SQLCipher's spelling of a key and salt that need no derivation."""
        return f"x'{self.secret.hex()}{self.label}'"


def save_key(key: Key) -> None:
    """Store a key in the keyring, or in a file if the keyring does not give it back."""

    def save(backend: "KeyringBackend") -> bool:
        if hasattr(backend, "persist"):
            # Windows would otherwise copy the key to every machine that a profile roams to.
            backend.persist = "local machine"
        backend.set_password(SERVICE, key.label, key.spelled)
        return backend.get_password(SERVICE, key.label) == key.spelled

    with suppress(KeyMissingError):
        if _ask_keyring(save):
            return
    try:
        keys_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise GalleryError(f"Cannot keep a key in {keys_folder()}: {error.strerror}.") from error
    with replacing(_key_file(key.label)) as draft:
        draft.write_text(key.spelled + "\n", encoding="ascii")


def load_key(folder: Path) -> Key:
    """The key of the gallery in `folder`. It never makes one."""
    return key_labelled(label_of(folder), folder)


def key_labelled(label: str, location: Location) -> Key:
    """The key with this label, for the gallery at `location`. It never makes one."""
    if not re.fullmatch("[0-9a-f]{32}", label):  # It becomes part of a file's name.
        raise GalleryError(f"{title_of(location)} is damaged: it does not say which key it needs.")
    with suppress(OSError, UnicodeError, GalleryError):
        return _matching(_key_file(label).read_text(encoding="ascii"), label)
    spelled = _ask_keyring(lambda backend: backend.get_password(SERVICE, label))
    with suppress(GalleryError):
        return _matching(spelled or "", label)
    raise KeyMissingError(
        f"The key of t{title_of(location)[1:]} is neither in the keyring nor in {keys_folder()}; "
        "its recovery key will open it."
    )


def recover(folder: Path, recovery_key: str) -> None:
    """Give this machine the key of the gallery in `folder`, if `recovery_key` is that key."""
    adopt(recovery_key, label_of(folder))


def adopt(recovery_key: str, label: str) -> None:
    """Keep a recovery key on this machine, if it is the key with this label."""
    save_key(_matching(recovery_key, label))


def expect_unlock_prompts() -> None:
    """Someone is at the screen, so from now on give them time to unlock the keyring."""
    global KEYRING_PATIENCE
    KEYRING_PATIENCE = PROMPT_PATIENCE


def describe_key_storage() -> str:
    """Where the key of a new gallery would go."""

    def name(backend: "KeyringBackend") -> str:
        backend.get_password(SERVICE, "probe")
        return str(backend.name)

    files = f"owner-only files in {keys_folder()}"
    try:
        found = _ask_keyring(name)
    except KeyMissingError:
        return f"{files} (the system keyring is locked or does not answer)"
    return f"the system keyring ({found})" if found else f"{files} (there is no system keyring)"


def _matching(spelled: str, label: str) -> Key:
    key = Key.parse(spelled)
    if key.label != label:
        raise GalleryError("That recovery key belongs to another gallery.")
    return key


def _key_file(label: str) -> Path:
    return keys_folder() / f"{label}.key"


def label_of(folder: Path) -> str:
    """The label of the key that the gallery in `folder` needs."""
    path = folder / DATABASE_NAME
    if not path.is_file():
        raise GalleryError(f"There is no gallery in {folder}.")
    label = _salt_of(path)
    if not label.startswith(_MAGIC.hex()):
        raise GalleryError(f"{path} is damaged, or is not a gallery.")
    return label


def _salt_of(path: Path) -> str:
    """The first 16 bytes of a database, in hexadecimal.

    SQLite has to read them. On POSIX, closing a file that we opened ourselves would release the
    locks of every connection that this process has to it.
    """
    try:
        with closing(sqlcipher3.connect(str(path.absolute()))) as connection:
            connection.execute("PRAGMA key = 'not used'")
            return str(connection.execute("PRAGMA cipher_salt").fetchone()[0])
    except sqlcipher3.Error as error:
        raise GalleryError(f"{path} cannot be opened; check its permissions.") from error


def _ask_keyring(question: Callable[["KeyringBackend"], T]) -> T | None:
    """The keyring's answer, or None on a machine without one."""
    import keyring  # Slow, and not needed for a key in a file.

    answer: Future[T | None] = Future()

    def ask() -> None:
        try:
            backend = keyring.get_keyring()
            # Below 1 are the backends that store nothing, or store it in the clear.
            answer.set_result(question(backend) if backend.priority >= 1 else None)
        except Exception as error:  # Each backend lets its own platform's errors through.
            answer.set_exception(error)

    Thread(target=ask, name="keyring", daemon=True).start()
    try:
        return answer.result(KEYRING_PATIENCE)
    except Exception as error:
        raise KeyMissingError(
            "The system keyring is locked or does not answer: unlock it and try again, "
            "or use the gallery's recovery key."
        ) from error
