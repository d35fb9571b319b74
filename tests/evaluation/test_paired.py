from itertools import product

import numpy as np
import pytest
from scipy.stats import binomtest

from station.evaluation.measures.paired import difference, holm
from station.evaluation.measures.rates import rate


def test_with_one_take_each_it_is_mcnemar_s_test_and_bonett_and_price_s_interval():
    one, other = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [5, 9, 2, 24], axis=0).T
    found = difference(rate(one, range(40)), rate(other, range(40)))
    assert (found.value, found.higher, found.lower) == (7 / 40, 9, 2)
    assert found.p == pytest.approx(binomtest(2, 11).pvalue)
    more, fewer = 10 / 42, 3 / 42
    reach = 1.959964 * np.sqrt((more + fewer - (more - fewer) ** 2) / 42)
    assert (found.low, found.high) == pytest.approx((more - fewer - reach, more - fewer + reach))


def test_p_counts_every_way_of_swapping_people():
    people = np.repeat(range(8), 5)
    one, other = np.random.default_rng(0).random((2, 40)) < [[0.6], [0.3]]
    gaps = np.bincount(people, one) - np.bincount(people, other)
    sums = np.array(list(product((-1, 1), repeat=8))) @ gaps
    found = difference(rate(one, people), rate(other, people))
    assert found.p == pytest.approx(np.mean(abs(sums) >= abs(gaps.sum())))


def test_one_person_s_many_takes_prove_nothing():
    people = np.repeat(range(10), 30)
    found = difference(rate(people == 0, people), rate(people < 0, people))
    assert found.p == 1
    assert found.low < 0


def test_equal_methods_are_seldom_told_apart_when_people_suit_one_or_the_other():
    rng, people = np.random.default_rng(0), np.repeat(range(30), 6)
    found = [
        difference(*(rate(rng.random(180) < own[people], people) for own in chances))
        for chances in rng.beta(0.3, 1.2, (400, 2, 30))
    ]
    assert np.mean([one.p <= 0.05 for one in found]) <= 0.07
    assert np.mean([one.low <= 0 <= one.high for one in found]) >= 0.93


def test_rates_of_different_trials_or_of_none_have_no_difference():
    assert difference(rate([1, 0], ["a", "b"]), rate([1, 0], ["a", "a"])) is None
    assert difference(rate([], []), rate([], [])) is None


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
