"""Stand-ins for the camera and sound drivers, beneath the real capture code."""

import threading
import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np

from station.media import camera, picture_monitor
from tests.media.makers import grey, until

BLOCK = 882


class FakeStream:
    samplerate = 44100
    latency = 0.1

    def __init__(self, library, **settings):
        self.library, self.settings = library, settings
        self.active = False

    def start(self):
        if self.library.is_busy:
            raise self.library.PortAudioError("Device unavailable", -9985)
        self.active = True
        self.library.streams.append(self)

    def close(self):
        if self in self.library.streams:
            self.library.streams.remove(self)

    def hear(self, samples, gains=(1, 1), times=(0, 0)):
        """`times` are PortAudio's for the call and for the capture of each block."""
        times = SimpleNamespace(currentTime=times[0], inputBufferAdcTime=times[1])
        for first in range(0, len(samples), BLOCK):
            block = np.outer(samples[first : first + BLOCK], gains).astype(np.float32)
            self.settings["callback"](block, len(block), times, None)

    def write(self, samples):
        time.sleep(0.005)
        self.library.played.append(samples)


class FakeSounddevice:
    """Like PortAudio, it sees what is plugged in only as it starts."""

    class PortAudioError(Exception):
        pass

    def __init__(self):
        self.plugged = ["Lid", "USB (hw:1,0)"]
        self.default = SimpleNamespace(hostapi=0, device=[1, 0])
        self.streams, self.played = [], []
        self.is_busy = False
        self.InputStream = self.OutputStream = lambda **settings: FakeStream(self, **settings)
        self._initialize()

    def _initialize(self):
        self._initialized, self.known = 1, list(self.plugged)

    def _terminate(self):
        assert not self.streams

    def query_devices(self):
        common = {"max_input_channels": 8, "default_samplerate": 44100.0}
        listed = [(api, name) for api in (0, 1) for name in self.known]
        return [{"index": i, "name": n, "hostapi": a, **common} for i, (a, n) in enumerate(listed)]

    def hear(self, *arguments, **options):
        (stream,) = until(lambda: list(self.streams))
        stream.hear(*arguments, **options)


class Bench:
    """Cameras to plug in, and faults to give them."""

    def __init__(self):
        self.plugged = {0: "Lid", 2: "Desk"}
        self.fault = ""
        self.faults = {}
        """By index, for cameras whose fault is not the common `fault`."""
        self.open = []
        self.answering = threading.Event()
        self.answering.set()

    def enumerate(self, backend):
        return [SimpleNamespace(index=i, name=name) for i, name in reversed(self.plugged.items())]


class FakeCapture:
    def __init__(self, bench, index):
        self.bench, self.index = bench, index
        self.is_open = self.fault != "busy" and index not in bench.open
        self.random = np.random.default_rng(0)
        bench.open += [index] * self.is_open

    @property
    def fault(self):
        return self.bench.faults.get(self.index, self.bench.fault)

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
        if self.fault == "crash":
            raise cv2.error("driver")
        if self.index not in self.bench.plugged or self.fault == "dead":
            return False, None
        level = {"black": 0, "frozen": 99}.get(self.fault)
        noise = self.random.integers(256, size=(48, 64, 3), dtype=np.uint8)
        return True, noise if level is None else grey(level)


def plug_in_cameras(monkeypatch):
    """A `Bench` in place of the machine's cameras, with faults noticed quickly."""
    bench = Bench()
    monkeypatch.setattr(cv2, "VideoCapture", lambda index, backend: FakeCapture(bench, index))
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", bench.enumerate)
    monkeypatch.setattr(picture_monitor, "FAULT_SECONDS", 0.1)
    monkeypatch.setattr(camera, "SEARCH_SECONDS", 0.3)
    return bench
