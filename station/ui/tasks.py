"""The one way to work off the GUI thread, with progress, Cancel, and errors as sentences."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from station.app.logs import explain
from station.core.progress import Progress
from station.errors import CancelledError, LockedError

T = TypeVar("T")


class Task:
    """One piece of work. Whoever shows its progress reads these fields on a timer."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.progress = ("", 0, 0)
        """Stage, done and total."""
        self.is_running = True
        self.is_cancelled = False

    def cancel(self) -> None:
        """The work stops when it next tells of its progress."""
        self.is_cancelled = True

    def report(self, stage: str, done: int, total: int) -> None:
        """The `Progress` that the work is given. It raises `CancelledError` after `cancel`."""
        if self.is_cancelled:
            raise CancelledError("Cancelled.")
        self.progress = (stage, done, total)


class Tasks(QObject):
    """Runs each piece of work on a thread, and calls back on the GUI thread."""

    started = Signal(object)
    """A `Task` with a title, which the window shows with its progress and Cancel."""
    failed = Signal(str)
    """The sentence for an error that its caller does not handle."""
    locked = Signal(object)
    """Work needs the operator's passphrase. It comes with a function that starts it again."""
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._threads: dict[Task, threading.Thread] = {}
        self._is_closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        """Whether all work has ended and been called back."""
        return not self._threads

    def run(
        self,
        work: Callable[[Progress], T],
        *,
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
        ended: Callable[[], object] | None = None,
        owner: QObject | None = None,
        title: str = "",
    ) -> Task:
        """Call `work(progress)` on a thread of its own.

        The callbacks come on the GUI thread, unless `owner` has been deleted: first `ended`,
        whatever happened, then `done` with the value or `failed` with a sentence. Work that stops
        on being cancelled gets neither of those two.
        """
        task = Task(title)
        again = partial(
            self.run, work, done=done, failed=failed, ended=ended, owner=owner, title=title
        )

        def finish(outcome: Callable[[], object] | None) -> None:
            self._threads.pop(task).join()
            task.is_running = False
            for callback in filter(None, [ended, outcome]):
                if not self._is_closed and (owner is None or isValid(owner)):
                    callback()

        def target() -> None:
            outcome: Callable[[], object] | None
            try:
                value = work(task.report)
                outcome = partial(done, value) if done else None
            except CancelledError:
                outcome = None
            except LockedError:
                outcome = partial(self.locked.emit, again)
            except Exception as error:
                outcome = partial(failed or self.failed.emit, explain(error))
            self._posted.emit(partial(finish, outcome))

        if self._is_closed:
            task.is_running = False
            return task
        self._threads[task] = threading.Thread(target=target, name="task")
        self._threads[task].start()
        if title:
            self.started.emit(task)
        return task

    def close(self) -> None:
        """Cancel all work, take no more, and call nobody back."""
        self._is_closed = True
        for task in self._threads:
            task.cancel()

    def wait(self) -> None:
        """Until all work has stopped. Any thread may call it."""
        for thread in list(self._threads.values()):
            thread.join()

    def _call(self, callback: Callable[[], None]) -> None:
        callback()
