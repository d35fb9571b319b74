from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from station.demo.people import CAST
from station.face.cascade import CascadeFinder
from station.face.sample import choose, cut_out
from station.media.files import read_image

find = CascadeFinder()


@pytest.fixture(scope="module")
def photo():
    return CAST[0].photo()


def assert_same(found, expected, *, within=0.05):
    assert np.abs(found.eyes - expected.eyes).max() < within * expected.width
    assert found.width == pytest.approx(expected.width, rel=2 * within)


@pytest.mark.parametrize("person", CAST, ids=lambda person: person.name)
def test_a_face_is_found_and_found_again_in_its_sample(person):
    image = person.photo()
    sample = cut_out(image, choose(find(image), image)[0])
    left, right = (sample.face.eyes - sample.face.box[:2]) / sample.face.width
    assert 0.2 < left[0] < 0.45 < 0.55 < right[0] < 0.8
    assert_same(choose(find(sample.data), sample.data)[0], sample.face)


@pytest.mark.parametrize("scale", [0.4, 3.2])
def test_any_size_gives_the_same_face(photo, scale):
    [face] = find(cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    assert_same(face, find(photo)[0].moved(scale=scale))


def test_a_tight_crop_gives_the_same_face(photo):
    [whole] = find(photo)
    left, top, side, _ = whole.box.astype(int)
    [face] = find(cv2.resize(photo[top : top + side, left : left + side], (100, 100)))
    assert_same(face, whole.moved(shift=(-left, -top)).moved(scale=100 / side), within=0.08)


def test_dim_light_gives_the_same_face(photo):
    assert_same(find(photo // 8)[0], find(photo)[0])


@pytest.mark.parametrize("degrees", [-30, 30])
def test_a_tilted_face_is_found(photo, degrees):
    [upright] = find(photo)
    turn = cv2.getRotationMatrix2D(upright.centre.tolist(), degrees, 1)
    [face] = find(cv2.warpAffine(photo, turn, (640, 480), borderMode=cv2.BORDER_REPLICATE))
    assert_same(face, upright.transformed(turn), within=0.1)


def test_two_faces_are_both_found(photo):
    assert len(find(np.hstack([photo, photo]))) == 2


@pytest.mark.parametrize("shape", [(1, 1), (5, 2000), (2000, 5), (240, 320)])
def test_no_face_is_found_where_there_is_none(shape):
    assert find(np.zeros((*shape, 3), np.uint8)) == []
    assert find(np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)) == []


def test_threads_do_not_disturb_each_other(photo):
    images = [photo[:, shift:] for shift in range(0, 80, 10)]
    with ThreadPoolExecutor(4) as pool:
        for image, [face] in zip(images, pool.map(find, images), strict=True):
            assert_same(face, find(image)[0], within=1e-6)


def test_real_eyes_are_steady_under_sensor_noise(corpora):
    rng, paths = np.random.default_rng(0), sorted(corpora.glob("desk/enroll/*/01.jpg"))[:30]
    moves = []
    for image in map(read_image, paths):
        grainy = np.clip(image + rng.normal(0, 3, image.shape), 0, 255).astype(np.uint8)
        first, second = (choose(find(frame), frame)[0] for frame in (image, grainy))
        moves.append(np.abs(first.eyes - second.eyes).max() / first.width)
    assert np.median(moves) < 0.015
    assert max(moves) < 0.06
