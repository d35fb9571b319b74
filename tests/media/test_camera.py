import math
import sys
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest

from station.media.camera import OpenCvCamera, list_cameras
from station.media.camera_list import is_last_resort
from station.media.camera_permission import ask_permission
from station.media.devices import Frame
from station.media.picture_monitor import Fault, PictureMonitor
from tests.media.fakes import plug_in_cameras
from tests.media.makers import grey, until, write_video


@pytest.fixture
def bench(monkeypatch, start):
    bench = plug_in_cameras(monkeypatch)
    yield bench
    bench.answering.set()


def works(device):
    return device.wait(time.monotonic(), 0.1) and not device.problem


def test_a_video_file_loops_no_faster_than_its_own_rate(tmp_path, start):
    path = write_video(tmp_path / "é.mp4", [grey(50 * i) for i in range(1, 6)], np.arange(5) / 25)
    began = time.monotonic()
    device = start(OpenCvCamera(path))
    frames = [device.wait(-math.inf, 20)]
    while len(frames) < 12:
        frames.append(device.wait(frames[-1].time, 20))
    levels = [round(frame.image.mean() / 50) for frame in frames]
    assert set(levels) <= {1, 2, 3, 4, 5}
    assert (np.diff(levels) < 0).any()
    assert frames[-1].time - began >= 11 / 25
    assert (device.name, device.problem) == ("é.mp4", "")


def test_a_file_that_is_no_video(tmp_path, start):
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile b.mp4\n")
    write_video(tmp_path / "b.mp4", [grey(99)] * 2, [0, 0.04])
    device = start(OpenCvCamera(tmp_path / "a.mp4"))
    assert "a.mp4 is not a recording" in until(lambda: device.problem)
    assert device.latest() is None


@pytest.mark.parametrize(
    ("source", "index", "name"),
    [(None, 0, "Lid"), ("Desk", 2, "Desk"), ("Desk (2)", 4, "Desk (2)"), (2, 2, "Camera 2")],
)
def test_choosing(bench, start, source, index, name):
    bench.plugged[4] = "Desk"
    assert list_cameras() == ["Lid", "Desk", "Desk (2)"]
    device = start(OpenCvCamera(source))
    until(device.latest)
    assert (bench.open, device.name) == ([index], name)


def test_starting_and_stopping_at_will_leaves_it_released(bench, start):
    device = OpenCvCamera()
    for _ in range(5):
        start(start(device))
        until(device.latest)
        assert (bench.open, device.problem) == ([0], "")
        device.stop()
        device.stop()
        assert device.latest() is None
    until(lambda: not bench.open)


def test_none_at_first(bench, start):
    bench.plugged = {}
    device = start(OpenCvCamera())
    assert "No camera" in until(lambda: device.problem)
    assert device.wait(-math.inf, 0.01) is None
    bench.plugged = {1: "Desk"}
    until(lambda: works(device))


def test_replugged_under_another_index_and_never_swapped_for_another(bench, start):
    device = start(OpenCvCamera("Desk"))
    until(device.latest)
    bench.plugged = {0: "Lid"}
    until(lambda: "Desk is not connected" in device.problem)
    assert (device.latest(), bench.open) == (None, [])
    bench.plugged = {0: "Lid", 5: "Desk"}
    until(lambda: works(device))
    assert bench.open == [5]


@pytest.mark.parametrize(("fault", "word"), [("black", "black"), ("frozen", "frozen")])
def test_a_bad_picture_is_a_steady_problem_until_it_mends(bench, start, fault, word):
    del bench.plugged[2]
    device = start(OpenCvCamera())
    until(device.latest)
    bench.fault = fault
    frame = until(lambda: word in device.problem and device.latest())
    for _ in range(120):
        frame = device.wait(frame.time, 20)
        assert word in device.problem
    bench.fault = ""
    until(lambda: works(device))


@pytest.mark.parametrize(("fault", "words"), [("busy", "other programs"), ("crash", "the log")])
def test_a_camera_that_will_not_work(bench, start, caplog, fault, words):
    bench.fault = fault
    device = start(OpenCvCamera("Lid"))
    assert words in until(lambda: device.problem)
    bench.fault = ""
    until(lambda: works(device))
    assert len([record for record in caplog.records if record.exc_info]) == (fault == "crash")


def test_a_driver_that_hangs_does_not_hang_the_caller(bench, start):
    device = start(OpenCvCamera())
    until(device.latest)
    bench.answering.clear()
    assert "stopped answering" in until(lambda: device.problem)
    assert device.latest() is None
    device.stop()
    assert bench.open == [0]
    bench.answering.set()
    until(lambda: not bench.open)
    assert device.latest() is None


