"""The text of a file of scores, and the labels and numbers in its cells, in any locale."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from station.core.biometrics import Array
from station.core.csv_writer import unguarded
from station.errors import StationError
from station.media.delimited import UNICODE, WORKBOOK_STARTS, decode

LARGEST = 200
"""The largest file that is read, in megabytes: about 5,000 by 5,000 scores in a matrix."""
FAILED = re.compile(r"|[-–—?]|n/?a|null|none|#\D.*", re.IGNORECASE)
"""A cell that stands for a failed comparison, as NaN and infinity also do."""

_NUMBER = re.compile(r"[-+−]?([.,]?\d[\d.,'’\s]*(e[-+−]?\d+)?%?|nan|inf(inity)?)", re.IGNORECASE)
_ENCODINGS = (*UNICODE, "cp1252", "latin_1")

Block = tuple[Sequence[int] | Array, Sequence[str]]
"""The line that each cell is in, and the cells."""


class UnreadableError(Exception):
    """Completes a sentence that starts with the file's name."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what goes wrong in reading `path` into a `StationError` that names it."""
    try:
        yield
    except csv.Error as error:
        raise StationError(f"{path} is not a CSV file: {error}.") from error
    except UnreadableError as error:
        raise StationError(f"{path} {error}") from error


def text_of(path: Path) -> str:
    """All the text of the file at `path`."""
    with path.open("rb") as file:
        data = file.read(LARGEST * 10**6 + 1)
    if len(data) > LARGEST * 10**6:
        raise UnreadableError(f"is larger than {LARGEST} MB, the limit for a file of scores.")
    if data.startswith(WORKBOOK_STARTS):
        raise UnreadableError("is a workbook; save its sheet as CSV.")
    if (decoded := decode(data, _ENCODINGS)) is None:
        raise UnreadableError("is not text; save it as CSV UTF-8.")
    return decoded[0]


def label(cell: str) -> str:
    """The name in `cell`, with its spaces and accents in one form."""
    return unicodedata.normalize("NFC", " ".join(unguarded(cell.strip()).split()))


def folded(cell: str) -> str:
    """Equal for cells whose labels differ only in letter case."""
    return label(cell).casefold()


def is_number(cell: str) -> bool:
    """Whether `cell` looks like a number in some locale."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_text(cell: str) -> bool:
    """Whether `cell` is neither a number nor a failed comparison."""
    return not (is_number(cell) or FAILED.fullmatch(cell.strip()))


def decimal_mark(blocks: Iterable[Block], delimiter: str) -> str:
    """The decimal mark of all the scores in `blocks`, from a file with that `delimiter`.

    1,234 could be a decimal or thousands, so a number that can be read only one way must settle it.
    """
    plain: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    whole = False
    for lines, cells in blocks:
        scores = "\n".join(cells)
        for mark in (mark for mark in ".," if mark in scores and mark not in plain):
            m, other = (r"\.", ",") if mark == "." else (",", r"\.")
            decimal = rf"(?<!\d)0?{m}\d|\d{{4}}{m}|\d{m}(?!\d{{3}}(?![\dEe]))|{other}\d{{3}}{m}"
            for found, pattern in ((plain, decimal), (doubtful, rf"\d{m}\d")):
                if cell := re.search(rf"(?m)^.*(?:{pattern}).*", scores):
                    line = lines[min(scores.count("\n", 0, cell.start()), len(lines) - 1)]
                    found.setdefault(mark, f"{cell[0].strip()} in line {line}")
        whole = whole or bool(not plain and re.search(r"(?m)^\s*\d+\s*$", scores))
    if len(plain) == 2:
        raise UnreadableError(f"mixes decimal marks: {plain['.']} and {plain[',']}.")
    if plain or not doubtful or (delimiter == "," and "," not in doubtful):
        return next(iter(plain), ".")
    if whole or len(doubtful) == 2:
        raise UnreadableError(
            f"has {next(iter(doubtful.values()))}, which could be a decimal or thousands. "
            "Save the numbers with no thousands separator, or with four decimals."
        )
    return next(iter(doubtful))


def numbers(block: Block, mark: str) -> Array:
    """The scores in `block`, whose decimal mark is `mark`. A failed comparison is NaN."""
    scores = _numbers(*block, mark)
    return np.where(np.isfinite(scores), scores, np.nan)


def _numbers(lines: Sequence[int] | Array, cells: Sequence[str], mark: str) -> Array:
    if mark == ".":
        with suppress(ValueError):  # The usual case, and several times as fast.
            return np.array(cells, float)
    grouping = ",.".replace(mark, "") + " '\u2019\xa0\u202f"
    plainly = str.maketrans(f"{mark}\N{MINUS SIGN}", ".-", grouping)
    scores = np.full(len(cells), np.nan)
    for place, cell in enumerate(cells):
        number = cell.translate(plainly)
        try:
            scores[place] = float(number[:-1]) / 100 if number[-1:] == "%" else float(number)
        except ValueError:
            if not FAILED.fullmatch(cell.strip()):
                raise UnreadableError(
                    f"has {cell[:40]!r} in line {lines[place]}, which is not a number."
                ) from None
    return scores
