"""The languages that visitors read. Their translations are the gettext files in `locales/`.

The files are read as they are, so there is nothing to compile. Operators, the command line and
JSON always get English.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_uppercase

import polib

LOCALES = Path(__file__).with_name("locales")


@dataclass(frozen=True)
class Language:
    """One of `LANGUAGES`."""

    code: str
    """From ISO 639-1. It also names the translation file."""
    name: str
    """In the language itself."""
    letters: str = ascii_uppercase
    """The keys of the keyboard on the screen."""
    is_right_to_left: bool = False

    def say(self, text: str, /, **values: object) -> str:
        """The translation of a `translatable` text, with `values` in its `{placeholders}`."""
        return _translations(self.code).get(text, text).format(**values)


ENGLISH = Language("en", "English")
LANGUAGES = {
    language.code: language
    for language in (
        ENGLISH,
        Language("es", "Español", ascii_uppercase + "ÑÁÉÍÓÚ"),
        Language("fr", "Français", ascii_uppercase + "ÀÇÉÈËÏ"),
        Language("de", "Deutsch", ascii_uppercase + "ÄÖÜß"),
        Language("pt", "Português", ascii_uppercase + "ÁÂÃÇÉÊÍÓÔÚ"),
        Language("zh", "中文"),
        Language("hi", "हिन्दी", "अआइईउऊएऐओऔकखगघचछजझटठडढणतथदधनपफबभमयरलवशषसहािीुूृेैोौं़्"),
        Language("ar", "العربية", "ابتثجحخدذرزسشصضطظعغفقكلمنهويءأإآؤئةى", is_right_to_left=True),
    )
}


def translatable(text: str) -> str:
    """Mark a literal as one that visitors read, so that `xgettext` and the tests find it."""
    return text


def preferred(locales: Iterable[str], offered: Iterable[Language] = LANGUAGES.values()) -> Language:
    """The language of the first of `locales`, such as "pt-BR", that is `offered`, or English."""
    by_code = {language.code: language for language in offered}
    codes = (re.split("[-_.]", locale)[0].lower() for locale in locales)
    return next((by_code[code] for code in codes if code in by_code), ENGLISH)


def isolated(text: str) -> str:
    """A user's text, fenced so that its direction cannot reorder the sentence around it."""
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


@cache
def _translations(code: str) -> dict[str, str]:
    if code == ENGLISH.code:
        return {}
    entries = polib.pofile(str(LOCALES / f"{code}.po"), encoding="utf-8").translated_entries()
    return {entry.msgid: entry.msgstr for entry in entries}
