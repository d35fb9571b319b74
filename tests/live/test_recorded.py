import cv2
import numpy as np
import pytest

from station.core.biometrics import RATE
from station.core.reasons import Code
from station.demo.people import CAST
from station.engine.methods import load_method
from station.engine.result import Decision
from station.live.recorded import walk_up_with
from station.media.scenes import empty_room, room_noise
from station.media.takes import group_takes
from tests.media.makers import write_sound, write_video

ONE = CAST[0]


def filmed(path, frames, times, audio=None):
    images = [np.ascontiguousarray(frame[::2, ::2, ::-1]) for frame in frames]
    return write_video(path, images, times, audio=audio)


def decided(engine, *paths):
    [files] = group_takes(paths)
    result = walk_up_with(engine, files)
    assert result.presentation.name == files.name
    return result


def test_a_long_video_is_played_until_the_visitor_speaks(engine, film, tmp_path):
    """A loud hum comes first, so the stretch that a file's judge keeps holds no speech."""
    take, before = film(ONE), np.arange(0, 20, 0.2)
    audio = np.r_[room_noise(0, 20 * RATE), take.audio]
    audio[: 6 * RATE] += 0.3 * np.sin(np.arange(6 * RATE) * 2 * np.pi * 50 / RATE)
    frames = [empty_room() if time < 8 else take.frames[0] for time in before]
    times = [*before, *(20 + time for time in take.times)]
    result = decided(engine, filmed(tmp_path / "1.mp4", [*frames, *take.frames], times, audio))
    assert (result.subject.name, result.presentation.live) == (ONE.name, True)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_video_on_its_side_or_upside_down_is_played_upright(engine, film, tmp_path, turns):
    take = film(ONE)
    frames = [np.rot90(frame, turns) for frame in take.frames]
    result = decided(engine, filmed(tmp_path / "1.mp4", frames, take.times, take.audio))
    assert (result.subject.name, result.presentation.live) == (ONE.name, True)


def test_a_photo_on_its_side_is_held_upright(engine, still, tmp_path):
    photo, sound = tmp_path / "1.png", tmp_path / "1.wav"
    cv2.imwrite(str(photo), np.rot90(still(ONE).frames[0]))
    write_sound(sound, "pcm_s16le", still(ONE).audio)
    assert decided(engine, photo, sound).subject.name == ONE.name


def test_a_video_of_a_still_picture_is_refused(engine, film, tmp_path):
    take = film(ONE)
    still = filmed(tmp_path / "1.mp4", take.frames[:1] * len(take.times), take.times, take.audio)
    assert decided(engine, still).reason.code is Code.NOT_SPEAKING


def test_a_prompt_file_is_the_prompt(engine, digit_model, tmp_path):
    engine.use(load_method("standard", digit_model))
    take = ONE.take(3, digits="4821", video=True)
    video = filmed(tmp_path / "1.mp4", take.frames, take.times, take.audio)
    assert decided(engine, video).presentation.digits is None
    for prompt, decision in (("4821", Decision.MATCH), ("9370", Decision.RETRY)):
        (tmp_path / "1.prompt.txt").write_text(prompt)
        result = decided(engine, video, tmp_path / "1.prompt.txt")
        assert (result.decision, result.presentation.digits) == (decision, prompt == "4821")


@pytest.mark.parametrize(
    ("frames", "code"),
    [
        (lambda take: take.frames[:1] * 10, Code.NO_SPEECH),
        (lambda take: [empty_room()] * 10, Code.NO_FACE),
        (lambda take: [*take.frames[:5], *[empty_room()] * 5], Code.OUT_OF_VIEW),
    ],
    ids=["silent", "nobody", "leaves"],
)
def test_a_take_that_ends_undecided_is_a_retry_that_says_why(engine, film, tmp_path, frames, code):
    result = decided(engine, filmed(tmp_path / "1.mp4", frames(film(ONE)), np.arange(10) / 25))
    assert (result.decision, result.reason.code) == (Decision.RETRY, code)
