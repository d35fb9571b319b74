"""What an event holds, who gets it, and what becomes of those that wait."""

import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from uuid import UUID

import pytest
from click.testing import CliRunner

import station
from station.app.events import dispatch, event, webhook
from station.app.preferences import Preferences
from station.cli.history import check_in
from station.errors import GalleryError, LockedError
from station.gallery import outbox
from station.gallery.records import Source
from tests.app.events import visitors
from tests.receivers import WebServer, eventually


def status(desk):
    return desk.events.statuses()["webhook"]


@pytest.fixture
def down(desk, server):
    """A webhook that is unavailable. Calling this brings it back, and gives its events."""
    desk.configure(webhook=server.url)
    server.answer = lambda event: 503

    def come_back():
        server.answer = lambda event: 204
        eventually(lambda: not status(desk).waiting)
        return server.events

    return come_back


def test_a_decision_has_the_same_fields_for_a_webhook_and_a_callback(
    desk, server, ada, visit, monkeypatch
):
    monkeypatch.setattr(event, "LATE_SECONDS", 600)
    Preferences(desk="Front door").save()
    desk.configure(webhook=server.url)
    desk.events.subscribe((called := []).append)
    before = datetime.now(UTC).replace(microsecond=0)
    visit(ada)
    visit()
    assert desk.events.flush() == 0
    assert [one.to_dict() for one in called] == server.events
    match, stranger = server.events
    assert UUID(match.pop("id")) != UUID(stranger["id"])
    assert before <= datetime.fromisoformat(match.pop("time")) <= datetime.now(UTC)
    assert match == {
        "desk": "Front door",
        "decision": "match",
        "reason_code": None,
        "person": "Ada Lovelace",
        "person_id": ada.id,
        "reference": "E1009",
        "live": True,
        "digits": None,
        "source": "walk_up",
        "late": False,
        "corrects": None,
    }
    assert (stranger["person"], stranger["reason_code"]) == (None, "nobody_alike")


def test_a_dispute_names_its_decision_and_is_no_match(desk, server, ada, visit):
    desk.configure(webhook=server.url)
    desk.history.dispute(visit(ada))
    match, dispute = server.wait_for(2)
    assert (dispute["decision"], dispute["source"]) == ("disputed", "by_hand")
    assert (dispute["corrects"], dispute["person"]) == (match["id"], "Ada Lovelace")
    assert dispute["id"] != match["id"]


def test_a_correction_names_the_wrong_match_and_a_new_desk_name_holds_at_once(
    desk, server, ada, visit
):
    desk.configure(webhook=server.url)
    attempt_id = visit(ada)
    Preferences(desk="Side door").save()
    desk.history.correct(attempt_id, desk._gallery.add_person("Bo", []))
    match, *corrections = server.wait_for(3)
    assert [(e["decision"], e["person"], e["corrects"], e["desk"]) for e in corrections] == [
        ("disputed", "Ada Lovelace", match["id"], "Side door"),
        ("corrected", "Bo", match["id"], "Side door"),
    ]
    assert desk._gallery.audit.recent(1)[0].desk == "Side door"


@pytest.mark.parametrize("source", [Source.FILE, Source.COMMAND])
def test_files_reach_only_a_receiver_that_the_program_names(desk, server, ada, visit, source):
    desk.configure(webhook=server.url)
    desk.events.subscribe((called := []).append)
    desk.history.dispute(visit(ada, source))
    desk.history.check_in(ada)
    assert desk.events.flush() == 0
    assert [(e["decision"], e["source"]) for e in server.events] == [("checked_in", "by_hand")]
    assert [one.source for one in called] == [source, "by_hand", "by_hand"]


def test_an_address_for_one_run_takes_the_place_of_the_setting(desk, server, ada, visit):
    desk.configure(webhook=server.url)
    with WebServer() as other:
        desk.events.start(webhook=other.url)
        visit(ada)
        assert desk.events.flush() == 0
    assert (len(other.events), server.requests, desk.settings.webhook) == (1, [], server.url)


def test_an_attempt_and_its_event_are_stored_together_or_not_at_all(desk, down, visit, monkeypatch):
    def fail(*arguments):
        raise GalleryError("The disk is full.")

    monkeypatch.setattr(outbox.Outbox, "_row", fail)
    with pytest.raises(GalleryError):
        visit()
    assert desk.history.recent() == []


def test_what_waits_follows_erasure_edits_and_merges(desk, down, ada, visit):
    bo, cy, twin = (desk._gallery.add_person(name, []) for name in ("Bo", "Cy", "Cy again"))
    for person in (bo, ada, twin, None, bo):
        visit(person)
    desk.people.remove(bo)
    desk.people.edit(ada, name="Ada King")
    desk.merge(cy, twin)
    assert [one["person"] for one in down()] == ["Ada King", "Cy", None]


def test_erasure_reaches_an_event_whose_receiver_is_slow_to_connect(
    desk, server, ada, visit, monkeypatch
):
    connect = webhook.HTTPConnection.connect
    connecting, erased = threading.Event(), threading.Event()

    def connect_slowly(connection):
        connecting.set()
        erased.wait()
        connect(connection)

    monkeypatch.setattr(webhook.HTTPConnection, "connect", connect_slowly)
    desk.configure(webhook=server.url)
    visit(ada)
    connecting.wait()
    desk.people.remove(ada)
    erased.set()
    visit()
    assert [one["person"] for one in server.wait_for(1)] == [None]


