"""People's IDs, and the feed that tells a running program who has changed.

Each change to a person gets the next revision. Writers take turns, so revisions are committed in
order, and a reader that has seen one has seen all before it. Functions that write need a
transaction.
"""

from collections.abc import Mapping
from uuid import uuid4

from sqlalchemy import bindparam, func, select

from station.gallery import counters
from station.gallery.database import Database
from station.gallery.tables import changes, people

_REVISION = select(func.coalesce(func.max(changes.c.revision), 0))
_SINCE = select(changes.c.person).where(changes.c.revision > bindparam("since"))
_MARK = (
    changes.update()
    .where(changes.c.person == bindparam("id"))
    .values(revision=_REVISION.correlate(None).scalar_subquery() + 1)
)


def revision(database: Database) -> int:
    """The number of the latest change, or 0."""
    return int(database.value(_REVISION))


def since(database: Database, revision: int) -> set[int]:
    """The IDs of those who were added, changed or removed after `revision`."""
    return set(database.column(_SINCE, {"since": revision}))


def mark(database: Database, person_id: int) -> None:
    """Record that a person was added, changed or removed."""
    database.run(_MARK, {"id": person_id})


def new_id(database: Database, uuid: bytes) -> int:
    """Give the person with this UUID an ID that nobody has had."""
    [person_id] = counters.take(database, people)
    database.insert(changes, {"person": person_id, "uuid": uuid, "revision": 0})
    return person_id


def new_ids(database: Database, count: int) -> range:
    """IDs for `count` new people, who are all marked as changed."""
    ids, now = counters.take(database, people, count), revision(database) + 1
    database.insert(
        changes, *({"person": id, "uuid": uuid4().bytes, "revision": now} for id in ids)
    )
    return ids


def uuid_of(database: Database, person_id: int) -> bytes:
    """What identifies a person in every gallery, whatever their ID is there."""
    return bytes(database.select(changes, person=person_id)[0].uuid)


def reserve_ids(database: Database, uuids: Mapping[int, bytes], last_id: int) -> dict[int, int]:
    """Choose IDs for the people of another gallery, and return them by their IDs there.

    Whoever has had an ID here keeps it. The others keep their own, unless that has been used here.

    Args:
        uuids: Their UUIDs, by their IDs there.
        last_id: The highest ID that was used there. Those who are gone keep theirs retired.
    """
    known = dict(database.rows(select(changes.c.uuid, changes.c.person)))
    used = counters.last(database, people)
    counters.skip_to(database, people, max([last_id, *uuids]))
    new = {there: uuid for there, uuid in uuids.items() if uuid not in known}
    clashing = [there for there in new if there <= used]
    moved = dict(zip(clashing, counters.take(database, people, len(clashing)), strict=True))
    ids = {there: known.get(uuid, moved.get(there, there)) for there, uuid in uuids.items()}
    rows = ({"person": ids[there], "uuid": uuid, "revision": 0} for there, uuid in new.items())
    database.insert(changes, *rows)
    return ids
