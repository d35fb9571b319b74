"""Events as HTTP requests, signed as Standard Webhooks 1.0 gives it (standardwebhooks.com).

`http.client` follows no redirect, and logs no address.
"""

import hmac
import json
import socket
import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection, responses

from station.app.events.event import Event
from station.app.events.network import tls_context, unreachable
from station.app.events.transport import DeliveryError, RefusedError, Transport
from station.gallery.addresses import Address

_NOT_NOW = (408, 429, 502, 503, 504)
"""Answers that say nothing against the event itself."""


def signed_headers(secret: str, event_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    """The three headers by which a receiver that has `secret` checks a request."""
    key = b64decode(secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{event_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": event_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }


class Webhook(Transport):
    """Posts each event on a new connection, since one that is kept open may have gone stale."""

    def __init__(self, address: Address, secret: str, certificate: str) -> None:
        self.title = f"The webhook at {address.host}"
        self._address, self._secret, self._certificate = address, secret, certificate
        self._connection: HTTPConnection | None = None
        self._is_closed = False

    def connect(self) -> None:
        if self._address.is_encrypted:
            tls_context(self._certificate)  # Slow to make, and then cached.

    def send(self, event: Callable[[], Event]) -> None:
        try:
            status = self._post(event)
        except OSError as error:
            raise unreachable(self.title, error) from None
        except HTTPException:
            raise DeliveryError(f"{self.title} does not speak HTTP on that port.") from None
        answer = f"{self.title} answered {status} {responses.get(status, '')}".rstrip()
        if 300 <= status < 400:
            raise DeliveryError(f"{answer}: give the address that it redirects to.")
        if status in _NOT_NOW:
            raise DeliveryError(f"{answer}.")
        if not 200 <= status < 300:
            # A server's own error is more often an outage than a fault that one event sets off.
            raise RefusedError(f"{answer}.", tries=3 if status < 500 else 10)

    def close(self) -> None:
        self._is_closed = True
        if self._connection and (open_socket := self._connection.sock):
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def _post(self, event: Callable[[], Event]) -> int:
        address = self._address
        self._connection = (
            HTTPSConnection(address.host, address.port, context=tls_context(self._certificate))
            if address.is_encrypted
            else HTTPConnection(address.host, address.port)
        )
        self._connection.timeout = self.timeout
        with closing(self._connection) as connection:
            connection.connect()
            if self._is_closed:
                raise TimeoutError
            sent = event()
            body = json.dumps(sent.to_dict()).encode()
            headers = signed_headers(self._secret, sent.id, int(time.time()), body)
            headers |= {"Content-Type": "application/json", "User-Agent": "Station"}
            if address.user or address.password:
                login = b64encode(f"{address.user}:{address.password}".encode()).decode()
                headers["Authorization"] = f"Basic {login}"
            connection.request("POST", address.target, body, headers)
            with connection.getresponse() as response:
                return response.status
