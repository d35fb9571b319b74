import numpy as np

from station.voice.selection import STEP, select_frames


def mask(length, *runs):
    speech = np.zeros(length, bool)
    for start, end in runs:
        speech[start:end] = True
    return speech


def test_margins_and_a_long_pause_are_left_out():
    selected = select_frames(mask(290, (30, 106), (184, 260)))
    assert selected.tolist() == [*range(18, 118), *range(172, 272)]


def test_brief_speech_keeps_its_margins():
    assert select_frames(mask(150, (30, 90))).tolist() == [*range(150)]


def test_too_few_frames_are_played_backwards():
    assert select_frames(mask(70, (10, 60))).tolist() == [*range(70), *range(68, 38, -1)]


def test_whatever_the_speech_less_than_half_a_step_of_it_is_lost():
    rng = np.random.default_rng(0)
    for length in rng.integers(20, 3000, 200):
        speech = mask(length, *np.sort(rng.integers(length, size=6)).reshape(3, 2), (5, 10))
        selected = select_frames(speech)
        assert len(selected) % STEP == 0
        assert speech.sum() - speech[np.unique(selected)].sum() <= STEP / 2
