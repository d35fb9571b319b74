import pytest

from station.gallery import attempts, turns
from station.gallery.archive import export, restore
from station.gallery.records import Source
from station.gallery.store import Gallery

CHANGES = {
    "inactive": lambda people, progress: people.set_active(people, False, progress=progress),
    "consent": lambda people, progress: people.hold_consent(people, progress=progress),
    "remove": lambda people, progress: people.remove_all(people, progress=progress),
    "expired": lambda people, progress: people.remove_expired(progress=progress),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_to_many_people_pauses_between_its_turns(desk, lapsed, monkeypatch, change):
    for name in "ABC":
        desk.engine().gallery.add_person(name, [], consent=lapsed)
    steps = []
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    monkeypatch.setattr(turns.time, "sleep", lambda seconds: steps.append("pause"))
    change(desk.people, lambda stage, done, total: steps.append((done, total)))
    assert steps == [(0, 3), "pause", (1, 3), "pause", (2, 3)]


def test_an_export_holds_every_part_of_the_strangers_attempts(tmp_path, monkeypatch):
    monkeypatch.setattr(attempts, "AT_ONCE", 2)
    visit = {"decision": "unknown", "reason": None, "method": "", "person_id": None, "desk": ""}
    with Gallery.temporary() as old, Gallery.temporary() as new:
        for score in range(5):
            old.history.record(**visit, score=score, source=Source.WALK_UP)
        export(old, tmp_path / "file", "passphrase")
        restore(new, tmp_path / "file", "passphrase")
        assert [one.score for one in new.history.recent(-1)] == [4, 3, 2, 1, 0]
