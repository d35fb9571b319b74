"""Which person of the gallery each row of a list is: by reference first, and then by name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from station.app.importing.staff_list import Row
from station.core.phrases import few
from station.gallery.names import folded, searchable
from station.gallery.records import Person
from station.gallery.store import Gallery

T = TypeVar("T")

ERASED = "someone with this name or reference was erased here, or merged into another entry"


def without_repeats(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """The rows, each only once, and a line about each repeat. Namesakes may be two people."""
    first: dict[Row, Row] = {}
    repeats = []
    for row in rows:
        same = first.setdefault(replace(row, line=0) if row.reference else row, row)
        repeats += [] if same is row else [f"{row.label}: it repeats line {same.line}"]
    return list(first.values()), repeats


def match_rows(
    gallery: Gallery, rows: Sequence[Row], *, bring_back_removed: bool
) -> list[tuple[Row, Person | None]]:
    """Each row with its person, or None for someone new. An unsafe row gets a `fault` instead."""
    with gallery.transaction(write=False):
        people = gallery.people()
        # Someone with neither samples nor arrivals is only a row, which a list may freely rewrite.
        only_listed = gallery.without_samples() - gallery.last_seen().keys()
    faults = {row: row.fault for row in rows if row.fault}
    found: dict[Row, Person] = {}

    def was_removed(*, name: str = "", reference: str = "") -> bool:
        return not bring_back_removed and gallery.was_removed(name=name, reference=reference)

    holders = _grouped(people, lambda person: folded(person.reference))
    by_reference = _grouped(rows, lambda row: folded(row.reference))
    by_name = _grouped(people, lambda person: _spaced(person.name))
    for reference, sharing in by_reference.items():
        row, *others = sharing
        own = holders.get(reference, [])
        own = [p for p in own if _spaced(p.name) == _spaced(row.name)] or own
        if others:
            fault = f"{_lines(sharing)} have the same reference"
            _refuse(faults, sharing, fault)
        elif len(own) > 1:
            faults.setdefault(row, f"{_people(own)} have this reference; settle that first")
        elif own and own[0].id not in only_listed and not _may_be_renamed(own[0], row.name):
            fault = f"{_people(own)} has this reference; if that is the same person, rename them"
            faults.setdefault(row, fault)
        elif own:
            found[row] = own[0]
        elif was_removed(reference=row.reference):
            faults.setdefault(row, ERASED)

    # Whoever has a reference that is in the list belongs to that row, and to no namesake's.
    unmatched = (row for row in rows if row not in faults and row not in found)
    for name, sharing in _grouped(unmatched, lambda row: _spaced(row.name)).items():
        free = [p for p in by_name.get(name, []) if folded(p.reference) not in by_reference]
        bare = [row for row in sharing if not row.reference]
        if len(free) > 1:
            _refuse(faults, sharing, f"{_people(free)} have this name; give each a reference")
        elif free and len(sharing) > 1:
            _refuse(faults, sharing, f"{_lines(sharing)} could each be {_people(free)}")
        elif free and _has_another_reference(free[0], sharing[0]) and free[0].id not in only_listed:
            faults[sharing[0]] = (
                f"{_people(free)} has the reference {free[0].reference}; change it if that is "
                "the same person, or else list both"
            )
        elif free:
            found[sharing[0]] = free[0]
        elif was_removed(name=name):
            _refuse(faults, sharing, ERASED)
        elif len(bare) > 1:
            _refuse(faults, bare, f"{_lines(bare)} have the same name; give each a reference")
    return [
        (replace(row, fault=faults[row]), None) if row in faults else (row, found.get(row))
        for row in rows
    ]


def edits_for(person: Person, row: Row) -> dict[str, str | bool]:
    """The fields of `person` that the row changes, with their new values. It blanks none."""
    edits: dict[str, str | bool] = {}
    if row.name != " ".join(person.name.split()):
        edits["name"] = row.name
    if row.reference and (not person.reference or _has_another_reference(person, row)):
        edits["reference"] = row.reference
    # Lines that the operator has added stay for as long as the list's own are unchanged.
    if not {*map(str.strip, row.notes.splitlines())} <= {
        *map(str.strip, person.notes.splitlines())
    }:
        edits["notes"] = row.notes
    if row.active not in (None, person.active):
        edits["active"] = not person.active
    return edits


def _has_another_reference(person: Person, row: Row) -> bool:
    """Whether the row's reference differs from theirs by more than lost leading zeros."""
    own, listed = folded(person.reference), folded(row.reference)
    return bool(own and listed) and listed not in (own, own.lstrip("0"))


def _may_be_renamed(person: Person, name: str) -> bool:
    """Whether `name` is theirs, only written otherwise or with a word more or less.

    A name that is merely alike may be that of a colleague who was given their badge.
    """
    old, new = (re.findall(r"\w+", searchable(text)) for text in (person.name, name))
    return (
        folded(person.name) == folded(person.reference)
        or "".join(old) == "".join(new)
        or {*old} <= {*new}
        or {*new} <= {*old}
    )


def _refuse(faults: dict[Row, str], rows: Iterable[Row], fault: str) -> None:
    for row in rows:
        faults.setdefault(row, fault)


def _grouped(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        if value := key(item):
            groups[value].append(item)
    return dict(groups)


def _spaced(name: str) -> str:
    return " ".join(folded(name).split())


def _lines(rows: Sequence[Row]) -> str:
    return "lines " + few([str(row.line) for row in rows[:4]], len(rows))


def _people(people: Sequence[Person]) -> str:
    return few([f"{person.name} (ID {person.id})" for person in people[:4]], len(people))
