"""The settings that belong to a gallery, and the values that each may have."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, TypeVar

from station.errors import GalleryError
from station.gallery.addresses import (
    MQTT,
    WEBHOOK,
    checked_address,
    checked_certificate,
    checked_secret,
)
from station.gallery.names import clean_text

T = TypeVar("T")

_TYPES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def _setting(
    default: T,
    within: tuple[float, float] | None = None,
    *,
    exported: bool = True,
    secret: bool = False,
    clean: Callable[[str], str] = str,
) -> T:
    """A field that has the type of `default`, and for a number the limits in `within`.

    A `secret` one is never printed or exported. `clean` checks a text, and gives its stored form.
    """
    make: Callable[..., T] = field
    metadata = {"within": within, "exported": exported and not secret, "clean": clean}
    return make(default=default, repr=not secret, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    """What the operator has chosen for a gallery. A new setting needs only its line here."""

    fpir: float = _setting(0.01, (1e-9, 0.5))
    """The false positive identification rate: the share of strangers who may be given a name."""
    consent_text: str = _setting("")
    """What people are asked to agree to. Empty for the usual words."""
    retention_days: int = _setting(365, (0, 36_500))
    """How long a new consent lasts. 0 for no limit."""
    history_days: int = _setting(365, (0, 36_500))
    """How long an attempt stays in the history. 0 for no limit, as in a gallery from format 1."""
    check_digits: bool = _setting(True)
    """Whether a visitor must say the digits that were asked for."""
    backup_folder: str = _setting("", exported=False)
    """Where a backup is written each day. Empty for none."""
    backup_computer: str = _setting("", secret=True)
    """Which computer chose that folder. Of those that share a gallery, only it makes backups."""
    offline_minutes: float = _setting(60.0, (0, 10_080))
    """How long a desk goes on naming people while the gallery's server is out of reach."""
    webhook: str = _setting("", secret=True, clean=partial(checked_address, WEBHOOK))
    """The address that events are posted to. Empty for none."""
    webhook_secret: str = _setting("", secret=True, clean=checked_secret)
    """What signs them. The station makes it when it is first needed."""
    mqtt: str = _setting("", secret=True, clean=partial(checked_address, MQTT))
    """The broker that events are published to, with any password and topic. Empty for none."""
    home_assistant: bool = _setting(True)
    """Whether the broker also gets Home Assistant's discovery message."""
    trusted_certificate: str = _setting("", exported=False, clean=checked_certificate)
    """An authority of the site's own that receivers' certificates may come from, as PEM."""
    passphrase_hash: str = _setting("", secret=True)
    """Of the operator's passphrase. Empty if none is set."""
    recovery_key_offered: bool = _setting(False, exported=False)
    """Whether the operator has seen the recovery key. Another gallery has another key."""

    def shown(self) -> dict[str, object]:
        """By name, without the secret ones."""
        return {name: getattr(self, name) for name, setting in FIELDS.items() if setting.repr}


FIELDS = {setting.name: setting for setting in fields(Settings)}
NOT_EXPORTED = {name for name, setting in FIELDS.items() if not setting.metadata["exported"]}


def checked(name: str, value: Any) -> Any:
    """`value` as the setting `name` holds it. Raises `GalleryError` if it may not have it."""
    if name not in FIELDS:
        raise GalleryError(f"There is no setting {name!r}; there are {', '.join(FIELDS)}.")
    kind: Any = type(FIELDS[name].default)
    within = FIELDS[name].metadata["within"]
    is_right_type = isinstance(value, int | float if kind is float else kind)
    is_right_type &= isinstance(value, bool) == (kind is bool)
    if not is_right_type or (within and not within[0] <= value <= within[1]):
        limits = f" from {within[0]:g} to {within[1]:g}" if within else ""
        given = f", not {value!r}" if FIELDS[name].repr else ""
        raise GalleryError(f"The setting {name} must be {_TYPES[kind]}{limits}{given}.")
    if kind is str:
        return FIELDS[name].metadata["clean"](clean_text(value, f"The setting {name}"))
    return kind(value)


def is_valid(name: str, value: Any) -> bool:
    """Whether there is such a setting, and it may have this value."""
    try:
        checked(name, value)
    except GalleryError:
        return False
    return True
