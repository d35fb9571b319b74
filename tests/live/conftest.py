from functools import cache

import pytest

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.demo.people import CAST
from station.engine.enrollment import check_enrollment
from station.engine.methods import load_method
from station.engine.search import Engine
from station.errors import AcquisitionError
from station.gallery.store import Gallery
from tests.enrolling import enroll

VOICELESS = CAST[3]


@pytest.fixture(scope="session")
def regulars():
    """The method, and reviews of four generated people, of whom the last has no voice."""
    method, reviews = load_method("standard", None), {}
    for person in CAST[:4]:
        takes = [method.acquire(person.take(take), enrolling=True) for take in range(3)]
        if person is VOICELESS:
            takes = [take.only(Modality.FACE) for take in takes]
        reviews[person.name] = check_enrollment(method, takes)
    return method, reviews


@pytest.fixture
def engine(regulars):
    method, reviews = regulars
    with Gallery.temporary() as gallery:
        engine = Engine(gallery, method)
        for name, review in reviews.items():
            enroll(engine, name, review)
        yield engine


@pytest.fixture(scope="session")
def film():
    return cache(lambda person: person.take(3, video=True))


@pytest.fixture(scope="session")
def still():
    return cache(lambda person, take=3: person.take(take))


@pytest.fixture
def two_voices(monkeypatch):
    """Any speech is found to be two people's."""

    def refuse(*_, **__):
        raise AcquisitionError(Reason.of(Code.TWO_PEOPLE, modality=Modality.VOICE))

    monkeypatch.setattr("station.live.visit.acquire_one_voice", refuse)
