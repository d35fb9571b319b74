"""A thread that takes one receiver's events from the outbox to it, in order."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from uuid import uuid4

from station.app.events.event import Event
from station.app.events.receivers import Receiver
from station.app.events.transport import RefusedError, Transport
from station.app.logs import explain
from station.app.models import Warn
from station.errors import CancelledError, GalleryError, OutOfReachError
from station.gallery.location import Server
from station.gallery.store import Gallery

POLL_SECONDS = 1.0
"""How often an idle sender reads the outbox. A new event also cuts a longer pause to this."""
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.25, 30.0
"""The pause after a failure. It doubles with each further one."""
RETURN_SECONDS = 3.0
"""After an outage, other desks get this long to take out of the outbox what they sent meanwhile."""
_EXPIRY_SECONDS = 3600.0
_MOST_EARLY_TRIES = 10


class _ErasedError(Exception):
    """The event was erased while its receiver was being connected to."""


@dataclass
class _Refusal:
    """The event at the head of a queue that is being refused, and the later ones offered so far."""

    id: int
    count: int = 0
    """How often it has been refused."""
    last_offered: int = 0
    """The ID of the later event that was tried last."""
    newest_offered: int = 0
    """The highest ID that has been tried."""


class Sender:
    """Delivers one receiver's waiting events on a thread of its own, which starts at once.

    Args:
        gallery: It holds the outbox.
        receiver: Says whom to send to now, if anyone. It is asked again and again.
        warn: Is told when deliveries begin to fail, and of each event that is given up.
    """

    def __init__(
        self, gallery: Gallery, receiver: Callable[[], Receiver | None], warn: Warn
    ) -> None:
        self.name = uuid4().hex
        """Marks the queue in the outbox as this sender's, so that no other program sends it."""
        self.failures = 0
        """How many tries in a row have failed."""
        self._gallery, self._outbox, self._ask, self._warn = gallery, gallery.outbox, receiver, warn
        self._receiver: Receiver | None = None
        self._transport: Transport | None = None
        self._failed_at = 0.0
        self._early_tries = 0
        """How many tries may still cut a long pause short. Each new event allows one."""
        self._refusal: _Refusal | None = None
        self._accepted_id = 0
        """The last event that was taken ahead of a refused one."""
        self._delivered: tuple[str, int] | None = None
        """The queue and the ID of an event that has arrived, and is still in the outbox."""
        # A desk that starts as a server comes back has not seen the outage, and must wait as well.
        self._in_reach_since = math.inf if isinstance(gallery.location, Server) else -math.inf
        self._wake, self._is_stopped = threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="event sender", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        """Tell the thread that there is a new event."""
        self._early_tries = min(self._early_tries + 1, _MOST_EARLY_TRIES)
        self._wake.set()

    def retry(self) -> None:
        """Try again now, and with short pauses, however long the receiver has been failing."""
        self.failures = min(self.failures, 1)
        self._wake.set()

    def stop(self) -> None:
        """End the thread, within a second. An event that is on its way stays in the outbox."""
        self._is_stopped = True
        self._wake.set()
        self._thread.join(POLL_SECONDS)

    def _run(self) -> None:
        expired_at = -_EXPIRY_SECONDS
        while not self._is_stopped:
            self._wake.clear()
            try:
                if time.monotonic() - expired_at > _EXPIRY_SECONDS:
                    expired_at = time.monotonic()
                    self._outbox.expire()
                if self._step():
                    continue
            except CancelledError:
                break
            except OutOfReachError:  # It is no fault of the receiver's, and the link reports it.
                self._in_reach_since = math.inf
            except Exception as error:  # The thread must outlive a full disk, and any fault.
                self._fail(explain(error))
            self._wake.wait(min(self._pause_left() or POLL_SECONDS, POLL_SECONDS))
        self._disconnect()
        if self._receiver and self._in_reach_since < math.inf:
            with suppress(GalleryError):
                self._outbox.release(self._receiver.queue, self.name)

    def _step(self) -> bool:
        """Try the first event, if it is due and ours to send. Returns whether it is done with."""
        self._settle()
        if (receiver := self._ask()) != self._receiver:
            self._adopt(receiver)
        self._in_reach_since = min(self._in_reach_since, time.monotonic())
        if receiver is None or self._pause_left():
            return False
        self._early_tries = max(self._early_tries - 1, 0)
        if self._transport is None:  # Ahead of any event, so that no visitor waits for it.
            self._transport = receiver.transport()
            self._transport.supervise(self._transport.connect, self._check_stopped)
        take_over = time.monotonic() - self._in_reach_since > RETURN_SECONDS
        if not (first := self._outbox.claim(receiver.queue, self.name, take_over=take_over)):
            return False
        with suppress(_ErasedError):
            try:
                self._send(receiver, first)
            except RefusedError as error:
                self._get_past(receiver, first, error)
        return True

    def _get_past(self, receiver: Receiver, first: int, error: RefusedError) -> None:
        """Give up a refused event only once the receiver has taken a later one, or else raise.

        So a receiver that refuses everything, as under a wrong secret, loses nothing.
        """
        if first < self._accepted_id:
            self._outbox.give_up(receiver.queue, first)
            self._warn(f"{error} It takes other events, so this one was given up.")
            return
        if self._refusal is None or self._refusal.id != first:
            self._refusal = _Refusal(first)
        state = self._refusal
        state.count += 1
        # Later ones may be refused too. A new one goes first, and the others take turns.
        starts = (max(first, id) for id in (state.newest_offered, state.last_offered, 0))
        later = next(
            filter(None, (self._outbox.first_id(receiver.queue, id) for id in starts)), None
        )
        if state.count < error.tries or later is None:
            raise error
        state.last_offered, state.newest_offered = later, max(later, state.newest_offered)
        self._send(receiver, later)
        self._accepted_id = later

    def _send(self, receiver: Receiver, waiting_id: int) -> None:
        def tick() -> None:
            self._check_stopped()
            with suppress(OutOfReachError):  # To break off now would send the event twice.
                self._outbox.claim(receiver.queue, self.name, take_over=False)

        def event() -> Event:
            if (found := self._outbox.read(waiting_id)) is None:
                raise _ErasedError
            return Event.as_of_now(*found)

        assert self._transport is not None
        self._transport.supervise(partial(self._transport.send, event), tick)
        self.failures, self._delivered = 0, (receiver.queue, waiting_id)
        self._settle()

    def _settle(self) -> None:
        """Take the event that was delivered out of the outbox. It is tried until that works."""
        if self._delivered:
            queue, waiting_id = self._delivered
            with self._gallery.transaction():  # One write to the disk for all three.
                self._outbox.remove(waiting_id)
                self._outbox.note(queue)
                self._outbox.claim(queue, self.name, take_over=False)
            self._delivered = None

    def _adopt(self, receiver: Receiver | None) -> None:
        self._disconnect()
        self._receiver = receiver
        self.failures, self._refusal, self._accepted_id = 0, None, 0

    def _fail(self, sentence: str) -> None:
        self._disconnect()
        self._failed_at, self.failures = time.monotonic(), self.failures + 1
        if self._receiver and not self._is_stopped:
            with suppress(GalleryError):
                self._outbox.note(self._receiver.queue, sentence)
            if self.failures == 1:
                self._warn(f"{sentence} Its events wait in the gallery.")

    def _pause_left(self) -> float:
        if not self.failures:
            return 0.0
        pause = FIRST_PAUSE_SECONDS * 2.0 ** min(self.failures - 1, 20)
        pause = min(pause, POLL_SECONDS if self._early_tries else LONGEST_PAUSE_SECONDS)
        return max(0.0, self._failed_at + pause - time.monotonic())

    def _check_stopped(self) -> None:
        if self._is_stopped:
            raise CancelledError("Stopped.")

    def _disconnect(self) -> None:
        if self._transport:
            self._transport.close()
        self._transport = None
