import threading
from datetime import UTC, datetime

import cv2
import pytest

from station.demo.people import CAST
from station.errors import CancelledError
from station.face.pixels import PixelLrc


def write(root, name, person, take):
    (root / name).mkdir(exist_ok=True)
    cv2.imwrite(str(root / name / f"{take}.png"), person.photo(take))


def run(desk, folder, **options):
    return list(desk.import_people(desk.plan_import(folder, **options)))


@pytest.fixture
def first(desk, tmp_path):
    write(tmp_path, "ash", CAST[0], 0)
    return run(desk, tmp_path)[0].person


def test_an_import_takes_the_gallerys_retention(desk, tmp_path):
    desk.configure(retention_days=7)
    write(tmp_path, "ash", CAST[0], 0)
    [imported] = run(desk, tmp_path, consent=True)
    assert (imported.person.expires_at - datetime.now(UTC)).days == 6
    assert desk.people.consent("ash").held_by_operator


def test_a_renamed_person_is_not_imported_again(desk, tmp_path, first):
    desk.people.edit(first, name="Ash Tree")
    [again] = run(desk, tmp_path)
    assert (again.person.id, again.added) == (first.id, 0)
    assert again.skipped == ("ash: these very files are enrolled as Ash Tree",)


def test_an_expired_person_does_not_stop_an_import(desk, tmp_path, first, lapsed):
    desk.people.renew(first, lapsed)
    write(tmp_path, "ash", CAST[0], 1)
    write(tmp_path, "birch", CAST[1], 0)
    ash, birch = run(desk, tmp_path)
    assert "expired" in ash.skipped[0]
    assert (ash.person, birch.added) == (None, 1)


def test_someone_who_was_erased_comes_back_only_when_asked_for(desk, tmp_path, first):
    desk.people.remove(first)
    [again] = run(desk, tmp_path)
    assert (again.person, "erased here" in again.skipped[0], len(desk.people)) == (None, True, 0)
    [asked] = run(desk, tmp_path, bring_back_removed=True)
    assert asked.added == 1


def test_a_stray_photo_is_left_out(desk, tmp_path):
    for take, person in enumerate([CAST[1], CAST[0], CAST[0], CAST[0]]):
        write(tmp_path, "ash", person, take)
    [imported] = run(desk, tmp_path)
    assert (imported.added, [line[:5] for line in imported.skipped]) == (3, ["ash/0"])
    assert desk.identify(CAST[1].photo(7)).subject is None


def test_a_sample_that_was_deleted_does_not_come_back(desk, tmp_path, first):
    write(tmp_path, "ash", CAST[0], 1)
    run(desk, tmp_path)
    desk.people.delete_sample(desk.people.samples(first)[0])
    [again] = run(desk, tmp_path)
    assert (again.added, len(desk.people.samples(first))) == (0, 1)


def test_a_cancelled_import_leaves_no_thread_at_work(desk, tmp_path):
    def cancel(stage, done, total):
        if stage == "Importing" and done:
            raise CancelledError("Cancelled.")

    for number in range(2):
        write(tmp_path, f"person {number}", CAST[number], 0)
    before = set(threading.enumerate())
    with pytest.raises(CancelledError) as kept:  # Its traceback holds the import's variables.
        list(desk.import_people(desk.plan_import(tmp_path), progress=cancel))
    assert (set(threading.enumerate()) - before, str(kept.value)) == (set(), "Cancelled.")


def test_people_stored_in_groups_are_checked_as_if_one_by_one(desk, tmp_path, monkeypatch):
    monkeypatch.setattr("station.app.importing.storing._SHARE_OF_GALLERY", 10)
    prepared, matcher = [], PixelLrc.matcher
    monkeypatch.setattr(
        PixelLrc, "matcher", lambda self, all: prepared.append(len(all)) or matcher(self, all)
    )
    shown = {"a": (0, 0), "b": (1, 0), "c": (1, 1), "d": (1, 0), "e": (2, 0)}
    for name, (person, take) in shown.items():
        write(tmp_path, name, CAST[person], take)
    reports = run(desk, tmp_path)
    assert [(r.name, r.added, r.lookalike and r.lookalike.name) for r in reports] == [
        ("a", 1, None),
        ("b", 1, None),
        ("c", 1, "b"),
        ("b", 0, None),
        ("e", 1, None),
    ]
    assert prepared == [1, 4]
