import numpy as np
import pytest
from sklearn.svm import SVC

from station.fusion.impostor_tail import CAUTION, SLIGHT_CAUTION, ImpostorTail, strictest
from station.fusion.svm import Svm


@pytest.mark.parametrize("degree", [1, 2, 3, 4])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_multiplied_out_kernel_agrees_with_scikit_learn(degree, dimensions):
    rng = np.random.default_rng(degree)
    genuine, impostor, points = (rng.normal(mean, 1, (40, dimensions)) for mean in (1, -1, 0))
    reference = SVC(kernel="poly", degree=degree, gamma=0.3, coef0=0.7, class_weight="balanced")
    reference.fit(np.r_[genuine, impostor], [1] * 40 + [0] * 40)
    svm = Svm.fit(genuine, impostor, degree=degree, gamma=0.3, r=0.7)
    assert svm(points) == pytest.approx(reference.decision_function(points))


def test_an_exponential_tail_is_extrapolated():
    tail = ImpostorTail.fit(np.random.default_rng(0).exponential(2, 1_000_000), pairs=1_000_000)
    assert tail.threshold(1e-7) == pytest.approx(2 * np.log(1e7), rel=0.1)


def test_a_gaussian_tail_is_extrapolated_on_the_safe_side():
    from scipy.stats import norm

    tail = ImpostorTail.fit(np.random.default_rng(0).standard_normal(200_000), pairs=8000)
    assert all(norm.sf(strictest([tail], fmr)) < fmr for fmr in (1e-3, 1e-4, 1e-6, 1e-8))


def test_someone_under_two_names_hardly_moves_a_tail():
    scores = np.random.default_rng(0).standard_normal(200_000)
    plain, twice = (ImpostorTail.fit(s, pairs=1) for s in (scores, np.r_[scores, 12, 12]))
    assert twice.threshold(1e-6) == pytest.approx(plain.threshold(1e-6), abs=0.25)


def test_a_small_corpus_counts_as_far_as_it_was_measured():
    small, large = ImpostorTail(3, 2, 1e-3, pairs=10**4), ImpostorTail(3, 1, 1e-3, pairs=10**6)
    assert strictest([small, large], 1e-4) == small.threshold(1e-4 / SLIGHT_CAUTION)
    assert strictest([small, large], 1e-7) == large.threshold(1e-7 / SLIGHT_CAUTION)
    assert strictest([small], 1e-7) == small.threshold(1e-7 / CAUTION)
