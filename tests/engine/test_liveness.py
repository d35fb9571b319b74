from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from station.core.biometrics import RATE
from station.demo.people import CAST
from station.engine.liveness import judge_liveness, mouth_speaks
from station.face.tracker import Tracker
from station.media.files import read_take
from station.media.scenes import empty_room, room_noise
from station.voice.speech import find_speech
from tests.live.photos import WAYS, held


@pytest.fixture(scope="module")
def film():
    return CAST[0].take(3, video=True)


@pytest.fixture(scope="module")
def clips(corpora):
    return [read_take([path]) for path in sorted((corpora / "clips").iterdir())]


@pytest.fixture(params=["built_in", "pretrained"])
def finder(request):
    return request.getfixturevalue(request.param).finder


def delayed(take, seconds):
    return replace(take, times=tuple(time + seconds for time in take.times))


def thinned(take, kept):
    return replace(
        take, frames=tuple(take.frames[i] for i in kept), times=tuple(take.times[i] for i in kept)
    )


@pytest.mark.parametrize(("lag", "live"), [(0, True), (0.2, True), (1.5, False)])
def test_the_picture_may_lag_a_little(film, built_in, lag, live):
    assert judge_liveness(delayed(film, lag), built_in.finder) is live


def test_nothing_to_judge(film, built_in):
    for change in (
        {"times": ()},
        {"audio": None},
        {"audio": room_noise(0, 2 * RATE)},
        {"audio": film.audio[:10]},
        {"frames": (empty_room(),) * len(film.frames)},
    ):
        assert judge_liveness(replace(film, **change), built_in.finder) is None


def test_a_slide_show_is_not_live(film, built_in):
    assert judge_liveness(thinned(film, [0, 15, 30]), built_in.finder) is False
    assert judge_liveness(thinned(film, [0]), built_in.finder) is False


def test_only_the_filmed_stretch_of_a_long_recording_counts(film, built_in):
    before = np.tile(film.audio[::-1], 3)
    take = delayed(replace(film, audio=np.r_[before, film.audio]), len(before) / RATE)
    take = replace(take, frames=(film.frames[0], *take.frames), times=(0.0, *take.times))
    assert judge_liveness(take, built_in.finder) is True


def test_real_speakers_are_live_and_few_swapped_soundtracks_are(clips, finder):
    lips = []
    for clip in clips:
        tracker = Tracker(finder)
        seen = map(tracker.update, clip.frames, clip.times)
        lips.append([tracking.lips for tracking in seen if tracking.lips])

    def passes(picture, sound):
        audio = clips[sound].audio
        return mouth_speaks(lips[picture], audio, find_speech(audio), start=0)

    assert all(passes(i, i) for i in range(5))
    assert sum(passes(*pair) for pair in permutations(range(5), 2)) <= 5


def test_real_speakers_are_live_on_a_slow_and_late_camera(clips, finder):
    kept = np.arange(45) * 25 // 15
    assert all(judge_liveness(delayed(thinned(clip, kept), 0.15), finder) for clip in clips)


@pytest.mark.parametrize("way", WAYS)
def test_a_still_frame_is_not_live_however_it_is_held(clips, finder, way):
    clip = clips[WAYS.index(way) % 5]
    assert judge_liveness(held(clip.frames[30], clip.audio, way), finder) is False
