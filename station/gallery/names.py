"""What may be a person's name, reference and notes, and when two names are the same."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple, Self

from station.errors import GalleryError
from station.gallery.records import Person

MAX_NAME = 200
MAX_TEXT = 20_000

# Other format characters stay allowed: Persian and Indic names need the zero-width joiners.
_DIRECTION_CONTROLS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
# Unicode does not take these apart into a letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øłđðħı’", "olddhi'", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)


class Details(NamedTuple):
    """What the operator typed about a person."""

    name: str
    reference: str
    notes: str

    @classmethod
    def clean(cls, name: str, reference: str, notes: str) -> Self:
        """The details as a gallery keeps them. Raises `GalleryError` for any that it cannot."""
        return cls(
            clean_name(name), _clean_line(reference, "A reference"), clean_text(notes, "Notes")
        )

    @classmethod
    def of(cls, person: Person) -> Self:
        """The details that `person` has now."""
        return cls(person.name, person.reference, person.notes)

    def joined(self, other: Self) -> Self:
        """Both people's details under this name. A second reference goes into the notes."""
        reference = self.reference or other.reference
        second = f"Also {other.reference}" if other.reference not in ("", reference) else ""
        notes = dict.fromkeys(filter(None, [self.notes, other.notes, second]))
        return self.clean(self.name, reference, "\n".join(notes))


def clean_name(name: str) -> str:
    """The name as the gallery keeps it: composed (NFC) and trimmed."""
    name = _clean_line(name, "A name")
    if all(unicodedata.category(character) in ("Cf", "Zs") for character in name):
        raise GalleryError("A name cannot be empty.")
    if name.startswith("#") and spelled_id(name) is not None:
        raise GalleryError(f"A name cannot be {name!r}, which is how an ID is written.")
    return name


def spelled_id(text: str) -> int | None:
    """The ID that `7` or `#7` stands for."""
    match = re.fullmatch(r"#?([1-9][0-9]{0,17})", text)
    return int(match[1]) if match else None


def meant_among(people: Sequence[Person], text: str) -> list[Person]:
    """Those of `people` whose name, reference or ID the text is. `#7` is only an ID."""
    key, number = folded(text), spelled_id(text.strip())
    found = [person for person in people if person.id == number]
    if key and not (found and key.startswith("#")):
        named = [person for person in people if folded(person.name) == key]
        found = [*named, *(p for p in people if folded(p.reference) == key), *found]
    return list(dict.fromkeys(found))


def _clean_line(text: str, what: str) -> str:
    text = _within(unicodedata.normalize("NFC", text).strip(), MAX_NAME, what)
    if any(c in _DIRECTION_CONTROLS or unicodedata.category(c) in ("Cc", "Zl", "Zp") for c in text):
        raise GalleryError(f"{what} cannot hold control characters, as {text!r} does.")
    return text


def clean_text(text: str, what: str) -> str:
    """`text`, if a gallery can keep it. Otherwise the `GalleryError` calls it `what`."""
    if "\0" in text:
        raise GalleryError(f"{what} cannot hold a null character.")
    return _within(text, MAX_TEXT, what)


def folded(name: str) -> str:
    """Equal for names that differ only in case, in outer spaces or in how accents are composed."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name.strip()).casefold())


def searchable(text: str) -> str:
    """`text` in lower case and without accents, so that "lukasz" finds "Łukasz"."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", _ACCENTS.sub("", letters))


def _within(text: str, limit: int, what: str) -> str:
    if len(text) > limit:
        raise GalleryError(f"{what} may have {limit:,} characters at most, not {len(text):,}.")
    if re.search("[\ud800-\udfff]", text):
        raise GalleryError(f"{what} must be valid Unicode text.")
    return text
