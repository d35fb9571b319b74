"""The latest results, which the Fusion lab can open."""

from PySide6.QtCore import QObject, Signal

from station.engine.result import Result

RESULTS_KEPT = 20


class RecentResults(QObject):
    """Results hold strangers' faces and voices, so only a few are kept, and only in memory."""

    added = Signal(object)
    dropped = Signal()
    """Someone was removed, so whoever holds a `Result` must let go of it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.last: Result | None = None
        self._by_attempt: dict[int, Result] = {}

    def remember(self, result: Result) -> None:
        """Keep a result, under its ID in the history if it has one."""
        self.last = result
        if result.attempt_id is not None:
            self._by_attempt[result.attempt_id] = result
            self._by_attempt = dict(list(self._by_attempt.items())[-RESULTS_KEPT:])
        self.added.emit(result)

    def of_attempt(self, attempt_id: int) -> Result | None:
        """The result of an attempt in the history, if it is still kept."""
        return self._by_attempt.get(attempt_id)

    def drop(self) -> None:
        """Forget them all. Each result ranks everyone, so each holds a person who is removed."""
        self.last = None
        self._by_attempt.clear()
        self.dropped.emit()
