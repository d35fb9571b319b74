import threading
import time

import pytest

from station.demo.people import CAST
from station.live import desk as desk_module
from station.live.desk import Desk
from station.live.walkup import Phase, WalkUp
from station.media import speaker
from station.media.camera import OpenCvCamera
from station.media.replay import Replay


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def replay():
    return Replay()


@pytest.fixture
def errors():
    return []


@pytest.fixture
def desk(station, replay, errors):
    desk = Desk(station, replay.camera, replay.microphone, on_error=errors.append)
    desk.activity = WalkUp(station, check_liveness=False)
    yield desk
    desk.stop()
    assert not errors
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("desk")]


def test_a_walk_up_through_the_threads(desk, replay, still):
    replay.play(still(CAST[0]), lead=1, tail=30)
    desk.start()
    until(lambda: desk.activity.state.phase is Phase.DECIDED)
    assert desk.activity.state.result.subject.name == CAST[0].name
    view = desk.view()
    assert view.frame.shape == (480, 640, 3)
    assert view.face.centre[0] == pytest.approx(320, abs=30)
    assert view.speech.any()
    desk.stop()
    assert not replay.camera.is_on
    assert not replay.microphone.is_on
    assert desk.view().frame is None
    assert not desk.view().waveform.any()


def test_the_stations_own_sound_is_not_heard(desk, replay, still, monkeypatch):
    monkeypatch.setattr(speaker, "is_playing", lambda: not replay.idle)
    replay.play(still(CAST[0]), lead=0.3, tail=0)
    heard = []
    monkeypatch.setattr(desk.activity, "observe", heard.append)
    desk.start()
    until(lambda: replay.idle and desk.view().waveform.any())
    assert any(getattr(observation, "visitor", None) for observation in heard)
    assert not any(getattr(observation, "speech", None) for observation in heard)


def test_a_missing_camera_is_told_and_another_can_take_its_place(desk, replay, tmp_path):
    desk.set_devices(OpenCvCamera(tmp_path / "gone.mp4"), replay.microphone)
    desk.start()
    until(lambda: "gone.mp4" in desk.activity.state.prompt)
    assert desk.view().camera_problem == desk.activity.state.prompt
    desk.set_devices(replay.camera, replay.microphone)
    until(lambda: desk.view().frame is not None and "gone" not in desk.activity.state.prompt)


def test_a_lasting_error_is_told_once_and_the_desk_carries_on(desk, errors, monkeypatch):
    calls = []

    def fail(observation):
        calls.append(observation)
        raise RuntimeError("broken")

    monkeypatch.setattr(desk_module, "RECOVERY_SECONDS", 0.01)
    monkeypatch.setattr(desk.activity, "observe", fail)
    desk.start()
    until(lambda: len(calls) > 3)
    desk.stop()
    assert str(errors.pop()) == "broken"
