import threading
import time

import pytest

from station.demo.people import CAST
from station.live import threads
from station.live.threads import CaptureThreads
from station.live.walkup import Phase, WalkUp
from station.live.wording import say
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
def capture(engine, replay, errors):
    capture = CaptureThreads(engine, replay.camera, replay.microphone, on_error=errors.append)
    capture.activity = WalkUp(engine, check_liveness=False)
    yield capture
    capture.stop()
    assert not errors
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("capture")]


def test_a_walk_up_through_the_threads(capture, replay, still):
    replay.play(still(CAST[0]), lead=1, tail=30)
    capture.start()
    until(lambda: capture.activity.state.phase is Phase.DECIDED)
    assert capture.activity.state.result.subject.name == CAST[0].name
    view = capture.view()
    assert view.frame.shape == (480, 640, 3)
    assert view.face.centre[0] == pytest.approx(320, abs=30)
    assert view.speech.any()
    capture.stop()
    assert not replay.camera.is_on
    assert not replay.microphone.is_on
    assert capture.view().frame is None
    assert not capture.view().waveform.any()


def test_the_stations_own_sound_is_not_heard(capture, replay, still, monkeypatch):
    monkeypatch.setattr(speaker, "is_playing", lambda: not replay.idle)
    replay.play(still(CAST[0]), lead=0.3, tail=0)
    heard = []
    monkeypatch.setattr(capture.activity, "observe", heard.append)
    capture.start()
    until(lambda: replay.idle and capture.view().waveform.any())
    assert any(getattr(observation, "visitor", None) for observation in heard)
    assert not any(getattr(observation, "speech", None) for observation in heard)


def test_a_missing_camera_is_told_and_another_can_take_its_place(capture, replay, tmp_path):
    capture.set_devices(OpenCvCamera(tmp_path / "gone.mp4"), replay.microphone)
    capture.start()
    until(lambda: "gone.mp4" in say(capture.activity.state.prompt))
    assert capture.view().camera_problem == say(capture.activity.state.prompt)
    capture.set_devices(replay.camera, replay.microphone)
    until(
        lambda: (
            capture.view().frame is not None and "gone" not in say(capture.activity.state.prompt)
        )
    )


def test_a_lasting_error_is_told_once_and_the_threads_carry_on(capture, errors, monkeypatch):
    calls = []

    def fail(observation):
        calls.append(observation)
        raise RuntimeError("broken")

    monkeypatch.setattr(threads, "RECOVERY_SECONDS", 0.01)
    monkeypatch.setattr(capture.activity, "observe", fail)
    capture.start()
    until(lambda: len(calls) > 3)
    capture.stop()
    assert str(errors.pop()) == "broken"
