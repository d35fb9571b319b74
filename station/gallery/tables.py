"""The tables of gallery format 2, the same on SQLite and on PostgreSQL.

Nothing personal is in the clear. A `slot` column points to bytes on the shelf, and other columns
that hold sealed bytes say so. On a server, most columns of `attempts` and `audit` are blank, and
their values are sealed too. Times are seconds since 1970. A released table never changes: that
takes a new format, with a migration.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

FORMAT = 2

metadata = MetaData()

# SQLite's INTEGER has 64 bits, and only a key of that type is the row's own address.
_Number = BigInteger().with_variant(Integer(), "sqlite")


def _required(name: str, kind: Any, *more: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *more, nullable=False, **options)


def _key(name: str, kind: Any = _Number, *more: Any) -> Column[Any]:
    return Column(name, kind, *more, primary_key=True, autoincrement=False)


def _erased_with(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


# The last number that each table gave out, by its name, and the gallery's "format".
counters = Table("counters", metadata, _key("name", Text), _required("value", _Number))

# The shelf: see shelf.py.
shelf = Table(
    "slots", metadata, _key("slot"), _required("kind", Text), _required("content", LargeBinary)
)

vacancies = Table(
    "vacancies",
    metadata,
    _key("kind", Text),
    _key("size"),
    _key("slot"),
    sqlite_with_rowid=False,
)

# Every ID that was given out, whose it is or was, and the revision of its last change.
changes = Table(
    "changes",
    metadata,
    _key("person"),
    Column("uuid", LargeBinary, unique=True),
    _required("revision", _Number, index=True),
)

people = Table(
    "people",
    metadata,
    _key("id"),
    _required("slot", _Number),
    Column("consent_slot", _Number),
    _required("name_bucket", Integer, index=True),
    Column("reference_bucket", Integer, index=True),
)

# When each of a person's fields was last edited, so that a restore can merge them one by one.
edits = Table(
    "edits",
    metadata,
    _key("person", _Number, _erased_with("people")),
    _required("name", Double),
    _required("reference", Double),
    _required("notes", Double),
    _required("active", Double),
)

samples = Table(
    "samples",
    metadata,
    _key("id"),
    _required("person", _Number, _erased_with("people")),
    _required("uuid", LargeBinary),
    _required("modality", Text),
    _required("quality", Double),
    _required("take", LargeBinary, index=True),  # A token.
    _required("added_at", Double),
    _required("confirmed_by_operator", Boolean),
    _required("slot", _Number),
    _required("size", _Number),
    UniqueConstraint("person", "uuid"),
    Index("ix_samples_person", "person", "modality"),
)

recognizers = Table(
    "recognizers",
    metadata,
    _key("id"),
    _required("name", Text, unique=True),
    _required("used_at", Double),
)

templates = Table(
    "templates",
    metadata,
    _key("recognizer", _Number, _erased_with("recognizers")),
    _key("person", _Number, _erased_with("people")),
    _required("array_layout", Text),
    _required("slot", _Number),
    Index("ix_templates_person", "person"),
    sqlite_with_rowid=False,
)

# A correction marks an attempt as disputed, which can be undone. If it names someone else, it is
# also an attempt of theirs, which holds the UUID of the one that it `corrects`.
attempts = Table(
    "attempts",
    metadata,
    _key("id"),
    Column("person", _Number, _erased_with("people")),
    _required("uuid", LargeBinary, unique=True),
    _required("at", Double, index=True),
    _required("decision", Text),
    _required("method", Text),
    Column("score", Double),
    Column("source", Text),
    _required("desk", Text),
    Column("live", Boolean),
    Column("digits", Boolean),
    _required("disputed", Boolean),
    _required("disputed_at", Double),  # When `disputed` last changed, or 0.
    Column("corrects", LargeBinary),
    _required("reason", LargeBinary),  # Sealed.
    Index("ix_attempts_person", "person", "at"),
)

# Events that wait to be sent, a row for each receiver: see outbox.py.
outbox = Table(
    "outbox",
    metadata,
    _key("id"),
    _required("uuid", LargeBinary),
    _required("at", Double),
    _required("receiver", Text),
    Column("person", _Number, _erased_with("people"), index=True),
    Column("attempt", _Number, _erased_with("attempts"), index=True),
    Column("claimed_by", Text),
    Column("claimed_until", Double),
    _required("details", LargeBinary),  # Sealed.
    Index("ix_outbox_receiver", "receiver", "id"),
)

# What operators did. It outlasts erasure, so it holds people's IDs and never names.
audit = Table(
    "audit",
    metadata,
    _key("id"),
    _required("uuid", LargeBinary, unique=True),
    _required("at", Double, index=True),
    _required("desk", Text),
    _required("action", Text),
    Column("person", _Number, index=True),
    Column("other_person", _Number),
    _required("details", LargeBinary),  # Sealed.
)

tombstones = Table("tombstones", metadata, _key("token", LargeBinary), sqlite_with_rowid=False)

settings = Table(
    "settings",
    metadata,
    _key("name", Text),
    _required("value", LargeBinary),  # Sealed.
)

# The tables below are not in every gallery.

on_a_server = MetaData()

# Which key the gallery needs. A file says so in its first bytes.
key_label = Table("key_label", on_a_server, _key("label", Text))

# See seals.py.
seals = Table(
    "seals",
    on_a_server,
    _key("person", _Number, ForeignKey(people.c.id, ondelete="CASCADE")),
    _required("seal", LargeBinary),
)

# The only table that is left where a gallery was moved from.
moved = Table("moved", MetaData(), _key("destination", Text))
