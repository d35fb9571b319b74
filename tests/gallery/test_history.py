import csv

import pytest

from station.errors import GalleryError
from tests.gallery.drawn import attempt


def test_attempts_follow_the_person(other):
    ada = other.add_person("Ada", [])
    first, second = attempt(other, ada.id), attempt(other, None, "too noisy")
    other.history.dispute(first)
    other.update(ada.id, name="Grace")
    seen = [(a.id, a.name, a.reason, a.disputed) for a in other.history.recent(5)]
    assert seen == [(second, "", "too noisy", False), (first, "Grace", "", True)]
    assert [a.id for a in other.history.recent(1)] == [second]
    other.remove(ada.id)
    assert [a.id for a in other.history.recent(5)] == [second]
    attempt(other, ada.id)
    assert other.history.recent(1)[0].person_id is None


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("x;=1+1", "x;'=1+1"),
        ('Zoë "Z", Li-Na', 'Zoë "Z", Li-Na'),
    ],
)
def test_a_spreadsheet_reads_names_as_text(other, tmp_path, name, cell):
    attempt(other, other.add_person(name, []).id)
    attempt(other, None)
    path = tmp_path / "history.csv"
    other.history.write_csv(path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        match, unknown = csv.DictReader(file)
    assert (match["name"], match["score"], unknown["person ID"]) == (cell, "-1.5", "")


def test_the_csv_goes_nowhere_wrong(gallery, folder, tmp_path):
    with pytest.raises(GalleryError, match="Cannot write"):
        gallery.history.write_csv(tmp_path / "missing" / "history.csv")
    with pytest.raises(GalleryError, match="the gallery itself"):
        gallery.history.write_csv(folder / "gallery.db")
