import os
import threading

import pytest

from station.app.events import sender
from station.gallery.records import Source
from tests.app.events.visitors import visit as record_visit
from tests.receivers import MOSQUITTO, Mosquitto, WebServer, eventually


@pytest.fixture(autouse=True)
def short_pauses_and_no_leaks(monkeypatch, tmp_path):
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(sender, "FIRST_PAUSE_SECONDS", 0.005)
    monkeypatch.setattr(sender, "LONGEST_PAUSE_SECONDS", 0.02)
    yield
    eventually(
        lambda: not [t for t in threading.enumerate() if t.name.startswith(("event", "paho"))]
    )


@pytest.fixture
def server():
    with WebServer() as server:
        yield server


@pytest.fixture
def broker(tmp_path):
    if not MOSQUITTO and os.environ.get("CI") != "true":
        pytest.skip("needs Mosquitto")
    with Mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture
def ada(desk):
    return desk._gallery.add_person("Ada Lovelace", [], reference="E1009")


@pytest.fixture
def visit(desk):
    return lambda person=None, source=Source.WALK_UP: record_visit(desk, person, source)
