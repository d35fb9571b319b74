"""`digits` and `live` speak of the face and voice that matched, and of nothing else."""

from dataclasses import replace

import numpy as np
import pytest

from station.app.desk import Desk
from station.core.biometrics import Modality, Take
from station.core.reasons import Code
from station.demo.people import CAST, STRANGERS
from station.engine.methods import NAMES, load_method
from station.engine.probe import Presentation
from station.engine.result import Decision
from station.media.files import join_takes, read_audio, read_take
from station.networks.catalogue import MOONSHINE, missing

OWNER = CAST[0]


def test_the_digit_model_is_optional_and_serves_every_method(models, digit_model, all_models):
    three = load_method("standard", models)
    assert (three.pretrained, three.digits) == (True, None)
    assert three.acquire(Take(audio=OWNER.speak("4902"), prompt="4902")).digits is None
    assert (missing(models), missing(all_models)) == (list(MOONSHINE), [])
    assert all(load_method(name, digit_model).digits for name in NAMES)


@pytest.fixture(scope="module")
def desk(all_models):
    with Desk.temporary(models=all_models, method="standard", warn=print) as desk:
        yield desk


@pytest.fixture(scope="module")
def ada(desk, corpora):
    return desk.enroll("Ada", sorted((corpora / "desk/enroll/s000").iterdir()), consent=True)


def search(desk, take):
    engine = desk.engine()
    return engine.identify(engine.method.probe(take))


def test_the_owner_is_named_only_for_the_prompt_that_was_said(desk):
    files = [OWNER.take(number) for number in range(3)]
    desk.enroll(
        "Juniper", [x for take in files for x in (*take.frames, (take.audio, 16000))], consent=True
    )
    take = OWNER.take(5, digits="4902")
    results = [search(desk, replace(take, prompt=prompt)) for prompt in ("", "4902", "7315")]
    assert [(r.decision, r.presentation.digits) for r in results] == [
        (Decision.MATCH, None),
        (Decision.MATCH, True),
        (Decision.RETRY, False),
    ]
    assert search(desk, Take(frames=take.frames, prompt="4902")).presentation.digits is False


@pytest.mark.parametrize("seconds", [0, 0.6, 4])
@pytest.mark.parametrize("order", [1, -1])
def test_a_strangers_digits_do_not_vouch_for_the_owners_files(desk, ada, corpora, seconds, order):
    owner = read_take(sorted((corpora / "desk/dev/s000").glob("07.*")))
    assert search(desk, owner).subject.id == ada.person.id
    stranger = read_audio(corpora / "digits/adults/fvap/981.ogg")
    audio = np.concatenate([stranger, owner.audio[: int(16000 * seconds)]][::order])
    assert search(desk, replace(owner, audio=audio, prompt="3021")).subject is None


def test_a_strangers_video_with_the_owners_iris_is_no_live_match(desk, corpora):
    eyes = sorted((corpora / "iris/enroll").glob("*/*.iris.*"))[:3]
    person = desk.enroll("Eve", eyes[:2], consent=True).person
    film = STRANGERS[0].take(video=True)
    assert search(desk, film).presentation.live is True
    result = search(desk, join_takes([film, read_take(eyes[2:])]))
    assert (result.subject.id, result.presentation.live) == (person.id, None)


def test_a_photo_or_recording_beside_a_video_is_not_live(built_in):
    film = STRANGERS[0].take(video=True)
    for extra in (Take(frames=(OWNER.photo(0),)), Take(audio=OWNER.speak())):
        assert built_in.acquire(join_takes([film, extra])).live is None


def test_a_silent_face_is_enrolled_without_the_bystanders_voice(built_in):
    film = OWNER.take(video=True)
    still = replace(film, frames=film.frames[:1] * len(film.frames))
    found = built_in.acquire(still, enrolling=True)
    assert (list(found.samples), found.problem.code) == ([Modality.FACE], Code.NOT_SPEAKING)


def test_a_passed_check_goes_with_the_sample_that_is_replaced(built_in):
    passed = replace(built_in.acquire(OWNER.take(0)), live=True, digits=True)
    other = built_in.acquire(OWNER.take(1))
    joined = [passed | part for part in (Presentation(), other.only(Modality.FACE), other)]
    assert [(p.live, p.digits) for p in joined] == [(True, True), (None, True), (None, None)]
