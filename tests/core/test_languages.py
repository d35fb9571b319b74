import ast
from pathlib import Path
from string import Formatter

import polib
import pytest

import station
from station.app.consent import USUAL_WORDS, consent_words
from station.core import wording
from station.core.languages import ENGLISH, LANGUAGES, LOCALES, preferred
from station.core.reasons import Code, Flaw, Reason
from station.gallery.settings import Settings
from station.live.guidance import Cue, Message, advise, explain
from station.live.wording import say

TRANSLATED = [code for code in LANGUAGES if code != "en"]
GERMAN, CHINESE = LANGUAGES["de"], LANGUAGES["zh"]


@pytest.fixture(scope="module")
def marked():
    """The text of every call of `translatable` in the package."""
    sources = (path.read_text("utf-8") for path in Path(station.__file__).parent.rglob("*.py"))
    return {
        ast.literal_eval(node.args[0])
        for source in sources
        if "translatable(" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "translatable"
    }


def placeholders(text):
    return sorted(part[1:] for part in Formatter().parse(text) if part[1] is not None)


@pytest.mark.parametrize("code", TRANSLATED)
def test_a_file_translates_all_that_is_marked_and_nothing_else(code, marked):
    file = polib.pofile(str(LOCALES / f"{code}.po"))
    translations = {entry.msgid: entry.msgstr for entry in file.translated_entries()}
    assert marked - set(translations) == set(), "these lack a translation"
    assert set(translations) - marked == set(), "these are no longer in the program"
    for english, translation in translations.items():
        assert placeholders(translation) == placeholders(english), english
    assert (file.metadata["Language"], file.metadata["X-Machine-Translated"]) == (code, "yes")


def test_no_prompt_hint_or_reason_reaches_a_visitor_in_english():
    """This finds a text that nobody marked."""
    cues = set(Cue) - {Cue.PROBLEM, Cue.MEND_FLAW}
    messages = [
        *map(Message, cues),
        *map(advise, Flaw),
        *(explain(Reason.of(code, name="Ada", message="Fault")) for code in Code),
        *(explain(Reason.of(Code.TOO_POOR, flaw=flaw)) for flaw in Flaw),
    ]
    for message in messages:
        words = say(message, CHINESE).replace("kHz", "")
        assert words, message
        assert not any(letter.isascii() and letter.isalpha() for letter in words), words


def test_a_visitor_is_told_what_to_mend_and_the_operator_what_was_wrong():
    reason = Reason.of(Code.NOTHING_USABLE, Reason.of(Code.FLAWED, modality="face", flaw="dim"))
    assert say(explain(reason), GERMAN) == "Bitte mehr Licht"
    assert (
        say(explain(reason)) == wording.sentence(reason) == "Nothing was usable; the face is dim."
    )


def test_the_prompt_asks_for_english_only_where_the_digits_are_checked():
    checked = Message(Cue.SAY_DIGITS, in_english=True)
    assert say(checked, GERMAN) == "Sagen Sie diese Ziffern auf Englisch"
    assert say(Cue.SAY_DIGITS, GERMAN) == "Sagen Sie diese Ziffern"
    assert say(checked, ENGLISH) == "Say these digits"


@pytest.mark.parametrize(
    ("locales", "code"),
    [
        (["pt-BR", "en"], "pt"),
        (["nl-NL", "de_DE.UTF-8"], "de"),
        (["zh-Hans-CN"], "zh"),
        (["C"], "en"),
    ],
)
def test_the_first_known_locale_is_preferred(locales, code):
    assert preferred(locales).code == code


def test_a_language_that_is_not_offered_is_passed_over():
    assert preferred(["zh-CN", "de"], [ENGLISH, GERMAN]) == GERMAN


def test_the_operators_own_consent_is_never_changed():
    assert consent_words(Settings(), GERMAN).startswith("Ich bin einverstanden")
    assert consent_words(Settings()) == USUAL_WORDS
    assert consent_words(Settings(consent_text="I agree {0}"), GERMAN) == "I agree {0}"
