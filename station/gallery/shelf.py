"""The table that holds all personal bytes: details, consents, samples and templates.

SQLite's `secure_delete` zeroes a deleted row, but not the copies that were left in a page's spare
room when that row was moved earlier. The shelf's slots are only appended, and rewritten at their
own size, so they never move and have no copies. Whoever deletes a row must `erase` its slot.
Functions that write need a transaction.
"""

from collections.abc import Iterable, Mapping

from sqlalchemy import bindparam, func, select

from station.gallery import counters
from station.gallery.database import Database
from station.gallery.sealing import OVERHEAD
from station.gallery.tables import shelf, vacancies

_RUN_BYTES = 32_768

_FITS = (vacancies.c.kind == bindparam("of_kind"), vacancies.c.size == bindparam("of_size"))
_FIRST = select(func.min(vacancies.c.slot)).where(*_FITS).correlate(None).scalar_subquery()
_OCCUPY = vacancies.delete().where(*_FITS, vacancies.c.slot == _FIRST).returning(vacancies.c.slot)
_VACATE = (
    vacancies.insert()
    .from_select(
        ["kind", "size", "slot"],
        select(shelf.c.kind, func.length(shelf.c.content), shelf.c.slot).where(
            shelf.c.slot == bindparam("freed")
        ),
    )
    .returning(vacancies.c.size)
)


def put(database: Database, kind: str, content: bytes, context: str | None) -> int:
    """Seal `content` into a free slot, and return the slot. It unseals with zeros after it.

    Args:
        kind: Slots of one kind lie together, so that reading them all decrypts little else.
        context: Names the row that the slot belongs to. Unsealing needs it again. With None,
            the content is not sealed.
    """
    stored = packed(database, content, context)
    slot = database.value(_OCCUPY, {"of_kind": kind, "of_size": len(stored)})
    slot = slot or _extend(database, kind, len(stored))
    database.update(shelf, {"slot": slot}, content=stored)
    return int(slot)


def append(database: Database, kind: str, contents: Mapping[str, bytes]) -> range:
    """As `put`, for many `contents` by context. It is much quicker, as it takes only new slots."""
    slots, rows = counters.take(database, shelf, len(contents)), []
    for slot, (context, content) in zip(slots, contents.items(), strict=True):
        rows.append({"slot": slot, "kind": kind, "content": packed(database, content, context)})
    database.insert(shelf, *rows)
    return slots


def packed(database: Database, content: bytes, context: str | None) -> bytes:
    """`content` as a slot holds it: padded to a slot's size, and sealed if there is a `context`."""
    overhead = OVERHEAD if context else 0
    padded = content.ljust(_slot_size(len(content) + overhead) - overhead, b"\0")
    return database.cipher.seal(padded, context) if context else padded


def get(database: Database, slot: int, context: str) -> bytes:
    """The content of a slot, with zeros after it."""
    return database.cipher.unseal(database.select(shelf, slot=slot)[0].content, context)


def erase(database: Database, slots: Iterable[int | None]) -> None:
    """Zero slots in place, and free them for use again."""
    for slot in filter(None, slots):
        size = database.value(_VACATE, {"freed": slot})
        database.update(shelf, {"slot": slot}, content=bytes(size))


def _slot_size(length: int) -> int:
    """Eight sizes to each doubling: few enough to be used again, and an eighth wasted at worst."""
    step = max(32, 2 ** length.bit_length() // 16)
    return max(1, -(-length // step)) * step


def _extend(database: Database, kind: str, size: int) -> int:
    """Append a run of empty slots. Returns the first, and lists the others as free."""
    slots = counters.take(database, shelf, max(1, _RUN_BYTES // size))
    database.insert(shelf, *({"slot": n, "kind": kind, "content": bytes(size)} for n in slots))
    database.insert(vacancies, *({"slot": n, "kind": kind, "size": size} for n in slots[1:]))
    return slots[0]
