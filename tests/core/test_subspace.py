import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.core.subspace import span, spread, subspace_matcher


@given(st.lists(st.integers(1, 6), min_size=1, max_size=5), st.integers(0, 1000))
def test_distances_are_least_squares_residuals(counts, seed):
    rng = np.random.default_rng(seed)
    subjects, probe = [rng.normal(size=(count, 20)) for count in counts], rng.normal(size=20)
    residuals = [np.sqrt(np.linalg.lstsq(samples.T, probe)[1][0]) for samples in subjects]
    match = subspace_matcher([span(samples, rank=6) for samples in subjects])
    assert match(probe[None]) == pytest.approx(residuals, rel=1e-4)


def test_the_cap_keeps_the_strongest_directions():
    np.testing.assert_allclose(np.abs(span(np.diag([1, 3, 2]), rank=2)), [[0, 1, 0], [0, 0, 1]])


def test_repeated_samples_add_no_direction():
    assert len(span(np.tile(np.float32([0.1, 0.7, 0.3, 0.9]), (5, 1)), rank=3)) == 1


def test_one_stray_frame_does_not_move_the_score():
    match = subspace_matcher([np.array([[1.0, 0.0]])])
    assert match(np.array([[4.0, 3.0], [1.0, 3.0], [0.0, 50.0]])) == pytest.approx([3])


def test_spread():
    assert spread(range(9), 3) == [0, 4, 8]
    assert spread("ab", 3) == ["a", "b"]
