"""Tells which column of a list is the probe and which the person, where no header says."""

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations

import numpy as np

from station.core.biometrics import Array
from station.evaluation.scores.cells import UnreadableError
from station.evaluation.scores.listing import ADVICE, Column, Listing, Role

Pair = tuple[str, str]
"""A probe, and a template of the same person."""
BOB = (
    (Role.PERSON, Role.WHOSE, Role.PROBE),
    (Role.PERSON, Role.TEMPLATE, Role.WHOSE, Role.PROBE),
)
"""The labels of bob's four-column and five-column files."""
UNRELATED = (
    "does not say whose each probe is. Give its file of true pairs too, or call each probe "
    "by its person's name, or add a column called probe_subject_id."
)


def joined(*columns: Column) -> Array:
    """(lines,) codes from 0, equal where all of `columns` are."""
    codes = columns[0].codes
    for column in columns[1:]:
        both = codes.astype(np.int64) * len(column.labels) + column.codes
        codes = np.unique(both, return_inverse=True)[1]
    return codes


def find_roles(listing: Listing, pairs: Sequence[Pair]) -> dict[Role, int]:
    """The place of each role that `listing` has, given the true `pairs`, if any.

    Raises:
        UnreadableError: If its columns can be read in several ways, or in none.
    """
    if len(listing.places) > 1:
        return dict(listing.places)
    columns = {place: own.caseless() for place, own in listing.columns.items()}
    columns = {place: own for place, own in columns.items() if len(own.labels) > 1}
    labels = {place: {x.casefold() for x in own.labels} for place, own in columns.items()}
    found = _as_bob(columns, labels) or _by_pairs(labels, pairs) or _by_labels(columns, labels)
    if spare := set(listing.rival_scores) - set(found.values()):
        raise UnreadableError(
            f"could have its scores in column {min(spare) + 1} or "
            f"{listing.places[Role.SCORE] + 1}. {ADVICE}"
        )
    return {**found, **listing.places}


def _settles(one: Column, other: Column) -> bool:
    """Whether each label of `one` comes with a single label of `other`, and on several lines."""
    seen = np.empty(len(one.labels), np.int32)
    seen[one.codes] = other.codes
    return len(seen) < len(one.codes) and bool((seen[one.codes] == other.codes).all())


def _as_bob(columns: Mapping[int, Column], labels: Mapping[int, set[str]]) -> dict[Role, int]:
    for order in BOB:
        if list(columns)[: len(order)] == list(range(len(order))):
            at = {role: place for place, role in enumerate(order)}
            probe, whose, person = (at[role] for role in (Role.PROBE, Role.WHOSE, Role.PERSON))
            if (
                labels[whose] & labels[person]
                and _settles(columns[probe], columns[whose])
                and not _settles(columns[probe], columns[person])
                and _settles(columns[at.get(Role.TEMPLATE, person)], columns[person])
            ):
                return at
    return {}


def _by_pairs(labels: Mapping[int, set[str]], pairs: Sequence[Pair]) -> dict[Role, int]:
    """The two columns in which the most of the true pairs are found."""
    caseless = [(probe.casefold(), template.casefold()) for probe, template in pairs]
    found = {
        (i, j): sum(probe in labels[i] and template in labels[j] for probe, template in caseless)
        for i, j in permutations(labels, 2)
    }
    if not any(found.values()):
        return {}
    i, j = max(found, key=found.__getitem__)
    # One of the two files is back to front. Every probe has a true pair, but not every template.
    if i > j:
        probes, templates = map(set, zip(*caseless, strict=True))
        if (labels[i] <= probes) == (labels[j] <= templates):
            raise UnreadableError(
                "and its true pairs have their columns in opposite orders, so either could be "
                f"the probe. {ADVICE}"
            )
        i, j = (i, j) if labels[i] <= probes else (j, i)
    return {Role.PROBE: i, Role.TEMPLATE: j}


def _by_labels(columns: Mapping[int, Column], labels: Mapping[int, set[str]]) -> dict[Role, int]:
    """The two columns that name the same people. The probe's own name tells them apart."""
    linked = [
        (i, j)
        for i, j in combinations(columns, 2)
        if len(labels[i] & labels[j]) > 1
        if not (_settles(columns[i], columns[j]) or _settles(columns[j], columns[i]))
    ]
    if not linked:
        raise UnreadableError(UNRELATED)
    if len(linked) > 1:
        one, other = (f"{i + 1} and {j + 1}" for i, j in linked[:2])
        raise UnreadableError(f"could name its people in columns {one}, or {other}. {ADVICE}")
    (sides,) = linked
    names = [
        (place, side)
        for place in columns.keys() - sides
        for side in sides
        if _settles(columns[place], columns[side])
    ]
    if not names:
        return {Role.PROBE: sides[0], Role.PERSON: sides[1]}
    if len({side for _, side in names}) > 1:
        raise UnreadableError(
            f"could say whose each probe is in column {sides[0] + 1} or {sides[1] + 1}. {ADVICE}"
        )
    probe, whose = max(names, key=lambda name: len(labels[name[0]]))
    return {Role.PROBE: probe, Role.WHOSE: whose, Role.PERSON: sum(sides) - whose}
