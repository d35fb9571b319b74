import pytest

import station
from station.app import link
from station.app.events import sender
from station.app.storage import recover_key
from tests.app.desks.cast import enroll
from tests.postgres import Relay


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path):
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(link, "POLL_SECONDS", 0.03)
    monkeypatch.setattr(sender, "POLL_SECONDS", 0.05)


@pytest.fixture
def office(server_url, warnings):
    """A desk that is never cut off, with Ada and Grace."""
    with station.open(server_url, warn=warnings.append) as desk:
        enroll(desk, "Ada", 0)
        enroll(desk, "Grace", 1)
        yield desk


@pytest.fixture
def relay(server_url):
    with Relay(server_url) as relay:
        yield relay


@pytest.fixture
def door(office, relay, warnings, monkeypatch, tmp_path):
    """A desk on a second computer, which reaches the server through `relay`."""
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "door"))
    recover_key(relay.url, office.storage.recovery_key())
    with station.open(relay.url, warn=warnings.append) as desk:
        yield desk
        relay.mend()
