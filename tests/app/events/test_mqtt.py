import json

import jinja2
import pytest

from station.app.events import event, mqtt
from station.app.events.transport import DeliveryError
from tests.receivers import eventually


def events(messages, count):
    eventually(lambda: len(messages) >= count)
    return [json.loads(message.payload) for message in messages]


def test_events_go_over_tls_with_a_password_and_only_discovery_is_retained(
    desk, broker, server, ada, visit, monkeypatch
):
    monkeypatch.setattr(event, "LATE_SECONDS", 600)
    messages = broker.listen("station/#")
    desk.configure(
        mqtt=f"{broker.tls_url}/station/front door",
        trusted_certificate=broker.certificate.read_text(),
        webhook=server.url,
    )
    visit(ada)
    visit()
    assert events(messages, 2) == server.wait_for(2)
    assert {(m.topic, m.qos, m.retain) for m in messages} == {("station/front door", 1, False)}
    newcomer = broker.listen("#")
    visit()
    config, last = events(newcomer, 2)
    assert (newcomer[0].retain, last) == (True, server.wait_for(3)[2])
    assert newcomer[0].topic == f"homeassistant/event/{config['unique_id']}/config"
    assert config["state_topic"] == "station/front door"


def test_discovery_can_be_turned_off(desk, broker):
    messages = broker.listen("#")
    desk.configure(mqtt=broker.url, home_assistant=False)
    desk.events.send_test("mqtt")
    assert (events(messages, 1)[0]["decision"], messages[0].topic) == ("test", "station/events")


@pytest.mark.parametrize(
    ("decision", "source", "late", "event_type"),
    [
        ("match", "walk_up", False, "match"),
        ("checked_in", "by_hand", False, "checked_in"),
        ("disputed", "by_hand", False, "disputed"),
        ("match", "walk_up", True, "late"),
        ("match", "replay", False, "test"),
        ("match", "command", False, "test"),
    ],
)
def test_home_assistant_sees_a_match_only_for_someone_who_is_there(
    decision, source, late, event_type
):
    config = json.loads(mqtt.discovery("station/events")[1])
    sent = {"decision": decision, "source": source, "late": late, "person": '"{{ 1 }}'}
    rendered = jinja2.Template(config["value_template"]).render(value_json=sent)
    assert json.loads(rendered) == sent | {"event_type": event_type}
    assert event_type in config["event_types"]


def test_each_failure_names_its_cause_and_no_password(desk, broker):
    for url, cause in (
        (broker.url.replace("%40", "x"), "refused the connection: not authorized"),
        (f"{broker.url}/forbidden", "refused the event: not authorized"),
        (broker.tls_url, "certificate that is not trusted"),
        (broker.tls_url.replace("mqtts", "mqtt"), "whether it needs TLS"),
        (broker.url.replace("mqtt", "mqtts"), "TLS on that port|cannot be reached"),
    ):
        desk.configure(mqtt=url)
        with pytest.raises(DeliveryError, match=cause) as failure:
            desk.events.send_test("mqtt")
        assert "w:rd" not in str(failure.value)


def test_events_wait_while_the_broker_is_down(desk, broker, visit):
    before = broker.listen("station/#", session="door")
    desk.configure(mqtt=broker.url)
    visit()
    events(before, 1)
    assert desk.events.flush() == 0
    broker.stop()
    for name in "abc":
        visit(desk._gallery.add_person(name, []))
    eventually(lambda: desk.events.statuses()["mqtt"].failure)
    broker.start()
    after = broker.listen("station/#", session="door")
    eventually(lambda: "c" in [one["person"] for one in events(after, 3)])
    assert [one["person"] for one in events(after, 3) if one["person"]] == [*"abc"]
