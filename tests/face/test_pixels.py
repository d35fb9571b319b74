from dataclasses import replace

import cv2
import numpy as np
import pytest

from station.face.cascade import CascadeFinder
from station.face.geometry import Face
from station.face.pixels import RANK, PixelLrc, thumbnail
from station.face.sample import acquire_faces, cut_out
from station.media.files import read_image

LRC = PixelLrc()
FACE = Face(np.array([50.0, 50, 100, 100]), np.array([[82.0, 90], [118, 90]]))


def picture(person, take=0):
    """A smooth pattern for the person, and grain for the take."""
    pattern = np.random.default_rng(person).uniform(40, 200, (25, 25, 3))
    grain = np.random.default_rng([person, take]).normal(0, 8, (200, 200, 3))
    return (cv2.resize(pattern, (200, 200)) + grain).astype(np.uint8)


def sample(person, take=0):
    return cut_out(picture(person, take), FACE)


@pytest.fixture(scope="module")
def match():
    counts = (1, 6, 300)
    return LRC.matcher(
        [LRC.template([sample(who, n % 30) for n in range(counts[who])]) for who in range(3)]
    )


def test_the_thumbnail_is_the_square_around_the_eyes_shrunk_by_area():
    square = cv2.cvtColor(picture(0), cv2.COLOR_BGR2GRAY)[66:146, 60:140]
    expected = square.reshape(40, 2, 40, 2).mean(axis=(1, 3))
    np.testing.assert_allclose(thumbnail(sample(0)), expected + 1, atol=1e-3)


def test_a_tilt_is_undone():
    turn = cv2.getRotationMatrix2D((100, 100), 25, 1)
    tilted = cut_out(cv2.warpAffine(picture(0), turn, (200, 200)), FACE.transformed(turn))
    assert np.abs(thumbnail(tilted) - thumbnail(sample(0))).mean() < 3


def test_the_number_of_samples_does_not_decide(match):
    distances = np.array([match(LRC.feature([sample(who, 99)])) for who in range(3)])
    assert distances.diagonal().max() < 0.3
    assert distances[~np.eye(3, dtype=bool)].min() > 1


def test_rank_is_capped():
    assert LRC.template([sample(0, take) for take in range(20)]).shape == (RANK, 1600)


def test_light_does_not_change_the_distances(match):
    bright = sample(7)
    dim = replace(bright, data=bright.data // 3)
    assert match(LRC.feature([dim])) == pytest.approx(match(LRC.feature([bright])), rel=0.02)


@pytest.mark.parametrize("contrast", [0, 0.1])
@pytest.mark.parametrize("grey", [0, 128])
def test_a_dull_picture_is_near_nobody(match, grey, contrast):
    dull = cut_out((grey + contrast * picture(7)).astype(np.uint8), FACE)
    assert match(LRC.feature([dull])).min() > 1


def test_a_take_is_pooled(match):
    assert match(LRC.feature([sample(2, 97), sample(1, 98), sample(1, 99)])).argmin() == 1


def test_real_faces_are_told_apart(corpora):
    find = CascadeFinder()

    def samples(folder):
        return acquire_faces([read_image(path) for path in sorted(folder.glob("*.jpg"))], find)

    people = sorted((corpora / "desk/enroll").iterdir())[:25]
    match = LRC.matcher([LRC.template(samples(person)) for person in people])
    for index, person in enumerate(people):
        for probe in samples(corpora / "desk/dev" / person.name):
            assert match(LRC.feature([probe])).argmin() == index
