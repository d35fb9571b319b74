"""The cache of templates, by recognizer name. Functions that write need a transaction."""

import time
from collections.abc import Collection, Mapping

from sqlalchemy import bindparam, exists, func, select

from station.core.biometrics import Array
from station.gallery import changes, counters, shelf, tables
from station.gallery.codec import layout_of, template_reader
from station.gallery.database import IDS_AT_ONCE, Database, lengthy
from station.gallery.tables import people, recognizers, templates

UNUSED_DAYS = 90
"""Templates are dropped once no program has started with their recognizer for this long."""

_DAY = 86_400

_NAMED = templates.c.recognizer == (
    select(recognizers.c.id).where(recognizers.c.name == bindparam("name")).scalar_subquery()
)
_ALL = (
    select(templates.c.person, templates.c.array_layout, tables.shelf.c.content)
    .join_from(templates, tables.shelf, templates.c.slot == tables.shelf.c.slot)
    .where(_NAMED)
    .order_by(templates.c.person)
)
_CHOSEN = _ALL.where(templates.c.person.in_(bindparam("ids", expanding=True)))
_SHORTFALL = select(
    select(func.count()).select_from(people).scalar_subquery()
    - select(func.count()).select_from(templates).where(_NAMED).scalar_subquery()
)
_LACKING = select(people.c.id).where(
    ~exists().where(_NAMED, templates.c.person == people.c.id),
    exists().where(tables.samples.c.person == people.c.id),
)


def store(database: Database, person_id: int, arrays: Mapping[str, Array]) -> None:
    """Add or replace a person's templates, given by recognizer name."""
    old = {row.recognizer: row.slot for row in database.select(templates, person=person_id)}
    for name, array in arrays.items():
        recognizer, layout = _register(database, name), layout_of(array)
        if recognizer in old:
            shelf.erase(database, [old[recognizer]])
            database.delete(templates, recognizer=recognizer, person=person_id)
        context = None if database.is_trusted else context_of(name, person_id, layout)
        slot = shelf.put(database, name.partition("/")[0], array.tobytes(), context)
        row = {"recognizer": recognizer, "person": person_id, "array_layout": layout, "slot": slot}
        database.insert(templates, row)
    changes.mark(database, person_id)


def load(database: Database, name: str, ids: Collection[int] | None) -> dict[int, Array]:
    """One recognizer's templates in order of person ID: of `ids`, or of everyone for None."""
    if ids is not None and len(ids) > IDS_AT_ONCE:
        chosen = set(ids)
        return {person: t for person, t in load(database, name, None).items() if person in chosen}
    query, values = (lengthy(_ALL), {}) if ids is None else (_CHOSEN, {"ids": list(map(int, ids))})
    rows = database.tuples(query, {"name": name, **values})
    if not database.is_trusted:
        unseal = database.cipher.unseal
        rows = [(id, form, unseal(sealed, context_of(name, id, form))) for id, form, sealed in rows]
    return {person: template_reader(layout)(content) for person, layout, content in rows}


def lacking(database: Database, names: Collection[str]) -> list[int]:
    """The IDs of the people who have no template for some of these recognizers.

    Someone with no samples needs none, and so takes no part in a search.
    """
    short = [name for name in names if database.value(_SHORTFALL, {"name": name})]
    return sorted(
        {id for name in short for id in database.column(lengthy(_LACKING), {"name": name})}
    )


def drop_person(database: Database, person_id: int) -> None:
    """Erase a person's templates, so that they are built again."""
    if slots := [row.slot for row in database.select(templates, person=person_id)]:
        shelf.erase(database, slots)
        database.delete(templates, person=person_id)
    changes.mark(database, person_id)


def prune(database: Database, current: Collection[str]) -> None:
    """Note that `current` are in use, and erase the templates of recognizers long unused.

    It makes its own transactions, and on most days it writes nothing.
    """
    for known in database.select(recognizers):
        idle_days = (time.time() - known.used_at) / _DAY
        if known.name in current and idle_days > 1:
            with database.transaction():
                _register(database, known.name)
        elif known.name not in current and idle_days > UNUSED_DAYS:
            with database.transaction():
                rows = database.select(templates, recognizer=known.id)
                # Unless another program has taken it up meanwhile.
                if database.delete(recognizers, id=known.id, used_at=known.used_at):
                    shelf.erase(database, [row.slot for row in rows])
                    for row in rows:
                        changes.mark(database, row.person)


def context_of(name: str, person_id: int, layout: str) -> str:
    """What a sealed template is bound to."""
    return f"template {name} {person_id} {layout}"


def _register(database: Database, name: str) -> int:
    """A recognizer's number. Its time of last use is kept to within a day."""
    now = time.time()
    for known in database.select(recognizers, name=name):
        if now - known.used_at > _DAY:
            database.update(recognizers, {"id": known.id}, used_at=now)
        return int(known.id)
    [number] = counters.take(database, recognizers)
    database.insert(recognizers, {"id": number, "name": name, "used_at": now})
    return number
