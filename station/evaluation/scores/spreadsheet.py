"""Score matrices as CSV files, as a spreadsheet saves them in any locale."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np

from station.core.biometrics import Array
from station.core.csv_writer import unguarded, write_csv
from station.errors import StationError
from station.evaluation.scores.matrix import Matrix
from station.media.delimited import (
    HEAD,
    UNICODE,
    WORKBOOK_STARTS,
    Line,
    decode,
    delimiters,
    split_lines,
    usual_width,
    width_of,
)

LARGEST = 200
"""The largest file that is read, in megabytes: about 5,000 by 5,000 scores."""
LAYOUT = "The first row must name the enrolled people, and the first column whose each probe is."
FAILED = re.compile(r"|[-–—?]|n/?a|null|none|#\D.*", re.IGNORECASE)
"""A cell that stands for a failed comparison, as NaN and infinity also do."""

_ENCODINGS = (*UNICODE, "cp1252", "latin_1")


class _UnreadableError(Exception):
    """Completes a sentence that starts with the file's name."""


def read_matrix(path: Path) -> Matrix:
    """Read the CSV file at `path`, skipping titles and blank rows and columns around the table.

    Raises:
        StationError: If it holds no matrix, or its numbers are ambiguous. The message says where.
    """
    try:
        return _parse(path.stem, _text(path))
    except csv.Error as error:
        raise StationError(f"{path} is not a CSV file: {error}.") from error
    except _UnreadableError as error:
        raise StationError(f"{path} {error}") from error


def write_matrix(matrix: Matrix, path: Path) -> None:
    """Write `matrix` to `path` in the layout that `read_matrix` reads. A failed score is empty."""
    rows = (
        [label, *(None if np.isnan(score) else float(f"{score:.9g}") for score in scores)]
        for label, scores in zip(matrix.rows, matrix.scores, strict=True)
    )
    write_csv(path, chain([["", *matrix.columns]], rows), exact_text=True)


def _label(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(unguarded(cell.strip()).split()))


def _text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(LARGEST * 10**6 + 1)
    if len(data) > LARGEST * 10**6:
        raise _UnreadableError(f"is larger than {LARGEST} MB, the limit for a score matrix.")
    if data.startswith(WORKBOOK_STARTS):
        raise _UnreadableError("is a workbook; save its sheet as CSV.")
    if (decoded := decode(data, _ENCODINGS)) is None:
        raise _UnreadableError("is not text; save it as CSV UTF-8.")
    return decoded[0]


def _parse(name: str, text: str) -> Matrix:
    delimiter = delimiters(text)[0]
    width = max(usual_width(text, delimiter), 3)
    lines = split_lines(text, delimiter)
    start, header = next(((n, c) for n, c in lines if width_of(c) >= width), (0, []))
    if not (head := list(islice(lines, HEAD))):
        raise _UnreadableError(f"holds no table of scores for two people or more. {LAYOUT}")
    first = min(next(i for i, cell in enumerate(cells) if cell.strip()) for _, cells in head)
    corner, *columns = map(_label, header[first : width_of(header)] or [""])
    if re.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?", corner, re.IGNORECASE):
        raise _UnreadableError(f"has a number, {corner}, where its labels should start. {LAYOUT}")

    def body() -> Iterator[Line]:
        end = first + 1 + len(columns)
        for number, cells in split_lines(text, delimiter):
            if number > start and (len(cells) < end or width_of(cells) > end):
                raise _UnreadableError(
                    f"has {max(width_of(cells) - first - 1, 0)} scores in line {number}, "
                    f"but {len(columns)} people in line {start}."
                )
            if number > start:
                yield number, cells[first:end]

    mark = _decimal_mark(body(), delimiter)
    rows, scores = zip(*((_label(c[0]), _numbers(n, c[1:], mark)) for n, c in body()), strict=True)
    return _checked(Matrix(name, rows, tuple(columns), np.array(scores)))


def _checked(matrix: Matrix) -> Matrix:
    """Check the labels, and drop blank columns."""
    kept = np.array([bool(label) for label in matrix.columns]) | ~np.isnan(matrix.scores).all(0)
    columns = tuple(label for label, keep in zip(matrix.columns, kept, strict=True) if keep)
    if "" in (*matrix.rows, *columns):
        raise _UnreadableError(f"has a {'column' if '' in columns else 'row'} with no label.")
    if twice := [label for label, count in Counter(columns).items() if count > 1]:
        raise _UnreadableError(f"has more than one column for {twice[0]!r}.")
    if set(matrix.rows).isdisjoint(columns):
        raise _UnreadableError(
            f"has no label that is both a row's, such as {matrix.rows[0]!r}, "
            f"and a column's, such as {matrix.columns[0]!r}. {LAYOUT}"
        )
    return Matrix(matrix.name, matrix.rows, columns, matrix.scores[:, kept])


def _decimal_mark(lines: Iterator[Line], delimiter: str) -> str:
    """1,234 could be either, so a number that can be read only one way must settle it."""
    plain: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    whole = False
    for number, cells in lines:
        scores = "\n".join(cells[1:])
        for mark in (mark for mark in ".," if mark in scores and mark not in plain):
            m, other = (r"\.", ",") if mark == "." else (",", r"\.")
            decimal = rf"(?<!\d)0?{m}\d|\d{{4}}{m}|\d{m}(?!\d{{3}}(?![\dEe]))|{other}\d{{3}}{m}"
            for found, pattern in ((plain, decimal), (doubtful, rf"\d{m}\d")):
                if cell := re.search(rf"(?m)^.*(?:{pattern}).*", scores):
                    found.setdefault(mark, f"{cell[0].strip()} in line {number}")
        whole = whole or bool(not plain and re.search(r"(?m)^\s*\d+\s*$", scores))
    if len(plain) == 2:
        raise _UnreadableError(f"mixes decimal marks: {plain['.']} and {plain[',']}.")
    if plain or not doubtful or (delimiter == "," and "," not in doubtful):
        return next(iter(plain), ".")
    if whole or len(doubtful) == 2:
        raise _UnreadableError(
            f"has {next(iter(doubtful.values()))}, which could be a decimal or thousands. "
            "Save the numbers with no thousands separator, or with four decimals."
        )
    return next(iter(doubtful))


def _numbers(line: int, cells: list[str], mark: str) -> Array:
    grouping = ",.".replace(mark, "") + " '\u2019\xa0\u202f"
    plainly = str.maketrans(f"{mark}\N{MINUS SIGN}", ".-", grouping)
    scores = np.full(len(cells), np.nan)
    for column, cell in enumerate(cells):
        number = cell.translate(plainly)
        try:
            scores[column] = float(number[:-1]) / 100 if number[-1:] == "%" else float(number)
        except ValueError:
            if not FAILED.fullmatch(cell.strip()):
                raise _UnreadableError(
                    f"has {cell[:40]!r} in line {line}, which is not a number."
                ) from None
    return np.where(np.isfinite(scores), scores, np.nan)
