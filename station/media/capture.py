"""The thread behind a real device: it opens it, watches it, and opens it again after a fault."""

import atexit
import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from station.errors import DeviceError

RETRY_SECONDS = 1.0
OPEN_SECONDS = 8.0
"""How long a device may take to give its first data."""
STALL_SECONDS = 2.0
"""How long it may then give none."""

_log = logging.getLogger(__name__)


class Run:
    """The state of a device from one `start` to its `stop`.

    Each start has its own, because a thread that is stuck in a driver outlives the stop.
    """

    def __init__(self) -> None:
        self.stopped = threading.Event()
        self.problem = ""
        self.expect_opening()

    def expect_opening(self) -> None:
        """Allow a device that is about to be opened `OPEN_SECONDS` for its first data."""
        self.deadline = time.monotonic() + OPEN_SECONDS

    def report(self, problem: str = "") -> None:
        """Note that data has arrived. `problem` says what is wrong with it, if anything."""
        self.problem = problem
        self.deadline = time.monotonic() + STALL_SECONDS

    @property
    def is_stalled(self) -> bool:
        """Whether the device's next data is overdue."""
        return time.monotonic() > self.deadline


_threads: dict[threading.Thread, Run] = {}


def spawn(name: str, run: Run, work: Callable[[], None]) -> threading.Thread:
    """Start a thread whose run is stopped, and which is waited for, when Python exits."""

    def target() -> None:
        try:
            work()
        finally:
            del _threads[thread]

    thread = threading.Thread(target=target, name=name, daemon=True)
    _threads[thread] = run
    thread.start()
    return thread


@atexit.register
def release_all() -> None:
    """Stop every device and wait for it: a thread inside a driver would crash Python's exit."""
    running = _threads.copy()
    for run in running.values():
        run.stopped.set()
    for thread in running:
        thread.join(STALL_SECONDS)


class Capture(ABC):
    """What a real camera and microphone share: a capture thread that retries after a fault.

    Args:
        kind: "camera" or "microphone", for messages and the thread's name.
    """

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._run: Run | None = None
        self._thread: threading.Thread | None = None
        self._changed = threading.Condition()

    @property
    def problem(self) -> str:
        run = self._run
        if run is None:
            return ""
        return run.problem or (self._stalled_message if run.is_stalled else "")

    def start(self) -> None:
        with self._changed:
            if self._run is not None:
                return
            run, previous = Run(), self._thread
            self._run = run
            self._thread = spawn(self._kind, run, lambda: self._keep_open(run, previous))

    def stop(self) -> None:
        with self._changed:
            if self._run is not None:
                self._run.stopped.set()
            self._run = None
            self._forget()
            self._changed.notify_all()

    @property
    def _stalled_message(self) -> str:
        return f"The {self._kind} has stopped answering. Unplug it and plug it in again."

    @abstractmethod
    def _capture(self, run: Run) -> None:
        """Open, read and release. Return to be opened again at once, or raise `DeviceError`."""

    @abstractmethod
    def _forget(self) -> None:
        """Drop what was captured, so that the next person to start it gets none of it."""

    def _keep_open(self, run: Run, previous: threading.Thread | None) -> None:
        if previous is not None:
            previous.join(STALL_SECONDS)  # It may still hold the device.
        while not run.stopped.is_set():
            run.expect_opening()
            try:
                self._capture(run)
                continue
            except Exception as error:
                run.problem = self._explain(run, error)
            run.stopped.wait(RETRY_SECONDS)

    def _explain(self, run: Run, error: Exception) -> str:
        """The problem to show for an error. An unexpected one is logged, but not at each retry."""
        if isinstance(error, DeviceError):
            return str(error)
        problem = f"The {self._kind} failed; the log says why. Try plugging it in again."
        if run.problem != problem:
            _log.error("The %s failed", self._kind, exc_info=error)
        return problem
