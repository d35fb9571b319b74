"""What carries an event to one receiver, and how that can fail."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, wait

from station.app.events.event import Event
from station.app.models import Warn
from station.errors import StationError

TIMEOUT_SECONDS = 15.0
"""How long a receiver may take over one event."""
_TICK_SECONDS = 0.1


class DeliveryError(StationError):
    """An event did not reach a receiver. The message holds no password, path or name."""


class RefusedError(DeliveryError):
    """The receiver answered, and what it objects to may be this one event.

    After `tries` such answers in a row, it is worth seeing whether it takes a later event.
    """

    def __init__(self, message: str, *, tries: int) -> None:
        super().__init__(message)
        self.tries = tries


class Transport(ABC):
    """A connection to one receiver. After a failure it is closed, and a new one is made."""

    title: str
    """What messages call the receiver, such as "The webhook at door.example"."""

    @property
    def timeout(self) -> float:
        return TIMEOUT_SECONDS

    def connect(self) -> None:  # noqa: B027
        """Do what can be done before there is an event. Raises `DeliveryError`."""

    @abstractmethod
    def send(self, event: Callable[[], Event]) -> None:
        """Return once the receiver has taken the event, or raise `DeliveryError`.

        `event` is called only once the connection stands, so that it is up to date.
        """

    def close(self) -> None:  # noqa: B027
        """Break off what is going on, and return at once. Any thread may call it."""

    def supervise(self, work: Callable[[], None], tick: Callable[[], object]) -> None:
        """Do `work` on a thread of its own, for `timeout` at most.

        A socket's own timeout covers neither a name's look-up nor an answer that trickles in.
        `tick` is called ten times a second meanwhile, and may raise to abandon the work.
        """
        outcome, deadline = Future[None](), time.monotonic() + self.timeout

        def run() -> None:
            try:
                work()
                outcome.set_result(None)
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=run, name="event delivery", daemon=True).start()
        while not wait([outcome], _TICK_SECONDS).done:
            tick()
            if time.monotonic() > deadline:
                raise DeliveryError(f"{self.title} did not answer in time.")
        outcome.result()


class Callback(Transport):
    """Calls a function of this program, once for each event, even if it raises."""

    title = "The callback"

    def __init__(self, function: Callable[[Event], object], warn: Warn) -> None:
        self._function, self._warn = function, warn

    @property
    def timeout(self) -> float:
        return math.inf

    def send(self, event: Callable[[], Event]) -> None:
        sent = event()
        try:
            self._function(sent)
        except Exception as error:
            self._warn(f"An event's callback raised {error!r}.")
