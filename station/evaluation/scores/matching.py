"""Lines up several systems' matrices, so that a row or a column means the same in each."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from station.errors import StationError
from station.evaluation.scores.matrix import Matrix, check_size

MOST_SYSTEMS = 16

_Row = tuple[str, str, int]
"""Whose a probe is, its name if it is matched by that, and its turn among those equal so far."""


def matched(matrices: Sequence[Matrix]) -> tuple[list[str], list[Matrix]]:
    """Everyone who has a column, and `matrices` with the same rows, whatever the files' order.

    Letter case is ignored, unless a file tells two people or probes apart by it. A person's several
    probes are matched by name, or in turn where they have none. A probe that a list lacks gets a
    row with no scores.

    Raises:
        StationError: If the matrices are not of the same probes and people.
    """
    if len(matrices) > MOST_SYSTEMS:
        raise StationError(f"At most {MOST_SYSTEMS} systems can be fused, not {len(matrices)}.")
    key: Callable[[str], str] = str if any(map(_needs_case, matrices)) else str.casefold
    spelled: dict[str, str] = {}
    for name in (x for m in matrices for x in (*m.columns, *m.rows)):
        spelled.setdefault(key(name), name)
    by_name = _by_name(matrices, key)
    rows = [_rows(matrix, key, by_name) for matrix in matrices]
    labels = [
        {"row": {*own}, "column": {(key(x), "", 0) for x in matrix.columns}}
        for matrix, own in zip(matrices, rows, strict=True)
    ]
    for kind in ("row", "column"):
        for one, ours in zip(matrices, labels, strict=True):
            for other, theirs in zip(matrices, labels, strict=True):
                lacked = ours[kind] - theirs[kind]
                # Tools leave out of a list what they failed to acquire or enroll.
                if lacked and (other.compared is None or 2 * len(lacked) > len(ours[kind])):
                    whose, probe, _ = min(lacked)
                    raise StationError(
                        _lack(one, other, kind, probe or spelled[whose], len(lacked))
                    )

    every = sorted({row for own in rows for row in own})
    places, names = {row: place for place, row in enumerate(every)}, dict[_Row, str]()
    for matrix, own in zip(matrices, rows, strict=True):
        names = dict(zip(own, matrix.probes or (), strict=False)) | names
    people = sorted({key(x) for matrix in matrices for x in matrix.columns})
    found = []
    for matrix, own in zip(matrices, rows, strict=True):
        if matrix.compared is not None:
            check_size(matrix.name, len(every), len(matrix.columns), int(matrix.compared.sum()))
        scores = np.full((len(every), len(matrix.columns)), np.nan)
        compared, at = np.zeros(scores.shape, bool), [places[row] for row in own]
        scores[at] = matrix.scores
        compared[at] = True if matrix.compared is None else matrix.compared
        found.append(
            replace(
                matrix,
                rows=tuple(spelled[row[0]] for row in every),
                columns=tuple(spelled[key(x)] for x in matrix.columns),
                scores=scores,
                probes=tuple(names.get(row, spelled[row[0]]) for row in every),
                compared=compared,
            )
        )
    return [spelled[x] for x in people], found


def _needs_case(matrix: Matrix) -> bool:
    probes = [f"{x}\0{y}" for x, y in zip(matrix.rows, matrix.probes or (), strict=False)]
    return any(len({*map(str.casefold, own)}) < len({*own}) for own in (matrix.columns, probes))


def _by_name(matrices: Sequence[Matrix], key: Callable[[str], str]) -> bool:
    """Whether probes need their names to be matched: if a list has several of one person."""
    several = [m for m in matrices if m.probes and len({*map(key, m.rows)}) < len(m.rows)]
    if several and (unnamed := [matrix for matrix in matrices if not matrix.probes]):
        raise StationError(
            f"{several[0].name} has several probes of a person, and {unnamed[0].name} does not "
            "name its probes, so they cannot be matched. Give both as lists, or both as matrices."
        )
    return bool(several)


def _rows(matrix: Matrix, key: Callable[[str], str], by_name: bool) -> list[_Row]:
    names = matrix.probes if by_name and matrix.probes else [""] * len(matrix.rows)
    turns, found = Counter[tuple[str, str]](), []
    for row in zip(map(key, matrix.rows), map(key, names), strict=True):
        found.append((*row, turns[row]))
        turns[row] += 1
    return found


def _lack(one: Matrix, other: Matrix, kind: str, name: str, count: int) -> str:
    if other.compared is None:
        return (
            f"{one.name} has a {kind} for {name!r} that {other.name} lacks. "
            "Remove it, or add it with empty scores."
        )
    what = "probes" if kind == "row" else "people"
    return (
        f"{other.name} lacks most of the {what} of {one.name}: {count:,}, such as {name!r}. "
        f"Every system must call the same {what} by the same names."
    )
