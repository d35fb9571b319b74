import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from station.fusion.evidence import Cohort, EvidenceCurve, with_rival_penalty

USUAL = Cohort(0.0, 1.0)
scores = st.lists(st.floats(-5, 12), min_size=1, max_size=30).map(np.array)


@pytest.fixture(scope="module")
def curve():
    """Fitted on unit Gaussians that lie 3 apart at full quality, and closer at less."""
    rng = np.random.default_rng(0)
    genuine, quality = rng.random(60_000) < 0.3, rng.choice([0.05, 0.2, 0.5, 1.0], 60_000)
    similarities = rng.standard_normal(60_000) + 3 * quality * genuine
    return EvidenceCurve.fit(similarities, genuine, quality, np.ones(60_000), cohort=USUAL)


@pytest.mark.parametrize("quality", [0.5, 1.0])
@pytest.mark.parametrize("score", [0.5, 1.5, 2.5])
def test_evidence_is_the_log_likelihood_ratio(curve, quality, score):
    apart = 3 * quality
    evidence = curve(np.array([score]), quality=quality, amount=np.ones(1))
    assert evidence == pytest.approx(apart * score - apart**2 / 2, abs=0.3)


@given(scores)
def test_a_ruined_sample_says_nothing(curve, similarities):
    assert not curve(similarities, quality=0, amount=np.ones(len(similarities))).any()


@given(scores, st.floats(0, 1))
def test_a_better_score_is_never_worse_evidence(curve, similarities, quality):
    evidence = curve(np.sort(similarities), quality=quality, amount=np.ones(len(similarities)))
    assert (np.diff(with_rival_penalty(evidence)) >= -1e-9).all()


@given(scores)
def test_the_gallery_never_loosens_a_score(similarities):
    assert (USUAL.normalize(similarities) <= similarities + 1e-9).all()


def test_a_probe_that_is_like_everybody_is_normalized_down():
    assert USUAL.normalize(np.r_[6, np.full(97, 2.0)])[0] == pytest.approx(6 - 2 * 97 / 98)


def test_a_sure_rival_lowers_the_others_but_not_a_twin():
    penalized = with_rival_penalty(np.array([30, 29, 0, np.nan]))
    assert penalized[:2].tolist() == [30, 29]
    assert penalized[2] < -8
    assert penalized[3] == penalized[2]


def test_without_a_sure_rival_an_absent_modality_stays_absent():
    assert np.isnan(with_rival_penalty(np.array([4, np.nan]))[1])


def test_those_far_behind_keep_their_order():
    penalized = with_rival_penalty(np.array([-11.9, -11, -7, -1, 39], np.float32))
    assert np.diff(penalized).min() > 0
    assert penalized.min() > -12
