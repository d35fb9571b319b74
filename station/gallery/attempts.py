"""Attempts in the database. Functions that write need a transaction."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select

from station.core.reasons import Code, Reason
from station.gallery import counters
from station.gallery.database import Database
from station.gallery.sealing import row_context
from station.gallery.tables import attempts

AT_ONCE = 2000
"""The most attempts that one statement handles."""

_KNOWN = select(attempts).where(attempts.c.uuid.in_(bindparam("uuids", expanding=True)))
_OF_PERSON = select(attempts).where(attempts.c.person == bindparam("id")).order_by(attempts.c.id)
_OF_NOBODY = select(attempts).where(attempts.c.person.is_(None)).order_by(attempts.c.id)


class EncodedAttempt(NamedTuple):
    """An attempt as it is stored and exported. `tables.attempts` explains the fields."""

    uuid: bytes
    at: float
    decision: str
    method: str
    score: float | None
    source: str | None
    desk: str
    live: bool | None
    digits: bool | None
    disputed: bool
    disputed_at: float
    corrects: bytes | None
    reason: str
    """From `encode_reason`."""


def encode_reason(reason: Reason | None) -> str:
    """A reason as JSON, or nothing for None."""
    return json.dumps(reason.to_dict(), default=lambda number: number.item()) if reason else ""


def decode_reason(text: str) -> Reason | None:
    """The reverse of `encode_reason`. A code that a later release added is given as words."""
    if not text:
        return None
    data = json.loads(text)
    try:
        return Reason.from_dict(data)
    except ValueError:
        return Reason.of(Code.UNCODED, message=data["code"].replace("_", " "))


def of_person(database: Database, person_id: int | None) -> list[EncodedAttempt]:
    """The attempts that named a person, or for None those that named nobody."""
    query, values = (_OF_NOBODY, {}) if person_id is None else (_OF_PERSON, {"id": person_id})
    with database.stream(query, values) as rows:
        return [unseal(database, row) for row in rows]


def insert(database: Database, person_id: int | None, new: Sequence[EncodedAttempt]) -> range:
    """Store new attempts of one person, or of nobody, and return their IDs."""
    return insert_all(database, [(person_id, one) for one in new])


def insert_all(database: Database, new: Sequence[tuple[int | None, EncodedAttempt]]) -> range:
    """As `insert`, for attempts that each come with their own person's ID."""
    ids = counters.take(database, attempts, len(new))
    rows = ({"id": id, **_row(database, *one)} for id, one in zip(ids, new, strict=True))
    database.insert(attempts, *rows)
    return ids


def merge(database: Database, person_id: int | None, given: Sequence[EncodedAttempt]) -> None:
    """Store those of `given` that are new. For the others, the later dispute or undoing holds."""
    for start in range(0, len(given), AT_ONCE):
        batch = {attempt.uuid: attempt for attempt in given[start : start + AT_ONCE]}
        for row in database.rows(_KNOWN, {"uuids": list(batch)}):
            theirs = batch.pop(row.uuid)
            if theirs.disputed_at > row.disputed_at:
                set_disputed(database, row, theirs.disputed, theirs.disputed_at)
        insert(database, person_id, list(batch.values()))


def set_disputed(database: Database, row: Any, disputed: bool, at: float) -> None:
    """Mark the attempt in `row` as disputed or not, as of the time `at`."""
    changed = unseal(database, row)._replace(disputed=disputed, disputed_at=at)
    database.update(attempts, {"id": row.id}, **_row(database, row.person, changed))


def hand_over(database: Database, giver: int, receiver: int) -> None:
    """Make the attempts of `giver` those of `receiver`."""
    for row in database.select(attempts, person=giver):
        database.update(attempts, {"id": row.id}, **_row(database, receiver, unseal(database, row)))


def unseal(database: Database, row: Any) -> EncodedAttempt:
    """The attempt in a row of the table. Raises `GalleryError` if the row was altered."""
    _, person_id, *columns, sealed = row
    reason = database.cipher.unseal(sealed, row_context("attempt", person_id, *columns))
    return EncodedAttempt._make([*columns, reason.decode()])


def _row(database: Database, person_id: int | None, attempt: EncodedAttempt) -> dict[str, object]:
    context = row_context("attempt", person_id, *attempt[:-1])
    sealed = database.cipher.seal(attempt.reason.encode(), context)
    return attempt._asdict() | {"person": person_id, "reason": sealed}
