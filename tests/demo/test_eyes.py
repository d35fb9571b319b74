import numpy as np

from station.demo.eyes import draw_eye
from station.iris.sample import acquire_iris


def test_an_eye_is_repeatable_and_its_takes_differ():
    assert np.array_equal(draw_eye(3, 1), draw_eye(3, 1))
    assert not np.array_equal(draw_eye(3, 1), draw_eye(3, 2))


def test_drawn_eyes_are_flawless_samples():
    for seed in range(20):
        assert acquire_iris(draw_eye(seed, seed % 3)).quality.flaw is None
