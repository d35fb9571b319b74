import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from station.fusion.ranks import Ballot, Rule, fill_absent, fit_rank_weights, fuse, rank


def ballot(ranks, confidence=(0.3, 0.9), quality=1.0):
    ranks = np.array(ranks, float)
    weights = np.array([0.98, 0.97]), np.array([0.25, 0.75])
    return Ballot(ranks, np.array(confidence), np.broadcast_to(quality, ranks.shape), *weights)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (Rule.HIGHEST, [1, 1]),
        (Rule.MODIFIED_HIGHEST, [1.03, 1.03]),
        (Rule.CONFIDENCE_HIGHEST, [1.7, 1.5]),
        (Rule.BORDA, [3, 3]),
        (Rule.NANSON, [1, 1]),
        (Rule.QUALITY_BORDA, [0.5 + 2 * 0.2, 2 * 0.4 + 1.0]),
        (Rule.PREDICTOR_BORDA, [0.98 + 2 * 0.97, 2 * 0.98 + 0.97]),
        (Rule.CONFIDENCE_BORDA, [2.1, 1.5]),
        (Rule.LOGISTIC, [1.75, 1.25]),
    ],
)
def test_the_papers_worked_example(rule, expected):
    voted = ballot([[1, 2], [2, 1]], quality=np.array([[0.5, 0.4], [0.2, 1.0]]))
    assert fuse(rule, voted) == pytest.approx(expected)


def test_nanson_drops_only_the_worst_of_three_ranks():
    assert fuse(Rule.NANSON, ballot([[1, 3], [9, 2], [2, 4]])).tolist() == [3, 5]


def test_the_perturbation_never_outweighs_a_rank():
    ranks = [np.arange(1, 5001), np.r_[5000, np.arange(2, 5000), 1]]
    fused = fuse(Rule.MODIFIED_HIGHEST, ballot(ranks))
    assert fused[0] < fused[1]


@given(st.sampled_from(Rule), st.permutations(range(1, 8)), st.permutations(range(1, 8)))
def test_no_rule_depends_on_the_order_of_enrollment(rule, face, voice):
    forwards = fuse(rule, ballot([face, voice]))
    assert fuse(rule, ballot([face[::-1], voice[::-1]])).tolist() == forwards[::-1].tolist()


@given(st.lists(st.integers(0, 5), min_size=1))
def test_ranks_agree_with_scipy(scores):
    scores = np.array(scores, float)
    assert rank(scores, is_distance=True).tolist() == rankdata(scores, "min").tolist()
    assert rank(scores, is_distance=False).tolist() == rankdata(-scores, "min").tolist()


def test_an_absent_modality_takes_the_rank_of_the_others():
    voice = rank(np.array([np.nan, 0.9, 0.1, np.nan]), is_distance=False)
    filled = fill_absent(np.array([[2, 3, 1, np.nan], voice]))
    assert filled.tolist() == [[2, 3, 1, 4], [2, 1, 2, 4]]


def test_fitted_weights_favour_the_better_modality():
    rng, mates = np.random.default_rng(0), np.arange(60) % 20
    good, poor = (rng.normal(10, 1, (60, 20)) + gain * np.eye(20)[mates] for gain in (6, 1))
    strong, weak = fit_rank_weights([good, poor], mates, is_distance=[False, False])
    assert strong.accuracy == 1 > weak.accuracy == np.mean(poor.argmax(axis=1) == mates)
    assert strong.logistic > weak.logistic
    assert strong.widest_margin > weak.widest_margin
