"""Score matrices as CSV files, as a spreadsheet saves them in any locale."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from station.core.biometrics import Array
from station.core.csv_writer import write_csv
from station.evaluation.scores.cells import (
    Block,
    UnreadableError,
    decimal_mark,
    folded,
    is_number,
    is_text,
    label,
    numbers,
)
from station.evaluation.scores.matrix import Matrix
from station.media.delimited import HEAD, Line, delimiters, split_lines, usual_width, width_of

LAYOUT = "The first row must name the enrolled people, and the first column whose each probe is."
SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")
"""The labels of a spreadsheet's last rows and columns, which are nobody's scores."""


class NoMatrixError(UnreadableError):
    """The text is laid out as something other than a matrix."""


def parse_matrix(name: str, text: str) -> Matrix:
    """The matrix called `name` in `text`, without the titles, blanks and notes around it.

    Raises:
        UnreadableError: If it holds no matrix, or its numbers are ambiguous.
    """
    delimiter = delimiters(text)[0]
    width = usual_width(text, delimiter)
    lines = split_lines(text, delimiter) if width > 1 else iter(())
    start, header = _header(lines, max(width, 3))

    def body() -> Iterator[Line]:
        return (line for line in split_lines(text, delimiter) if line[0] > start)

    if not header or not (head := [cells for _, cells in islice(body(), HEAD)]):
        raise NoMatrixError(f"holds no table of scores for two people or more. {LAYOUT}")
    first = min(next(i for i, cell in enumerate(cells) if cell.strip()) for cells in head)
    header += [""] * (first + 1 - len(header))
    aside = {place: list[str]() for place in _label_like(header, head, first)}
    for _, cells in body():
        for place, own in aside.items():
            own.append(cells[place] if place < len(cells) else "")
    whose = _label_column(header, aside, first)
    rows = tuple(map(label, aside[whose]))
    named = set(map(folded, rows)) - {""}
    texts = {
        p for p, own in aside.items() if any(map(is_text, own)) and not any(map(is_number, own))
    }
    notes = {place for place in texts if folded(header[place]) not in named}
    end = max(width_of(header), whose + 1, max(notes, default=0) + 1)
    places = [place for place in range(first, end) if place != whose and place not in notes]

    def blocks() -> Iterator[Block]:
        for number, cells in body():
            if len(cells) <= places[-1] or width_of(cells) > end:
                raise UnreadableError(
                    f"has {max(width_of(cells) - (end - len(places)), 0)} scores in line {number}, "
                    f"but {len(places)} people in line {start}."
                )
            yield [number] * len(places), [cells[place] for place in places]

    if len({*places} - texts) < 2 or named.isdisjoint(folded(header[place]) for place in places):
        raise NoMatrixError(_unrelated(rows[0], header[first + 1 :]))
    mark = decimal_mark(blocks(), delimiter)
    scores = np.array([numbers(block, mark) for block in blocks()])
    return _checked(Matrix(name, rows, tuple(label(header[place]) for place in places), scores))


def write_matrix(matrix: Matrix, path: Path) -> None:
    """Write `matrix` to `path` in the layout that `parse_matrix` reads. A failed score is empty."""
    rows = (
        [whose, *(None if np.isnan(score) else float(f"{score:.9g}") for score in scores)]
        for whose, scores in zip(matrix.rows, matrix.scores, strict=True)
    )
    write_csv(path, chain([["", *matrix.columns]], rows), exact_text=True)


def _header(lines: Iterator[Line], width: int) -> Line:
    """The first line of the table's width, or the one before if that lacks only its last cell."""
    before: Line = (0, [])
    for number, cells in lines:
        if width_of(cells) >= width:
            labels = set(map(folded, before[1])) - {""}
            fits = width_of(before[1]) + 1 == width_of(cells) <= len(before[1])
            return before if fits and labels & set(map(folded, cells)) else (number, cells)
        before = number, cells
    return 0, []


def _label_like(header: list[str], head: list[list[str]], first: int) -> list[int]:
    """The places of the columns that may hold labels or notes, judging by their first cells."""
    people, found = set(map(folded, header)), [first]
    for place in range(first + 1, len(header)):
        own = [cells[place] for cells in head if place < len(cells)]
        # People may be numbered. Then the column of their labels is the one that is not.
        if not any(map(is_number, own)) or (
            not is_number(header[place]) and folded(own[0]) in people
        ):
            found.append(place)
    return found


def _label_column(header: list[str], columns: dict[int, list[str]], first: int) -> int:
    """Of `columns`, the place of the one that names the most of the header's people."""
    people = set(map(folded, header)) - {""}
    shared = {
        place: len(people.intersection(map(folded, set(own))) - {folded(header[place])})
        for place, own in columns.items()
        if not is_number(header[place])
    }
    if any(shared.values()):
        return max(shared, key=shared.__getitem__)
    if is_number(corner := header[first]):
        raise NoMatrixError(f"has a number, {corner}, where its labels should start. {LAYOUT}")
    raise NoMatrixError(_unrelated(label(columns[first][0]), header[first + 1 :]))


def _unrelated(row: str, columns: list[str]) -> str:
    return (
        f"has no label that is both a row's, such as {row!r}, "
        f"and a column's, such as {label(''.join(columns[:1]))!r}. {LAYOUT}"
    )


def _checked(matrix: Matrix) -> Matrix:
    """Check the labels, and drop blank columns and the totals."""
    kept = np.array([bool(name) for name in matrix.columns]) | ~np.isnan(matrix.scores).all(0)
    columns = tuple(name for name, keep in zip(matrix.columns, kept, strict=True) if keep)
    if "" in (*matrix.rows, *columns):
        raise UnreadableError(f"has a {'column' if '' in columns else 'row'} with no label.")
    if twice := [name for name, count in Counter(columns).items() if count > 1]:
        raise UnreadableError(f"has more than one column for {twice[0]!r}.")
    rows, scores = matrix.rows, matrix.scores[:, kept]
    down = _before_totals(rows, scores, columns)
    across = _before_totals(columns, scores[:down].T, rows)
    found = Matrix(matrix.name, rows[:down], columns[:across], scores[:down, :across])
    if dropped := dict.fromkeys([*rows[down:], *columns[across:]]):
        return replace(found, layout=f"{found.layout}, without its {' and '.join(dropped)}")
    return found


def _before_totals(labels: Sequence[str], scores: Array, crossing: Sequence[str]) -> int:
    """How many of the rows with these `labels` and `scores` come before those of totals.

    Sum is a surname too. So where one of the `crossing` labels is the same, the numbers must agree.
    """
    end = _unsummed(labels)
    own, others = scores[:end, : _unsummed(crossing)], {*map(str.casefold, crossing)}
    sums = np.nansum(own, axis=0)
    means = sums / np.maximum(np.count_nonzero(~np.isnan(own), axis=0), 1)
    for place in reversed(range(end, len(labels))):
        row = scores[place, : len(sums)]
        agrees = any(np.allclose(row, x, rtol=0.02, atol=0.005) for x in (sums, means))
        if labels[place].casefold() in others and not agrees:
            return place + 1
    return end


def _unsummed(labels: Sequence[str]) -> int:
    """The number of `labels` up to the last that is none of `SUMMARIES`."""
    return width_of(["" if name.casefold() in SUMMARIES else name for name in labels])
