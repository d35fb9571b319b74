import time

import cv2
import pytest

from station.demo.people import CAST, STRANGERS
from station.demo.show import VOLUNTEERED, Show
from station.engine.methods import load_method
from station.engine.station import Station
from station.errors import CancelledError, MediaError
from station.gallery.store import Gallery
from station.live.walkup import WalkUp
from tests.live.stage import Stage, decisions


class Queue:
    """A replay that is always idle, and keeps what it was given."""

    idle = True

    def __init__(self):
        self.takes = []

    def play(self, take, **timing):
        self.takes.append(take)

    def pause(self, seconds):
        pass

    def clear(self):
        self.takes.clear()


def visitors(show, queue, count):
    for seen in range(count):
        while len(queue.takes) == seen:
            show.advance()
            time.sleep(0.005)
        yield show.caption, queue.takes[seen]
    show.close()


@pytest.fixture
def station():
    with Gallery.temporary() as gallery:
        yield Station(gallery, load_method("standard", None))


def test_the_next_film_is_not_made_while_one_is_playing(monkeypatch):
    made = []
    monkeypatch.setattr(type(CAST[0]), "take", lambda *take, **how: made.append(take))
    show = Show(queue := Queue())
    queue.idle = False
    show.advance()
    show._worker.submit(int).result()
    show.close()
    assert not made


def test_the_first_five_come_out_right(station):
    show = Show(queue := Queue())
    show.enroll(station)
    assert len(station.gallery.people()) == 12
    assert station.identify(station.method.probe(show.first_take())).subject.name == CAST[0].name
    stage = Stage(station, WalkUp(station, check_liveness=show.check_liveness))
    captions = ""
    for caption, take in visitors(show, queue, 5):
        [result] = decisions(stage.play(take))
        assert result.presentation.live
        assert result.subject is None if "stranger" in caption else result.subject.name in caption
        captions += caption
    assert "stranger" in captions
    assert "noisy" in captions


def test_a_volunteer_is_a_stranger_who_gives_several_takes():
    show = Show(queue := Queue())
    show.volunteer()
    while len(queue.takes) < VOLUNTEERED:
        time.sleep(0.01)
    show.close()
    assert {take.name.split("/")[0] for take in queue.takes} == {STRANGERS[-1].name}


@pytest.fixture
def folders(tmp_path):
    for name, person, takes in (("a", CAST[0], 3), ("b", CAST[1], 2), ("c", CAST[2], 1)):
        (tmp_path / name).mkdir()
        for take in range(takes):
            cv2.imwrite(str(tmp_path / name / f"{take + 1}.jpg"), person.photo(take))
    (tmp_path / "a" / "0.jpg").write_text("not a photo")
    return tmp_path


def test_with_one_folder_a_person_the_last_take_walks_up(station, folders):
    show = Show(queue := Queue(), folders)
    show.enroll(station)
    assert (show.synthetic, show.check_liveness) == (False, False)
    assert [person.name for person in station.gallery.people()] == ["a", "b"]
    assert [take.name for _, take in visitors(show, queue, 4)] == ["a/3", "b/2", "c/1", "a/3"]


def test_a_folder_of_nobody_is_refused(tmp_path):
    with pytest.raises(MediaError, match="a folder for each person"):
        Show(Queue(), tmp_path)


def test_enrolling_can_be_cancelled(station):
    def cancel(stage, done, total):
        if done == 1:
            raise CancelledError

    with pytest.raises(CancelledError):
        Show(Queue()).enroll(station, cancel)
    assert len(station.gallery.people()) == 1
