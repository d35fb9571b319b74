import json
from string import Formatter

import pytest

from station.core import wording
from station.core.reasons import Code, Flaw, Reason

NOISY = Reason.of(Code.FLAWED, modality="voice", flaw=Flaw.NOISY)
UNKNOWN = Reason.of(Code.NOBODY_ALIKE, NOISY, Reason(Code.NO_FACE))


def test_details_follow_the_reason():
    assert wording.sentence(UNKNOWN) == (
        "Nobody enrolled is enough alike; the voice is noisy, and no face was found."
    )


def test_a_reason_survives_json():
    assert Reason.from_dict(json.loads(json.dumps(UNKNOWN.to_dict()))) == UNKNOWN


def test_braces_in_an_argument_stay_text():
    reason = Reason.of(Code.UNREADABLE, message="{0.__class__}.jpg is empty.")
    assert wording.sentence(reason) == "A file was not read: {0.__class__}.jpg is empty."


@pytest.mark.parametrize("code", Code)
def test_every_code_has_words(code):
    names = {name for _, name, *_ in Formatter().parse(wording._CLAUSES[code]) if name}
    arguments = {name: Flaw.DIM if name == "flaw" else 1 for name in names}
    assert wording.sentence(Reason(code, arguments)).endswith(".")


@pytest.mark.parametrize("flaw", Flaw)
def test_every_flaw_has_advice(flaw):
    assert wording.adjective(flaw)
    assert wording.advice(flaw)
