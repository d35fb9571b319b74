"""Marks of what was erased, so that a restore or an import does not bring it back.

A mark is 16 bytes: the UUID of a person or a sample, or a hash of a take's digest, of a name or
of a reference. A hash cannot be read, though whoever has the key can test a guess against it.
"""

import hashlib
from collections.abc import Iterable

from sqlalchemy import bindparam, exists, select

from station.gallery.database import Database
from station.gallery.names import folded
from station.gallery.tables import tombstones

_TOKEN = bindparam("mark", type_=tombstones.c.token.type)
_ADD = tombstones.insert().from_select(
    ["token"], select(_TOKEN).where(~exists().where(tombstones.c.token == _TOKEN))
)


def of_take(take: str) -> bytes:
    """The mark of a take, from its digest."""
    return hashlib.sha256(b"take" + take.encode()).digest()[:16]


def of_name(name: str) -> bytes:
    """The mark of a person's name, in any case and however it is spaced."""
    return hashlib.sha256(b"name" + "".join(folded(name).split()).encode()).digest()[:16]


def of_reference(reference: str) -> bytes:
    """The mark of a person's reference, in any case."""
    return hashlib.sha256(b"reference" + folded(reference).encode()).digest()[:16]


def add(database: Database, marks: Iterable[bytes]) -> None:
    """Keep those of `marks` that are new. Needs a transaction."""
    if rows := [{"mark": database.cipher.token(mark)} for mark in marks]:
        database.run(_ADD, rows)


def has(database: Database, mark: bytes) -> bool:
    """Whether what `mark` stands for was erased."""
    return bool(database.select(tombstones, token=database.cipher.token(mark)))


def every(database: Database) -> list[bytes]:
    """All the marks."""
    return [database.cipher.value_of(row.token) for row in database.select(tombstones)]
