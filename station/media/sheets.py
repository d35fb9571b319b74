"""The cells of a CSV file or an Excel workbook, as the text that a spreadsheet shows."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from station.core.csv_writer import unguarded
from station.media.delimited import (
    HEAD,
    UNICODE,
    WORKBOOK_STARTS,
    Line,
    decode,
    delimiters,
    split_lines,
    width_of,
)
from station.media.reading import CUT_SHORT, opened, refusal

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
LARGEST = 50
"""The largest file that is read, in megabytes. A workbook may unpack to four times that."""
MOST_ROWS = 200_000
MOST_COLUMNS = 100
"""Of a workbook. Those to the right are not read."""

_ENCODINGS = (*UNICODE, "cp1252", "cp1250", "cp1251", "mac_roman", "cp932", "gb18030")
_LONGEST_GAP = 10_000
"""So many empty rows end a sheet, since its formatting may go on for a million."""
_LITERAL = r'"[^"]*"|\\.|[-/ ]'


@dataclass(frozen=True)
class Sheet:
    """One table of a file."""

    lines: list[Line]
    """Those that are not blank."""
    title: str = ""
    """Its name in a workbook."""
    delimiter: str = ""
    """Of a CSV file."""
    code_page: str = ""
    """The encoding that was guessed for a CSV file which is not Unicode."""


def read_sheets(path: Path, rate: Callable[[list[Line]], int]) -> list[Sheet]:
    """A workbook's visible sheets, or a CSV file as one. Every failure is a `MediaError`.

    Args:
        path: The file. Its content tells its kind, whatever its name.
        rate: How well some first lines fit what the caller expects. It chooses the delimiter.
    """
    with opened(path) as file:
        data = file.read(LARGEST * 10**6 + 1)
    if len(data) > LARGEST * 10**6:
        raise refusal(path, f"is larger than {LARGEST} MB, the limit for a list")
    if data.startswith(WORKBOOK_STARTS[1]):
        raise refusal(path, "is an old or a password-protected workbook; save it as xlsx or CSV")
    is_workbook = data.startswith(WORKBOOK_STARTS[0])
    sheets = _workbook(path, data) if is_workbook else [_delimited(path, data, rate)]
    if any(len(sheet.lines) > MOST_ROWS for sheet in sheets):
        raise refusal(path, f"has more than {MOST_ROWS:,} rows, the limit for a list")
    return sheets


def _delimited(path: Path, data: bytes, rate: Callable[[list[Line]], int]) -> Sheet:
    if (decoded := decode(data, _ENCODINGS)) is None:
        raise refusal(path, "is not text; save it as xlsx or CSV UTF-8")
    text, encoding = decoded
    try:
        mark = max(delimiters(text), key=lambda m: rate(list(islice(split_lines(text, m), HEAD))))
        lines = list(islice(split_lines(text, mark), MOST_ROWS + 1))
    except csv.Error as error:
        raise refusal(path, f"is not a CSV file, or has an unclosed quote: {error}") from error
    broken = (cell for _, cells in lines for cell in cells if re.search(r"[\r\n]", cell))
    if text.count('"') % 2 and (cell := next(broken, "")):
        raise refusal(path, f"has a quote that is never closed, perhaps at {cell[:30]!r}")
    lines = [(number, [_as_typed(cell) for cell in cells]) for number, cells in lines]
    return Sheet(lines, delimiter=mark, code_page="" if encoding in UNICODE else encoding)


def _as_typed(cell: str) -> str:
    """Without what keeps a spreadsheet from changing it: `="007"`, or the apostrophe of `'007`."""
    if formula := re.fullmatch(r'="([^"]*)"', cell):
        return formula[1]
    if "'" not in cell or (cell[0] == "'" and cell[1:2].isalpha()):  # As in "'t Hooft".
        return cell
    return unguarded(cell)


def _workbook(path: Path, data: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= 4 * LARGEST * 10**6:
            with (
                warnings.catch_warnings(action="ignore"),  # About styles, which do not matter.
                closing(load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
            ):
                return [
                    Sheet(list(islice(_lines_of(sheet), MOST_ROWS + 1)), sheet.title)
                    for sheet in book.worksheets
                    if sheet.sheet_state == "visible"
                ]
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise refusal(path, f"{CUT_SHORT}, or is not xlsx; save it as xlsx or CSV") from error
    raise refusal(path, f"unpacks to more than {4 * LARGEST} MB, the limit for a list")


def _lines_of(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # Many programs state a wrong size.
    rows: Iterable[Any] = sheet.iter_rows(max_col=MOST_COLUMNS)
    last = 0
    for number, row in enumerate(rows, 1):
        cells = ["" if cell.value is None else _shown(cell) for cell in row]
        if width := width_of(cells):
            last = number
            yield number, cells[:width]
        elif number - last > _LONGEST_GAP:
            return


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1 or value < 0:
        return str(value)
    return _formatted(str(int(value)), cell.number_format.partition(";")[0])


def _formatted(digits: str, number_format: str) -> str:
    """A whole number as a format such as `00000`, `"E"0000` or `000-000` shows it."""
    if not re.fullmatch(f"(?:{_LITERAL}|[0#])+", number_format):
        return digits
    parts = re.findall(f"{_LITERAL}|[0#]", number_format)
    places = [index for index, part in enumerate(parts) if part in ("0", "#")]
    shown = [part.strip('"').removeprefix("\\") for part in parts]
    for index in reversed(places):
        taken = len(digits) if index == places[0] else 1
        shown[index] = digits[-taken:] or ("0" if parts[index] == "0" else "")
        digits = digits[:-taken]
    return "".join(shown) if places else digits
