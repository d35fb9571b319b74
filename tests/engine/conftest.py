import pytest

from station.demo.people import CAST
from station.engine.methods import load_method
from station.engine.search import Engine
from station.gallery.store import Gallery


@pytest.fixture(scope="session")
def built_in():
    return load_method("standard", None)


@pytest.fixture(scope="session")
def pretrained(models):
    return load_method("standard", models)


@pytest.fixture
def station(built_in):
    with Gallery.temporary() as gallery:
        yield Engine(gallery, built_in)


@pytest.fixture(scope="session")
def presented(built_in):
    """Three takes of each of the first four generated people, ready to enroll."""
    return [
        [built_in.acquire(person.take(take), enrolling=True) for take in range(3)]
        for person in CAST[:4]
    ]
