from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.core.biometrics import Modality, Quality, Sample
from station.core.reasons import Flaw
from station.engine.calibration import shipped
from station.engine.comparison import Comparison
from station.engine.evidence_fusion import DISGUISING, VETO, EvidenceFusion
from station.engine.methods import NAMES, load_method
from station.engine.probe import Presentation
from station.fusion.evidence import LIMITS
from station.networks.catalogue import FACE_AND_VOICE

coordinates = st.one_of(st.floats(*LIMITS), st.floats(-4, 10), st.just(np.nan))
points = st.tuples(coordinates, coordinates, coordinates).map(np.array)
calibrations = st.sampled_from(["pretrained", "built-in", "alam2014"])


def boundary(name, fmr=1e-4):
    return EvidenceFusion(shipped(name), ()).boundary({}, fmr=fmr)


@pytest.mark.parametrize("name", NAMES)
def test_the_shipped_statistics_are_of_todays_recognizers(name):
    method = load_method(name, None)
    assert method.fusion.calibration.recognizers == [r.name for r in method.recognizers]


def test_the_pretrained_ones_hold_the_published_hashes(pretrained):
    hashes = {name.split("/")[-1] for name in pretrained.fusion.calibration.recognizers}
    assert hashes >= {model.sha256[:12] for model in FACE_AND_VOICE}


def reading(modality, score, quality, enrolled=1.0):
    """What the shipped calibration makes of one cosine, in a gallery of one."""
    recognizer = SimpleNamespace(name="any", modality=modality, is_distance=False)
    comparison = Comparison(
        Presentation(samples={modality: (Sample(np.empty(0), quality),)}),
        (),
        {modality: {"any": np.array([score])}},
        np.full((1, 3), enrolled),
        np.ones((1, 3)),
    )
    return EvidenceFusion(shipped("pretrained"), [recognizer]).read(comparison)[modality]


@pytest.mark.parametrize("modality", [Modality.FACE, Modality.VOICE])
def test_a_disguised_or_poorly_enrolled_sample_never_vetoes(modality):
    assert reading(modality, -0.1, Quality(0.35, {}, Flaw.NOISY)).coordinates < VETO
    assert reading(modality, -0.1, Quality(1, {}), enrolled=0.35).coordinates > VETO
    for flaw in DISGUISING:
        assert reading(modality, -0.1, Quality(0.35, {}, flaw)).coordinates > VETO


def test_a_poor_enrollment_counts_for_less():
    good, poor = (reading(Modality.VOICE, 0.6, Quality(1, {}), enrolled) for enrolled in (1, 0.3))
    assert 0 < poor.evidence < good.evidence


def test_a_good_voice_must_itself_speak_for_the_match():
    readings = [reading(Modality.VOICE, s, Quality(1, {})) for s in np.linspace(-0.2, 0.9, 200)]
    evidence, coordinates = np.array([[r.evidence[0], r.coordinates[0]] for r in readings]).T
    assert coordinates[evidence <= 0].max() < VETO
    assert np.diff(coordinates).min() > 0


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
