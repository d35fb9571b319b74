"""A list of people as an office saves it, read into rows. Nothing here knows the gallery."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from station.app.importing.columns import Column, find_columns, kind_of
from station.core.phrases import few
from station.errors import GalleryError
from station.gallery.names import Details, searchable
from station.media.delimited import HEAD, Line, width_of
from station.media.reading import refusal
from station.media.sheets import Sheet, read_sheets

_NAMING = {Column.NAME, Column.FIRST_NAME, Column.LAST_NAME}
_YES = re.compile("y|yes|true|1|x|active|ja|wahr|aktiv|oui|vrai|actif|si|sim|activo|tak|да")
_NO = re.compile("n|no|false|0|inactive|left|nein|falsch|inaktiv|non|faux|inactif|nao|nee|nie|нет")
_NOTHING = re.compile(r"[-–—?]*|n/a|null|none|vacant|tb[acd]|#(n/a|[a-z/0]+[!?])", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |sub)?(total|summe|gesamt)( \w+)?:?[\d\s]*", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"))


@dataclass(frozen=True)
class Row:
    """What a list, or the name of a file or folder, says of one person."""

    name: str
    reference: str = ""
    notes: str = ""
    active: bool | None = None
    photo: str = ""
    """The file name that the list gives."""
    line: int = 0
    """Its place in the list, or 0 if it comes from no list."""
    fault: str = ""
    """Why it cannot be imported, if it cannot."""

    @property
    def label(self) -> str:
        """How a message names it."""
        who = ", ".join(filter(None, [self.name[:80], self.reference[:40]]))
        return f"line {self.line}{f' ({who})' if who else ''}" if self.line else self.name

    def checked(self) -> "Row":
        """With its details as a gallery keeps them, or with the fault that prevents that."""
        try:
            name, reference, notes = Details.clean(self.name, self.reference, self.notes)
        except GalleryError as error:
            return replace(self, fault=self.fault or str(error))
        return replace(self, name=name, reference=reference, notes=notes)


@dataclass(frozen=True)
class StaffList:
    """A list as it was read."""

    rows: list[Row]
    notes: list[str]
    """What the operator should know of how it was read, a sentence each."""


def read_list(path: Path) -> StaffList:
    """Read a CSV or xlsx file. A bad row gets a `fault`, and a bad file raises `MediaError`."""
    sheets = [sheet for sheet in read_sheets(path, _rate) if _rate(sheet.lines[:HEAD])]
    if not sheets:
        raise refusal(path, "has no column of names. Head it Name, or First name and Last name")
    sheet = sheets[0]
    heading = _heading(sheet.lines[:HEAD])
    header_lines = [cells for _, cells in sheet.lines[heading]]
    columns = zip_longest(*reversed(header_lines), fillvalue="")
    header = [next(filter(str.strip, cells), "") for cells in columns]
    places = _places(path, header)
    # A report repeats its header on each page.
    body = [line for line in sheet.lines[heading.stop :] if line[1] not in header_lines]
    lone = _lone_lines(body) if len(header) > 1 else set()
    rows = [_row(line, places, sheet, len(header), is_lone=line[0] in lone) for line in body]
    if not rows:
        raise refusal(path, "has a header, but nobody below it")
    notes = []
    filled = {at for _, cells in body for at, cell in enumerate(cells) if cell.strip()}
    titles = [h.strip() or f"column {at + 1}" * (at in filled) for at, h in enumerate(header)]
    if unused := [title for at, title in enumerate(titles) if title and at not in places.values()]:
        notes.append(f"These columns are not used: {', '.join(unused)}.")
    if bare := [row.label for row in rows if row.line in lone and not row.fault]:
        notes.append(f"Only a name is in {few(bare[:4], len(bare))}. Remove any that is a heading.")
    if others := ", ".join(other.title for other in sheets[1:]):
        notes.append(f"Only the sheet {sheet.title} is read, and not {others}.")
    if sheet.code_page:
        notes.append(
            f"The list is not Unicode, and is read as {sheet.code_page}. "
            "If a name looks wrong, save the list as xlsx or CSV UTF-8."
        )
    return StaffList(rows, notes)


def _rate(lines: list[Line]) -> int:
    """The most columns that one of the lines names, if that includes people's names."""
    found = (find_columns(cells[:200]) for _, cells in lines)
    return max((len(columns) for columns in found if _NAMING & columns.keys()), default=0)


