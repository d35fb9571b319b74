"""A desk's link to its gallery, and what the desk does while a server is out of reach.

No visitor waits on a server. A thread of the link keeps the people and the settings in memory up to
date, and whatever else a visitor needs is asked on a second thread, which is waited for briefly.
"""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from station.app.backlog import Backlog, NewAttempt
from station.app.logs import explain
from station.app.shared_engine import SharedEngine
from station.core.folders import backlog_folder
from station.core.progress import Progress
from station.engine.method import Method
from station.engine.search import Engine
from station.errors import GalleryError, OutOfReachError
from station.gallery.keys import Key
from station.gallery.records import Source
from station.gallery.settings import Settings
from station.gallery.store import Gallery

T = TypeVar("T")
Store = Callable[[NewAttempt], int]

POLL_SECONDS = 0.2
"""How often the server is asked what has changed."""
PATIENCE_SECONDS = 1.0
"""How long a search from files waits for the server, before it makes do with what is in memory."""
WALK_UP_PATIENCE_SECONDS = 0.2
"""How long a live visitor's result waits for its attempt to be stored."""
SLOW_SECONDS = 10.0
"""A server that is only slow has this long to answer, however low `offline_minutes` is set."""


@dataclass(frozen=True)
class Outage:
    """The gallery's server is out of reach."""

    why: str
    """A sentence."""
    naming_until: datetime | None = field(compare=False)
    """When the desk stops naming people. None once it has stopped."""
    is_naming: bool

    def describe(self) -> str:
        """What has happened and what the desk does about it, for the operator."""
        if self.naming_until is None:
            return (
                f"{self.why} This desk names nobody until it is back, "
                "since someone may have been erased meanwhile."
            )
        until = self.naming_until.astimezone()
        day = "" if until.date() == datetime.now().astimezone().date() else f" on {until:%A}"
        return (
            f"{self.why} This desk goes on recognizing until {until:%H:%M}{day}, and keeps its "
            "attempts and events for later. Nobody can be enrolled or changed meanwhile."
        )


class Link:
    """To a gallery on this computer, which is always within reach. It is `Desk.link`."""

    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery
        self.warns_of_outages = True
        """False for a program that shows `outage` itself."""

    @property
    def outage(self) -> Outage | None:
        """None while the gallery is within reach."""
        return None

    @property
    def waiting(self) -> int:
        """How many attempts are kept on this computer until the server has them."""
        return 0

    @property
    def settings(self) -> Settings:
        """The gallery's settings as last read. It never waits for a server."""
        return self._gallery.settings()

    def read_settings(self) -> Settings:
        """The settings as they are now, or while the server is out of reach as last read."""
        return self.settings

    def refresh_settings(self) -> None:
        """Bring `settings` up to date, however long the server takes."""

    def answers(self) -> bool:
        """Whether the gallery can be read now. It takes `PATIENCE_SECONDS` at most."""
        return True

    def record(self, attempt: NewAttempt, store: Store) -> int | None:
        """The ID that `store` gives the attempt, or None if it is kept for later."""
        return store(attempt)

    def engine(self, method: Method, progress: Progress) -> Engine:
        """Make the desk's one engine."""
        return Engine(self._gallery, method, progress=progress)

    def start(self, store: Store) -> None:
        """From now on, follow the gallery's changes, and give `store` each attempt that is kept."""

    def close(self) -> None:
        """Stop following the gallery."""


