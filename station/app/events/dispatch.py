"""A desk's events: which receivers get which, and the sending as a whole."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from functools import partial
from threading import Lock
from uuid import uuid4

from station.app.events import event
from station.app.events.event import Event
from station.app.events.receivers import (
    NetworkReceiver,
    Subscriber,
    network_receiver,
    queue_for_one_run,
    webhook_secret,
)
from station.app.events.sender import Sender
from station.app.events.status import Status
from station.app.events.transport import DeliveryError
from station.app.guard import Guard
from station.app.models import Warn
from station.core.progress import Progress, silent
from station.engine.result import Decision, Result
from station.errors import GalleryError
from station.gallery.addresses import KINDS, MQTT, WEBHOOK, Address, checked_address
from station.gallery.attempts import EncodedAttempt
from station.gallery.outbox import Entry
from station.gallery.records import AT_THE_DESK
from station.gallery.store import Gallery

CLOSING_SECONDS = 0.5
"""How long closing waits for a webhook or a broker that is taking events."""
STALL_SECONDS = 20.0
"""How long `flush` waits for a receiver that takes no event, and does not fail either."""
_FLUSH_FAILURES = 4


class Events:
    """Tells other systems of a desk's decisions and corrections. It is `Desk.events`.

    The receivers in the settings get only what happened at the desk: walk-ups, check-ins by hand,
    and corrections of those. A receiver that this program names itself, to `start` or `subscribe`,
    gets all of the program's events, each with its `source`.
    """

    def __init__(self, gallery: Gallery, guard: Guard, warn: Warn) -> None:
        self._guard = guard
        self._gallery, self._outbox, self._warn = gallery, gallery.outbox, warn
        self._named: dict[str, str] = {}
        """Addresses for this run, by kind."""
        self._senders: dict[str, Sender] = {}
        """By kind, or for a callback by its queue."""
        self._starting = Lock()

    @property
    def is_started(self) -> bool:
        """Whether this program sends what waits in the gallery."""
        return WEBHOOK in self._senders

    @property
    def named(self) -> dict[str, str]:
        """The addresses that were given to `start`, by kind."""
        return dict(self._named)

    def start(self, *, webhook: str | None = None, mqtt: str | None = None) -> None:
        """Send what waits in the gallery, until the desk is closed. A new event starts this too.

        Args:
            webhook: An address to use in place of the setting, or nothing for no webhook.
            mqtt: The same for the MQTT broker.
        """
        given = {WEBHOOK: webhook, MQTT: mqtt}
        named = {k: checked_address(k, url) for k, url in given.items() if url is not None}
        if any(named.values()):
            self._guard.require()
        self._named |= named
        with self._starting:
            for kind in KINDS:
                if kind not in self._senders:
                    sender = Sender(self._gallery, partial(self._receiver, kind), self._warn)
                    self._senders = self._senders | {kind: sender}

    def subscribe(self, callback: Callable[[Event], object]) -> None:
        """Call `callback` with each event of this desk from now on, in order, on another thread."""
        subscriber = Subscriber(f"callback {uuid4().hex}", callback, self._warn)
        with self._starting:
            sender = Sender(self._gallery, lambda: subscriber, self._warn)
            self._senders = self._senders | {subscriber.queue: sender}

    def announce(self, attempt_id: int, named: Mapping[str, str] | None = None) -> None:
        """Queue the event of a new attempt. Call it in the transaction that adds the attempt.

        `named` is what the property of that name was when the attempt was made.
        """
        self._announce(attempt_id, event.of_attempt, self._named if named is None else named)

    def announce_dispute(self, attempt_id: int) -> None:
        """Queue "not this person" or its undoing. Call it in the transaction that changes that."""
        self._announce(attempt_id, event.of_dispute, self._named)

    def announce_replay(self, result: Result) -> None:
        """Queue the decision on a recorded take, for the receivers that this program named."""
        self._queue(event.of_replay(result), self._queues(self._named, with_settings=False))

    def secret(self, *, renew: bool = False) -> str:
        """What a webhook checks signatures with. After `renew`, the old one signs nothing more."""
        self._guard.require()
        return webhook_secret(self._gallery, renew=renew)

    def statuses(self) -> dict[str, Status]:
        """How each receiver in the settings is doing, by kind: `webhook` or `mqtt`."""
        settings, outbox = self._gallery.settings(), self._outbox
        return {
            kind: Status.of(Address.parse(kind, url), outbox.delivery(kind), outbox.count(kind))
            for kind in KINDS
            if (url := getattr(settings, kind))
        }

    def send_test(self, kind: str, progress: Progress = silent) -> None:
        """Send a test event to the `webhook` or the `mqtt` broker now, ahead of any that wait.

        Raises:
            DeliveryError: It did not arrive.
        """
        if not (receiver := self._receiver(kind)):
            raise DeliveryError(f"The setting {kind} has no address to send a test to.")
        test = partial(Event.as_of_now, event.of_test(), None)
        try:
            with closing(receiver.transport()) as transport:
                transport.supervise(
                    partial(transport.send, test), partial(progress, "Sending", 0, 0)
                )
        except DeliveryError as error:
            self._outbox.note(receiver.queue, str(error))
            raise
        self._outbox.note(receiver.queue)
        if sender := self._senders.get(kind):
            sender.retry()

    def flush(self, seconds: float = math.inf) -> int:
        """Wait while the receivers take events, for `seconds` at most. Returns how many remain."""
        for sender in self._senders.values():
            sender.retry()
        return self._flush(self._senders, seconds)

    def close(self) -> None:
        """Stop sending. Callbacks are waited for, but a webhook or a broker only for a moment."""
        callbacks = self._senders.keys() - KINDS
        with suppress(GalleryError):
            self._flush(callbacks)
            self._flush(self._senders.keys() & KINDS, CLOSING_SECONDS, failures=1)
        senders, self._senders = self._senders, {}
        for sender in senders.values():
            sender.stop()
        with suppress(GalleryError):
            for queue in callbacks:
                self._outbox.clear(queue)

    def _receiver(self, kind: str) -> NetworkReceiver | None:
        return network_receiver(self._gallery, kind, self._named.get(kind))

    def _announce(
        self,
        attempt_id: int,
        make: Callable[[int, EncodedAttempt, int | None], Entry],
        named: Mapping[str, str],
    ) -> None:
        if not (queues := self._queues(named, with_settings=True)):
            return
        attempt, person_id = self._outbox.attempt(attempt_id)
        if attempt.decision == Decision.MATCH and person_id is None:
            return  # They were erased while the decision was made, so no door may open.
        if attempt.source not in AT_THE_DESK:
            queues = self._queues(named, with_settings=False)
        self._queue(make(attempt_id, attempt, person_id), queues)

    def _queues(self, named: Mapping[str, str], *, with_settings: bool) -> dict[str, str]:
        """The queues of this program's own receivers, and `with_settings` of the gallery's too.

        Each is given under the key that its sender has in `_senders`.
        """
        settings = self._gallery.settings()
        queues = {key: key for key in self._senders if key not in KINDS}
        for kind in KINDS:
            if url := named.get(kind):
                queues[kind] = queue_for_one_run(self._gallery, kind, url)
            elif with_settings and url is None and getattr(settings, kind):
                queues[kind] = kind
        return queues

    def _queue(self, entry: Entry, queues: dict[str, str]) -> None:
        if queues.keys() & KINDS:
            self.start()
        for key, queue in queues.items():
            self._outbox.add(queue, entry)
            if sender := self._senders.get(key):
                # In the attempt's own transaction, the claim needs no second write to the disk.
                self._outbox.claim(queue, sender.name, take_over=False)
                sender.wake()

    def _flush(
        self, keys: Iterable[str], seconds: float = math.inf, failures: int = _FLUSH_FAILURES
    ) -> int:
        if not (senders := {key: self._senders[key] for key in keys}):
            return 0
        queues = self._queues(self._named, with_settings=True)
        queues = {key: queue for key, queue in queues.items() if key in senders}
        began = moved_at = time.monotonic()
        before: dict[str, int] = {}
        while True:
            now, counts = time.monotonic(), {k: self._outbox.count(q) for k, q in queues.items()}
            moved_at, before = (now if counts != before else moved_at), counts
            is_hopeful = any(n and senders[k].failures < failures for k, n in counts.items())
            if not is_hopeful or now - moved_at > STALL_SECONDS or now - began > seconds:
                return sum(counts.values())
            time.sleep(0.02)
