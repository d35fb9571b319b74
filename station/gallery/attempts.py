"""Attempts in the database. Functions that write need a transaction."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select

from station.core.iterables import batched
from station.core.reasons import Code, Reason
from station.gallery import counters
from station.gallery.database import Database, lengthy
from station.gallery.records import Source, is_arrival
from station.gallery.sealing import row_context
from station.gallery.tables import attempts

AT_ONCE = 2000
"""The most attempts that one statement handles."""

BY_IDS = (
    select(attempts)
    .where(attempts.c.id.in_(bindparam("ids", expanding=True)))
    .order_by(attempts.c.id)
)
_KNOWN = select(attempts).where(attempts.c.uuid.in_(bindparam("uuids", expanding=True)))
_OF_PERSON = select(attempts).where(attempts.c.person == bindparam("id")).order_by(attempts.c.id)
_OF_NOBODY = select(attempts.c.id).where(attempts.c.person.is_(None))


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


_BLANK = EncodedAttempt(b"", 0.0, "", "", None, None, "", None, None, False, 0.0, None, "")
_ARRIVAL = _BLANK._replace(decision="match", source=Source.WALK_UP.value)
"""What a server sees of every arrival, by hand too. It can then find each person's latest."""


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


def of_person(database: Database, person_id: int) -> list[EncodedAttempt]:
    """The attempts that named a person."""
    return [unseal(database, row) for row in database.rows(_OF_PERSON, {"id": person_id})]


def of_nobody(database: Database) -> Iterator[list[EncodedAttempt]]:
    """The attempts that named nobody, in parts: they are many, and others wait for each reading."""
    ids = sorted(id for (id,) in database.tuples(lengthy(_OF_NOBODY)))
    for part in batched(ids, AT_ONCE):
        rows = database.rows(BY_IDS, {"ids": part})
        yield [unseal(database, row) for row in rows]


def insert(database: Database, person_id: int | None, new: Sequence[EncodedAttempt]) -> range:
    """Store new attempts of one person, or of nobody, and return their IDs."""
    return insert_all(database, [(person_id, one) for one in new])


def insert_all(database: Database, new: Sequence[tuple[int | None, EncodedAttempt]]) -> range:
    """As `insert`, for attempts that each come with their own person's ID."""
    ids = counters.take(database, attempts, len(new))
    rows = (to_row(database, id, *one) for id, one in zip(ids, new, strict=True))
    database.insert(attempts, *rows)
    return ids


def merge(database: Database, person_id: int | None, given: Sequence[EncodedAttempt]) -> None:
    """Store those of `given` that are new. For the others, the later dispute or undoing holds."""
    for part in batched(given, AT_ONCE):
        batch = {attempt.uuid: attempt for attempt in part}
        for row in database.rows(_KNOWN, {"uuids": list(batch)}):
            theirs = batch.pop(row.uuid)
            if theirs.disputed_at > unseal(database, row).disputed_at:
                set_disputed(database, row, theirs.disputed, theirs.disputed_at)
        insert(database, person_id, list(batch.values()))


def set_disputed(database: Database, row: Any, disputed: bool, at: float) -> None:
    """Mark the attempt in `row` as disputed or not, as of the time `at`."""
    changed = unseal(database, row)._replace(disputed=disputed, disputed_at=at)
    _rewrite(database, row.id, row.person, changed)


def hand_over(database: Database, giver: int, receiver: int) -> None:
    """Make the attempts of `giver` those of `receiver`."""
    for row in database.select(attempts, person=giver):
        _rewrite(database, row.id, receiver, unseal(database, row))


def unseal(database: Database, row: Any) -> EncodedAttempt:
    """The attempt in a row of the table. Raises `GalleryError` if the row was altered."""
    *clear, sealed = row
    if database.is_trusted:
        reason = database.cipher.unseal(sealed, row_context("attempt", *clear[1:]))
        return EncodedAttempt._make([*clear[2:], reason.decode()])
    *hidden, corrects, text = database.cipher.unseal_values(sealed, row_context("attempt", *clear))
    return EncodedAttempt._make([*clear[2:4], *hidden, corrects and bytes.fromhex(corrects), text])


def to_row(
    database: Database, attempt_id: int, person_id: int | None, attempt: EncodedAttempt
) -> dict[str, object]:
    """The reverse of `unseal`. A server learns only whose it is, when, and if it is an arrival."""
    if database.is_trusted:
        context = row_context("attempt", person_id, *attempt[:-1])
        shown, sealed = attempt, database.cipher.seal(attempt.reason.encode(), context)
    else:
        came = is_arrival(person_id, attempt.decision, attempt.source, attempt.disputed)
        shown = (_ARRIVAL if came else _BLANK)._replace(uuid=attempt.uuid, at=float(attempt.at))
        hidden = [
            *_typed(attempt)[2:-2],
            attempt.corrects and attempt.corrects.hex(),
            attempt.reason,
        ]
        context = row_context("attempt", attempt_id, person_id and int(person_id), *shown[:-1])
        sealed = database.cipher.seal_values(hidden, context)
    return shown._asdict() | {"id": attempt_id, "person": person_id, "reason": sealed}


def _typed(attempt: EncodedAttempt) -> EncodedAttempt:
    """An export gives 0 and 1, which a column would turn into booleans and JSON does not."""
    live, digits = (None if flag is None else bool(flag) for flag in (attempt.live, attempt.digits))
    return attempt._replace(live=live, digits=digits, disputed=bool(attempt.disputed))


def _rewrite(database: Database, id: int, person_id: int | None, attempt: EncodedAttempt) -> None:
    values = to_row(database, id, person_id, attempt)
    database.update(attempts, {"id": values.pop("id")}, **values)
