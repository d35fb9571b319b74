"""Row numbers. They are counted in a table, so that they move whole between databases."""

from sqlalchemy import Table, bindparam

from station.gallery.database import Database
from station.gallery.tables import FORMAT, counters, metadata, shelf

_ADVANCE = (
    counters.update()
    .where(counters.c.name == bindparam("table"))
    .values(value=counters.c.value + bindparam("count"))
    .returning(counters.c.value)
)


def start(database: Database) -> None:
    """Fill the counters of a new gallery."""
    numbered = [name for name, table in metadata.tables.items() if "id" in table.c]
    values = dict.fromkeys([*numbered, shelf.name], 0) | {"format": FORMAT}
    database.insert(counters, *({"name": name, "value": value} for name, value in values.items()))


def take(database: Database, table: Table, count: int = 1) -> range:
    """`count` numbers that `table` has never used. Needs a transaction."""
    end = database.value(_ADVANCE, {"table": table.name, "count": count}) + 1
    return range(end - count, end)


def last(database: Database, table: Table) -> int:
    """The highest number that `table` has used, or 0."""
    return int(database.select(counters, name=table.name)[0].value)


def skip_to(database: Database, table: Table, number: int) -> None:
    """Never give out `number` or any below it. Needs a transaction."""
    take(database, table, max(0, number - last(database, table)))
