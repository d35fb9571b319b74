import numpy as np
import pytest

from station.fusion.confidence import confidence, margin, posterior


def test_the_margin_sets_the_best_against_the_next_four():
    distances = np.array([9, 4, 1, 5, 3, 8, np.nan, 100])
    assert margin(distances, is_distance=True) == pytest.approx((5 - 1) / 5)
    assert margin(np.array([0.2, 0.9, 0.4]), is_distance=False) == pytest.approx(2)


def test_confidence_is_a_share_of_the_widest_margin_and_at_most_one():
    assert confidence(np.array([4.0, 5.0]), is_distance=True, widest=0.8) == pytest.approx(0.25)
    assert confidence(np.array([1.0, 5.0]), is_distance=True, widest=0.33) == 1


def test_a_gallery_of_one_has_no_margin():
    assert confidence(np.array([0.5, np.nan]), is_distance=True, widest=1) is None


def test_the_posterior_leaves_room_for_a_stranger():
    assert posterior(np.zeros(4), 0) == pytest.approx(1 / 8)
    assert posterior(np.log([96, 1, np.nan]), 0) == pytest.approx(96 / 101)
    assert posterior(np.array([-8.0]), 0) < 0.001
