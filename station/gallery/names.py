"""What may be a person's name, and when two names are the same."""

import unicodedata

from station.errors import GalleryError

MAX_NAME = 200
MAX_TEXT = 20_000

# Other format characters stay allowed: Persian and Indic names need the zero-width joiners.
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def clean_name(name: str) -> str:
    """The name as the gallery keeps it: composed (NFC) and trimmed."""
    name = clean_line(name, "A name")
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in name):
        raise GalleryError("A name cannot be empty.")
    return name


def clean_line(text: str, what: str) -> str:
    text = _within(unicodedata.normalize("NFC", text).strip(), MAX_NAME, what)
    if any(c in _DIRECTION_CONTROLS or unicodedata.category(c) in ("Cc", "Zl", "Zp") for c in text):
        raise GalleryError(f"{what} cannot hold control characters, as {text!r} does.")
    return text


def clean_text(text: str, what: str) -> str:
    if "\0" in text:
        raise GalleryError(f"{what} cannot hold a null character.")
    return _within(text, MAX_TEXT, what)


def folded(name: str) -> str:
    """Equal for names that differ only in case, in outer spaces or in how accents are composed."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name.strip()).casefold())


def _within(text: str, limit: int, what: str) -> str:
    if len(text) > limit:
        raise GalleryError(f"{what} may have {limit:,} characters at most, not {len(text):,}.")
    if any("\ud800" <= character <= "\udfff" for character in text):
        raise GalleryError(f"{what} must be valid Unicode, which {text[:MAX_NAME]!r} is not.")
    return text
