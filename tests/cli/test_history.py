import time

import pytest

from station.gallery.store import Gallery
from tests.gallery.drawn import past


@pytest.fixture
def station(run, tmp_path):
    with Gallery.open(tmp_path / "gallery") as gallery:
        gallery.add_person("Ada", [], reference="E1")
        gallery.add_person("Zoë", [])
        past(gallery, 2, time.time() - 40 * 86_400, score=float("-inf"))
        past(gallery, 1, time.time())
    return lambda *arguments: run(*arguments, "--gallery", tmp_path / "gallery")


def lines(ran, *keys):
    return [tuple(line[key] for key in keys) for line in ran.json]


def test_the_history_is_listed_corrected_and_summed_up(station, tmp_path):
    keys = "subject", "reference", "source", "desk", "score"
    assert lines(station("history", "--json"), *keys) == [
        ("Zoë", None, "walk_up", "front", None),
        ("Ada", "E1", "walk_up", "front", None),
    ]
    assert lines(station("history", "--since", "yesterday", "--json"), "attempt_id") == [(2,)]
    assert lines(station("history", "--search", "zoe", "--json"), "attempt_id") == [(1,)]
    assert "Zoë (ID 2)  [by hand" in station("correct", 2, "Zoë").out
    assert "did not come          Ada" in station("history", "--summary").out
    station("correct", 2, "--undo")
    station("check-in", "Ada")
    summary = station("history", "--summary", "--json")
    assert lines(summary, "subject", "arrivals", "by_hand") == [("Ada", 2, 1), ("Zoë", 0, 0)]
    to_file = "history", "--person", "Ada", "--csv", tmp_path / "ada.csv"
    assert [station(*to_file).status, station(*to_file).status] == [0, 2]
    assert len((tmp_path / "ada.csv").read_text("utf-8-sig").splitlines()) == 3


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["history", "--since", "02/01/2027"], "Write it as 2027-01-31"),
        (["history", "--person", "Bo"], "Nobody has"),
        (["history", "--keep", "30", "--person", "Ada", "--yes"], "by itself"),
        (["history", "--keep", "30"], "1 attempt would be erased"),
        (["settings", "history_days=30"], "station history --keep"),
        (["correct", "9"], "no attempt 9"),
    ],
)
def test_a_refusal_names_its_cause_and_erases_nothing(station, arguments, words):
    ran = station(*arguments)
    assert (ran.status, words in ran.err) == (2, True), ran.err
    assert len(station("history").out.splitlines()) == 2


def test_a_confirmed_retention_erases(station):
    assert lines(station("history", "--keep", 30, "--yes", "--json"), "erased") == [(1,)]
    assert lines(station("history", "--json"), "subject") == [("Ada",)]
