from itertools import combinations

import pytest

from station.core.biometrics import RATE, Modality
from station.demo.people import CAST
from station.errors import UnconfirmedError

FACE, VOICE, IRIS = Modality


@pytest.fixture
def entries(desk, takes):
    given = {"Ash": takes[0][:2], "Birch": takes[1][:2], "Ash again": takes[0][2:]}
    return [desk.enroll(name, own).person for name, own in given.items()]


def test_the_lookalike_is_offered_and_merged(desk, entries):
    ash, _, again = entries
    assert desk.lookalikes(ash) == [again]
    assert desk.compare(ash, again).unconfirmed == ()
    merged = desk.merge(ash, again)
    assert (merged.id, desk.people.listing()[0][:2]) == (ash.id, (merged, {FACE: 4, VOICE: 4}))


def test_two_people_are_merged_only_on_the_operators_word(desk, entries):
    ash, birch, _ = entries
    assert desk.compare(ash, birch).unconfirmed == (FACE, VOICE)
    with pytest.raises(UnconfirmedError, match="nothing was merged"):
        desk.merge(ash, birch)
    assert len(desk.people) == 3
    desk.merge(ash, birch, confirm=True)
    assert sum(sample.confirmed_by_operator for sample in desk.people.samples(ash)) == 4


def test_a_face_and_a_voice_cannot_confirm_each_other(desk, takes):
    desk.enroll("Seen", takes[0][0].frames[0])
    desk.enroll("Heard", (takes[0][0].audio, RATE))
    likeness = desk.compare("Seen", "Heard")
    assert (likeness.evidence, likeness.different, likeness.unconfirmed) == ({}, (), (FACE, VOICE))


def test_no_two_generated_people_are_confirmed_by_their_faces(desk):
    people = [
        desk.enroll("Someone", [who.photo(0), who.photo(1)], new=True).person for who in CAST[:6]
    ]
    for one, other in combinations(people, 2):
        assert desk.compare(one, other).unconfirmed == (FACE,)
