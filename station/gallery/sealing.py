"""Encryption of single values, so that a database need not be trusted with them."""

import hmac
import json
import os
from collections.abc import Sequence
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM, AESSIV

from station.errors import GalleryError

_PADDED = 256
_NONCE = 12
OVERHEAD = _NONCE + 16
"""How many bytes longer a value is once it is sealed."""

_ALTERED = "The gallery is damaged: a record was altered, or put in another's place."


class Cipher:
    """Seals values under keys that are derived from `secret`, the gallery's key."""

    def __init__(self, secret: bytes) -> None:
        self._values = AESGCM(hmac.digest(secret, b"values", "sha256"))
        self._tokens = AESSIV(hmac.digest(secret, b"tokens", "sha512"))
        self._bucket_key = hmac.digest(secret, b"buckets", "sha256")

    def seal(self, content: bytes, context: str) -> bytes:
        """Encrypt `content` so that it opens only with the same `context`, which names its row."""
        nonce = os.urandom(_NONCE)
        return nonce + self._values.encrypt(nonce, content, context.encode())

    def unseal(self, sealed: bytes, context: str) -> bytes:
        """The reverse of `seal`. Raises `GalleryError` if either argument has changed."""
        try:
            return self._values.decrypt(sealed[:_NONCE], sealed[_NONCE:], context.encode())
        except (InvalidTag, ValueError) as error:
            raise GalleryError(_ALTERED) from error

    def seal_values(self, values: Sequence[object], context: str) -> bytes:
        """As `seal`, for what JSON can hold. It is padded, so that its length tells little."""
        text = json.dumps(values, separators=(",", ":")).encode()
        return self.seal(text + b" " * (-len(text) % _PADDED), context)

    def unseal_values(self, sealed: bytes, context: str) -> Any:
        """The reverse of `seal_values`."""
        return json.loads(self.unseal(sealed, context).decode())

    def token(self, value: bytes) -> bytes:
        """Encrypt so that equal values give equal tokens, which the database can look up."""
        return self._tokens.encrypt(b":" + value, None)  # Some versions refuse an empty value.

    def value_of(self, token: bytes) -> bytes:
        """The reverse of `token`."""
        try:
            return self._tokens.decrypt(token, None)[1:]
        except (InvalidTag, ValueError) as error:
            raise GalleryError(_ALTERED) from error

    def bucket(self, text: str) -> int:
        """A keyed 12-bit hash: enough to find a name quickly, and too little to identify it."""
        digest = hmac.digest(self._bucket_key, text.encode(errors="replace"), "sha256")
        return int.from_bytes(digest[:2]) >> 4


def row_context(*values: bytes | str | float | None) -> str:
    """A context that binds a sealed value to a row's other columns, given as plain Python types."""
    # Adding 0 turns True into 1 and -0.0 into 0.0, as a database may.
    return ascii([value + 0 if isinstance(value, bool | float) else value for value in values])
