"""How long work tells of its progress, and how it is cancelled."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (stage, done, total). To cancel the work, it raises `CancelledError`."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""
