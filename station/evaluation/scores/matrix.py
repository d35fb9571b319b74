"""A matrix of scores, with a probe in each row and an enrolled person in each column."""

from dataclasses import dataclass

from station.core.biometrics import Array


@dataclass(frozen=True, eq=False)
class Matrix:
    """One system's scores. A person may have several rows, but only one column."""

    name: str
    rows: tuple[str, ...]
    """Whose each probe is. A score is genuine where its row and its column have the same label."""
    columns: tuple[str, ...]
    scores: Array
    """(rows, columns), NaN where a comparison failed."""
