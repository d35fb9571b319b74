"""Where personal bytes lie: names, notes, samples and templates, each in a slot of one table.

`secure_delete` zeroes a row that is deleted, but not the copies that SQLite left in a page's spare
room when it moved that row earlier. Slots are only appended, and rewritten at their own size, so
they never move and have no copies. Triggers zero a slot when the row that uses it lets go.
"""

from station.gallery.database import Database

TABLES = """
    CREATE TABLE shelf (slot INTEGER PRIMARY KEY, kind TEXT NOT NULL, content BLOB NOT NULL) STRICT;
    CREATE TABLE vacancy (
        kind TEXT, size INTEGER, slot INTEGER, PRIMARY KEY (kind, size, slot)
    ) STRICT, WITHOUT ROWID;
"""

_RUN_BYTES = 32_768


def erasing(trigger: str, event: str) -> str:
    """SQL for a trigger that empties the old row's slot after `event`."""
    return f"""
        CREATE TRIGGER {trigger} AFTER {event} BEGIN
            UPDATE shelf SET content = zeroblob(length(content)) WHERE slot = old.slot;
            INSERT INTO vacancy SELECT kind, length(content), slot FROM shelf WHERE slot = old.slot;
        END;
    """


def put(database: Database, kind: str, content: bytes) -> int:
    """Fill a slot, within a transaction. Its content is read back with zeros after it."""
    size = _slot_size(len(content))
    vacant = "SELECT min(slot) FROM vacancy WHERE kind = ? AND size = ?"
    slot: int = database.value(vacant, kind, size) or _extend(database, kind, size)
    database.run("DELETE FROM vacancy WHERE kind = ? AND size = ? AND slot = ?", kind, size, slot)
    database.run("UPDATE shelf SET content = ? WHERE slot = ?", content.ljust(size, b"\0"), slot)
    return slot


def _slot_size(length: int) -> int:
    """Eight sizes to each doubling: few enough to be used again, and an eighth wasted at worst."""
    step = max(64, 2 ** length.bit_length() // 16)
    return max(1, -(-length // step)) * step


def _extend(database: Database, kind: str, size: int) -> int:
    """Small slots come in runs, so that reading all of one kind decrypts little else."""
    count = max(1, _RUN_BYTES // size)
    slots = [database.insert("shelf", kind=kind, content=bytes(size)) for _ in range(count)]
    database.run(
        "INSERT INTO vacancy SELECT ?, ?, slot FROM shelf WHERE slot >= ?", kind, size, slots[0]
    )
    return slots[0]
