from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from station.demo.people import CAST
from station.face.cascade import CascadeFinder
from station.face.haar import FaceHaar
from station.face.kdda import CLASSES, Kdda, discriminants
from station.face.outline import outline
from station.face.sample import acquire_faces

each = pytest.mark.parametrize("recognizer", [FaceHaar(), Kdda()], ids=lambda r: r.name)
finder = CascadeFinder()


@cache
def face(person, take):
    return acquire_faces([CAST[person].photo(take)], finder)[0]


def similarities(recognizer, subjects, probes):
    match = recognizer.matcher([recognizer.template(samples) for samples in subjects])
    scores = np.array([match(recognizer.feature([probe])) for probe in probes])
    return 1 - scores if recognizer.is_distance else scores


@each
@pytest.mark.parametrize("size", [1, 2, 5])
@pytest.mark.parametrize("takes", [1, 2])
def test_small_galleries_prefer_their_own_people_to_everyone_else(recognizer, size, takes):
    subjects = [[face(n, take) for take in range(takes)] for n in range(size)]
    scores = similarities(recognizer, subjects, [face(n, 2) for n in range(6)])
    assert scores.argmax(axis=0).tolist() == list(range(size))
    assert 0 <= scores.min() <= scores.max() <= 1


def test_only_what_is_within_the_outline_is_read():
    sample = replace(face(0, 0))
    outline(sample).mask[40:] = False
    pixels, blocks = Kdda().template([sample])[0], FaceHaar().template([sample])[0]
    assert pixels[:18].any()
    assert not pixels[18:].any()
    assert blocks[:, 1].any(axis=1).tolist() == [True, True, True, True, False, False]


@each
def test_a_featureless_face_matches_nobody(recognizer):
    blank = replace(face(0, 0), data=np.zeros_like(face(0, 0).data))
    assert similarities(recognizer, [[blank]], [face(0, 0)]) < 0.7
    assert similarities(recognizer, [[face(0, 0)]], [blank]) < 0.7


@each
def test_the_order_of_enrollment_changes_no_score(recognizer):
    subjects, probes = [[face(n, 0)] for n in range(4)], [face(1, 2)]
    forward, backward = (similarities(recognizer, s, probes) for s in (subjects, subjects[::-1]))
    assert np.array_equal(forward, backward[:, ::-1])


def test_a_gallery_fitted_in_groups_keeps_each_subject_in_place():
    templates = np.random.default_rng(0).integers(-99, 99, (2 * CLASSES + 1, 1, 36, 28), np.int8)
    match = Kdda().matcher(list(templates))
    for index in (0, 77, 2 * CLASSES):
        scores = match(templates[index])
        assert scores[index] == 1
        assert np.delete(scores, index).max() < 0.8


def test_with_a_linear_kernel_and_few_dimensions_kdda_is_fishers_discriminant():
    rng = np.random.default_rng(0)
    labels = np.repeat(np.arange(5), 20)
    points = 3 * rng.normal(size=(5, 3))[labels] + rng.normal(size=(100, 3)) * (0.5, 1, 3)
    gram = points @ points.T
    ours = gram @ discriminants(gram, labels, features=3)
    fishers = LinearDiscriminantAnalysis().fit_transform(points, labels)
    np.testing.assert_allclose(np.abs(np.corrcoef(ours.T, fishers.T).diagonal(3)), 1, atol=1e-6)


@pytest.fixture(scope="module")
def real(corpora):
    def read(split, name):
        paths = sorted((corpora / "iris" / split / name).glob("??.jpg"))
        return acquire_faces([cv2.imread(str(path)) for path in paths], finder)

    names = sorted(path.name for path in (corpora / "iris/enroll").iterdir())[:24]
    return [read("enroll", name) for name in names], [read("dev", name)[0] for name in names]


@each
def test_real_faces_are_told_apart(recognizer, real):
    assert np.mean(similarities(recognizer, *real).argmax(axis=1) == np.arange(24)) >= 0.95


def test_one_kdda_threshold_serves_any_size_of_gallery(real):
    subjects, probes = real
    strangers = []
    for size in (1, 2, 16):
        scores = similarities(Kdda(), subjects[:size], probes)
        assert np.median(scores.diagonal()) > 0.8
        strangers.append(np.median(scores[size:]))
        assert scores[size:].max() < 0.75
    assert np.ptp(strangers) < 0.1
