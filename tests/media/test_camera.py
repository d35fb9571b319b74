import math
import threading
import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from station.media import camera
from station.media.camera import OpenCvCamera, list_cameras
from tests.media.makers import grey, until, write_video


class Bench:
    """Cameras to plug in, and faults to give them."""

    def __init__(self):
        self.plugged = {0: "Lid", 2: "Desk"}
        self.fault = ""
        self.open = []
        self.answering = threading.Event()
        self.answering.set()

    def enumerate(self, backend):
        return [SimpleNamespace(index=i, name=name) for i, name in reversed(self.plugged.items())]


class FakeCapture:
    def __init__(self, bench, index):
        self.bench, self.index = bench, index
        self.is_open = bench.fault != "busy" and index not in bench.open
        self.random = np.random.default_rng(0)
        bench.open += [index] * self.is_open

    def isOpened(self):
        return self.is_open

    def set(self, name, value):
        return False

    def release(self):
        if self.is_open:
            self.bench.open.remove(self.index)

    def read(self):
        time.sleep(0.005)
        self.bench.answering.wait()
        if self.bench.fault == "crash":
            raise cv2.error("driver")
        if self.index not in self.bench.plugged:
            return False, None
        level = {"black": 0, "frozen": 99}.get(self.bench.fault)
        noise = self.random.integers(256, size=(48, 64, 3), dtype=np.uint8)
        return True, noise if level is None else grey(level)


@pytest.fixture
def bench(monkeypatch, start):
    bench = Bench()
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, backend: FakeCapture(bench, index))
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", bench.enumerate)
    monkeypatch.setattr(camera, "BLACK_SECONDS", 0.1)
    monkeypatch.setattr(camera, "FROZEN_SECONDS", 0.1)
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
    device = start(OpenCvCamera())
    until(device.latest)
    bench.fault = fault
    frame = until(lambda: word in device.problem and device.latest())
    for _ in range(60):
        frame = device.wait(frame.time, 20)
        assert word in device.problem
    bench.fault = ""
    until(lambda: works(device))


@pytest.mark.parametrize(("fault", "words"), [("busy", "other programs"), ("crash", "the log")])
def test_a_camera_that_will_not_work(bench, start, caplog, fault, words):
    bench.fault = fault
    device = start(OpenCvCamera())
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
