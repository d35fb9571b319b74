"""CSV files that a spreadsheet opens without running any of their text as a formula."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

Value = str | float | None

# Where lists are separated by semicolons or tabs, a spreadsheet starts a new cell after one of
# those or after a line break, even inside quotes. So each of these places is guarded too.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""['"\s]*+[-=+@＝＋－＠]"""
_UNGUARDED = re.compile(rf"^(?=['\t\r\n])|{_CELL_START}(?={_FORMULA})")
_GUARD = re.compile(rf"^'|{_CELL_START}'(?={_FORMULA})")


def write_csv(path: Path, rows: Iterable[Iterable[Value]], *, exact_text: bool = False) -> None:
    """Write rows as UTF-8, with the byte-order mark that Excel needs to recognize it.

    Args:
        path: The file to write.
        rows: The header and the rows. Text is quoted and guarded against formulas, numbers are
            written as they are, and None is an empty cell.
        exact_text: Also guard text that a spreadsheet would turn into a number or a date, such
            as "007". Use it for labels that must survive being opened and saved again.
    """
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [_guarded(cell, exact_text) if isinstance(cell, str) else cell for cell in row]
            for row in rows
        )


def tab_separated(rows: Iterable[Iterable[Value]]) -> str:
    """`rows` as text to paste into a spreadsheet, guarded as by `write_csv`."""
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(
        [_guarded(cell, False) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def unguarded(cell: str) -> str:
    """The text that `write_csv` was given for `cell`, without the apostrophes that guard it."""
    return _GUARD.sub("", cell)


def _guarded(text: str, exact: bool) -> str:
    """A spreadsheet takes whatever follows an apostrophe as plain text."""
    text = _UNGUARDED.sub("'", text)
    return f"'{text}" if exact and text and not text[0].isalpha() and text[0] != "'" else text
