"""Where a gallery is: in a folder, or on a PostgreSQL server. No message quotes a password."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from station.errors import GalleryError

# Also one that is mistyped, or that `Path` has robbed of a slash: it must not become a folder that
# is named after a password.
_MEANT_AS_ADDRESS = re.compile(
    r"\s*(postgres(ql)?:[/\\]|\w[\w+:.-]+:(//|.*@)|.*\bpassword=)", re.IGNORECASE
)
_HOST = r"(?:\[[\w:.%]+\]|[^\s:/?@,\[\]]*)(?::\d{0,5})?"
_URL = re.compile(
    r"postgres(?:ql)?://(?:(?P<user>[^:/?@]*)(?::(?P<password>[^/@]*))?@)?"
    rf"(?P<place>{_HOST}(?:,{_HOST})*(?:/[^?@]*)?)(?:\?(?P<options>.*))?",
    re.IGNORECASE,
)
_SECRET = re.compile("password|secret|scram_", re.IGNORECASE)

MALFORMED = (
    "A server's address is written postgresql://USER@HOST:PORT/DATABASE, with any of libpq's "
    "options after a ?. In a password, write @ as %40, / as %2F, & as %26 and % as %25."
)


@dataclass(frozen=True)
class Server:
    """The address of a database on a PostgreSQL server. It prints without its password."""

    shown: str
    """The URL without secrets. It is safe to show and to store."""
    secrets: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    """The options that were taken out of it, by libpq's names for them."""

    @classmethod
    def parse(cls, url: str) -> Self:
        """Read `postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTIONS`, as libpq does."""
        if not (url.strip().isprintable() and (parts := _URL.fullmatch(url.strip()))):
            raise GalleryError(MALFORMED)
        secrets = {"password": unquote(parts["password"])} if parts["password"] else {}
        options = []
        for option in filter(None, (parts["options"] or "").split("&")):
            name, equals, value = map(unquote, option.partition("="))
            if not equals:  # It may be the rest of a password.
                raise GalleryError(MALFORMED)
            if _SECRET.search(name):
                secrets[name.lower()] = value
            else:
                options.append(option)
        user = f"{parts['user']}@" if parts["user"] else ""
        query = f"?{'&'.join(options)}" if options else ""
        return cls(f"postgresql://{user}{parts['place']}{query}", secrets)

    @property
    def password(self) -> str:
        """The one that was given with the address. Without it, libpq looks in its usual places."""
        return self.secrets.get("password", "")

    def with_password(self, password: str) -> Self:
        """The same address with this password. An empty one changes nothing."""
        return replace(self, secrets=self.secrets | {"password": password}) if password else self

    def __str__(self) -> str:
        return self.shown


Location = Path | Server
Where = str | os.PathLike[str] | Server
"""A location as a user may give it."""


def locate(where: Where) -> Location:
    """The server that a `postgresql://` URL names, and for any other text the folder."""
    if isinstance(where, Server):
        return where
    text = os.fspath(where)
    return Server.parse(text) if _MEANT_AS_ADDRESS.match(text) else Path(text)


def title_of(location: Location) -> str:
    """What messages call the gallery there."""
    return f"The gallery {'at' if isinstance(location, Server) else 'in'} {location}"
