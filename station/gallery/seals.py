"""On a server, a seal over each person's clear columns, so that none can be altered unnoticed.

They are the lookups of their name and reference, whether they have a consent, and the UUID and edit
times by which a restore merges. A file needs no seals, as SQLCipher authenticates every page.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import bindparam, select

from station.gallery.database import Database
from station.gallery.sealing import row_context
from station.gallery.tables import changes, edits, people, seals

_ALL = (
    select(seals.c.seal, people, changes.c.uuid, edits)
    .outerjoin_from(people, seals)
    .outerjoin(edits)
    .outerjoin(changes, changes.c.person == people.c.id)
)
_ONE = _ALL.where(people.c.id == bindparam("id"))
_RANGE = _ALL.where(people.c.id.between(bindparam("first"), bindparam("last")))


def add(database: Database, ids: Collection[int]) -> None:
    """Seal new people, whose IDs leave out nobody between them. Needs a transaction."""
    if ids and not database.is_trusted:
        rows = database.tuples(_RANGE, {"first": min(ids), "last": max(ids)})
        database.insert(seals, *({"person": row[1], "seal": _seal(database, row)} for row in rows))


def renew(database: Database, person_id: int) -> None:
    """Seal a person's columns after a change. Needs the transaction in which they were checked."""
    if not database.is_trusted:
        [row] = database.tuples(_ONE, {"id": person_id})
        database.update(seals, {"person": person_id}, seal=_seal(database, row))


def check(database: Database, person_id: int | None) -> None:
    """Raise `GalleryError` if the columns of this person, or for None of anyone, were altered."""
    if not database.is_trusted:
        for seal, *columns in database.tuples(
            _ALL if person_id is None else _ONE, {"id": person_id}
        ):
            database.cipher.unseal(seal or b"", row_context("person", *columns))


def _seal(database: Database, row: Any) -> bytes:
    return database.cipher.seal(b"", row_context("person", *row[1:]))
