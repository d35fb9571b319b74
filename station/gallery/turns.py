"""Long work on a gallery, done so that no visitor waits for it."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from station.gallery.store import Gallery

T = TypeVar("T")

TURN_SECONDS = 0.2
"""How long others are kept waiting at a time. A commit for each item would be slow."""
PAUSE_SECONDS = 0.02
"""Neither SQLite's lock nor Python's is fair: without a pause, nobody else would get a turn."""


def in_turns(
    gallery: Gallery, items: Iterable[T], work: Callable[[T], None], between: Callable[[int], None]
) -> None:
    """Do `work` on each item, in short transactions that let others in.

    Before each transaction, `between` is told how many items are done. It may raise, to cancel.
    """
    waiting = deque(items)
    total = len(waiting)
    while waiting:
        between(total - len(waiting))
        deadline = time.monotonic() + TURN_SECONDS
        with gallery.transaction():
            work(waiting.popleft())
            while waiting and time.monotonic() < deadline:
                work(waiting.popleft())
        if waiting:
            time.sleep(PAUSE_SECONDS)
