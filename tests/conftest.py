import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test, and no process that one starts, sees the user's own gallery, key or models."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STATION_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.delenv("STATION_MODELS", raising=False)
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
    return shared / "models"
