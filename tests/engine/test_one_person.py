"""A take that shows two people, side by side or in turn, is nobody's."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from station.core.biometrics import Modality, Take
from station.core.reasons import Code
from station.demo.people import CAST
from station.engine.decision import decide
from station.engine.methods import load_method
from station.engine.watchlist import Watchlist, stand_in
from station.media.files import read_image, read_take


@pytest.fixture(params=["built_in", "pretrained"])
def method(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def films():
    return [person.take(video=True).frames[::5][:8] for person in CAST[:2]]


def problem(method, frames, **options):
    found = method.acquire(Take(frames=tuple(frames)), **options).problems.get(Modality.FACE)
    return found and found.code


@pytest.mark.parametrize("enrolling", [False, True])
def test_a_cut_to_another_person_is_refused(method, films, enrolling):
    assert problem(method, films[0][:5] + films[1][:2], enrolling=enrolling) is Code.TWO_PEOPLE


@pytest.mark.parametrize("name", ["alam2014", "agrawal2007"])
def test_the_papers_methods_refuse_it_too(name, films):
    assert problem(load_method(name, None), [films[0][0], films[1][0]]) is Code.TWO_PEOPLE


def test_a_stray_frame_is_left_out(method, films):
    own = method.acquire(Take(frames=films[0])).samples[Modality.FACE]
    mixed = method.acquire(Take(frames=(*films[0][:4], films[1][0], *films[0][4:])))
    assert len(own) == 8
    assert [s.data.tobytes() for s in mixed.samples[Modality.FACE]] == [
        s.data.tobytes() for s in own
    ]


def test_real_photos_are_one_take_only_if_they_are_of_one_person(method, corpora):
    people = sorted((corpora / "desk/enroll").iterdir())[:5]
    photos = [[read_image(person / f"0{take}.jpg") for take in (1, 3, 6)] for person in people]
    for own, other in pairwise(photos):
        assert problem(method, own) is None
        assert problem(method, [*own, other[0]]) is Code.TWO_PEOPLE


@pytest.mark.parametrize("verifying", [False, True])
@pytest.mark.parametrize("code", [Code.SEVERAL_FACES, Code.TWO_PEOPLE])
def test_a_matching_voice_does_not_settle_which_face_is_meant(built_in, presented, code, verifying):
    samples = [s for take in presented[0] for own in take.samples.values() for s in own]
    watchlist = Watchlist.of(built_in, {stand_in(1): samples})
    photos = CAST[0].photo(4), CAST[1].photo(4)
    frames = (np.hstack(photos),) if code is Code.SEVERAL_FACES else photos

    def result(frames):
        probe = built_in.probe(Take(frames=frames, audio=CAST[0].take(0).audio))
        return decide(built_in, watchlist.compare(probe), verifying=verifying)

    assert result(()).decision == "match"
    assert (result(frames).decision, result(frames).reason.code) == ("retry", code)


@pytest.mark.parametrize(("second", "code"), [(0, None), (1, Code.TWO_PEOPLE)])
def test_a_talking_video_may_cut_only_to_the_same_person(built_in, second, code):
    take, other = CAST[0].take(video=True), CAST[second].take(1, video=True)
    half = len(take.frames) // 2
    elsewhere = [np.roll(frame, 120, axis=1) for frame in other.frames[: len(take.frames) - half]]
    cut = replace(take, frames=(*take.frames[:half], *elsewhere))
    found = built_in.acquire(cut, enrolling=True).problems.get(Modality.FACE)
    assert (found and found.code) is code


@pytest.mark.parametrize("sound", [True, False])
def test_a_head_that_turns_is_one_person_without_models(built_in, corpora, sound):
    take = read_take([min((corpora / "talking-heads/lrs305").iterdir())])
    take = take if sound else replace(take, audio=None)
    assert Modality.FACE in built_in.acquire(take).samples


def test_a_silent_video_with_a_cut_is_refused_without_models(built_in, corpora):
    one, other = (read_take([clip]) for clip in sorted((corpora / "clips").iterdir())[:2])
    cut = Take(frames=(*one.frames[:15], *other.frames[:15]), times=one.times[:30])
    assert built_in.acquire(cut).problems[Modality.FACE].code is Code.TWO_PEOPLE