@pytest.mark.parametrize("fault", ["busy", "dead", "crash", "black", "frozen"])
@pytest.mark.parametrize("from_the_start", [True, False])
def test_automatic_moves_on_from_a_bad_camera(bench, start, fault, from_the_start):
    bench.faults = {0: fault} if from_the_start or fault == "busy" else {}
    device = start(OpenCvCamera())
    until(device.latest)
    bench.faults = {0: fault}
    until(lambda: device.name == "Desk" and works(device))
    assert bench.open == [2]


def test_a_chosen_camera_is_kept_though_it_is_black(bench, start):
    bench.faults = {0: "black"}
    device = start(OpenCvCamera("Lid"))
    frame = until(lambda: "shutter" in device.problem and device.latest())
    for _ in range(120):
        frame = device.wait(frame.time, 20)
        assert (bench.open, device.name) == ([0], "Lid")


def test_when_none_works_it_steadily_names_the_best_ones_fault_and_recovers(bench, start):
    bench.plugged = {0: "OBS Virtual Camera", 1: "Lid", 2: "Desk"}
    bench.faults = {0: "frozen", 1: "black", 2: "busy"}
    device = start(OpenCvCamera())
    frame = until(lambda: device.problem and device.wait(-math.inf, 1))
    for _ in range(150):
        frame = device.wait(frame.time, 20)
        assert "Open its shutter" in device.problem
    del bench.faults[1]
    until(lambda: device.name == "Lid" and works(device))


def test_a_last_resort_is_used_only_until_an_ordinary_camera_works(bench, start):
    bench.plugged = {0: "Integrated IR Camera", 2: "Lid"}
    bench.faults = {2: "black"}
    assert list_cameras() == ["Lid", "Integrated IR Camera"]
    device = start(OpenCvCamera())
    until(lambda: device.name == "Integrated IR Camera" and works(device))
    bench.faults = {}
    until(lambda: device.name == "Lid" and works(device))
    assert bench.open == [2]


def test_which_names_are_a_last_resort():
    last = [
        *["OBS Virtual Camera", "OBS-Camera", "Dummy video device (0x0000)", "Snap Camera"],
        *["Camera (NVIDIA Broadcast)", "Droidcam", "Ada’s iPhone Camera", "Desk View Camera"],
        *["Integrated Camera: Integrated I", "Integrated Camera: Integrated I (2)"],
        *["Intel IPU7 ISYS Capture 11", "unicam-image", "bcm2835-isp0-capture2"],
    ]
    ordinary = [
        *["Integrated Camera: Integrated C", "FaceTime HD Camera", "UVC Camera (046d:0809)"],
        *["HD Pro Webcam C920", "OBSBOT Tiny 2", "Microsoft LifeCam HD-3000", "Logitech BRIO"],
    ]
    assert [name for name in last + ordinary if is_last_resort(name)] == last


@pytest.mark.parametrize(("face", "fault"), [(0, Fault.BLACK), (10, None)])
def test_noise_behind_a_shutter_is_black_but_a_very_dim_face_is_not(face, fault):
    scene = np.full((480, 640, 3), 6.0)
    scene[140:340, 240:400] += face
    rng, monitor = np.random.default_rng(0), PictureMonitor()
    for second in range(4):
        image = rng.normal(scene, 8).clip(0, 255).astype(np.uint8)
        found = monitor.update(Frame(image, second))
    assert found is fault


@pytest.mark.parametrize("answer", [2, 3], ids=["refused", "allowed"])
def test_a_mac_is_asked_on_the_main_thread_and_its_answer_awaited(
    bench, start, monkeypatch, answer
):
    mac = SimpleNamespace(status=0, asked_on=[], polls=0)

    def status(kind):
        mac.polls += 1
        return mac.status

    devices = SimpleNamespace(
        authorizationStatusForMediaType_=status,
        requestAccessForMediaType_completionHandler_=lambda kind, done: mac.asked_on.append(
            threading.current_thread()
        ),
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", SimpleNamespace(AVCaptureDevice=devices))
    monkeypatch.setattr("station.media.camera_permission.IS_MAC", True)
    monkeypatch.setenv("OPENCV_AVFOUNDATION_SKIP_AUTH", "0")
    ask_permission.cache_clear()
    device = start(OpenCvCamera())
    until(lambda: mac.polls > 2)
    assert (device.latest(), device.problem) == (None, "")
    mac.status = answer
    until(lambda: works(device) if answer == 3 else "System Settings" in device.problem)
    assert mac.asked_on == [threading.main_thread()]
