import itertools

import cv2
import pytest

from station.app.demo import enroll_regulars
from station.app.desk import Desk
from station.core.biometrics import Take
from station.core.reasons import Code
from station.demo import script
from station.demo.people import CAST, STRANGERS
from station.demo.script import Script
from station.demo.show import Show
from station.engine.methods import load_method
from station.errors import CancelledError, MediaError
from station.gallery.store import Gallery
from station.live.walkup import WalkUp
from station.media.replay import Replay
from tests.live.stage import Stage, decisions


@pytest.fixture
def desk():
    with Desk(Gallery.temporary()) as desk:
        yield desk


@pytest.fixture
def engine(desk):
    return desk.engine()


@pytest.mark.parametrize("checks_digits", [False, True], ids=["no digit model", "digit model"])
def test_the_first_five_come_out_as_their_captions_say(
    desk, engine, checks_digits, request, monkeypatch
):
    monkeypatch.setattr(script, "CAST", CAST[:4])
    if checks_digits:
        engine.use(load_method("standard", request.getfixturevalue("digit_model")))
    show = Show(Replay())
    enroll_regulars(desk, show.regulars)
    assert engine.identify(engine.method.probe(show.example())).subject.name == CAST[0].name
    stage, turns, captions = Stage(engine, WalkUp(engine)), Script.generated(), ""
    for digits in ("4821", "9370", "1659", "2048", "7315"):
        monkeypatch.setattr("station.live.visit.new_prompt", lambda digits=digits: digits)
        turn = turns.next_visitor(checks_digits=checks_digits)
        stage.pause(1)
        stage.play(Take(frames=turn.arrival()), until=0.8)
        is_refused = "refused" in turn.caption
        take = turn.answer(stage.activity.digits)
        result = decisions(stage.play(take, tail=1.5 if checks_digits or not is_refused else 6))[0]
        if is_refused:
            assert result.reason.code is (Code.WRONG_DIGITS if checks_digits else Code.NOT_SPEAKING)
            assert ("not checked" in turn.caption) is not checks_digits
        else:
            assert (result.presentation.live, result.presentation.digits) == (
                True,
                checks_digits or None,
            )
            is_stranger = "stranger" in turn.caption
            assert result.subject is None if is_stranger else result.subject.name in turn.caption
        captions += turn.caption
    assert all(word in captions for word in ("stranger", "noisy", "refused"))


def test_a_volunteer_is_a_stranger_who_gives_one_take_after_another():
    turns = itertools.islice(Script.generated().next_volunteer(), 2)
    assert [turn.answer("12").name for turn in turns] == [
        f"{STRANGERS[-1].name}/{number}" for number in (3, 4)
    ]


@pytest.fixture
def folders(tmp_path):
    for name, person, takes in (("a", CAST[0], 3), ("b", CAST[1], 2), ("c", CAST[2], 1)):
        (tmp_path / name).mkdir()
        for take in range(takes):
            cv2.imwrite(str(tmp_path / name / f"{take + 1}.jpg"), person.photo(take))
    (tmp_path / "a" / "0.jpg").write_text("not a photo")
    return tmp_path


def test_with_one_folder_a_person_the_last_take_walks_up(desk, engine, folders):
    show = Show(Replay(), folders)
    enroll_regulars(desk, show.regulars)
    assert (show.check_digits, show.check_liveness) == (False, False)
    assert [person.name for person in engine.gallery.people()] == ["a", "b"]
    turns = Script.of(folders)
    names = [turns.next_visitor(checks_digits=False).answer(None).name for _ in range(4)]
    assert names == ["a/3", "b/2", "c/1", "a/3"]


def test_a_folder_of_nobody_is_refused(tmp_path):
    with pytest.raises(MediaError, match="a folder for each person"):
        Show(Replay(), tmp_path)


def test_enrolling_can_be_cancelled(desk, engine):
    def cancel(stage, done, total):
        if done == 1:
            raise CancelledError

    with pytest.raises(CancelledError):
        enroll_regulars(desk, Show(Replay()).regulars, cancel)
    assert len(engine.gallery.people()) == 1
