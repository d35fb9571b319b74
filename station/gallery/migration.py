"""Bring a gallery of format 1 to format 2.

The two have no table name in common, so they can share the file during the one transaction, and a
program of format 1 that is still running can neither read nor spoil the result.
"""

from station.gallery import (
    attempts,
    counters,
    dossier,
    format1,
    stored_settings,
    tables,
    tombstones,
)
from station.gallery import templates as template_rows
from station.gallery.codec import template_reader
from station.gallery.database import Database
from station.gallery.settings import is_valid
from station.gallery.sqlcipher import SqlCipher

_OLD_TABLES = "attempt template sample consent person change tombstone setting vacancy shelf"


def copy(old: SqlCipher, new: Database) -> None:
    """Copy everything into the empty tables of `new`, which may be the same database as `old`.

    It needs a transaction on each. Settings with impossible values return to their defaults.
    """
    ids = old.rows(
        """SELECT change.person, uuid, revision
        FROM change LEFT JOIN person ON person.id = change.person"""
    )
    new.insert(tables.changes, *(row._asdict() for row in ids))
    last_id = old.value("SELECT seq FROM sqlite_sequence WHERE name = 'person'")
    counters.skip_to(new, tables.people, last_id or 0)
    for person_id in old.column("SELECT id FROM person ORDER BY id"):
        _copy_person(old, new, person_id)
    attempts.merge(new, None, format1.attempts(old, None))
    tombstones.add(new, old.column("SELECT uuid FROM tombstone"))
    settings = format1.settings(old).items()
    stored_settings.write(new, {name: value for name, value in settings if is_valid(name, value)})


def drop_old_tables(old: SqlCipher) -> None:
    """Remove format 1 from the file. `secure_delete` zeroes every page that it used."""
    for trigger in old.column("SELECT name FROM sqlite_schema WHERE type = 'trigger'"):
        old.run(f"DROP TRIGGER {trigger}")
    for table in _OLD_TABLES.split():
        old.run(f"DROP TABLE {table}")


def _copy_person(old: SqlCipher, new: Database, person_id: int) -> None:
    [(uuid, details, *times_and_consent)] = old.rows(
        """SELECT uuid, content, enrolled_at, edited_at, text, given_at, expires_at
        FROM person JOIN shelf USING (slot) LEFT JOIN consent ON consent.person = id
        WHERE id = ?""",
        (person_id,),
    )
    samples = old.rows(
        """SELECT person, uuid, modality, quality, take, added_at, substr(content, 1, size)
        FROM sample JOIN shelf USING (slot) WHERE person = ? ORDER BY id""",
        (person_id,),
    )
    templates = old.rows(
        "SELECT recognizer, layout, content FROM template JOIN shelf USING (slot) WHERE person = ?",
        (person_id,),
    )
    if old is new:  # Free their pages for the copies, so that the file need not double in size.
        old.run(
            """DELETE FROM shelf WHERE slot IN (SELECT slot FROM sample WHERE person = ?1
            UNION ALL SELECT slot FROM template WHERE person = ?1)""",
            (person_id,),
        )
    row = (person_id, uuid, *details.decode().split("\0")[:3], *times_and_consent)
    dossier.insert(new, person_id, format1.dossier(old, row, samples))
    arrays = {name: template_reader(layout)(content) for name, layout, content in templates}
    template_rows.store(new, person_id, arrays)
