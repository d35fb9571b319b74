import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings
from platformdirs import user_cache_path

from station.core import plain_numba
from station.core.folders import cache_folder
from station.errors import ModelError
from station.networks.catalogue import MOONSHINE
from station.networks.download import download
from tests.postgres import Postgres, programs

# As the `station` command does: idle BLAS threads spin, and take the other test worker's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.modules.setdefault("numba", plain_numba)  # Also as the command does.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # Off screen, Qt finds no fonts there by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"

if not find_spec("openvino"):  # As on an Intel Mac.
    collect_ignore = ["networks/test_rewrites.py", "networks/test_runtime.py"]


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test, and no process that one starts, sees the user's own gallery, key or models."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STATION_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.delenv("STATION_MODELS", raising=False)
        # Many tests have a home of their own, and would each compile the networks again.
        compiled = cache_folder()
        patch.setattr("station.networks.cache.cache_folder", lambda: compiled)
        yield


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the real corpora and models in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def corpora(shared):
    return shared / "corpora"


@pytest.fixture(scope="session")
def models(shared):
    """A folder with the face and voice networks, and no digit model."""
    return shared / "models"


@pytest.fixture(scope="session")
def digit_model():
    """A folder with only the digit model, which is downloaded once and kept between runs."""
    folder = user_cache_path("station-tests") / MOONSHINE[0].revision
    try:
        download(folder, models=MOONSHINE)
    except ModelError as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(f"needs the digit model: {error}")
    return folder


@pytest.fixture(scope="session")
def all_models(models, digit_model, tmp_path_factory):
    """A folder with every network."""
    folder = tmp_path_factory.mktemp("models")
    for path in [*models.iterdir(), *(digit_model / model.file for model in MOONSHINE)]:
        shutil.copyfile(path, folder / path.name)
    return folder


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server. A test that stops it must start it again."""
    if not (programs() and find_spec("psycopg")):
        missing = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        missing("needs PostgreSQL's programs (initdb, pg_ctl) and psycopg")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PG")]:
            patch.delenv(name)
        with Postgres() as server:
            yield server


@pytest.fixture(scope="session")
def _database(postgres):
    return postgres.new_database()


@pytest.fixture
def server_url(postgres, _database):
    """The address of an empty database. A new one would be hundreds of files to make and delete."""
    postgres.sql(_database, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return _database
