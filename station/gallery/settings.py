"""The settings that belong to a gallery, and the values that each may have."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from station.errors import GalleryError
from station.gallery.names import clean_text

T = TypeVar("T")

_TYPES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def _setting(
    default: T,
    within: tuple[float, float] | None = None,
    *,
    exported: bool = True,
    secret: bool = False,
) -> T:
    """A field that has the type of `default`, and for a number the limits in `within`.

    A `secret` one is never printed or exported.
    """
    make: Callable[..., T] = field
    metadata = {"within": within, "exported": exported and not secret}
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
    check_digits: bool = _setting(True)
    """Whether a visitor must say the digits that were asked for."""
    backup_folder: str = _setting("", exported=False)
    """Where a backup is written each day. Empty for none."""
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
        raise GalleryError(f"The setting {name} must be {_TYPES[kind]}{limits}, not {value!r}.")
    return clean_text(value, f"The setting {name}") if kind is str else kind(value)


def is_valid(name: str, value: Any) -> bool:
    """Whether there is such a setting, and it may have this value."""
    try:
        checked(name, value)
    except GalleryError:
        return False
    return True
