"""A matrix of scores, with a probe in each row and an enrolled person in each column."""

from dataclasses import dataclass

from station.core.biometrics import Array
from station.errors import StationError

MOST_SCORES = 25_000_000
"""The largest matrix that is made from lists of scores: 5,000 probes by 5,000 templates."""


@dataclass(frozen=True, eq=False)
class Matrix:
    """One system's scores. A person has a row for each probe, and a column for each template."""

    name: str
    rows: tuple[str, ...]
    """Whose each probe is. A score is genuine where its row and its column have the same label."""
    columns: tuple[str, ...]
    scores: Array
    """(rows, columns), NaN where a comparison failed or was not made."""
    probes: tuple[str, ...] | None = None
    """Each probe's own name, if the file gives one."""
    compared: Array | None = None
    """(rows, columns) bool: the pairs that a list of scores has. None if the file was a matrix."""
    layout: str = "a matrix"
    """How its file was read, in a few words."""


def check_size(name: str, rows: int, columns: int, listed: int) -> None:
    """Refuse to spread `listed` scores over a matrix that is too large, or nearly empty.

    Raises:
        StationError: If so. The message starts with `name`.
    """
    size = f"{name} would compare {rows:,} probes with {columns:,} templates"
    if rows * columns > max(20 * listed, 10**6):
        raise StationError(
            f"{size}, but only {listed:,} of those pairs have a score. "
            "Ranking needs at least one pair in 20."
        )
    if rows * columns > max(MOST_SCORES, listed):
        raise StationError(f"{size}. The limit is {MOST_SCORES:,} pairs.")
