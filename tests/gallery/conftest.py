import pytest

from station.gallery.store import Gallery


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "Büro #1 '%20" / "gallery"


@pytest.fixture
def gallery(folder):
    with Gallery.open(folder) as opened:
        yield opened


@pytest.fixture
def other():
    with Gallery.temporary() as opened:
        yield opened
