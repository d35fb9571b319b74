"""Move a gallery from its folder to a server, or back. It keeps its key and every ID.

The copy is one transaction, and the original is emptied only after that has been committed. So
wherever a move is interrupted, a whole gallery remains, and the same move can be made again.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Table, func, select, tuple_
from sqlalchemy.schema import CreateTable, DropTable

from station.core.progress import Progress, silent
from station.errors import GalleryError
from station.gallery import (
    attempts,
    audit,
    changes,
    counters,
    keys,
    opening,
    seals,
    shelf,
    tables,
    templates,
)
from station.gallery.codec import template_reader
from station.gallery.database import Database
from station.gallery.keys import DATABASE_NAME, Key
from station.gallery.location import Location, Server, Where, locate, title_of
from station.gallery.sealing import Cipher
from station.gallery.sqlcipher import SqlCipher
from station.gallery.store import Gallery

_ROWS_AT_ONCE = 2000
_SLOTS_AT_ONCE = 250
"""Fewer, since a slot may hold a long recording."""


def move(gallery: Gallery, to: Where, *, progress: Progress = silent) -> int:
    """Move a gallery, and return the number of its people. Close it afterwards.

    Other programs cannot change it meanwhile. All that stays behind is a note, so that they get a
    `MovedError` and do not start an empty gallery there.

    Args:
        gallery: One in a folder, or one on a server.
        to: For the first a server's address, and for the second a folder. It may hold such a
            note, but no gallery.
        progress: Told how far the work has come. It may raise, to cancel.
    """
    source, origin, destination = gallery.database, gallery.location, locate(to)
    if origin is None or isinstance(origin, Server) == isinstance(destination, Server):
        raise GalleryError("A gallery moves from its folder to a server, or back to a folder.")
    key = Key.parse(gallery.recovery_key())
    with source.unhurried():
        counters.take(source, tables.people, 0)  # One that cannot be emptied is refused now.
        with closing(_open(destination, key, origin)) as target, target.unhurried():
            target.cipher = Cipher(key.secret)
            if (names := target.table_names()) <= {tables.moved.name}:
                if names:
                    target.run(DropTable(tables.moved))
                _copy(source, target, key, progress)
            elif not _has_key(target, key):
                raise _occupied(destination)
            if _summary(target) != _summary(source):
                raise GalleryError(
                    f"{target.title} is a copy of this one, but they differ, so nothing was moved; "
                    "delete the one that is out of date, or choose another place."
                )
        count = _count(source, tables.people)
        for table in reversed(opening.tables_of(source)):
            source.run(DropTable(table))
        _leave_note(source, destination)
    if isinstance(origin, Path):
        with suppress(GalleryError):  # It only gives back the room.
            source.run("VACUUM")
    return count


def _open(location: Location, key: Key, origin: Location) -> Database:
    """The database there. A new file starts as a note, so that nobody opens it half filled."""
    if isinstance(location, Server):
        return opening.connect(location)
    opening.create_file(location, key, lambda new: _leave_note(new, origin))
    if keys.label_of(location) != key.label:
        raise _occupied(location)
    return SqlCipher(location / DATABASE_NAME, key.raw, title=title_of(location))


def _has_key(database: Database, key: Key) -> bool:
    """Whether it holds this very gallery, as after a move that was stopped near its end."""
    if database.is_trusted:
        return tables.counters.name in database.table_names()  # The key has opened the file.
    is_gallery = tables.key_label.name in database.table_names()
    return is_gallery and bool(database.select(tables.key_label, label=key.label))


def _occupied(location: Location) -> GalleryError:
    kind = "database" if isinstance(location, Server) else "folder"
    return GalleryError(
        f"{location} holds another gallery or other data; choose an empty {kind}. "
        "Nothing was moved."
    )


def _leave_note(database: Database, location: Location) -> None:
    database.run(CreateTable(tables.moved))
    # A folder's path may hold someone's name, which a server is not to learn.
    words = str(location) if isinstance(location, Server) else "a folder on one computer"
    database.insert(tables.moved, {"destination": words})


def _summary(database: Database) -> list[object]:
    """Differs between two copies of a gallery if a row is missing, or either has been changed."""
    logs = (tables.attempts, tables.audit)
    return [
        dict(database.tuples(select(tables.counters))),
        changes.revision(database),
        *(database.value(select(log.c.uuid).order_by(log.c.id.desc()).limit(1)) for log in logs),
        # Merely running a gallery may add a note among its settings.
        *(_count(database, t) for t in tables.metadata.sorted_tables if t is not tables.settings),
    ]


def _count(database: Database, table: Table) -> int:
    return int(database.value(select(func.count()).select_from(table)))


def _copy(source: Database, target: Database, key: Key, progress: Progress) -> None:
    seals.check(source, None)
    opening.create_tables(target)
    target.delete(tables.counters)
    converters = _converters(source, target)
    done, total = 0, sum(_count(source, table) for table in tables.metadata.sorted_tables)
    for table in tables.metadata.sorted_tables:
        convert = converters.get(table, lambda row: row._asdict())
        for rows in _pages(source, table):
            progress("Moving the gallery", done, total)
            target.insert(table, *map(convert, rows))
            done += len(rows)
    if not target.is_trusted:
        target.insert(tables.key_label, {"label": key.label})
        seals.add(target, target.column(select(tables.people.c.id)))
        # The server plans its queries by this, and would not measure the tables for a minute.
        target.run(f"ANALYZE {', '.join(table.name for table in opening.tables_of(target))}")
    progress("Moving the gallery", total, total)


def _pages(database: Database, table: Table) -> Iterator[list[Any]]:
    """The rows in order of their key."""
    key = list(table.primary_key)
    size = _SLOTS_AT_ONCE if table is tables.shelf else _ROWS_AT_ONCE
    query = first = select(table).order_by(*key).limit(size)
    while rows := database.rows(query):
        yield rows
        query = first.where(tuple_(*key) > tuple(rows[-1]._mapping[column] for column in key))


def _converters(
    source: Database, target: Database
) -> dict[Table, Callable[[Any], Mapping[str, object]]]:
    """For the tables of which a server gets more sealed than a file does."""
    names = {row.id: row.name for row in source.select(tables.recognizers)}
    owners = {
        slot: (names[recognizer], person, layout)
        for recognizer, person, layout, slot in source.tuples(select(tables.templates))
    }

    def slot(row: Any) -> Mapping[str, object]:
        number, kind, content = row
        if owner := owners.get(number):
            context = templates.context_of(*owner)
            padded = content if source.is_trusted else source.cipher.unseal(content, context)
            bare = template_reader(owner[-1])(padded).tobytes()
            content = shelf.packed(target, bare, None if target.is_trusted else context)
        return {"slot": number, "kind": kind, "content": content}

    return {
        tables.shelf: slot,
        tables.attempts: lambda r: attempts.to_row(
            target, r.id, r.person, attempts.unseal(source, r)
        ),
        tables.audit: lambda row: audit.to_row(target, row.id, audit.unseal(source, row)),
    }
