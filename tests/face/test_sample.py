import cv2
import numpy as np
import pytest

from station.demo.people import CAST
from station.errors import AcquisitionError
from station.face.cascade import CascadeFinder
from station.face.geometry import Face
from station.face.sample import acquire_faces, choose
from station.face.yunet import YuNet


@pytest.fixture(params=["cascade", "YuNet"])
def finder(request):
    if request.param == "cascade":
        return CascadeFinder()
    return YuNet(request.getfixturevalue("models"))


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_small_face_on_a_turned_scan_is_cut_out_upright(finder, turns):
    photo = CAST[0].photo()
    page = np.full((3508, 2480, 3), 250, np.uint8)
    page[250:730, 140:780] = photo
    [sample], [upright] = (
        acquire_faces([i], finder) for i in (np.rot90(page, turns).copy(), photo)
    )
    assert abs(sample.face.tilt - upright.face.tilt) < 10
    a, b = (cv2.resize(s.data, (12, 12), interpolation=cv2.INTER_AREA) for s in (sample, upright))
    assert np.corrcoef(a.ravel(), b.ravel())[0, 1] > 0.8
    assert len(acquire_faces([sample.data], finder, stored=True)) == 1


def test_two_equal_faces_are_refused_unless_they_only_pass_by(finder):
    alone, both = CAST[0].photo(), np.hstack([CAST[0].photo(), CAST[1].photo()])
    for frames in ([both], [both, alone, both]):
        with pytest.raises(AcquisitionError, match="several faces"):
            acquire_faces(frames, finder)
    assert len(acquire_faces([alone, both, alone], finder)) == 2
    assert len(acquire_faces([both], finder, stored=True)) == 1


def test_one_face_found_twice_is_not_two():
    face = Face(np.array([50.0, 50, 100, 100]), np.array([[80.0, 90], [120, 90]]))
    image = np.zeros((200, 400, 3), np.uint8)
    assert choose([face, face.moved(shift=(15, 10))], image)[1]
    assert not choose([face, face.moved(shift=(200, 0))], image)[1]
