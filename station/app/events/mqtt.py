"""Events as MQTT messages: QoS 1, and never retained.

It speaks MQTT 5, because under 3.1.1 a broker acknowledges even a message that it throws away.
"""

import hashlib
import json
import queue
from collections.abc import Callable
from typing import Any

from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from station.app.events.event import CHECKED_IN, CORRECTIONS, TEST, Event
from station.app.events.network import tls_context, unreachable
from station.app.events.transport import DeliveryError, RefusedError, Transport
from station.engine.result import Decision
from station.gallery.addresses import Address
from station.gallery.records import AT_THE_DESK


def discovery(topic: str) -> tuple[str, str]:
    """The topic and the message that give Home Assistant an event entity for `topic`.

    Its event type is the decision, except that a late event or a test never counts as a match.
    """
    name = f"station_{hashlib.sha256(topic.encode()).hexdigest()[:12]}"
    event_type = (
        f"'{TEST}' if value_json.source not in {json.dumps(AT_THE_DESK)} "
        "else 'late' if value_json.late else value_json.decision"
    )
    return f"homeassistant/event/{name}/config", json.dumps(
        {
            "name": "Visitor",
            "unique_id": name,
            "device": {"identifiers": [name], "name": "Station"},
            "state_topic": topic,
            "qos": 1,
            "event_types": [*Decision, *CORRECTIONS, CHECKED_IN, "late", TEST],
            "value_template": f"{{{{ dict(value_json, event_type=({event_type})) | tojson }}}}",
        }
    )


class Broker(Transport):
    """Publishes events to an MQTT broker, over a connection that stays open.

    Each connection gets a new client: an old one would resend by itself what was not acknowledged,
    without marking it as late, and even if its person had been erased.
    """

    def __init__(self, address: Address, certificate: str, *, home_assistant: bool) -> None:
        self.title = f"The MQTT broker at {address.host}"
        self._address, self._certificate = address, certificate
        self._home_assistant = home_assistant
        self._client: Client | None = None
        self._answers = queue.SimpleQueue[ReasonCode | None]()
        """What the broker said to each request, and None once the connection has ended."""
        self._is_closed = False

    def connect(self) -> None:
        if self._client and self._client.is_connected():
            return
        address, client = self._address, self._new_client()
        try:
            client.connect(address.host, address.port, keepalive=30)
        except OSError as error:
            raise unreachable(self.title, error) from None
        self._client = client
        client.loop_start()
        if self._is_closed:
            self.close()
        if (answer := self._answer()).is_failure:
            raise DeliveryError(f"{self.title} refused the connection: {str(answer).lower()}.")
        if self._home_assistant:
            # A broker may forbid this topic, and still take the events.
            client.publish(*discovery(address.target), qos=1, retain=True)
            self._answer()

    def send(self, event: Callable[[], Event]) -> None:
        self.connect()
        assert self._client is not None
        self._client.publish(self._address.target, json.dumps(event().to_dict()), qos=1)
        if (answer := self._answer()).is_failure:
            raise RefusedError(f"{self.title} refused the event: {str(answer).lower()}.", tries=10)

    def close(self) -> None:
        self._is_closed = True
        self._answers.put(None)
        if self._client:
            self._client.disconnect()  # Its thread then ends.

    def _new_client(self) -> Client:
        address = self._address
        self._answers = answers = queue.SimpleQueue[ReasonCode | None]()

        def on_answer(client: Client, data: Any, about: Any, code: ReasonCode, more: Any) -> None:
            answers.put(code)

        client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5, reconnect_on_failure=False)
        client.on_connect = client.on_publish = on_answer
        client.on_disconnect = lambda *details: answers.put(None)
        if address.user or address.password:
            client.username_pw_set(address.user, address.password or None)
        if address.is_encrypted:
            client.tls_set_context(tls_context(self._certificate))
        return client

    def _answer(self) -> ReasonCode:
        try:
            answer = self._answers.get(timeout=self.timeout)
        except queue.Empty:
            raise unreachable(self.title, TimeoutError()) from None
        if answer is None:
            raise DeliveryError(f"{self.title} hung up: check the port, and whether it needs TLS.")
        return answer
