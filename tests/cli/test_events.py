import pytest
from standardwebhooks import Webhook

from station.app.events import sender
from tests.receivers import WebServer


@pytest.fixture
def server():
    with WebServer() as server:
        yield server


def test_a_replay_sends_only_where_it_is_told_and_keeps_what_did_not_arrive(
    run, folders, server, monkeypatch
):
    monkeypatch.setattr(sender, "FIRST_PAUSE_SECONDS", 0.005)
    monkeypatch.setattr("station.gallery.outbox.CLAIM_SECONDS", 0.2)
    run("import", folders / "enroll")
    replay = ("watch", "--replay", folders / "probe" / "ash", "--json")
    with WebServer() as door:
        run("settings", f"webhook={door.url}")
        plain = run(*replay)
        server.answer = lambda event: 503
        during_outage = run(*replay, "--webhook", server.url)
        server.answer = lambda event: 204
        ran = run(*replay, "--webhook", server.url)
    assert door.requests == []
    assert (ran.status, ran.json) == (during_outage.status, during_outage.json) == (0, plain.json)
    assert "answered 503" in during_outage.err
    assert "same address: 1." in during_outage.err
    assert [(e["decision"], e["person"], e["source"]) for e in server.events] == [
        ("match", "ash", "replay")
    ] * 2
    request = server.requests[-1]
    Webhook(run("events", "--secret").out.strip()).verify(request.body, request.headers)


def test_a_bad_address_is_refused_before_anything_is_played(run, folders):
    ran = run("watch", "--replay", folders / "probe", "--mqtt", "tcp://a:hunter2@broker.invalid")
    assert (ran.status, ran.out) == (2, "")
    assert ran.err == "The MQTT broker's address must start with mqtts:// or mqtt://.\n"


def test_events_shows_and_tests_the_receivers(run, server):
    assert (run("events").status, run("events", "--test").status) == (0, 2)
    assert "hook" not in run("settings", f"webhook={server.url}").out
    assert run("events").out == f"webhook at 127.0.0.1:{server.server_port}: Nothing sent yet.\n"
    ran = run("events", "--test", "--json")
    assert (ran.status, ran.json[0]["failure"], len(server.events)) == (0, None, 1)
    server.answer = lambda event: 401
    ran = run("events", "--test")
    assert ran.status == 2
    assert "401 Unauthorized" in ran.out
    old = run("events", "--secret").out
    assert old != run("events", "--renew-secret").out == run("events", "--secret").out
