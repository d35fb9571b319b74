"""What `itertools` lacks on the oldest Python that the station runs on."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """The items in lists of `size`, each drawn only when it is asked for. The last may be short."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
