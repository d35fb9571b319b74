import cv2
import numpy as np
import pytest

from station.demo.people import CAST
from station.face.cascade import CascadeFinder
from station.face.tracker import Tracker
from station.media.scenes import empty_room


@pytest.fixture(scope="module", params=["cascade", "yunet"])
def finder(request):
    if request.param == "cascade":
        return CascadeFinder()
    from station.face.yunet import YuNet

    return YuNet(request.getfixturevalue("models"))


def shifted(image, x, y=0):
    matrix = np.float32([[1, 0, x], [0, 1, y]])
    return cv2.warpAffine(image, matrix, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def follow(finder, frames):
    tracker = Tracker(finder)
    return [tracker.update(frame, index / 30) for index, frame in enumerate(frames)]


def test_the_eyes_neither_tremble_nor_lag(finder):
    rng, photo = np.random.default_rng(0), CAST[0].photo()
    places = np.r_[np.zeros(15), 90 * np.sin(np.arange(30) / 6)]
    grain = rng.integers(0, 12, (520, 640, 3), np.uint8)
    frames = [cv2.add(shifted(photo, x), grain[i % 40 :][:480]) for i, x in enumerate(places)]
    seen = follow(finder, frames)
    assert len({tracking.track for tracking in seen}) == 1
    eyes = np.array([t.face.eyes - (x, 0) for t, x in zip(seen, places, strict=True)])
    assert np.abs(np.diff(eyes[:15], axis=0)).max() < 0.6
    assert np.abs(eyes - eyes[0]).max() < 3


def test_another_face_in_the_same_place_is_another_track_from_its_first_frame(finder):
    seen = follow(finder, [person.photo() for person in CAST[:6] for _ in range(9)])
    in_view = [[tracked.track for tracked in t.faces if tracked.face] for t in seen]
    tracks = np.reshape(in_view, (6, 9))
    assert (tracks == tracks[:, :1]).all()
    assert len(set(tracks[:, 0])) == 6
    assert [tracking.track for tracking in seen[8::9]] == list(tracks[:, 0])


def test_a_track_outlasts_a_frame_that_shows_another_face(finder):
    own, other = CAST[0].photo(), CAST[1].photo()
    seen = follow(finder, [own] * 5 + [other] + [own] * 3)
    assert len({tracking.track for tracking in seen}) == 1
    assert seen[5].face is None
    assert seen[5].found is None
    assert seen[-1].face
    assert not seen[-1].others


def test_three_near_faces_each_keep_a_track_and_a_fourth_is_only_seen(finder):
    row = np.hstack([person.photo()[:, 180:460] for person in CAST[:4]])
    seen = follow(finder, [row] * 30)
    assert len({tuple(tracked.track for tracked in tracking.faces) for tracking in seen}) == 1
    assert len(seen[-1].faces) == 3
    assert len(seen[-1].others) == 3
    assert not seen[-1].clear
    for place in range(3):
        assert sum(bool(tracking.faces[place].lips) for tracking in seen) == 14
        assert sum(bool(tracking.faces[place].found) for tracking in seen) == 3


def test_someone_who_steps_in_front_is_another_track(finder):
    first, second = CAST[0].photo(), CAST[1].photo()
    frames = [first]
    for x in range(280, -1, -14):
        frames.append(np.hstack([first[:, : 200 + x], second[:, 200 : 640 - x]]))
    seen = follow(finder, frames + frames[-1:] * 15)
    assert seen[-1].face
    assert seen[-1].track != seen[0].track


@pytest.mark.parametrize(("hidden", "same"), [(5, True), (20, False)])
def test_a_face_may_be_hidden_only_briefly(finder, hidden, same):
    photo = CAST[0].photo()
    seen = follow(finder, [photo] * 3 + [empty_room()] * hidden + [shifted(photo, 20)] * 20)
    assert seen[3].face is None
    assert seen[-1].face
    assert (seen[-1].track == seen[0].track) is same


def test_a_bystander_is_one_of_the_others(finder):
    image = CAST[0].photo()
    image[40:280, :160] = cv2.resize(CAST[1].photo()[:, 160:480], (160, 240))
    last = follow(finder, [image] * 15)[-1]
    assert last.clear
    assert len(last.faces) == 1
    assert last.face.centre[0] > 250
    assert [other.centre[0] < 160 for other in last.others] == [True]


def test_a_face_may_leave_by_any_edge(finder):
    for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        frames = [shifted(CAST[0].photo(), x * i, y * i) for i in range(0, 500, 20)]
        assert follow(finder, frames)[-1].face is None


def test_the_finder_is_seldom_asked():
    calls, cascade = [], CascadeFinder()
    counting = lambda image: calls.append(image) or cascade(image)  # noqa: E731
    follow(counting, [CAST[0].photo()] * 60)
    assert 4 <= len(calls) <= 6
    calls.clear()
    seen = follow(counting, [empty_room()] * 150 + [CAST[0].photo()])
    assert len(calls) <= 3
    assert seen[-1].face
