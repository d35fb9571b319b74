from dataclasses import replace

import numpy as np
import pytest

from station.errors import StationError
from station.evaluation.scores import benchmark as module
from station.evaluation.scores.benchmark import PIPELINE, SUM, benchmark
from station.evaluation.scores.files import read_scores
from station.evaluation.scores.matrix import Matrix

LABELS = tuple(f"p{i:02}" for i in range(30))


def system(name, seed):
    noise = np.random.default_rng(seed).normal(10, 1, (30, 30))
    return Matrix(name, LABELS, LABELS, noise + 2.5 * np.eye(30))


A, B = system("a", 1), system("b", 2)


@pytest.fixture(scope="module")
def plain():
    return benchmark([A, B])


def test_fusion_beats_each_system(plain):
    first = {order: rates[0].value for order, rates in plain.cmc.items()}
    assert first["a"] == np.mean(A.scores.argmax(axis=1) == range(30))
    assert min(first[SUM], first[PIPELINE]) > max(first["a"], first["b"])


def test_matrices_are_matched_by_label(plain):
    rows, columns = (np.random.default_rng(seed).permutation(30) for seed in (0, 1))
    labels = (tuple(LABELS[i] for i in order) for order in (rows, columns))
    shuffled = Matrix("a", *labels, A.scores[np.ix_(rows, columns)])
    assert benchmark([shuffled, B]).cmc == plain.cmc


def test_letter_case_changes_nothing(plain):
    mixed = tuple(name.upper() if place % 2 else name for place, name in enumerate(LABELS))
    assert benchmark([replace(A, rows=mixed), replace(B, columns=mixed)]).cmc == plain.cmc


def test_a_probe_is_inspected_with_the_parameters_that_it_was_scored_with(plain):
    firsts = [plain.inspect(probe).costs[SUM].argmin() for probe in range(plain.probes)]
    assert np.sum(firsts == plain.mates) == plain.cmc[SUM][0].count


def test_distances_are_told_from_similarities(plain):
    found = benchmark([A, replace(B, scores=30 - B.scores)])
    assert [one.is_distance for one in found.systems] == [False, True]
    for order in ("b", "Borda", SUM):
        assert found.cmc[order] == plain.cmc[order]


def test_a_failed_score_is_a_miss_and_never_the_nearest():
    scores = 30 - 9 * np.eye(30) - B.scores
    scores[0], scores[:, 1] = -1, -1
    found = benchmark([A, replace(B, scores=scores)])
    assert (found.systems[1].failed, found.systems[1].failure_marks) == (59, (-1,))
    assert found.cmc["b"][0].count == found.cmc["b"][-1].count == 28


def test_minus_one_among_other_negative_scores_is_a_score():
    assert benchmark([replace(A, scores=A.scores.round() - 10)]).systems[0].failed == 0


def test_no_score_of_a_subject_is_fitted_on_when_they_are_scored(monkeypatch):
    fit, costs, scored = module._Fitted.__init__, module._Fitted.inspect, []

    def remember(self, scores, *rest):
        self.seen = scores["a"]
        fit(self, scores, *rest)

    def check(self, scores):
        [row] = np.flatnonzero((scores["a"] == A.scores).all(axis=1))
        assert not np.isin(np.r_[A.scores[row], A.scores[:, row]], self.seen).any()
        scored.append(row)
        return costs(self, scores)

    monkeypatch.setattr(module._Fitted, "__init__", remember)
    monkeypatch.setattr(module._Fitted, "inspect", check)
    benchmark([A, B])
    assert sorted(scored) == list(range(30))


def test_several_probes_a_person_and_rows_with_no_column():
    found = benchmark([Matrix("a", LABELS * 2, LABELS[:29], np.r_[A.scores, B.scores][:, :29])])
    assert (found.gallery, found.probes, found.unscored) == (29, 58, ("p29", "p29"))


@pytest.mark.parametrize(
    ("matrices", "cause"),
    [
        ([A, replace(B, rows=("x", *LABELS[1:]))], "a has a row for 'p00' that b lacks"),
        ([A, replace(B, name="Borda")], "rename the file"),
        ([A, replace(B, scores=B.scores * np.nan)], "scores in b have failed"),
        ([Matrix("a", LABELS[:2], LABELS[:2], np.eye(2))], "needs 3 people"),
    ],
)
def test_what_cannot_be_fused_gets_its_cause(matrices, cause):
    with pytest.raises(StationError, match=cause):
        benchmark(matrices)


def test_bssr1(corpora):
    found = benchmark(read_scores(sorted((corpora / "bssr1").glob("*.csv"))))
    first = [100 * rates[0].value for rates in found.cmc.values()]
    assert first[:4] == pytest.approx([88.4, 85.7, 86.3, 93.0], abs=0.3)
    assert max(first[4:]) >= 99
