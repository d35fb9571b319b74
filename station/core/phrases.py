"""Several words or names as one English phrase."""

from collections.abc import Iterable, Sequence


def listed(words: Iterable[str]) -> str:
    """Such as "face, voice and iris"."""
    *others, last = [*words] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def few(words: Sequence[str], total: int) -> str:
    """The first `words` of `total` as "a, b and c", or as "a, b and 7 more"."""
    return listed([*words, f"{total - len(words):,} more"] if total > len(words) else words)
