"""Coverings and lack of detail. The coverings here are not those that the model was fitted on."""

import cv2
import numpy as np
import pytest

from station.core.reasons import Flaw
from station.demo.people import CAST
from station.evaluation.protocol.degradation import blurred, dimmed
from station.face.cascade import CascadeFinder
from station.face.coverings import COVERINGS
from station.face.quality import enrollment_flaw, judge
from station.face.sample import acquire_faces, choose
from station.face.yunet import YuNet
from station.media.files import read_image

COVERED = (Flaw.MASKED, Flaw.EYES_COVERED)


@pytest.fixture(scope="module", params=["cascade", "YuNet"])
def finder(request):
    if request.param == "cascade":
        return CascadeFinder()
    return YuNet(request.getfixturevalue("models"))


@pytest.fixture(scope="module")
def faces(finder, corpora):
    paths = sorted(corpora.glob("desk/enroll/*/01.jpg"))[:20]
    return [(photo, choose(finder(photo), photo)[0]) for photo in map(read_image, paths)]


def boxed(photo, face, top, bottom, colour):
    """With a bar across the face, between heights in eye distances below the eyes."""
    middle, apart = face.eyes.mean(axis=0), np.linalg.norm(face.eyes[1] - face.eyes[0])
    corners = (middle + apart * np.array([[-0.95, top], [0.95, bottom]])).astype(int).tolist()
    return cv2.rectangle(photo.copy(), *corners, colour, cv2.FILLED)


@pytest.mark.parametrize(
    ("top", "bottom", "colour", "flaw"),
    [
        (0.45, 1.8, (230, 200, 150), Flaw.MASKED),
        (0.45, 1.8, (20, 20, 20), Flaw.MASKED),
        (-0.3, 0.3, (15, 15, 15), Flaw.EYES_COVERED),
    ],
)
def test_a_covering_is_named_and_counts_for_less(faces, top, bottom, colour, flaw):
    qualities = [judge(boxed(photo, face, top, bottom, colour), face) for photo, face in faces]
    assert np.mean([q.flaw is flaw and q.value < 0.5 for q in qualities]) >= 0.9


@pytest.mark.parametrize("name", COVERINGS)
def test_a_drawn_covering_is_seen_and_leaves_the_original_alone(name):
    photo, rng = CAST[0].photo(), np.random.default_rng(0)
    [face], before = CascadeFinder()(photo), photo.copy()
    flaws = [judge(COVERINGS[name](photo, face, rng), face).flaw for _ in range(5)]
    assert sum(flaw in COVERED for flaw in flaws) >= 4
    assert np.array_equal(photo, before)


@pytest.mark.parametrize(
    "change",
    [
        lambda photo: photo,
        lambda photo: photo[..., [1, 1, 1]].copy(),
        lambda photo: blurred(photo, 3),
        lambda photo: dimmed(photo, 0.2, np.random.default_rng(0)),
    ],
    ids=["as it is", "grey", "blurred", "dim"],
)
def test_a_bare_face_is_not_called_covered(faces, change):
    assert not [face for photo, face in faces if judge(change(photo), face).flaw in COVERED]


@pytest.mark.parametrize("enlarging", [None, cv2.INTER_NEAREST, cv2.INTER_CUBIC])
def test_a_face_of_25_pixels_is_not_enrolled_however_it_is_enlarged(faces, enlarging):
    for photo, face in faces:
        whole = judge(photo, face)
        assert enrollment_flaw(whole) is None
        scale = 25 / whole.measures["pixels"]
        tiny = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if enlarging is None:
            assert enrollment_flaw(judge(tiny, face.moved(scale=scale))) is Flaw.SMALL
        else:
            large = cv2.resize(tiny, photo.shape[1::-1], interpolation=enlarging)
            assert enrollment_flaw(judge(large, face))


def test_the_demos_people_are_fit_to_enroll(finder):
    for person in CAST:
        [sample] = acquire_faces([person.photo(5)], finder)
        assert (sample.quality.flaw, enrollment_flaw(sample.quality)) == (None, None)
