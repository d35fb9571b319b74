"""A desk whose server is out of reach."""

import time
from types import SimpleNamespace

import pytest

import station
from station.app import link
from station.app.events import sender
from station.app.events.receivers import Subscriber
from station.core.folders import backlog_folder
from station.core.reasons import Code
from station.errors import OutOfReachError
from station.gallery import libpq, outbox
from station.gallery.records import Source
from station.gallery.store import Gallery
from tests.app.desks.cast import enroll, probe, visit
from tests.receivers import WebServer, eventually


def cut_off(desk, relay):
    relay.cut()
    eventually(lambda: desk.link.outage)


def test_it_goes_on_recognizing_and_its_attempts_arrive_later(office, door, relay, warnings):
    with WebServer() as web:
        office.configure(webhook=web.url)
        cut_off(door, relay)
        results = [visit(door, 0), door.search(probe(1), Source.COMMAND)]
        assert [(r.subject.name, r.attempt_id) for r in results] == [("Ada", None), ("Grace", None)]
        assert door.verify("ada", [probe(0).presentation.samples["face"][0].data]).candidates
        with pytest.raises(OutOfReachError, match="out of reach"):
            enroll(door, "Edith", 2)
        kept = b"".join(path.read_bytes() for path in backlog_folder().rglob("*.attempt"))
        assert (door.link.waiting, b"match" in kept, b"walk_up" in kept) == (3, False, False)
        between = visit(office, 1).attempt_id
        relay.mend()
        eventually(lambda: not door.link.waiting and len(warnings) == 2)
        events = web.wait_for(2)
    history = list(office.history.find())
    assert [one.name for one in history[:2]] == ["Ada", "Grace"]
    assert (len(history), history[-1].id) == (4, between)  # Each has the time of its visit.
    assert sorted(event["person"] for event in events) == ["Ada", "Grace"]
    assert ("goes on recognizing" in warnings[0], "is back" in warnings[1]) == (True, True)
    assert len(office.people) == 2


def test_a_match_from_an_hour_ago_arrives_marked_late(door, relay, monkeypatch):
    events = []
    door.events.subscribe(events.append)
    cut_off(door, relay)
    with monkeypatch.context() as earlier:
        clock = SimpleNamespace(time=lambda: time.time() - 3600, monotonic=time.monotonic)
        earlier.setattr("station.app.backlog.time", clock)
        visit(door, 0)
    relay.mend()
    [event] = eventually(lambda: events)
    assert (event.decision, event.person, event.late) == ("match", "Ada", True)
    assert time.time() - event.time.timestamp() >= 3600


def test_no_visitor_waits_for_a_silent_server(office, door, relay, monkeypatch):
    monkeypatch.setattr(link, "PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(libpq.Connection, "patience", 3600)  # To wait would hang the test.
    relay.silence()
    assert visit(door, 0).subject.name == "Ada"
    assert door.search(probe(1), Source.FILE).subject.name == "Grace"
    assert door.settings.fpir == 0.01
    door.guard.require()
    relay.mend()
    eventually(lambda: not door.link.waiting)
    assert [one.name for one in office.history.find()] == ["Ada", "Grace"]


def test_past_the_limit_it_names_nobody_and_says_why(office, door, relay, monkeypatch, warnings):
    door.configure(offline_minutes=5)
    cut_off(door, relay)
    now = link._now

    def after(minutes):  # As when the computer has slept: only the wall clock has moved.
        monkeypatch.setattr(link, "_now", lambda: (now()[0], now()[1] + 60 * minutes))
        return visit(door, 0)

    assert after(4).subject.name == "Ada"
    late = after(5)
    assert (late.decision, late.reason.code, late.candidates) == ("retry", Code.SERVER_LOST, ())
    eventually(lambda: "names nobody" in warnings[-1])
    relay.mend()
    eventually(lambda: visit(door, 0).subject)


def test_a_late_attempt_follows_a_merge_and_brings_back_nobody_who_was_erased(office, door, relay):
    enroll(office, "Edith", 2)
    door.engine()
    with WebServer() as web:
        office.configure(webhook=web.url)
        cut_off(door, relay)
        assert [visit(door, number).subject.name for number in (0, 2)] == ["Ada", "Edith"]
        office.people.remove("Ada")
        office.merge("Grace", "Edith", confirm=True)
        relay.mend()
        eventually(lambda: not door.link.waiting)
        assert door.events.flush() == 0
    assert [one.name for one in office.history.find()] == ["", "Grace"]
    assert [event["person"] for event in web.events] == ["Grace"]
    assert [person.name for person in office.people] == ["Grace"]


def test_an_attempt_whose_commit_went_unanswered_is_stored_once(office, door, relay):
    relay.cut(after=b"INSERT INTO attempts")  # The transaction is lost.
    visit(door, 0)
    relay.mend()
    eventually(lambda: not door.link.waiting)
    store = door.history.store

    def unanswered(attempt):
        store(attempt)
        raise OutOfReachError("The connection was lost.")

    door.history.store = unanswered
    assert visit(door, 1).attempt_id is None
    eventually(lambda: not door.link.waiting)
    assert [one.name for one in office.history.find()] == ["Ada", "Grace"]


def test_kept_attempts_outlast_their_program_and_a_damaged_one_holds_up_no_other(
    office, relay, server_url, warnings
):
    office.close()
    with WebServer() as web:
        with station.open(relay.url, warn=warnings.append) as door:
            door.events.start(webhook=web.url)
            cut_off(door, relay)
            visit(door, 0), visit(door, 1)
        min(backlog_folder().rglob("*.attempt")).write_bytes(b"damaged")
        with station.open(server_url, warn=warnings.append) as again:
            again.events.start(webhook=web.url)
            assert [event["person"] for event in web.wait_for(1)] == ["Grace"]
            assert [one.name for one in again.history.find()] == ["Grace"]
    assert any("is damaged, and was set aside" in warning for warning in warnings)


def test_an_event_that_arrived_as_the_server_went_is_not_sent_again(door, relay, monkeypatch):
    monkeypatch.setattr(outbox, "CLAIM_SECONDS", 0.01)
    monkeypatch.setattr(sender, "RETURN_SECONDS", 0.01)
    with WebServer() as web:
        door.configure(webhook=web.url)
        web.answer = lambda event: relay.cut() or 204
        visit(door, 0)
        eventually(lambda: web.events and door.link.outage)
        web.answer = lambda event: 204
        relay.mend()
        assert door.events.flush() == 0
    assert len(web.requests) == 1


def test_no_event_is_taken_over_just_after_a_long_silence(monkeypatch):
    """The desk that sent it as the server fell silent is about to take it out of the outbox."""
    clock, taking_over = SimpleNamespace(now=0.0, monotonic=lambda: clock.now), []
    monkeypatch.setattr(sender, "time", clock)

    def receiver():
        if not clock.now:
            clock.now = 1
            raise OutOfReachError("It does not answer.")
        clock.now += sender.RETURN_SECONDS + 1  # This call hangs until the server is back.
        return subscriber

    subscriber = Subscriber("queue", print, print)
    with Gallery.temporary() as gallery:
        gallery.outbox.claim = lambda queue, name, take_over: taking_over.append(take_over)
        sending = sender.Sender(gallery, receiver, print)
        eventually(lambda: len(taking_over) >= 2)
        sending.stop()
    assert taking_over[:2] == [False, True]
