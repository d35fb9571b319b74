"""Which column of a list holds what, going by its header."""

import re
from collections.abc import Sequence
from enum import StrEnum

from station.gallery.names import searchable


class Column(StrEnum):
    NAME = "Name"
    FIRST_NAME = "First name"
    MIDDLE_NAME = "Middle name"
    LAST_NAME = "Last name"
    REFERENCE = "Reference"
    NOTES = "Notes"
    ACTIVE = "Active"
    PHOTO = "Photo"


_WHO = "employee|emp|staff|personnel|person|student|member|worker"
_NUMBER = "id|no|nr|num|number|code|ref|reference|#"

# Patterns for headers in lower case, without accents, spaces or punctuation. Where a list has
# several columns of one kind, the earlier pattern wins. A bare "No." is left out on purpose: it
# numbers the rows, so it means someone else in next month's list.
_HEADERS = {
    Column.NAME: (
        "fullname|vollstandigername|nomcomplet|nombrecompleto|nomecompleto|volledigenaam"
        "|nom(et)?prenom|prenom(et)?nom|nombreyapellidos?|apellidosynombre|nomeecognome"
        "|cognomeenome|vorundnachname|namevorname|imieinazwisko|фио|姓名|氏名",
        f"({_WHO})?names?|nom|nombre|nome|naam|namn|navn|jmeno|имя|名前",
        "displayname|employee|mitarbeiter(in)?",
    ),
    Column.FIRST_NAME: (
        f"({_WHO}|legal)?(first|given|fore|christian)names?|first|vorname|prenom|nombres"
        "|primeironome|voornaam|fornamn|fornavn|imie",
    ),
    Column.MIDDLE_NAME: ("middle(names?|initial)?|tussenvoegsel|отчество",),
    Column.LAST_NAME: (
        f"({_WHO}|legal)?(last|family|sur)name|last|nachname|familienname|nomdefamille|apellidos?"
        "|cognome|sobrenome|apelido|achternaam|efternamn|efternavn|etternavn|nazwisko|prijmeni"
        "|фамилия",
    ),
    Column.REFERENCE: (
        "reference|ref|referenz|referencia|referentie",
        f"({_WHO}|user|badge|card|payroll|ref|reference)({_NUMBER})|badge"
        "|(personal|pers|mitarbeiter|ausweis)(nummer|nr|id)|matricule|matricula|matricola"
        "|(numero|no|n|id)de?(badge|employe|empleado)|(personeels|anstallnings)nummer"
        "|n(ume)?rpracownika|osobnicislo|табельныиномер|工号|社員番号",
        "id|idn(o|umber)|identifiant",
    ),
    Column.NOTES: (
        "notes?|notiz(en)?|notas?|notities",
        "comments?|remarks?|bemerkung(en)?|kommentar|remarques?|commentaires?|observaciones"
        "|opmerkingen|uwagi|примечание",
    ),
    Column.ACTIVE: ("(is)?active|aktiv|actif|activo|attivo|ativo|actief",),
    Column.PHOTO: ("(photo|picture|image|foto|bild)(file(name)?|datei)?|filename",),
}


def kind_of(header: str) -> tuple[Column, int] | None:
    """What a header stands for, and how plainly: 0 is the plainest. None if it is unknown."""
    bare = re.sub(r"[^\w#]|_", "", re.sub(r"\(.*\)", "", searchable(header[:100])))
    for column, patterns in _HEADERS.items():
        for rank, pattern in enumerate(patterns):
            if re.fullmatch(pattern, bare):
                return column, rank
    return None


def find_columns(header: Sequence[str]) -> dict[Column, list[int]]:
    """For each kind of column that a row names, the places of the plainest headers of that kind."""
    found: dict[Column, dict[int, list[int]]] = {}
    for place, cell in enumerate(header):
        if cell and (kind := kind_of(cell)):
            found.setdefault(kind[0], {}).setdefault(kind[1], []).append(place)
    return {column: ranks[min(ranks)] for column, ranks in found.items()}
