from dataclasses import replace
from datetime import UTC, datetime

import pytest

from station.errors import GalleryError
from station.gallery import archive, people
from station.gallery.names import Details, searchable
from station.gallery.records import Consent
from station.gallery.store import Gallery
from tests.gallery.drawn import RAW_PASSPHRASE


@pytest.fixture
def here(other):
    return other


@pytest.fixture
def there():
    with Gallery.temporary() as gallery:
        yield gallery


@pytest.fixture
def carry(here, there, tmp_path):
    def carry():
        archive.export(there, tmp_path / "export", RAW_PASSPHRASE, overwrite=True)
        return archive.restore(here, tmp_path / "export", RAW_PASSPHRASE)

    return carry


def duplicate(gallery, person, reference):
    """As the first release allowed."""
    with gallery.transaction():
        people.edit(gallery.database, person, {"reference": reference})


def references(gallery):
    return [person.reference for person in gallery.people()]


def test_a_reference_is_unique_in_any_case_and_finds_its_person(here):
    ada, bo = here.add_person("Ada", [], reference="E1"), here.add_person("Bo", [])
    with pytest.raises(GalleryError, match=r"Ada \(ID 1\) has the reference e1"):
        here.add_person("Cy", [], reference="e1")
    with pytest.raises(GalleryError, match="has the reference"):
        here.update(bo.id, reference=" E1 ")
    assert here.find("e1") == ada
    here.update(bo.id, reference="1")
    with pytest.raises(GalleryError, match="could be 2 people"):
        here.find("1")
    assert here.find("#1") == ada


def test_duplicates_can_be_edited_merged_and_restored_whole(here, there, carry):
    there.add_person("Ada", [], reference="E1")
    duplicate(there, there.add_person("Bo", []), "e1")
    there.update(2, notes="to be settled")
    assert (carry().references_not_taken, references(here)) == ((), ["E1", "e1"])
    here.merge(1, 2)
    assert references(here) == ["E1"]


def test_a_restore_makes_no_duplicate(here, there, carry):
    here.add_person("Ada", [], reference="E1")
    there.add_person("Bo", [], reference="e1")
    assert carry().references_not_taken == (2,)
    bo = here.find("Bo")
    assert (bo.reference, bo.notes, carry().unchanged) == ("", "Had the reference e1", 1)
    here.update(1, reference="E2")
    carry()
    assert here.find("e1") == replace(bo, reference="e1")


def test_a_restore_swaps_two_references(here, there, carry):
    there.add_person("Ada", [], reference="E1")
    there.add_person("Bo", [], reference="E2")
    carry()
    for id, reference in [(1, ""), (2, "E1"), (1, "E2")]:
        there.update(id, reference=reference)
    assert (carry().references_not_taken, references(here)) == ((), ["E2", "E1"])


def test_an_erasure_is_remembered_on_a_new_machine(here, there, carry):
    there.remove(there.add_person("Ada Lovelace", [], reference="E1").id)
    carry()
    assert here.was_removed(name="ada  lovelace")
    assert here.was_removed(reference="e1")
    assert not here.was_removed(name="E1", reference="Ada Lovelace")


def test_searching_needs_no_accents():
    assert searchable("Łukasz Sørensen-Weiß, JOSÉ Işık") == "lukasz sorensen-weiss, jose isik"


def test_people_added_together_are_as_if_added_one_by_one(here):
    consent = Consent("", datetime(2030, 1, 1, tzinfo=UTC), None, frozenset())
    revision = here.changes(0)[0]
    added = here.add_people([Details("Ada", "E1", "n"), Details("Bo", "", "")], consent)
    assert (here.people(), here.find("e1"), here.consent(2)) == (added, added[0], consent)
    assert (here.changes(revision)[1], len(here.audit.recent(-1))) == ({1, 2}, 2)
    for clash in (["E2", "e1"], ["E2", "e2"]):
        with pytest.raises(GalleryError, match="has the reference"):
            here.add_people([Details("Cy", reference, "") for reference in clash], consent)
    here.remove(1)
    assert [person.name for person in here.people()] == ["Bo"]
