import dataclasses
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.fusion.pipeline import (
    ScoreMap,
    align,
    best_threshold,
    dynamic_weight,
    eliminate,
    join_verdicts,
    min_max,
    static_weights,
)

scores = st.lists(st.floats(-1e6, 1e6, width=32), min_size=1, max_size=20)


def test_min_max_turns_distances_into_similarities_and_clips():
    raw = np.array([0.0, 0.1, 0.2, 0.5, 0.9])
    scaled = min_max(raw, low=0.1, high=0.5, is_distance=True)
    np.testing.assert_allclose(scaled, [1, 1, 0.75, 0, 0])


def test_alignment_moves_the_threshold_to_a_half_without_a_jump():
    aligned = align(np.array([0, 0.4, 0.8, 0.8001, 0.9, 1]), threshold=0.8)
    np.testing.assert_allclose(aligned, [0, 0.25, 0.5, 0.50025, 0.75, 1])


def test_dynamic_weight_is_linear_then_exponential():
    weighted = dynamic_weight(np.array([0, 0.2, 0.5, 0.5 + 1e-9, 0.75, 1]))
    np.testing.assert_allclose(weighted, [0, 0.2, 0.5, 0.5, 0.5**0.5, 1])


def test_the_threshold_weighs_both_errors_alike_whatever_their_numbers():
    impostor = np.r_[np.full(97, 0.1), 0.5, 0.5, 0.5]
    assert best_threshold(np.array([0.3, 0.9]), impostor) == pytest.approx(0.2)


def test_only_scores_past_an_offset_are_decided():
    verdict = eliminate(np.array([0.2, 0.3, 0.5, 0.7, 0.8]), lower=0.3, upper=0.7)
    assert verdict.tolist() == [-1, 0, 0, 0, 1]


def test_scores_between_crossed_offsets_are_left_to_the_svm():
    verdict = eliminate(np.array([0.2, 0.5, 0.8]), lower=0.7, upper=0.3)
    assert verdict.tolist() == [-1, 0, 1]


def test_one_recognizer_decides_unless_another_objects():
    verdicts = np.array([[1, -1, 1, 0, 1], [0, 0, -1, 0, 1], [0, -1, 0, 0, -1]], np.int8)
    assert join_verdicts(list(verdicts)).tolist() == [1, -1, 0, 0, 0]


def test_static_weights_pass_over_a_failed_recognizer():
    haar, kdda = np.array([1, 0.5, np.nan]), np.array([0.5, np.nan, np.nan])
    np.testing.assert_allclose(static_weights([haar, kdda], [0.8, 0.2]), [0.9, 0.5, np.nan])


def test_a_fitted_map_on_a_worked_example_survives_json():
    fitted = ScoreMap.fit([0, 1, 2, 6, np.nan], [[5, 7], [8, 10]], is_distance=True)
    assert ScoreMap(**json.loads(json.dumps(dataclasses.asdict(fitted)))) == fitted
    assert (fitted.low, fitted.high) == (0, 10)
    assert fitted.apply([4.9, 5, 6, 6.1]).verdict.tolist() == [1, 0, 0, -1]


def test_a_failed_score_stays_failed_and_decides_nothing():
    stages = ScoreMap.fit([3, 4], [1, 2], is_distance=False).apply([np.nan])
    assert np.isnan([stages.raw, stages.normalized, stages.aligned, stages.weighted]).all()
    assert stages.verdict == 0


def test_fitting_needs_both_classes():
    with pytest.raises(ValueError, match="0 genuine and 2 impostor"):
        ScoreMap.fit([np.nan], [1, 2], is_distance=False)


@given(scores, scores, scores, st.booleans())
def test_every_map_is_monotone_and_within_the_unit_range(genuine, impostor, raw, is_distance):
    fitted = ScoreMap.fit(genuine, impostor, is_distance=is_distance)
    stages = fitted.apply(sorted([*raw, *genuine, *impostor], reverse=is_distance))
    for stage in (stages.normalized, stages.aligned, stages.weighted):
        assert (np.diff(stage) >= 0).all()
        assert 0 <= stage[0] <= stage[-1] <= 1
    assert (np.diff(stages.verdict) >= 0).all()


@given(scores, scores, st.booleans())
def test_elimination_makes_no_error_on_its_development_data(genuine, impostor, is_distance):
    fitted = ScoreMap.fit(genuine, impostor, is_distance=is_distance)
    assert fitted.apply(genuine).verdict.min() >= 0
    assert fitted.apply(impostor).verdict.max() <= 0
