"""Which gallery this computer uses when none is named: its own, or one on a server."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from station.core.folders import gallery_folder, settings_folder
from station.errors import GalleryError
from station.gallery.files import replacing
from station.gallery.keys import Key, key_labelled
from station.gallery.location import Location, Server, locate
from station.gallery.sealing import Cipher


def usual_gallery() -> Location:
    """The server that this computer is connected to, or else the user's own folder."""
    stored = _stored()
    return with_saved_password(locate(stored["address"])) if stored else gallery_folder()


def is_connected() -> bool:
    """Whether this computer has been told to use a server."""
    return _file().is_file()


def with_saved_password(location: Location) -> Location:
    """The location, with the password that `remember` was given for that very address."""
    if isinstance(location, Server) and not location.secrets:
        # If it cannot be read, the server's refusal will say that a password is needed.
        with suppress(GalleryError, KeyError, ValueError):
            if (stored := _stored())["address"] == location.shown:
                sealed, key = bytes.fromhex(stored["sealed"]), key_labelled(stored["key"], location)
                secrets = json.loads(Cipher(key.secret).unseal(sealed, location.shown))
                return replace(location, secrets=secrets)
    return location


def remember(server: Server, key: Key) -> None:
    """Use this server from now on. Its password is sealed under `key`, that of its gallery."""
    stored = {"address": server.shown, "key": key.label}
    if server.secrets:
        secrets = json.dumps(server.secrets).encode()
        stored["sealed"] = Cipher(key.secret).seal(secrets, server.shown).hex()
    settings_folder().mkdir(parents=True, exist_ok=True)
    with replacing(_file()) as draft:
        draft.write_text(json.dumps(stored, indent=2), encoding="utf-8")


def forget() -> None:
    """Use the user's own folder from now on."""
    _file().unlink(missing_ok=True)


def _stored() -> dict[str, str]:
    try:
        stored = json.loads(_file().read_bytes())
        return {"address": str(stored["address"]), **stored}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, TypeError, KeyError) as error:
        # To fall back on the folder would enroll people where no other desk sees them.
        raise GalleryError(f"{_file()} is damaged; connect to the server again.") from error


def _file() -> Path:
    return settings_folder() / "server.json"
