from datetime import UTC, datetime, timedelta

import cv2
import pytest

from station.core.biometrics import Modality
from station.demo.people import CAST
from station.engine.importing import import_people
from station.gallery.records import Consent


def write(root, name, person, take):
    (root / name).mkdir(exist_ok=True)
    cv2.imwrite(str(root / name / f"{take}.png"), person.photo(take))


@pytest.fixture
def first(station, tmp_path):
    write(tmp_path, "ash", CAST[0], 0)
    return next(import_people(station, tmp_path)).person


def test_a_renamed_person_is_not_imported_again(station, tmp_path, first):
    station.gallery.update(first.id, name="Ash Tree")
    [again] = import_people(station, tmp_path)
    assert (again.person.id, again.added) == (first.id, 0)
    assert again.skipped == ("ash: these very files are enrolled as Ash Tree",)


def test_an_expired_person_does_not_stop_an_import(station, tmp_path, first):
    now = datetime.now(UTC)
    station.gallery.renew(
        first.id, Consent("text", now - timedelta(2), now - timedelta(1), frozenset(Modality))
    )
    write(tmp_path, "ash", CAST[0], 1)
    write(tmp_path, "birch", CAST[1], 0)
    ash, birch = import_people(station, tmp_path)
    assert "expired" in ash.skipped[0]
    assert (ash.added, birch.added) == (0, 1)
