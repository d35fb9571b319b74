import csv
import random
import time
from datetime import UTC, date, datetime, timedelta

import pytest

from station.errors import GalleryError, LockedError, UnconfirmedError
from station.gallery import listing
from station.gallery.archive import export, restore
from station.gallery.outbox import Entry
from station.gallery.records import Sort, Source
from station.gallery.store import Gallery
from tests.gallery.drawn import RAW_PASSPHRASE, past

NAMES = {"Ada Lovelace": "E1", "Zoë Müller": "007", "Émile": ""}
DAY = 86_400


@pytest.fixture
def gallery(desk):
    for name, reference in NAMES.items():
        desk._gallery.add_person(name, [], reference=reference)
    return desk._gallery


@pytest.fixture
def in_new_york(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("The time zone cannot be changed on this system.")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


def came(desk):
    return {line.person.name: line.arrivals for line in desk.history.summary() if line.arrivals}


def read(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("few", [0, 50])
def test_every_order_and_filter_agrees_with_sorting_it_all(desk, gallery, monkeypatch, few):
    monkeypatch.setattr(listing, "_FEW_PEOPLE", few)
    monkeypatch.setattr(listing, "_FIRST_RUN", 3)
    rng, now = random.Random(1), time.time()
    for _ in range(150):  # Many share a time, also across the end of a run.
        person, source = rng.choice([1, 2, 3, None]), rng.choice([*Source, None])
        more = {"score": rng.choice([None, -1.0, 2.0]), "desk": rng.choice(["a", "B"])}
        past(gallery, person, now - rng.randrange(9), source, disputed=rng.random() < 0.2, **more)
    everything = sorted(map(gallery.history.get, range(1, 151)), key=lambda a: (a.at, a.id))
    keys = {
        Sort.PERSON: lambda a: {1: 1, 3: 2, 2: 3}.get(a.person_id),
        Sort.OUTCOME: lambda a: "disputed" if a.disputed else a.decision,
        Sort.SOURCE: lambda a: a.source or "",
        Sort.DESK: lambda a: a.desk.lower(),
        Sort.SCORE: lambda a: -9 if a.score is None else a.score,
    }
    for filters, fits in [
        ({}, lambda a: True),
        ({"text": "MULLER zoe"}, lambda a: a.person_id == 2),
        ({"text": "e1"}, lambda a: a.person_id == 1),
        ({"text": "nobody"}, lambda a: False),
        ({"text": "l", "arrivals_only": True}, lambda a: a.is_arrival),
        ({"person": "Émile"}, lambda a: a.person_id == 3),
    ]:
        oldest_first = list(filter(fits, everything))
        assert list(desk.history.find(**filters)) == oldest_first
        assert list(desk.history.find(**filters, descending=True)) == oldest_first[::-1]
        for sort, key in keys.items():
            keyed = [a for a in oldest_first[::-1] if key(a) is not None]
            nameless = [a for a in oldest_first[::-1] if key(a) is None]
            for down in (False, True):
                found = list(desk.history.find(**filters, sort=sort, descending=down))
                assert found == sorted(keyed, key=key, reverse=down) + nameless


def test_a_day_is_local_even_when_it_has_25_hours(desk, gallery, in_new_york):
    start = datetime(2025, 11, 2, 4, tzinfo=UTC).timestamp()
    ids = [past(gallery, 1, start + seconds) for seconds in (-1, 0, 25 * 3600 - 1, 25 * 3600)]
    day = date(2025, 11, 2)
    assert [a.id for a in desk.history.find(since=day, until=day)] == ids[1:3]
    [line] = desk.history.summary(day)  # The others were not yet listed.
    assert line.to_row() == (
        "2025-11-02",
        1,
        "Ada Lovelace",
        "E1",
        "yes",
        "00:00:00",
        "23:59:59",
        2,
        0,
    )
    assert len(list(desk.history.find(since=date.min, until=date.max))) == 4
    with pytest.raises(GalleryError, match="comes after"):
        desk.history.find(since=day, until=day - timedelta(1))


def test_tests_and_attempts_without_a_source_are_no_arrivals(desk, gallery):
    for source in (Source.FILE, Source.COMMAND, None):
        desk.history.correct(past(gallery, 1, time.time(), source), 2)
    assert (len(desk.history.recent()), came(desk), desk.history.latest_arrivals(9)) == (6, {}, [])
    desk.history.check_in("Émile")
    lines = [(s.person.name, s.arrivals, s.by_hand) for s in desk.history.summary()]
    assert lines == [("Ada Lovelace", 0, 0), ("Émile", 1, 1), ("Zoë Müller", 0, 0)]


def test_a_summary_from_long_ago_starts_at_the_first_arrival(desk, gallery, monkeypatch):
    past(gallery, 1, time.time() - 3 * DAY, Source.WALK_UP)
    rows, reads = gallery.history.rows, []
    monkeypatch.setattr(gallery.history, "rows", lambda days: reads.append(days) or rows(days))
    lines = desk.history.summary(date(2000, 1, 1), date.today())
    assert ([line.arrivals for line in lines], len(reads) < 9) == ([1, 0, 0, 0], True)


def test_a_leaver_is_not_missed_and_cannot_be_checked_in(desk, gallery):
    desk.history.check_in("E1")
    assert desk.audit()[0].describe() == "checked in Ada Lovelace (ID 1)"
    desk.people.set_active([1, 2], False)
    assert [line.person.id for line in desk.history.summary()] == [1, 3]
    with pytest.raises(GalleryError, match="inactive"):
        desk.history.check_in(2)


def test_a_match_is_disputed_corrected_and_put_back(desk, gallery):
    history, events = desk.history, []
    desk.events.subscribe(events.append)
    wrong = gallery.history.get(past(gallery, 1, time.time()))

    def listed():
        return [(a.person_id, a.disputed) for a in history.latest_arrivals(9)]

    history.dispute(wrong.id)
    history.dispute(wrong.id)
    assert (came(desk), listed()) == ({}, [(1, True)])
    second = history.correct(wrong.id, 2)
    assert (second.at, second.source, second.corrects) == (wrong.at, Source.BY_HAND, wrong.uuid)
    assert (came(desk), listed()) == ({"Zoë Müller": 1}, [(2, False)])
    third = history.correct(second.id, 3)
    assert (came(desk), third.corrects) == ({"Émile": 1}, wrong.uuid)
    assert history.correct(wrong.id, 2).id == second.id
    history.undo_dispute(wrong.id)
    assert (came(desk), listed()) == ({"Ada Lovelace": 1}, [(1, False)])
    desk.events.flush()
    assert [(e.decision, e.person_id) for e in events] == [
        *[("disputed", 1), ("corrected", 2), ("disputed", 2), ("corrected", 3)],
        *[("disputed", 3), ("undisputed", 2), ("disputed", 2), ("undisputed", 1)],
    ]
    audited = [entry.person_id for entry in desk.audit()[::-1] if entry.action == "corrected"]
    assert audited == [event.person_id for event in events]


def test_a_correction_outlasts_the_erasure_of_the_wrong_person(desk, gallery):
    right = desk.history.correct(past(gallery, 1, time.time()), 2)
    desk.people.remove(1)
    assert desk.history.versions(right.id) == [right]
    desk.history.correct(right.id, 3)
    assert came(desk) == {"Émile": 1}


def test_a_correction_that_fails_changes_nothing(desk, gallery):
    match, unknown = past(gallery, 1, time.time()), past(gallery, None, time.time())
    for attempt, who, words in [
        (match, 9, "Nobody"),
        (unknown, 1, "by hand"),
        (9, 1, "no attempt"),
    ]:
        with pytest.raises(GalleryError, match=words):
            desk.history.correct(attempt, who)
    assert came(desk) == {"Ada Lovelace": 1}


def test_corrections_travel_in_an_export(desk, gallery, tmp_path):
    wrong = past(gallery, 1, time.time())
    with Gallery.temporary() as other:
        for change in (
            lambda: desk.history.correct(wrong, 2),
            lambda: desk.history.undo_dispute(wrong),
        ):
            change()
            export(gallery, tmp_path / "all", RAW_PASSPHRASE, overwrite=True)
            restore(other, tmp_path / "all", RAW_PASSPHRASE)
            assert other.history.recent(9) == gallery.history.recent(9)


def test_a_shorter_retention_must_be_confirmed(desk, gallery):
    for days in (400, 100, 50, 1):
        past(gallery, 1, time.time() - days * DAY)
    assert desk.history.erase_expired() == 1
    for shorten in (lambda: desk.history.keep_for(30), lambda: desk.configure(history_days=30)):
        with pytest.raises(UnconfirmedError, match="2 attempts would be erased"):
            shorten()
    with pytest.raises(GalleryError, match="whole number"):
        desk.history.keep_for(-1, confirm=True)
    assert (desk.settings.history_days, desk.history.keep_for(200)) == (365, 0)
    assert (desk.history.keep_for(30, confirm=True), len(desk.history.recent())) == (2, 1)
    past(gallery, 1, time.time() - 31 * DAY)
    desk.history.check_in(2)
    assert [a.person_id for a in desk.history.recent()] == [2, 1]


def test_a_clock_that_leaps_ahead_erases_nothing_for_a_week(desk, gallery, monkeypatch):
    now = time.time()

    def erased_on(*days):
        for day in days:
            monkeypatch.setattr(time, "time", lambda day=day: now + day * DAY)
            desk.history.check_in(2)
            desk.history.erase_expired()
        return not list(desk.history.find(person=1))

    desk.history.check_in(1)
    assert not erased_on(3650, 3656, 1, 3660, 2)  # It is put right both times.
    assert not erased_on(400, 406)
    assert erased_on(408)


def test_an_old_attempt_stays_until_its_event_has_gone(desk, gallery):
    old = past(gallery, 1, time.time() - 400 * DAY)
    gallery.outbox.add("webhook", Entry(b"u" * 16, time.time(), 1, old, {}))
    assert (desk.history.erase_expired(), gallery.outbox.count("webhook")) == (0, 1)
    gallery.outbox.clear("webhook")
    assert desk.history.erase_expired() == 1


def test_files_need_the_passphrase_and_are_audited(desk, gallery, tmp_path):
    desk.history.check_in(2)
    desk.set_passphrase("front desk")
    desk.guard.lock()
    for write in (desk.history.write_csv, lambda path: desk.history.write_summary(path, [])):
        with pytest.raises(LockedError):
            write(tmp_path / "a.csv")
    assert not list(tmp_path.iterdir())
    desk.guard.unlock("front desk")
    desk.history.write_csv(tmp_path / "a.csv")
    desk.history.write_summary(tmp_path / "b.csv", desk.history.summary())
    [row] = read(tmp_path / "a.csv")
    released = ["time (UTC)", "decision", "reason", "method", "person ID", "name", "score"]
    assert list(row)[:8] == [*released, "disputed"]
    assert (row["reference"], row["source"], row["arrival"]) == ("007", "by_hand", "yes")
    assert [row["came"] for row in read(tmp_path / "b.csv")] == ["no", "no", "yes"]
    assert [entry.details for entry in desk.audit(2)] == [("summary",), ("history",)]
