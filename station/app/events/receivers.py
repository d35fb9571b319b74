"""Who is to get events, and the transport that reaches each."""

import secrets
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from station.app.events.event import Event
from station.app.events.transport import Callback, Transport
from station.app.models import Warn
from station.gallery.addresses import WEBHOOK, Address
from station.gallery.store import Gallery


class Receiver(Protocol):
    """Where events go. A sender compares these by value, and reconnects when its own changes."""

    @property
    def queue(self) -> str:
        """Its name in the outbox."""

    def transport(self) -> Transport: ...


@dataclass(frozen=True)
class NetworkReceiver:
    """A webhook or an MQTT broker, with the settings that bear on it."""

    queue: str
    kind: str
    address: Address
    secret: str = field(repr=False)
    certificate: str
    home_assistant: bool

    def transport(self) -> Transport:
        # Imported here, so that a station with no receiver loads no network code.
        if self.kind == WEBHOOK:
            from station.app.events.webhook import Webhook

            return Webhook(self.address, self.secret, self.certificate)
        from station.app.events.mqtt import Broker

        return Broker(self.address, self.certificate, home_assistant=self.home_assistant)


@dataclass(frozen=True)
class Subscriber:
    """A Python callback."""

    queue: str
    function: Callable[[Event], object]
    warn: Warn

    def transport(self) -> Transport:
        return Callback(self.function, self.warn)


def queue_for_one_run(gallery: Gallery, kind: str, url: str) -> str:
    """The queue for an address that is not in the settings. Its name does not reveal `url`."""
    return f"{kind} {gallery.database.cipher.token(url.encode())[:16].hex()}"


def network_receiver(gallery: Gallery, kind: str, url: str | None) -> NetworkReceiver | None:
    """The receiver at `url`, or for None the one in the settings. None if there is no address."""
    settings = gallery.settings()
    if not (address := getattr(settings, kind) if url is None else url):
        return None
    return NetworkReceiver(
        kind if url is None else queue_for_one_run(gallery, kind, url),
        kind,
        Address.parse(kind, address),
        (settings.webhook_secret or webhook_secret(gallery)) if kind == WEBHOOK else "",
        settings.trusted_certificate,
        settings.home_assistant,
    )


def webhook_secret(gallery: Gallery, *, renew: bool = False) -> str:
    """The gallery's signing secret. It is made when it is first needed."""
    with gallery.transaction():
        if renew or not gallery.settings().webhook_secret:
            gallery.configure(webhook_secret=f"whsec_{b64encode(secrets.token_bytes(32)).decode()}")
        return gallery.settings().webhook_secret
