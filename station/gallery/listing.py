"""Finding attempts among millions.

The table is read through its indexes, a short run of rows at a time, and no transaction is held
between runs. So the first rows come at once, and a long search never keeps a visitor waiting.
"""

import heapq
import math
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Executable, bindparam, exists, select, tuple_

from station.core.progress import Progress, silent
from station.gallery import people, tables
from station.gallery.attempts import unseal
from station.gallery.database import Database, lengthy
from station.gallery.names import searchable
from station.gallery.records import Sort, is_arrival
from station.gallery.tables import attempts

_FIRST_RUN, _LONGEST_RUN = 64, 4096
_FEW_PEOPLE = 50
"""Up to this many are looked up one by one. With more, the whole period is read and sifted."""


class Row(NamedTuple):
    """The columns that attempts are chosen and sorted by. Rows compare by time."""

    at: float
    id: int
    person: int | None
    decision: str
    disputed: bool
    source: str | None
    desk: str
    score: float | None


_KEYS: dict[Sort, Callable[[Row], Any]] = {
    Sort.OUTCOME: lambda row: "disputed" if row.disputed else row.decision,
    Sort.SOURCE: lambda row: row.source or "",
    Sort.DESK: lambda row: row.desk.casefold(),
    Sort.SCORE: lambda row: -math.inf if row.score is None else row.score,
}


@dataclass(frozen=True)
class Selection:
    """Which attempts are wanted. Times are seconds since 1970, and `end` is not included."""

    start: float = 0.0
    end: float = math.inf
    people: Collection[int] | None = None
    """The IDs of those whom they name. None for every attempt, even one that names nobody."""
    arrivals_only: bool = False

    def has(self, row: Row) -> bool:
        if self.people is not None and row.person not in self.people:
            return False
        return not self.arrivals_only or is_arrival(
            row.person, row.decision, row.source, row.disputed
        )


def ids(
    database: Database, wanted: Selection, sort: Sort, descending: bool, progress: Progress
) -> Iterator[int]:
    """The IDs of the attempts, in order. Among equals the newest comes first."""
    if sort is Sort.TIME:
        return (row.id for row in by_time(database, wanted, descending, progress))
    if sort is Sort.PERSON:
        return (row.id for row in _by_person(database, wanted, descending, progress))
    # No index serves the other orders, so all that is wanted is read before the first is known.
    found, keys, shared = array("q"), [], dict[Any, Any]()
    for row in by_time(database, wanted, True, progress):
        key = _KEYS[sort](row)
        found.append(row.id)
        keys.append(key if sort is Sort.SCORE else shared.setdefault(key, key))
    order = sorted(range(len(found)), key=keys.__getitem__, reverse=descending)
    return iter(array("q", (found[place] for place in order)))


def by_time(
    database: Database, wanted: Selection, descending: bool, progress: Progress = silent
) -> Iterator[Row]:
    """The attempts in order of time."""
    rows: Iterable[Row]
    if wanted.people is None or len(wanted.people) > _FEW_PEOPLE:
        rows = _read(database, wanted, descending, progress)
    else:
        each = (_read(database, wanted, descending, progress, person=id) for id in wanted.people)
        rows = heapq.merge(*each, reverse=descending)
    return filter(wanted.has, rows)


def _by_person(
    database: Database, wanted: Selection, descending: bool, progress: Progress
) -> Iterator[Row]:
    """Names are sealed, so the database cannot sort by them. Attempts without one come last."""
    c, id = attempts.c, tables.people.c.id
    has_any = exists().where(c.person == id, c.at >= wanted.start, c.at < wanted.end)
    named = people.among(database, database.column(lengthy(select(id).where(has_any))))
    everyone = sorted(named, key=lambda person: searchable(person.name))
    owners = [*(person.id for person in everyone[:: -1 if descending else 1]), None]
    chosen = (id for id in owners if wanted.people is None or id in wanted.people)
    each = (_read(database, wanted, True, progress, person=id) for id in chosen)
    return filter(wanted.has, chain.from_iterable(each))


def _read(
    database: Database, wanted: Selection, descending: bool, progress: Progress, **whose: int | None
) -> Iterator[Row]:
    """The rows of the period. With `person=`, only those of that ID, or for None of nobody."""
    query = _run_query(descending, bool(whose), whose.get("person") is None, database.is_trusted)
    at, bound = (wanted.end, wanted.start) if descending else (wanted.start, wanted.end)
    id, size = 0, _FIRST_RUN
    while True:
        progress("Reading the history", 0, 0)
        run = database.tuples(query, {"at": at, "id": id, "bound": bound, "size": size, **whose})
        if not database.is_trusted:
            run = [_unsealed(database, row) for row in run]
        yield from map(Row._make, run)
        if len(run) < size:
            return
        (at, id), size = run[-1][:2], min(2 * size, _LONGEST_RUN)


def _unsealed(database: Database, row: tuple[Any, ...]) -> Row:
    a = unseal(database, row)
    return Row(a.at, row[0], row[1], a.decision, a.disputed, a.source, a.desk, a.score)


@cache
def _run_query(descending: bool, by_person: bool, of_nobody: bool, is_clear: bool) -> Executable:
    """The next `size` rows after the one with this `at` and `id`, as far as the time `bound`."""
    c = attempts.c
    query = select(*((c[name] for name in Row._fields) if is_clear else c)).limit(bindparam("size"))
    if by_person:
        query = query.where(c.person.is_(None) if of_nobody else c.person == bindparam("person"))
    place, last = tuple_(c.at, c.id), tuple_(bindparam("at"), bindparam("id"))
    if descending:
        query = query.where(place < last, c.at >= bindparam("bound"))
        return query.order_by(c.at.desc(), c.id.desc())
    return query.where(place > last, c.at < bindparam("bound")).order_by(c.at, c.id)
