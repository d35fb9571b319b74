"""The language that visitors read now, and those that this computer has the fonts to show."""

from functools import cache

from PySide6.QtCore import QLocale, QObject, Signal
from PySide6.QtGui import QFontDatabase

from station.core.languages import LANGUAGES, Language, preferred

_SCRIPTS = {
    "zh": QFontDatabase.WritingSystem.SimplifiedChinese,
    "hi": QFontDatabase.WritingSystem.Devanagari,
    "ar": QFontDatabase.WritingSystem.Arabic,
}


@cache
def legible_languages() -> tuple[Language, ...]:
    """All but those whose script no font has. They would show as empty boxes."""
    lacking = {code for code, script in _SCRIPTS.items() if not QFontDatabase.families(script)}
    return tuple(language for code, language in LANGUAGES.items() if code not in lacking)


def scripts_without_font() -> list[str]:
    """Their names in English, such as "Devanagari"."""
    lacking = (one for code, one in _SCRIPTS.items() if LANGUAGES[code] not in legible_languages())
    return list(map(QFontDatabase.writingSystemName, lacking))


def system_language() -> Language:
    """The first of the user's languages that the station can show, or else English."""
    return preferred(QLocale().uiLanguages(), legible_languages())


class VisitorLanguage(QObject):
    """It is the system's language, unless another has been chosen at the kiosk."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current = system_language()

    def choose(self, language: Language) -> None:
        """Show `language` from now on."""
        if language != self.current:
            self.current = language
            self.changed.emit()
