"""The operator's passphrase, which keeps passers-by from what cannot be undone or taken back.

It is a lock on the station's own doors. It encrypts nothing, and does not stop a program that runs
as the same user, since that can read the gallery's key.
"""

import hmac
import math
import os
import time
import unicodedata
from collections.abc import Callable

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from station.errors import LockedError

UNLOCKED_SECONDS = 300.0
"""It locks again this long after the last thing that it guards."""
PAUSE_SECONDS = 2.0
"""No passphrase is tried for this long after a wrong one, so that guessing is slow."""

Ask = Callable[[], str]


def hash_passphrase(passphrase: str, salt: bytes | None = None) -> str:
    """What is stored in its place: a random salt and a slow hash, in hexadecimal."""
    if not passphrase.strip():
        raise LockedError("The passphrase cannot be empty.")
    salt = salt or os.urandom(16)
    typed = unicodedata.normalize("NFC", passphrase).encode(errors="replace")
    return f"{salt.hex()} {Scrypt(salt, 32, n=2**14, r=8, p=1).derive(typed).hex()}"


class Guard:
    """Lets an operator through once they have given the passphrase, or always if none is set.

    Args:
        stored: Returns what `hash_passphrase` made, or nothing if no passphrase is set.
        ask: Returns the passphrase when one is needed. Without it, call `unlock` first.
    """

    def __init__(self, stored: Callable[[], str], ask: Ask | None = None) -> None:
        self._stored, self._ask = stored, ask
        self._accepted, self._used_at, self._next_try = "", -math.inf, -math.inf

    def unlock(self, passphrase: str) -> None:
        """Open it for a few minutes. A wrong passphrase is a `LockedError`."""
        if not (stored := self._stored()):
            return
        if time.monotonic() < self._next_try:
            raise LockedError("Wait a moment, then try again.")
        salt = bytes.fromhex(stored.partition(" ")[0])
        if not hmac.compare_digest(hash_passphrase(passphrase, salt), stored):
            self._next_try = time.monotonic() + PAUSE_SECONDS
            raise LockedError("That is not the operator's passphrase.")
        self._accepted, self._used_at = stored, time.monotonic()

    def lock(self) -> None:
        """Close it now."""
        self._accepted = ""

    def require(self) -> None:
        """Raise `LockedError` unless the operator may go on."""
        if not (stored := self._stored()):
            return
        if stored == self._accepted and time.monotonic() - self._used_at < UNLOCKED_SECONDS:
            self._used_at = time.monotonic()
        elif self._ask is None:
            raise LockedError("This needs the operator's passphrase.")
        else:
            self.unlock(self._ask())
