import gc
import shutil
import threading
import time

import pytest
from PySide6.QtCore import QLocale

from station.core.folders import settings_folder
from station.demo.people import CAST
from station.engine.methods import load_method
from station.engine.search import Engine
from station.gallery.store import Gallery
from station.media.replay import Replay
from station.ui.session import opening
from station.ui.session.launch import Launch, Mode
from tests.enrolling import enroll
from tests.ui.driver import Driver, spin, write_takes

NAMES = ("Ada", "Grace", "Edith")
QLocale.setDefault(QLocale.c())  # The tests read English, whatever this computer does.


@pytest.fixture
def no_leaks(qtbot, caplog):
    """Fails a test that leaves a thread running, or in which a worker hit a fault."""
    before = set(threading.enumerate())
    yield
    deadline = time.monotonic() + 20
    while (leaked := set(threading.enumerate()) - before) and time.monotonic() < deadline:
        spin()
    gc.collect()
    shutil.rmtree(settings_folder(), ignore_errors=True)
    assert not leaked
    assert not [record.message for record in caplog.get_records("call") if record.levelno >= 40]


@pytest.fixture
def replay(monkeypatch):
    """Stands in for the real camera and microphone."""
    replay = Replay()
    monkeypatch.setattr(opening, "OpenCvCamera", lambda name: replay.camera)
    monkeypatch.setattr(opening, "PortAudioMicrophone", lambda name: replay.microphone)
    return replay


@pytest.fixture
def start(no_leaks, replay, tmp_path):
    """Opens the window on `tmp_path / "gallery"`, unless it is given another."""
    drivers = []

    def start(mode=Mode.OWN, *, gallery=tmp_path / "gallery", models=tmp_path / "models", **more):
        drivers.append(Driver(Launch(gallery, models, **more), mode))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()


@pytest.fixture(scope="session")
def three_people(tmp_path_factory):
    folder = tmp_path_factory.mktemp("three") / "gallery"
    with Gallery.open(folder) as gallery:
        engine = Engine(gallery, load_method("standard", None))
        for name, person in zip(NAMES, CAST, strict=False):
            takes = [engine.method.acquire(person.take(i), enrolling=True) for i in range(3)]
            enroll(engine, name, takes)
    return folder


@pytest.fixture
def enrolled(three_people, tmp_path):
    """The gallery's folder, holding the first three of the cast as Ada, Grace and Edith."""
    return shutil.copytree(three_people, tmp_path / "gallery")


@pytest.fixture
def driver(enrolled, start):
    return start()


@pytest.fixture(scope="session")
def ada(tmp_path_factory):
    """The files of a take that she did not enroll with."""
    return write_takes(CAST[0], tmp_path_factory.mktemp("ada"), [5])
