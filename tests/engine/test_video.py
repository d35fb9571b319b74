from dataclasses import replace

import numpy as np
import pytest

from station.core.biometrics import RATE
from station.demo.people import CAST
from station.engine.video import judge_video
from station.media.scenes import empty_room, room_noise
from training.films import thinned


@pytest.fixture(scope="module")
def film():
    return CAST[0].take(3, video=True)


@pytest.fixture(params=["built_in", "pretrained"])
def finder(request):
    return request.getfixturevalue(request.param).finder


def red(frame):
    """Marks a face, so that a test can tell whose samples it was given."""
    return np.dstack([frame[..., :1] * 0, frame[..., 1:]])


def marked(video):
    return {bool(np.median(face.data[..., 0]) == 0) for face in video.faces}


def beside(left, right):
    return np.hstack([left[:, 160:480], right[:, 160:480]])


def test_nothing_to_judge(film, built_in):
    for change in (
        {"times": ()},
        {"audio": None},
        {"audio": room_noise(0, 2 * RATE)},
        {"audio": film.audio[:10]},
        {"frames": (empty_room(),) * len(film.frames)},
    ):
        assert judge_video(replace(film, **change), built_in.finder) is None


@pytest.mark.parametrize("kept", [[0, 15, 30], [0]])
def test_a_slide_show_is_not_live(film, built_in, kept):
    video = judge_video(thinned(film, kept), built_in.finder)
    assert not video.live
    assert video.faces


@pytest.mark.parametrize("shift", [-30, 30])
def test_a_picture_wholly_before_or_after_the_sound_is_not_live(film, built_in, shift):
    take = replace(film, times=tuple(time + shift for time in film.times))
    assert not judge_video(take, built_in.finder).live


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_video_is_live_and_its_faces_upright(film, finder, turns):
    frames = tuple(np.rot90(frame, turns).copy() for frame in film.frames)
    video = judge_video(replace(film, frames=frames), finder)
    assert video.live
    assert all(abs(sample.face.tilt) < 15 for sample in video.faces)


def test_only_the_filmed_stretch_of_a_long_recording_is_vouched_for(film, built_in):
    before = np.tile(film.audio[::-1], 3)
    times = (0.0, *(time + len(before) / RATE for time in film.times))
    take = replace(film, audio=np.r_[before, film.audio], frames=film.frames[:1] + film.frames)
    video = judge_video(replace(take, times=times), built_in.finder)
    assert video.live
    assert video.span.start == pytest.approx(len(before), abs=0.31 * RATE)


def test_a_photo_spliced_before_a_speaker_gives_neither_face_nor_voice(film, finder):
    recording = np.resize(CAST[1].speak(), 3 * RATE)
    take = replace(
        film,
        frames=(red(CAST[1].photo()),) * 45 + film.frames,
        times=(*np.arange(45) / 15, *(time + 3 for time in film.times)),
        audio=np.r_[recording, film.audio],
    )
    video = judge_video(take, finder)
    assert video.live
    assert marked(video) == {False}
    assert video.span.start >= 2.69 * RATE


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_faces_the_one_that_speaks_is_the_subject(film, finder, order):
    listener = red(CAST[1].photo())
    frames = tuple(beside(*(frame, listener)[::order]) for frame in film.frames)
    video = judge_video(replace(film, frames=frames), finder)
    assert (video.live, video.clear, marked(video)) == (True, True, {False})


def test_of_two_silent_faces_neither_is_clearly_the_subject(film, finder):
    frames = (beside(CAST[0].photo(), CAST[1].photo()),) * len(film.frames)
    video = judge_video(replace(film, frames=frames), finder)
    assert (video.live, video.clear) == (False, False)
