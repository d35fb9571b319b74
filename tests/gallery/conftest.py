import pytest

from station.gallery import counters, keys, tables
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


@pytest.fixture(scope="session")
def _reused(postgres):
    with Gallery.open(postgres.new_database()) as opened:
        yield opened


@pytest.fixture
def served(_reused, home):
    """The address of an empty gallery on a server. Emptying one is quicker than making one."""
    database = _reused.database
    with database.transaction():
        for table in reversed(tables.metadata.sorted_tables):
            database.delete(table)
        counters.start(database)
    keys.save_key(keys.Key.parse(_reused.recovery_key()))
    return str(_reused.location)


@pytest.fixture(params=["folder", "served"])
def where(request):
    """The location of an empty gallery, in each kind of database."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def temporary():
    with Gallery.temporary() as opened:
        yield opened


@pytest.fixture
def remote(served):
    with Gallery.open(served) as opened:
        yield opened


@pytest.fixture(params=["temporary", "remote"])
def other(request):
    """An empty gallery, in each kind of database."""
    return request.getfixturevalue(request.param)
