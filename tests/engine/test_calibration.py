import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.engine.calibration import shipped
from station.engine.evidence_fusion import EvidenceFusion
from station.engine.methods import NAMES, load_method
from station.fusion.evidence import LIMITS

coordinates = st.one_of(st.floats(*LIMITS), st.floats(-4, 10), st.just(np.nan))
points = st.tuples(coordinates, coordinates, coordinates).map(np.array)
calibrations = st.sampled_from(["pretrained", "built-in", "alam2014"])


def boundary(name, fmr=1e-4):
    return EvidenceFusion(shipped(name), ()).boundary({}, fmr=fmr)


def versions(method):
    return ["/".join(recognizer.name.split("/")[:2]) for recognizer in method.recognizers]


@pytest.mark.parametrize("name", NAMES)
def test_the_shipped_statistics_are_of_todays_recognizers(name):
    method = load_method(name, None)
    assert method.fusion.calibration.recognizers == versions(method)


def test_so_are_the_pretrained_ones(pretrained):
    assert pretrained.fusion.calibration.recognizers == versions(pretrained)


@pytest.mark.parametrize("name", ["pretrained", "built-in", "alam2014"])
def test_more_evidence_never_turns_a_match_into_a_refusal(name):
    grid = np.stack(np.meshgrid(*[np.linspace(*LIMITS, 53)] * 3), axis=-1)
    accepted = boundary(name).accepts(grid).astype(int)
    assert 0 < accepted.mean() < 1
    assert all(np.diff(accepted, axis=axis).min() >= 0 for axis in range(3))


@given(calibrations, points)
def test_no_evidence_is_the_same_as_no_modality(name, point):
    assert boundary(name).accepts(point) == boundary(name).accepts(np.nan_to_num(point))


@given(calibrations, points)
def test_a_point_is_never_both_a_match_and_a_conflict(name, point):
    assert not (boundary(name).accepts(point) and boundary(name).conflicts(point))


@pytest.mark.parametrize("name", ["pretrained", "built-in", "alam2014"])
def test_the_threshold_rises_with_the_gallery_and_stays_within_reach(name):
    thresholds = [boundary(name, 0.01 / size).threshold for size in (10, 100, 10_000, 100_000)]
    assert boundary(name).score(np.zeros(3)) < thresholds[0]
    assert np.diff(thresholds).min() > 0
    assert boundary(name, 1e-7).accepts(np.array([20, 15, np.nan]))


def test_a_sure_face_with_someone_elses_voice_is_a_conflict():
    assert boundary("pretrained").conflicts(np.array([35, -5, np.nan]))
