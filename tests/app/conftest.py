from datetime import UTC, datetime, timedelta

import pytest

import station
from station.app.desk import Desk
from station.demo.people import CAST
from station.gallery.records import Consent
from station.gallery.store import Gallery


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def desk(warnings):
    """On the built-in recognizers, with nobody enrolled."""
    with Desk(Gallery.temporary(), warn=warnings.append) as desk:
        yield desk


@pytest.fixture(scope="session")
def takes():
    """takes[person][take] for the first four generated people."""
    return [[person.take(take) for take in range(4)] for person in CAST[:4]]


@pytest.fixture
def lapsed():
    now = datetime.now(UTC)
    return Consent("text", now - timedelta(2), now - timedelta(1), frozenset(station.Modality))
