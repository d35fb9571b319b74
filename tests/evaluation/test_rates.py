import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import binomtest, norm
from sklearn.metrics import det_curve, roc_curve, top_k_accuracy_score

from station.evaluation.measures.rates import Tradeoff, cmc, mate_rank, rate
from station.evaluation.report.table import measured, percent


def scores(seed, decimals=9):
    rng = np.random.default_rng(seed)
    genuine, impostor = rng.normal(2, 1, 80).round(decimals), rng.normal(0, 1, 900).round(decimals)
    return genuine, impostor, np.arange(980) < 80, np.r_[genuine, impostor]


@pytest.mark.parametrize("decimals", [9, 0])
@pytest.mark.parametrize("seed", range(3))
def test_errors_at_each_threshold_are_those_of_scikit_learn(seed, decimals):
    genuine, impostor, labels, both = scores(seed, decimals)
    ours = Tradeoff.of(genuine, impostor)
    theirs = {t: (fp, fn) for fp, fn, t in zip(*det_curve(labels, both), strict=True)}
    shared = [i for i, t in enumerate(ours.thresholds) if t in theirs]
    assert len(shared) >= 3
    for i in shared:
        found = ours.false_positive[i], ours.false_negative[i]
        assert found == pytest.approx(theirs[ours.thresholds[i]])


@pytest.mark.parametrize("decimals", [9, 1, 0])
@pytest.mark.parametrize("seed", range(3))
def test_equal_error_is_where_the_roc_of_scikit_learn_crosses_the_diagonal(seed, decimals):
    genuine, impostor, labels, both = scores(seed, decimals)
    fpr, tpr, _ = roc_curve(labels, both)
    crossing = brentq(lambda x: 1 - x - np.interp(x, fpr, tpr), 0, 1)
    assert Tradeoff.of(genuine, impostor).equal_error == pytest.approx(crossing, abs=1e-6)


@pytest.mark.parametrize("target", [0, 0.01, 0.1])
def test_the_threshold_for_a_target_misses_as_few_as_any_on_the_roc(target):
    genuine, impostor, labels, both = scores(4)
    fpr, tpr, _ = roc_curve(labels, both, drop_intermediate=False)
    threshold = Tradeoff.of(genuine, impostor).threshold_for(target)
    assert np.mean(impostor >= threshold) <= target
    assert np.mean(genuine >= threshold) == pytest.approx(tpr[fpr <= target].max())


def test_equal_error_of_perfect_and_of_useless_scores():
    assert Tradeoff.of(np.array([2.0, 3]), np.array([0.0, 1])).equal_error == 0
    assert Tradeoff.of(np.ones(4), np.ones(9)).equal_error == 0.5


def test_a_failed_genuine_comparison_is_missed_at_every_threshold():
    curve = Tradeoff.of(np.array([5, 6, 7, np.nan]), np.array([1, np.nan]))
    assert curve.false_negative.min() == curve.equal_error == 0.25
    assert curve.false_positive.max() == 0.5


def test_cmc_is_the_top_k_accuracy_of_scikit_learn():
    rng = np.random.default_rng(0)
    mates = rng.integers(30, size=200)
    matrix = rng.normal(size=(200, 30)) + 1.5 * np.eye(30)[mates]
    places = [mate_rank(-row, mate, 0.5) for row, mate in zip(matrix, mates, strict=True)]
    expected = [top_k_accuracy_score(mates, matrix, k=k, labels=range(30)) for k in range(1, 11)]
    assert [found.value for found in cmc(places, mates)] == pytest.approx(expected)


def test_luck_and_not_the_order_of_enrollment_settles_a_tie():
    costs = np.array([2, 1, 2, np.nan, 2])
    for mate in (0, 2, 4):
        assert [mate_rank(costs, mate, tie_break) for tie_break in (0, 0.5, 0.99)] == [2, 3, 4]
    assert mate_rank(costs, 3, 0) == np.inf


@pytest.mark.parametrize("count", [0, 1, 17, 50])
def test_with_one_take_a_person_the_interval_is_that_of_scipy(count):
    found = rate(np.arange(50) < count, range(50))
    expected = binomtest(count, 50).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-6)


def test_with_no_error_more_takes_of_the_same_people_do_not_narrow_the_interval():
    once, often = (rate(np.zeros(20 * n), np.arange(20).repeat(n)) for n in (1, 10))
    assert often.low == 0
    assert often.high == pytest.approx(once.high)
    assert often.high > 0.15


def test_with_no_false_accept_each_pair_of_people_is_one_trial():
    found = rate(np.zeros(20 * 3 * 19), np.arange(20).repeat(3 * 19), claims=19)
    assert found.high == pytest.approx(binomtest(0, 380).proportion_ci(method="wilson").high)


def test_intervals_cover_the_truth_when_a_person_s_takes_fail_together():
    rng, people = np.random.default_rng(0), np.arange(60).repeat(8)
    covered = 0
    for _ in range(400):
        latent = (2 * rng.normal(size=60)[people] + rng.normal(size=480)) / 5**0.5
        found = rate(latent < norm.ppf(0.05), people)
        covered += found.low <= 0.05 <= found.high
    assert 0.93 <= covered / 400 < 1


def test_a_few_errors_never_read_as_none_and_no_trial_reads_as_no_figure():
    assert [percent(share) for share in (0, 0.0001, 0.9999, 1)] == [
        "0.0%",
        "0.01%",
        "99.99%",
        "100.0%",
    ]
    assert measured(rate([], [])).text == "–"
