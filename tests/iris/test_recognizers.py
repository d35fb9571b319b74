from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from station.demo.eyes import draw_eye
from station.iris.coder import MOST_ENROLLED, RINGS, SPOKES
from station.iris.gabor import LogGabor
from station.iris.haar import IrisHaar
from station.iris.mellin import HARMONICS, IrisMellin
from station.iris.sample import acquire_iris

each = pytest.mark.parametrize(
    "recognizer", [LogGabor(), IrisHaar(), IrisMellin()], ids=lambda recognizer: recognizer.name
)
SAME, OTHER = 0.25, 0.36


@cache
def eye(seed, take=0):
    return acquire_iris(draw_eye(seed, take))


def search(recognizer, subjects, probe):
    templates = [recognizer.template(samples) for samples in subjects]
    return recognizer.matcher(templates)(recognizer.feature(probe))


@each
@settings(max_examples=12)
@given(seed=st.integers(0, 3), degrees=st.floats(-18, 18), scale=st.floats(0.7, 1.2))
def test_a_rotated_eye_still_matches_and_only_itself(recognizer, seed, degrees, scale):
    matrix = cv2.getRotationMatrix2D((160, 140), degrees, scale)
    turned = cv2.warpAffine(draw_eye(seed), matrix, (320, 280), borderMode=cv2.BORDER_REPLICATE)
    scores = search(recognizer, [[eye(n)] for n in range(4)], [acquire_iris(turned)])
    assert scores[seed] < SAME
    assert np.delete(scores, seed).min() > OTHER


@each
def test_either_enrolled_eye_matches_however_many_images_the_other_has(recognizer):
    both = [*(eye(0, take) for take in range(MOST_ENROLLED + 2)), eye(1)]
    assert len(recognizer.template(both)) == MOST_ENROLLED
    for seed in (0, 1):
        assert search(recognizer, [both], [eye(seed, 20)]) < SAME


@each
def test_a_probe_of_two_eyes_finds_both(recognizer):
    probe = [eye(0, 1), eye(0, 2), eye(0, 3), eye(1, 1)]
    scores = search(recognizer, [[eye(n)] for n in range(3)], probe)
    assert scores[:2].max() < SAME < OTHER < scores[2]


@each
def test_what_is_masked_has_no_say(recognizer):
    sample = eye(0)
    scribbled = replace(sample, strip=np.where(sample.strip_mask, sample.strip, eye(1).strip))
    assert np.array_equal(recognizer.template([scribbled]), recognizer.template([sample]))


@each
def test_a_sliver_of_iris_is_weak_evidence_even_if_it_agrees(recognizer):
    sliver = replace(eye(0), strip_mask=eye(0).strip_mask & (np.arange(512) < 8))
    assert search(recognizer, [[eye(0)]], [sliver]) > OTHER


def test_a_mellin_operator_answers_to_its_own_spiral_and_turning_shifts_the_phase():
    p, q = HARMONICS[0]
    radius = 0.4 + 0.6 * (np.arange(2 * RINGS)[:, None] + 0.5) / (2 * RINGS)
    angle = np.arange(SPOKES) * 2 * np.pi / SPOKES

    def phasors(turn):
        spiral = np.cos(q * (angle + turn) - p * np.log(radius))
        real, imaginary = np.split(IrisMellin().responses(spiral), 2)
        return real + 1j * imaginary

    own, opposite = np.abs(phasors(0)).mean(axis=(1, 2))
    assert own > 1.3 * opposite
    np.testing.assert_allclose(np.angle(phasors(0.05)[0] / phasors(0)[0]), q * 0.05, atol=0.03)


@pytest.fixture(scope="module")
def real(corpora):
    def read(split, name):
        paths = sorted((corpora / "iris" / split / name).glob("*.iris.jpg"))
        return [acquire_iris(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)) for path in paths]

    names = sorted(path.name for path in (corpora / "iris/enroll").iterdir())[::2]
    return [read("enroll", name) for name in names], [read("dev", name) for name in names]


@each
def test_real_irises_are_told_apart(recognizer, real):
    enrolled, probes = real
    match = recognizer.matcher([recognizer.template(samples) for samples in enrolled])
    scores = np.array([match(recognizer.feature(probe)) for probe in probes])
    assert scores.diagonal().max() < 0.33 < scores[~np.eye(len(scores), dtype=bool)].min()
