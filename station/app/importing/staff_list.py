"""A list of people as an office saves it, read into rows. Nothing here knows the gallery."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from station.app.importing.columns import Column, find_columns, kind_of
from station.errors import GalleryError
from station.gallery.names import Details, searchable
from station.media.delimited import HEAD, Line
from station.media.reading import refusal
from station.media.sheets import Sheet, read_sheets

_NAMING = {Column.NAME, Column.FIRST_NAME, Column.LAST_NAME}
_YES = re.compile("y|yes|true|1|x|active|ja|wahr|aktiv|oui|vrai|actif|si|sim|activo|tak|да")
_NO = re.compile("n|no|false|0|inactive|left|nein|falsch|inaktiv|non|faux|inactif|nao|nee|nie|нет")
_NOTHING = re.compile(r"[-–—?]*|n/a|null|none|tb[acd]|#(n/a|[a-z/0]+[!?])", re.IGNORECASE)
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
    rows: list[Row]
    notes: list[str]
    """What the operator should know of how it was read, a sentence each."""


def read_list(path: Path) -> StaffList:
    """Read a CSV or xlsx file. A bad row gets a `fault`, and a bad file raises `MediaError`."""
    sheets = [sheet for sheet in read_sheets(path, _rate) if _rate(sheet.lines[:HEAD])]
    if not sheets:
        raise refusal(path, "has no column of names. Head it Name, or First name and Last name")
    sheet = sheets[0]
    start = max(range(min(HEAD, len(sheet.lines))), key=lambda at: _rate([sheet.lines[at]]))
    header = sheet.lines[start][1]
    places = _places(path, header)
    rows = [
        _row(line, places, sheet, len(header))
        for line in sheet.lines[start + 1 :]
        if line[1] != header  # A report repeats it on each page.
    ]
    if not rows:
        raise refusal(path, "has a header, but nobody below it")
    notes = []
    if unused := [h.strip() for at, h in enumerate(header) if at not in places.values()]:
        names = ", ".join(filter(None, unused))
        notes += [f"These columns are not used: {names}."] if names else []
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


def _row(line: Line, places: Mapping[Column, int], sheet: Sheet, width: int) -> Row:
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
    elif not re.search(r"\w", name) or name.startswith("#"):
        fault = "it has no name"
    elif _TOTAL.fullmatch(name) or _TOTAL.fullmatch(reference):
        fault = "it is a total, not a person"
    elif re.fullmatch(r"\d[.,]\d+E\+\d+", reference, re.IGNORECASE):
        fault = "a spreadsheet has rounded its reference; format that column as text"
    elif active and is_active is None:
        fault = f"Active must be yes or no, not {text[Column.ACTIVE][:40]!r}"
    notes = re.sub(r"\r+\n?", "\n", raw.get(Column.NOTES, "")).strip()
    return Row(name, reference, notes, is_active, text[Column.PHOTO], number, fault).checked()


def _name(text: Mapping[Column, str]) -> str:
    """Beside "Vorname", "Name" is the last name, and beside "Apellidos", "Nombre" is the first."""
    name, first, last = text[Column.NAME], text[Column.FIRST_NAME], text[Column.LAST_NAME]
    words, parts = (set(re.findall(r"\w+", searchable(t))) for t in (name, f"{first} {last}"))
    if name and (words > parts if parts else not text[Column.MIDDLE_NAME]):
        return name
    if first and last:
        name = ""
    given, family = (first, last or name) if first else (name, last)
    return " ".join(filter(None, [given, text[Column.MIDDLE_NAME], family]))
