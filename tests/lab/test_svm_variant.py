import numpy as np
import pytest
from sklearn.svm import SVC

from station.core.biometrics import Modality
from station.engine.methods import load_method
from station.lab.svm_variant import COST, RBF_GAMMA, Kernel, SvmSettings, fit_variant, pairs_of

FACE, VOICE, IRIS = Modality


@pytest.fixture(params=["standard", "agrawal2007"])
def own(request):
    return load_method(request.param, None).fusion.boundary({}, fmr=5e-4)


def test_untouched_settings_give_the_stations_own_verdicts(own):
    assert pairs_of(own) == [(FACE, VOICE), (FACE, IRIS)]
    variant = fit_variant(own, SvmSettings())
    genuine, impostor = (c[~np.isnan(c[:, :2]).any(axis=1)] for c in (own.genuine, own.impostor))
    np.testing.assert_array_equal(variant.false_rejects, ~own.accepts(genuine))
    np.testing.assert_array_equal(variant.false_accepts, own.accepts(impostor))


@pytest.mark.parametrize(
    ("kernel", "reference"),
    [
        (Kernel.RBF, {"gamma": RBF_GAMMA}),
        (Kernel.POLYNOMIAL, {"kernel": "poly", "degree": 4, "gamma": 4, "coef0": 1}),
        (Kernel.LINEAR, {"kernel": "poly", "degree": 1, "gamma": 4, "coef0": 1}),
    ],
)
def test_a_tried_kernel_scores_as_scikit_learn_does(own, kernel, reference):
    tried = fit_variant(own, SvmSettings(kernel=kernel, degree=4)).boundary
    points = np.r_[tried.genuine, tried.impostor]
    scaled = (points[:, :2] - own.neutral) / np.ptp(own.limits)
    model = SVC(C=COST, class_weight="balanced", **reference)
    model.fit(scaled, np.arange(len(points)) < len(tried.genuine))
    np.testing.assert_allclose(tried.score(points), model.decision_function(scaled), atol=0.03)


def test_a_higher_threshold_trades_false_accepts_for_false_rejects(own):
    low, high = (fit_variant(own, SvmSettings(threshold=threshold)) for threshold in (-1.5, 1.5))
    assert low.false_accepts.sum() > high.false_accepts.sum()
    assert low.false_rejects.sum() < high.false_rejects.sum()


@pytest.mark.parametrize("kernel", list(Kernel))
def test_a_modality_without_weight_has_no_say_in_the_score(own, kernel):
    tried = fit_variant(own, SvmSettings(kernel=kernel, balance=0)).boundary
    scores = tried.score(np.array([[0.6, 0.1, np.nan], [0.6, 0.9, np.nan], [0.2, 0.9, np.nan]]))
    assert scores[0] == pytest.approx(scores[1])
    assert scores[0] > scores[2]