def _heading(lines: list[Line]) -> slice:
    """Which lines are the header. It is two where "Name" spans "First" and "Last" below it."""
    best = max(range(len(lines)), key=lambda at: _rate([lines[at]]))
    for upper in (best, best - 1):
        if 0 <= upper < len(lines) - 1:
            above, below = (find_columns(cells[:200]).keys() for _, cells in lines[upper:][:2])
            if above and {Column.FIRST_NAME, Column.LAST_NAME} <= below - above:
                return slice(upper, upper + 2)
    return slice(best, best + 1)


def _lone_lines(lines: list[Line]) -> set[int]:
    """The numbers of the lines with only a first cell, as a heading has, if most have more."""
    lone = {number for number, cells in lines if width_of(cells) == 1}
    return lone if len(lone) < len(lines) / 2 else set()


def _places(path: Path, header: list[str]) -> dict[Column, int]:
    places = {}
    for column, found in find_columns(header).items():
        if len(found) > 1:
            names = " and ".join(f"{header[at].strip()!r} (column {at + 1})" for at in found[:5])
            raise refusal(
                path,
                f"has {names}, and either could be the {column.lower()}. "
                f"Give only one of them the header {column}",
            )
        places[column] = found[0]
    if Column.NAME in places and kind_of(header[places[Column.NAME]]) == (Column.NAME, 0):
        parts = (Column.FIRST_NAME, Column.MIDDLE_NAME, Column.LAST_NAME)
        return {column: at for column, at in places.items() if column not in parts}
    return places


def _row(
    line: Line, places: Mapping[Column, int], sheet: Sheet, width: int, *, is_lone: bool
) -> Row:
    number, cells = line
    if width == 1 and sheet.delimiter:  # With one column, "Lovelace, Ada" may not be quoted.
        cells = [f"{sheet.delimiter} ".join(filter(None, cells))]
    raw = {column: cells[at] for column, at in places.items() if at < len(cells)}
    text = {c: " ".join(raw.get(c, "").translate(_INVISIBLE).split()) for c in Column}
    name, reference, active = _name(text), text[Column.REFERENCE], searchable(text[Column.ACTIVE])
    reference = "" if _NOTHING.fullmatch(reference) else re.sub(r"^(\d+)[.,]0+$", r"\1", reference)
    is_active = True if _YES.fullmatch(active) else False if _NO.fullmatch(active) else None
    fault = ""
    if sheet.delimiter and any(cell.strip() for cell in cells[width:]):
        fault = f"it has more cells than the header; quote any text with {sheet.delimiter!r} in it"
    elif _TOTAL.fullmatch(name) or _TOTAL.fullmatch(reference):
        fault = "it is a total, not a person"
    elif _NOTHING.fullmatch(name) or not re.search(r"\w", name) or name.startswith("#"):
        fault = "it has no name"
    elif is_lone and re.search(r"\d|:", name):  # Such as "Page 1 of 2".
        fault = "it looks like a heading or a footer; if it is a person, give them a reference"
    elif re.fullmatch(r"\d[.,]\d+E\+\d+", reference, re.IGNORECASE):
        fault = "a spreadsheet has rounded its reference; format that column as text"
    elif active and is_active is None:
        fault = f"Active must be yes or no, not {text[Column.ACTIVE][:40]!r}"
    notes = re.sub(r"\r+\n?", "\n", raw.get(Column.NOTES, "")).strip()
    return Row(name, reference, notes, is_active, text[Column.PHOTO], number, fault).checked()


def _name(text: Mapping[Column, str]) -> str:
    """A row's whole name, from its Name column or from its parts.

    Beside "Vorname", "Name" is the last name, and beside "Apellidos", "Nombre" is the first.
    """
    name, first, last = text[Column.NAME], text[Column.FIRST_NAME], text[Column.LAST_NAME]
    words, parts = (set(re.findall(r"\w+", searchable(t))) for t in (name, f"{first} {last}"))
    if name and (words > parts if parts else not text[Column.MIDDLE_NAME]):
        return name
    if first and last:
        name = ""
    given, family = (first, last or name) if first else (name, last)
    return " ".join(filter(None, [given, text[Column.MIDDLE_NAME], family]))
