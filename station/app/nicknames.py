"""What guests are called: a nickname that the station gives, or one that they type."""

import random
import unicodedata
from collections.abc import Collection
from itertools import chain, count

from station.core.languages import Language, translatable
from station.gallery.names import folded

LONGEST = 20
"""In characters."""
_WORDS = (
    translatable("Comet"),
    translatable("Star"),
    translatable("Moon"),
    translatable("Cloud"),
    translatable("Ocean"),
    translatable("River"),
)
_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
"""The only invisible characters that spelling needs."""


def suggest(language: Language, taken: Collection[str]) -> str:
    """A nickname such as "Comet 42", which is none of those `taken`."""
    word = language.say(random.choice(_WORDS))
    first = random.randrange(10, 100)
    names = (f"{word} {number}" for number in range(first, first + len(taken) + 1))
    return next(name for name in names if name not in taken)


def numbered(nickname: str, taken: Collection[str]) -> str:
    """`nickname`, with a number if it is `taken`: two Robins could not tell who was named."""
    used = set(map(folded, taken))
    names = chain([nickname], (f"{nickname} {number}" for number in count(2)))
    return next(name for name in names if folded(name) not in used)


def cleaned(typed: str) -> str:
    """What was typed, as one short line that a gallery accepts. Empty if nothing shows of it."""
    kept = (c for c in " ".join(typed.split()) if c.isprintable() or c in _JOINERS)
    # A name that begins with # could be taken for an ID.
    name = unicodedata.normalize("NFC", "".join(kept)).lstrip("# ")[:LONGEST].strip()
    return name if name.strip(_JOINERS + " ") else ""
