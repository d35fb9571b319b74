"""Work on several things at once. Threads are enough: the heavy libraries release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import get_ident
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

WORKERS = min(os.cpu_count() or 1, 4)
THREADS = WORKERS + 1
"""One more than the cores, so that none is idle while a thread waits for the GIL."""


def in_parallel(
    function: Callable[[T], R], items: Iterable[T], *, ahead: int = 4 * WORKERS
) -> Generator[R]:
    """Like `map`. It works only a few items `ahead`, so memory stays flat and it stops quickly.

    Close it if you keep it in a variable. After an error it would otherwise work on until the
    garbage collector closes it, perhaps on one of its own threads, which cannot wait for itself.
    """
    pending: deque[Future[R]] = deque()
    with thread_pool(THREADS) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def thread_pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """A pool for a generator to use. Jobs that have not begun by its end are dropped."""
    workers: set[int] = set()
    pool = ThreadPoolExecutor(threads, initializer=lambda: workers.add(get_ident()))
    try:
        yield pool
    finally:
        # The garbage collector may close it on one of its own workers, which cannot await itself.
        pool.shutdown(wait=get_ident() not in workers, cancel_futures=True)
