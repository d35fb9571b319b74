from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from station.demo.people import CAST
from station.engine.liveness import Delay, find_speaker, mouth_moves
from station.engine.video import follow_faces
from station.face.cascade import CascadeFinder
from station.media.files import read_take
from station.voice.speech import find_speech
from tests.live.photos import WAYS, held
from training.films import dimmed, slowed


@pytest.fixture(scope="module")
def film():
    return CAST[0].take(3, video=True)


@pytest.fixture(scope="module")
def lips(film):
    return read_lips(film)


@pytest.fixture(scope="module")
def clips(corpora):
    """No fit has seen these five videos."""
    return [read_take([path]) for path in sorted((corpora / "clips").iterdir())]


@pytest.fixture(params=["built_in", "pretrained"])
def finder(request):
    return request.getfixturevalue(request.param).finder


def read_lips(take, finder=None):
    tracks = follow_faces(take.frames, take.times, finder or CascadeFinder())
    return max((track.lips for track in tracks.values()), key=len)


def judge(tracks, audio, lag=0.0, **options):
    """`lag` is the seconds by which the picture trails the sound."""
    return find_speaker(dict(enumerate(tracks)), audio, find_speech(audio), start=-lag, **options)


def silent(person, times):
    """A drawn person who sways and blinks, with their mouth shut."""
    frames = person._sitting(0).film(np.array(times), np.zeros(len(times)))
    return replace(person.take(), frames=tuple(frames), times=times)


@pytest.mark.parametrize("lag", [-0.3, 0, 0.3])
def test_picture_and_sound_may_be_out_of_step(film, lips, lag):
    assert judge([lips], film.audio, lag).live


@pytest.mark.parametrize("person", CAST[1:6], ids=lambda person: person.name)
def test_drawn_people_are_live(person):
    film = person.take(1, video=True)
    assert judge([read_lips(film)], film.audio).live


def test_a_face_that_only_sways_and_blinks_is_still(film):
    own = read_lips(silent(CAST[1], film.times))
    speaker = judge([own], film.audio)
    assert (speaker.still, speaker.live) == (True, False)
    assert not mouth_moves(own)


def test_a_mouth_that_moved_only_before_the_speech_is_still(film, lips):
    later = [replace(step, time=step.time + 3) for step in read_lips(silent(CAST[0], film.times))]
    assert judge([lips + later], film.audio, 3.2).still


def test_with_no_speech_or_no_mouth_nobody_speaks(film, lips):
    assert judge([lips], np.zeros_like(film.audio)).still
    assert judge([], film.audio).still
    assert judge([[], lips[:2]], film.audio).still
    assert judge([lips], film.audio, 60).still


def test_two_mouths_that_fit_alike_are_unclear_unless_one_follows_the_other(film, lips):
    assert not judge([lips, lips], film.audio).clear
    half = len(lips) // 2
    speaker = judge([lips[:half], lips[half:]], film.audio)
    assert (speaker.live, speaker.clear) == (True, True)


def test_a_mouth_opens_and_closes_with_no_sound_to_go_by(lips):
    assert mouth_moves(lips)
    assert not mouth_moves([step for step in lips if step.opening > 0])
    assert not mouth_moves([])


def test_a_delay_is_learned_and_can_change(film, lips):
    def learn(delay, lag, visits):
        for _ in range(visits):
            delay.learn(judge([lips], film.audio, lag, delay=delay))
        return delay.seconds

    in_step, delay = learn(Delay(), 0, 3), Delay()
    assert learn(delay, 0.25, 3) - in_step == pytest.approx(0.25, abs=0.03)
    assert delay.prior.sum() == pytest.approx(1)
    unknown = judge([lips], film.audio, 0.25).evidence
    assert judge([lips], film.audio, 0.25, delay=delay).evidence > unknown
    assert judge([lips], film.audio, -0.1, delay=delay).live
    assert learn(delay, -0.1, Delay.VISITS) - in_step == pytest.approx(-0.1, abs=0.03)


def test_a_delay_that_is_out_of_date_refuses_nobody(film, lips, monkeypatch):
    stale = Delay()
    stale.learn(judge([lips], film.audio, 0.3))
    unaided = judge([lips], film.audio).evidence
    monkeypatch.setattr("station.engine.liveness.OUT_OF_STEP_BELOW", unaided - 0.01)
    speaker = judge([lips], film.audio, delay=stale)
    assert speaker.live
    assert speaker.evidence < unaided - 0.5


def test_real_speakers_are_live_and_are_told_from_others_who_talk(clips, finder):
    tracks = [read_lips(clip, finder) for clip in clips]
    for own, clip in zip(tracks, clips, strict=True):
        assert all(judge([own], clip.audio, lag).live for lag in (-0.15, 0, 0.3))
        assert mouth_moves(own)
    pairs = list(permutations(range(5), 2))
    speakers = [judge([tracks[other], tracks[own]], clips[own].audio) for own, other in pairs]
    assert all(speaker.track == 1 for speaker in speakers if speaker.clear)
    assert sum(speaker.clear for speaker in speakers) >= 0.75 * len(pairs)


@pytest.mark.parametrize("spoil", [slowed, dimmed])
def test_real_speakers_are_live_on_a_poor_camera(clips, finder, spoil):
    assert all(judge([read_lips(spoil(clip), finder)], clip.audio).live for clip in clips)


@pytest.mark.parametrize("way", WAYS)
def test_a_photo_is_still_however_it_is_held(clips, finder, way):
    clip = clips[WAYS.index(way) % 5]
    own = read_lips(held(clip.frames[30], clip.audio, way), finder)
    assert judge([own], clip.audio).still
    assert not mouth_moves(own)
