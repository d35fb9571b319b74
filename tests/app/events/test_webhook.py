from base64 import b64encode

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from station.app.events import transport
from station.app.events.transport import DeliveryError
from station.errors import GalleryError
from tests.receivers import WebServer, eventually, make_certificate


def status(desk):
    return desk.events.statuses()["webhook"]


def test_the_reference_library_accepts_the_signature_until_the_secret_is_renewed(
    desk, server, visit
):
    desk.configure(webhook=server.url)
    visit(desk._gallery.add_person('Zoë "李" O\'Neil', []))
    [event], [request], old = server.wait_for(1), server.requests, desk.events.secret()
    assert Webhook(old).verify(request.body, request.headers) == event
    assert (event["person"], event["id"]) == ('Zoë "李" O\'Neil', request.headers["webhook-id"])
    new = desk.events.secret(renew=True)
    visit()
    server.wait_for(2)
    request = server.requests[1]
    Webhook(new).verify(request.body, request.headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(old).verify(request.body, request.headers)


def test_a_test_names_nobody_and_its_outcome_is_kept(desk, server):
    desk.configure(webhook=server.url.replace("//", "//door:p%40ss@") + "/ü x?key=1")
    assert status(desk).describe() == "Nothing sent yet."
    desk.events.send_test("webhook")
    [request] = server.requests
    assert [request.event[key] for key in ("decision", "source", "person")] == [
        "test",
        "test",
        None,
    ]
    assert request.path == "/hook/%C3%BC%20x?key=1"
    assert request.headers["Authorization"] == f"Basic {b64encode(b'door:p@ss').decode()}"
    assert status(desk).describe().startswith("Delivered")
    server.answer = lambda event: 404
    with pytest.raises(DeliveryError):
        desk.events.send_test("webhook")
    assert status(desk).failure == "The webhook at 127.0.0.1 answered 404 Not Found."


@pytest.mark.parametrize("redirect", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(desk, server, redirect):
    desk.configure(webhook=server.url)
    server.answer = lambda event: redirect
    with pytest.raises(DeliveryError, match="redirects"):
        desk.events.send_test("webhook")
    assert [request.path for request in server.requests] == ["/hook"]


def test_https_needs_a_trusted_certificate(desk, tmp_path):
    certificate, key = make_certificate(tmp_path)
    with WebServer((certificate, key)) as server:
        desk.configure(webhook=server.url)
        with pytest.raises(DeliveryError, match="not trusted"):
            desk.events.send_test("webhook")
        desk.configure(trusted_certificate=key.read_text() + certificate.read_text())
        desk.events.send_test("webhook")
    assert len(server.events) == 1
    assert "PRIVATE" not in desk.settings.trusted_certificate


@pytest.mark.parametrize("answer", [None, 401, 404, 429, 500, 503])
def test_a_receiver_that_refuses_everything_for_a_while_loses_nothing(
    desk, server, visit, warnings, answer
):
    desk.configure(webhook=server.url)
    server.answer = lambda event: answer
    for name in "abc":
        visit(desk._gallery.add_person(name, []))
    eventually(lambda: len(server.requests) > 25)
    server.answer = lambda event: 204 if event["person"] == "a" or server.events else answer
    assert [event["person"] for event in server.wait_for(3)] == [*"abc"]
    assert (len(warnings), status(desk).given_up) == (1, 0)


@pytest.mark.parametrize("answer", [400, 500])
def test_events_that_are_always_refused_do_not_block_the_rest(desk, server, visit, answer):
    desk.configure(webhook=server.url)
    server.answer = lambda event: 204 if event["person"] else answer
    for name in ("a", "", "", "b", "c", "", "d"):
        visit(desk._gallery.add_person(name, []) if name else None)
    eventually(lambda: not status(desk).waiting)
    assert sorted(event["person"] for event in server.events) == [*"abcd"]
    assert status(desk).given_up == 3


def test_a_new_visitor_does_not_wait_for_each_refused_event_to_have_its_turn(
    desk, server, visit, ada
):
    desk.configure(webhook=server.url)
    server.answer = lambda event: 204 if event["person"] else 400
    for _ in range(12):
        visit()
    eventually(lambda: len({request.event["id"] for request in server.requests}) == 12)
    seen = len(server.requests)
    eventually(lambda: len(server.requests) > seen + 2)
    visit(ada)
    seen = len(server.requests)
    server.wait_for(1)
    assert [request.status for request in server.requests].index(204) <= seen + 3


def test_a_silent_receiver_holds_up_no_visitor_other_receiver_or_closing(
    desk, server, visit, monkeypatch
):
    """With no timeout to end the wait, anything that waited for it would hang."""
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 9999)
    desk.configure(webhook=server.url)
    desk.events.subscribe((called := []).append)
    server.answer = server.hang
    visit()
    eventually(lambda: server.requests)
    visit()
    eventually(lambda: len(called) == 2)
    desk.events.close()
    assert status(desk).waiting == 2


def test_a_silent_receiver_times_out(desk, server, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.2)
    desk.configure(webhook=server.url)
    server.answer = server.hang
    with pytest.raises(DeliveryError, match="did not answer in time"):
        desk.events.send_test("webhook")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("webhook", "door.invalid/hunter2"),
        ("webhook", "file:///hunter2"),
        ("webhook", "https://"),
        ("webhook", "https://a:hunter2/x@door.invalid"),
        ("webhook", "https://door.invalid:99999/hunter2"),
        ("webhook", "https://door.invalid/hunter2\r\nHost: x"),
        ("webhook", b"https://a:hunter2@door.invalid"),
        ("mqtt", "https://a:hunter2@broker.invalid"),
        ("mqtt", "mqtt://a:1#hunter2@broker.invalid"),
        ("mqtt", "mqtt://hunter2:/x@broker.invalid"),
        ("mqtt", "mqtt://a:hunter2@broker.invalid/doors/+"),
        ("mqtt", "mqtt://a:hunter2@[broker"),
        ("webhook_secret", "hunter2"),
        ("trusted_certificate", "hunter2"),
    ],
)
def test_a_bad_setting_is_refused_without_being_quoted(desk, name, value):
    with pytest.raises(GalleryError) as refusal:
        desk.configure(**{name: value})
    assert "hunter2" not in str(refusal.value)
    assert getattr(desk.settings, name) == ""
