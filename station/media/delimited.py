"""Text whose cells are separated by a delimiter, as a spreadsheet saves it in any locale."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median_high

from charset_normalizer import CharsetMatch, from_bytes

UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
WORKBOOK_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
"""The first bytes of an xlsx file, and of an xls or password-protected one."""
HEAD = 50
"""How many lines are examined to find a table's start and its delimiter."""

_DOUBLED = re.compile(r"\r\r+(?=\n)")
"""What Windows makes of a line end that was translated twice."""

Line = tuple[int, list[str]]
"""A line's number, and its cells."""


def decode(data: bytes, encodings: Sequence[str]) -> tuple[str, str] | None:
    """The text and its encoding, or None if `data` is not text.

    Args:
        data: A whole file.
        encodings: Those to choose from. Of two that fit equally well, the earlier is taken.
    """

    def place(match: CharsetMatch) -> int:
        return min(map(encodings.index, match.could_be_from_charset))

    def misfit(match: CharsetMatch) -> tuple[bool, float, int]:
        # No other encoding is valid UTF-8 by chance, however odd the text looks.
        is_utf8 = "utf_8" in match.could_be_from_charset and b"\0" not in data
        return not is_utf8, match.chaos + _oddness(str(match)), place(match)

    matches = from_bytes(data, cp_isolation=list(encodings), threshold=10)
    best = min(matches, key=misfit, default=None)
    if best is None or "\0" in str(best):
        return None
    return str(best).lstrip("\ufeff"), encodings[place(best)]


def split_lines(text: str, delimiter: str) -> Iterator[Line]:
    """The lines that are not blank. Raises `csv.Error` for a cell of absurd length."""
    # In pieces, because a `StringIO` takes four bytes a character.
    pieces = (found[0] for found in re.finditer(r"(?s).{1,65536}[^\r\n]*\r*\n?", text))
    lines = chain.from_iterable(io.StringIO(_DOUBLED.sub("\r", x), newline="") for x in pieces)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader if "".join(cells).strip())


def width_of(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is not blank."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def delimiters(text: str) -> list[str]:
    """The delimiters that `text` may have, the likeliest first."""
    if declared := re.match(r'"?sep=([^\r\n"])', text, re.IGNORECASE):
        return [declared[1]]
    # A comma may also be a decimal one, or part of a name, so it comes after any other that fits.
    fitting = [mark for mark in "\t;|" if usual_width(text, mark) > 1]
    return list(dict.fromkeys([*fitting, *",\t;|"]))


def usual_width(text: str, delimiter: str) -> int:
    """The median number of cells in the first lines."""
    lines = islice(io.StringIO(text[: 10**6], newline=None), HEAD)
    cells = (re.sub(r'"[^"]*"', "x", line).split(delimiter) for line in lines if line.strip())
    return median_high([width for width in map(width_of, cells) if width] or [0])


def _oddness(text: str) -> float:
    """The share of the characters beyond ASCII that are out of place in a Latin word.

    A wrong code page puts symbols, capitals and other scripts there: "£ukasz", "JosŽ", "Zoл".
    """
    head = text[: 10**5]
    leading = re.findall(r"[^\0-\x7f](?=[a-zà-ÿ])", head)
    following = re.findall(r"[a-z]([^\0-\x7f])", head)
    odd = sum(unicodedata.category(c)[0] in "SN" for c in leading)
    odd += sum(c.isupper() or (c.isalpha() and c > "\u036f") for c in following)
    return odd / max(len(re.findall(r"[^\0-\x7f]", head)), 1)
