"""Background work that follows a slider or a resize."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject

from station.ui.tasks import Tasks

T = TypeVar("T")


class Newest(Generic[T]):
    """Runs one piece of work at a time. Of those asked for meanwhile, only the newest is run.

    Args:
        tasks: Runs the work off the GUI thread.
        owner: Nothing is delivered once it is deleted.
        done: Given each result, on the GUI thread.
    """

    def __init__(self, tasks: Tasks, owner: QObject, done: Callable[[T], object]) -> None:
        self._tasks, self._owner, self._done = tasks, owner, done
        self._waiting: Callable[[], T] | None = None
        self._is_running = self._is_wanted = False

    def ask(self, work: Callable[[], T]) -> None:
        """Run `work` next, in place of any that is still waiting."""
        self._waiting = work
        if not self._is_running:
            self._start()

    def drop(self) -> None:
        """Nothing that was asked for so far will be delivered."""
        self._waiting, self._is_wanted = None, False

    def _start(self) -> None:
        work, self._waiting = self._waiting, None
        self._is_running = self._is_wanted = work is not None
        if work is not None:
            self._tasks.run(
                lambda progress: work(), done=self._deliver, failed=self._fail, owner=self._owner
            )

    def _deliver(self, value: T) -> None:
        is_wanted = self._is_wanted
        self._start()
        if is_wanted:
            self._done(value)

    def _fail(self, sentence: str) -> None:
        self._start()
        self._tasks.failed.emit(sentence)
