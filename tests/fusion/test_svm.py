import numpy as np
import pytest
from sklearn.svm import SVC

from station.fusion.impostor_tail import CAUTION, ImpostorTail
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


def test_an_exponential_tail_is_extrapolated_exactly():
    tail = ImpostorTail.fit(np.random.default_rng(0).exponential(2, 1_000_000))
    assert tail.threshold(1e-7) == pytest.approx(2 * np.log(CAUTION / 1e-7), rel=0.03)


def test_a_gaussian_tail_is_extrapolated_on_the_safe_side():
    from scipy.stats import norm

    tail = ImpostorTail.fit(np.random.default_rng(0).standard_normal(200_000))
    assert all(norm.sf(tail.threshold(fmr)) < fmr for fmr in (1e-3, 1e-4, 1e-6, 1e-8))
