"""Two desks on one server."""

import threading
from dataclasses import replace

import pytest

import station
from station.app.preferences import Preferences
from station.app.storage import recover_key
from station.errors import GalleryError, NameTakenError
from station.gallery.records import Source
from tests.app.desks.cast import enroll, probe, visit
from tests.receivers import WebServer, eventually


def names(desk):
    """Those in its memory. It does not ask the server."""
    return {person.name for person in desk.models.engine().watchlist().people}


def test_every_change_reaches_a_desk_that_asks_for_nothing(office, door, lapsed):
    enroll(office, "Edith", 2)
    eventually(lambda: names(door) == {"Ada", "Grace", "Edith"})
    office.people.edit("Edith", name="Edie")
    eventually(lambda: "Edie" in names(door))
    assert visit(door, 2).subject.name == "Edie"
    office.people.renew("Edie", lapsed)
    eventually(lambda: visit(door, 2).subject is None)
    office.people.remove("Ada")
    eventually(lambda: names(door) == {"Grace", "Edie"})


def test_a_search_from_files_sees_the_change_just_made(office, door):
    office.people.remove("Ada")
    assert door.search(probe(0), Source.COMMAND).subject is None


def test_one_name_at_two_desks_at_once_is_one_person(office, door):
    outcomes, together = [], threading.Barrier(2)

    def enroll_edith(desk):
        together.wait()
        try:
            outcomes.append(enroll(desk, "Edith", 2).name)
        except NameTakenError:
            outcomes.append("refused")

    threads = [threading.Thread(target=enroll_edith, args=[desk]) for desk in (office, door)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert sorted(outcomes) == ["Edith", "refused"]


def test_each_event_names_its_desk_and_is_sent_once_whatever_the_desks_clocks_say(
    office, door, monkeypatch
):
    with WebServer() as web:
        office.configure(webhook=web.url)
        office.events.start()
        door.events.start()
        # Were claims timed by a desk's clock, each would now seem to have lapsed at once.
        monkeypatch.setattr("station.gallery.outbox.time", AlwaysLater())
        web.answer = lambda event: threading.Event().wait(0.15) or 204
        for name, desk in [("Office", office), ("Door", door)] * 2:
            replace(Preferences.load(), desk=name).save()
            visit(desk, 0)
        eventually(lambda: len(web.events) >= 4 and not office.events.statuses()["webhook"].waiting)
    assert [request.event["desk"] for request in web.requests] == ["Office", "Door"] * 2
    assert [one.desk for one in door.history.find()] == ["Office", "Door"] * 2


class AlwaysLater:
    now = 0

    def time(self):
        self.now += 20
        return self.now


def test_two_desks_erase_the_expired_at_once(office, door, lapsed):
    for name in ("Ada", "Grace"):
        office.people.renew(name, lapsed)
    erased = []

    def meanwhile(stage, done, total):
        erased.append(office.people.remove_expired())

    assert (door.people.remove_expired(progress=meanwhile), erased) == (0, [2])


def test_only_the_computer_that_chose_the_folder_makes_backups(
    office, server_url, tmp_path, monkeypatch, warnings
):
    office.configure(backup_folder=tmp_path)
    key = office.storage.recovery_key()
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("STATION_HOME", str(tmp_path / "other"))
        recover_key(server_url, key)
        with station.open(server_url, warn=warnings.append) as other:
            other.backups.make_if_due()
            with pytest.raises(GalleryError, match="Another desk makes the backups"):
                other.backups.make()
    assert not list(tmp_path.glob("*.station"))
    office.backups.make_if_due()
    assert (len(list(tmp_path.glob("*.station"))), warnings) == (1, [])
