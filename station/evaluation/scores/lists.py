"""Makes a matrix of a list of scores, as pyeer reads them and bob writes them."""

from collections.abc import Sequence

import numpy as np

from station.core.biometrics import Array
from station.evaluation.scores.cells import UnreadableError
from station.evaluation.scores.listing import Column, Listing, Role
from station.evaluation.scores.matrix import Matrix, check_size
from station.evaluation.scores.roles import UNRELATED, Pair, find_roles, joined


def true_pairs(listing: Listing, scored: Sequence[Listing]) -> list[Pair]:
    """The pairs in `listing`, a file with no scores that belongs to the lists `scored`.

    Raises:
        UnreadableError: If it names nothing that they have.
    """
    known = {x.casefold() for own in scored for c in own.columns.values() for x in c.labels}
    shared = {p: sum(x.casefold() in known for x in c.labels) for p, c in listing.columns.items()}
    if len(places := [place for place in shared if shared[place]]) < 2:
        raise UnreadableError(
            "has no column of scores. Nor is it the true pairs of a list of scores given with it."
        )
    if named := listing.places:
        places = [
            named.get(Role.PROBE, named.get(Role.WHOSE, 0)),
            named.get(Role.TEMPLATE, named.get(Role.PERSON, 1)),
        ]
    else:
        places = sorted(sorted(places, key=lambda place: -shared[place])[:2])
    probes, templates = (_filled(listing, place) for place in places)
    return [(probes.at(line), templates.at(line)) for line in range(len(listing.lines))]


def as_matrix(name: str, listing: Listing, scores: Array, pairs: Sequence[Pair]) -> Matrix:
    """Arrange a list of scores as a matrix.

    Args:
        name: What to call it.
        listing: The lines of the file.
        scores: The score on each line.
        pairs: The true pairs. They say who is who, unless the list itself does.

    Raises:
        UnreadableError: If it is unclear who is who, or a pair has two scores.
    """
    places = find_roles(listing, pairs)
    exact = {role: _filled(listing, at) for role, at in places.items() if role is not Role.SCORE}
    columns = {role: column.caseless() for role, column in exact.items()}
    # Labels that differ in case alone are two people's only if that keeps two pairs apart.
    if any(len(exact[role].labels) > len(own.labels) for role, own in columns.items()):
        columns = max(columns, exact, key=lambda own: joined(*own.values()).max())
    probe = columns.get(Role.PROBE) or columns[Role.WHOSE]
    template = columns.get(Role.TEMPLATE) or columns[Role.PERSON]
    whose, person = columns.get(Role.WHOSE, probe), columns.get(Role.PERSON, template)
    if pairs and Role.WHOSE not in columns:
        whose, person = _people(probe, template, person, pairs)
    if {x.casefold() for x in whose.labels}.isdisjoint(x.casefold() for x in person.labels):
        raise UnreadableError(UNRELATED)

    rows, across = joined(whose, probe), joined(person, template)
    order, turns, is_copy = _turns(rows.astype(np.int64) * (across.max() + 1) + across, scores)
    # Four columns have no name for a template, so there a person's several repeat the pair.
    unnamed = {Role.PROBE, Role.WHOSE} <= columns.keys() and Role.TEMPLATE not in columns
    once, twice = (np.bincount(across[order], turns == turn) for turn in (0, 1))
    fits = (turns == 0) | (unnamed & (2 * twice > once)[across[order]])
    if len(odd := order[~fits & ~is_copy]):
        same = (rows == rows[odd[0]]) & (across == across[odd[0]])
        same[odd[0]] = False
        lines = sorted(listing.lines[[odd[0], np.argmax(same & (scores != scores[odd[0]]))]])
        raise UnreadableError(
            f"has two scores for {probe.at(odd[0])!r} with {template.at(odd[0])!r}, in lines "
            f"{lines[0]} and {lines[1]}. Remove one, or give each probe "
            "and each template a name of its own."
        )
    kept, turns = order[fits], turns[fits]
    rows, across = rows[kept], across[kept].astype(np.int64) * (turns.max() + 1) + turns
    _, of_column, across = np.unique(across, return_index=True, return_inverse=True)
    _, of_row, rows = np.unique(rows, return_index=True, return_inverse=True)
    check_size(name, len(of_row), len(of_column), len(kept))
    grid = np.full((len(of_row), len(of_column)), np.nan)
    compared = np.zeros(grid.shape, bool)
    grid[rows, across], compared[rows, across] = scores[kept], True
    return Matrix(
        name,
        tuple(map(whose.at, kept[of_row])),
        tuple(map(person.at, kept[of_column])),
        grid,
        probes=tuple(map(probe.at, kept[of_row])),
        compared=compared,
        layout="lines of " + ", ".join(sorted(places, key=places.__getitem__)),
    )


def _filled(listing: Listing, place: int) -> Column:
    column = listing.columns[place]
    if "" in column.labels:
        line = listing.lines[np.argmax(column.codes == column.labels.index(""))]
        raise UnreadableError(f"has no label in column {place + 1} of line {line}.")
    return column


def _people(
    probe: Column, template: Column, person: Column, pairs: Sequence[Pair]
) -> tuple[Column, Column]:
    """Whose each line's probe and template are. One probe's true templates are one person's."""
    from scipy.cluster.hierarchy import DisjointSet  # Slow to import, and the lab seldom needs it.

    has_cases = any(len(c.caseless().labels) < len(c.labels) for c in (probe, template))
    key = str if has_cases else str.casefold
    same, own = DisjointSet(map(key, template.labels)), dict[str, str]()
    spelled = {key(name): name for name in template.labels}
    for query, mate in pairs:
        same.add(key(mate))
        same.merge(own.setdefault(key(query), key(mate)), key(mate))
        spelled.setdefault(key(mate), mate)
    if person is not template:  # The list says whose each template is.
        lines = np.unique(template.codes, return_index=True)[1]
        names = {same[key(template.at(line))]: person.at(line) for line in lines}
    else:
        names = {same[least := min(group)]: spelled[least] for group in same.subsets()}
        person = Column.of([names[same[key(x)]] for x in template.labels], template.codes)
    # A stranger's probe may be called the same as a template, as where both are numbered.
    taken = {name.casefold() for name in person.labels}
    whose = [names.get(same[own[key(x)]]) if key(x) in own else None for x in probe.labels]
    strangers = (f"{x} (stranger)" if x.casefold() in taken else x for x in probe.labels)
    labels = [name or stranger for name, stranger in zip(whose, strangers, strict=True)]
    return Column.of(labels, probe.codes), person


def _turns(cells: Array, scores: Array) -> tuple[Array, Array, Array]:
    """The lines by cell, each one's turn in its cell from 0, and whether it copies the last."""
    order = np.lexsort((scores, cells))
    cells, scores = cells[order], np.nan_to_num(scores[order], nan=np.inf)
    is_copy = np.r_[False, (cells[1:] == cells[:-1]) & (scores[1:] == scores[:-1])]
    return order, np.arange(len(cells)) - np.searchsorted(cells, cells), is_copy