class ServerLink(Link):
    """To a gallery on a server. `warn` is told when the server is lost, and when it is back."""

    def __init__(self, gallery: Gallery, warn: Callable[[str], None]) -> None:
        super().__init__(gallery)
        self._warn = warn
        folder = backlog_folder() / Key.parse(gallery.recovery_key()).label
        self._backlog = Backlog(folder, gallery.database.cipher)
        self._settings, self._heard = gallery.settings(), _now()
        self._fault: Exception | None = None
        """What kept the last round from reading the changes."""
        self._why = self._complaint = ""
        self._engine: Engine | None = None
        self._asking = ThreadPoolExecutor(1, "server")
        self._overdue: Future[Any] | None = None
        self._closed = threading.Event()

    @property
    def outage(self) -> Outage | None:
        # The steady clock stands still while the computer sleeps, and the other can be set back.
        silence = max(now - then for now, then in zip(_now(), self._heard, strict=True))
        why, allowed = self._why, 60 * self._settings.offline_minutes
        if silence >= (allowed if why else max(allowed, SLOW_SECONDS)):
            return Outage(why or "The gallery's server is slow to answer.", None, False)
        until = datetime.now(UTC) + timedelta(seconds=allowed - silence)
        return Outage(why, until, True) if why else None

    @property
    def waiting(self) -> int:
        return len(self._backlog)

    @property
    def settings(self) -> Settings:
        return self._settings

    def read_settings(self) -> Settings:
        self.answers()
        return self._settings

    def refresh_settings(self) -> None:
        with self._gallery.transaction(write=False):  # Or an older reading might be kept last.
            self._settings = self._gallery.settings()

    def answers(self) -> bool:
        try:
            self._ask(self.refresh_settings, PATIENCE_SECONDS)
        except OutOfReachError:
            return False
        return True

    def record(self, attempt: NewAttempt, store: Store) -> int | None:
        is_live = attempt.source == Source.WALK_UP
        with suppress(GalleryError):
            patience = WALK_UP_PATIENCE_SECONDS if is_live else 2 * PATIENCE_SECONDS
            return self._ask(partial(store, attempt), patience)
        self._backlog.add(attempt)
        return None

    def engine(self, method: Method, progress: Progress) -> Engine:
        self._engine = SharedEngine(
            self._gallery, method, lambda: self._settings, self._is_outdated, progress=progress
        )
        return self._engine

    def start(self, store: Store) -> None:
        self._store = store
        self._deliver(PATIENCE_SECONDS)
        self._thread = threading.Thread(target=self._follow, name="server link", daemon=True)
        self._thread.start()

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._thread.join()
            self._asking.shutdown()
            if self._fault is None:
                self._deliver(math.inf)

    def _is_outdated(self) -> bool:
        return (outage := self.outage) is not None and not outage.is_naming

    def _ask(self, work: Callable[[], T], patience: float) -> T:
        """Do `work` on another thread. It may still succeed after `patience` has run out."""
        if self._closed.is_set():
            return work()
        is_stuck = self._overdue is not None and not self._overdue.done()
        if not is_stuck and not isinstance(self._fault, OutOfReachError):
            future = self._asking.submit(work)
            with suppress(TimeoutError):
                return future.result(patience)
            if not future.cancel():
                self._overdue = future
        raise OutOfReachError(self._why or "The gallery's server does not answer.")

    def _follow(self) -> None:
        told, remaining = None, 0
        while not self._closed.wait(0 if remaining else POLL_SECONDS):
            remaining = self._deliver(POLL_SECONDS) if self._catch_up() else 0
            outage = self.outage
            if (state := outage and outage.is_naming) != told:
                told = state
                if self.warns_of_outages:
                    self._say(outage.describe() if outage else "The gallery's server is back.")

    def _catch_up(self) -> bool:
        asked = _now()
        try:
            self.refresh_settings()
            if self._engine is not None:
                self._engine.refresh()
        except Exception as error:  # Whatever it is, erasures no longer arrive.
            if repr(error) != repr(self._fault):
                self._why = explain(error)
            self._fault = error
            return False
        self._heard, self._fault, self._why = asked, None, ""
        return True

    def _deliver(self, seconds: float) -> int:
        try:
            return self._backlog.deliver(self._store, seconds)
        except OutOfReachError:
            pass
        except Exception as error:  # The thread must outlive any fault.
            if repr(error) != self._complaint:
                self._say(f"Attempts that were kept here were not stored. {explain(error)}")
            self._complaint = repr(error)
        return 0

    def _say(self, sentence: str) -> None:
        with suppress(Warning):  # A program may have turned warnings into errors.
            self._warn(sentence)


def _now() -> tuple[float, float]:
    return time.monotonic(), time.time()