def test_an_event_is_late_once_it_has_waited(desk, server, down, visit, monkeypatch):
    monkeypatch.setattr(event, "LATE_SECONDS", 600)
    visit()
    first = eventually(lambda: server.requests)[0].event
    monkeypatch.setattr(event, "LATE_SECONDS", 0)
    eventually(lambda: server.requests[-1].event["late"])
    assert not first["late"]
    assert down() == [first | {"late": True}]


def test_the_oldest_are_given_up_past_the_limit(desk, down, visit, monkeypatch):
    monkeypatch.setattr(outbox, "MAX_WAITING", 3)
    for name in "abcde":
        visit(desk._gallery.add_person(name, []))
    assert (status(desk).waiting, status(desk).given_up) == (3, 2)
    assert [one["person"] for one in down()][-3:] == [*"cde"]


def test_an_event_is_given_up_after_a_month(desk, down, visit, monkeypatch):
    visit()
    desk.events.close()
    for days, counts in ((29, (1, 0)), (31, (0, 1))):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda then=time.time() + days * 86_400: then)  # noqa: B008
            desk._gallery.outbox.expire()
        assert (status(desk).waiting, status(desk).given_up) == counts


def test_what_waits_follows_a_new_address_and_ends_with_the_receiver(desk, server, down, visit):
    visit()
    with WebServer() as other:
        desk.configure(webhook=other.url)
        assert len(other.wait_for(1)) == 1
    desk.configure(webhook=server.url)
    visit()
    desk.configure(webhook="")
    desk.configure(webhook=server.url)
    assert status(desk).waiting == 0


def test_a_callback_that_raises_gets_the_next_event_and_closing_waits_for_it(desk, visit, warnings):
    called = []

    def callback(event):
        called.append(event)
        raise KeyError("badge")

    desk.events.subscribe(callback)
    for _ in range(3):
        visit()
    desk.close()
    assert len({one.id for one in called}) == len(called) == 3
    assert warnings == ["An event's callback raised KeyError('badge')."] * 3


def test_receivers_and_secrets_stay_out_of_exports_and_printed_settings(server, tmp_path):
    words = "violet harbour pencil granite"
    with station.open(tmp_path / "old") as old, station.open(tmp_path / "new") as new:
        old.configure(webhook=server.url, mqtt=f"mqtt://desk:hunter2@{server.url[7:]}")
        secret = old.events.secret()
        old.storage.export(tmp_path / "export", words)
        new.storage.restore(tmp_path / "export", words)
        assert (new.events.statuses(), new.settings.webhook_secret) == ({}, "")
        printed = f"{old.settings} {old.settings.shown()} {old.events.statuses()}"
        stored = str(old._gallery.database.rows("SELECT * FROM settings"))
    for private in ("hunter2", "/hook", secret):
        assert private not in printed + stored


def test_the_passphrase_guards_the_secret_and_other_addresses(desk, server):
    desk.set_passphrase("violet harbour pencil granite")
    desk.guard.lock()
    for guarded in (desk.events.secret, lambda: desk.events.start(webhook=server.url)):
        with pytest.raises(LockedError):
            guarded()


def test_two_programs_send_each_event_once_and_in_order(server, tmp_path, monkeypatch):
    monkeypatch.setattr(outbox, "CLAIM_SECONDS", 600)
    monkeypatch.setattr("station.app.events.sender.POLL_SECONDS", 0.005)
    with station.open(tmp_path / "gallery") as one, station.open(tmp_path / "gallery") as other:
        one.configure(webhook=server.url)
        people = [one._gallery.add_person(str(number), []) for number in range(20)]
        server.answer = lambda event: time.sleep(0.02) or 204
        for number, person in enumerate(people):
            visitors.visit((one, other)[number % 2], person)
        assert one.events.flush() == 0
    assert [one["person"] for one in server.events] == [person.name for person in people]


def test_identify_loads_no_network_code_and_opens_no_socket(server, tmp_path):
    with station.open(tmp_path / "gallery") as desk:
        desk.configure(webhook=server.url, mqtt=f"mqtt{server.url[4:]}")
    program = """if True:
        import sys, threading, numpy, station
        seen = []
        sys.addaudithook(lambda name, _: name == "socket.__new__" and seen.append(name))
        with station.open(sys.argv[1]) as desk:
            desk.identify([numpy.zeros((99, 99, 3), "uint8")])
            seen += [thread for thread in threading.enumerate() if "event" in thread.name]
        seen += {"paho", "station.app.events.network"} & sys.modules.keys()
        assert not seen, seen
    """
    subprocess.run([sys.executable, "-c", program, tmp_path / "gallery"], check=True)


def test_a_match_of_someone_erased_meanwhile_is_no_event_and_no_arrival(desk, server, ada, visit):
    desk.configure(webhook=server.url)
    desk.people.remove(ada)
    visit(ada)
    visit()
    assert desk.events.flush() == 0
    assert [one["decision"] for one in server.events] == ["unknown"]
    assert list(desk.history.find(arrivals_only=True)) == []


def test_a_check_in_by_command_waits_for_a_slow_receiver_and_tells_of_a_dead_one(server, tmp_path):
    with station.open(tmp_path / "gallery") as desk:
        desk._gallery.add_person("Ada", [])
        desk.configure(webhook=server.url)
    command = ["Ada", "--gallery", str(tmp_path / "gallery")]
    server.answer = lambda event: time.sleep(dispatch.CLOSING_SECONDS + 0.3) or 204
    assert CliRunner().invoke(check_in, command).stderr == ""
    server.answer = lambda event: 503
    assert "to send them: 1." in CliRunner().invoke(check_in, command).stderr
