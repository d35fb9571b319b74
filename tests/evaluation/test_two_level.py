import numpy as np

from station.evaluation.papers.two_level import FirstLevel, fit_svm, svm_scores


def fitted(apart):
    genuine = np.eye(120, dtype=bool)
    noise = np.random.default_rng(0).normal(size=(2, 120, 120))
    scores = {"a": noise[0] + apart * genuine, "b": noise[1] - apart * genuine}
    groups, is_distance = [{"a": 1}, {"b": 1}], {"a": False, "b": True}
    levels = FirstLevel.fit(scores, genuine, groups=groups, is_distance=is_distance)(scores)
    return levels, genuine, fit_svm(levels, genuine)


def test_the_svm_is_trained_only_on_what_elimination_leaves():
    levels, _, svm = fitted(2)
    settled = {tuple(point) for point in levels.points[levels.verdicts != 0]}
    assert settled
    assert settled.isdisjoint(map(tuple, svm.support_vectors))


def test_where_elimination_leaves_nothing_it_is_trained_on_all():
    levels, genuine, svm = fitted(20)
    np.testing.assert_array_equal(svm_scores(svm, levels.points) >= 0, genuine)


def test_only_a_point_with_no_modality_has_no_score():
    scores = svm_scores(fitted(2)[2], np.array([[0.9, np.nan], [np.nan, np.nan]]))
    assert scores[0] > 0
    assert np.isnan(scores[1])
