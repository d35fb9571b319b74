"""The time by which old attempts are erased. A clock that leaps ahead is not believed at once.

A mistyped year or a dead battery would otherwise erase the whole history. The gallery cannot tell
that from a long holiday, so after either it goes by the last time that it believed, for a week.
The clock of a gallery on a server is the server's, so no one desk can put it wrong.
"""

import json
from typing import NamedTuple

from station.gallery.database import Database
from station.gallery.tables import settings

LEAP_SECONDS = 7 * 86_400
"""A longer step is a leap. It is believed once the clock has run on for this long again."""
_NOTED_SECONDS = 3600
"""The reading is stored only when it has moved this far, to spare the disk."""
_NAME = "last reading of the clock"
"""Kept among the settings, under a name that no setting has and that no export takes."""


class _Reading(NamedTuple):
    believed: float
    leapt_to: float | None = None


def trusted_now(database: Database) -> float:
    """Now, in seconds since 1970; or after a leap, the last time before it."""
    return _following(_stored(database), database.now()).believed


def note(database: Database) -> None:
    """Remember what the clock says, so that a later leap shows."""
    old = _stored(database)
    new = _following(old, database.now())
    if not old or old.leapt_to != new.leapt_to or abs(new.believed - old.believed) > _NOTED_SECONDS:
        sealed = database.cipher.seal(json.dumps(new).encode(), f"setting {_NAME}")
        with database.transaction():
            database.delete(settings, name=_NAME)
            database.insert(settings, {"name": _NAME, "value": sealed})


def _stored(database: Database) -> _Reading | None:
    for _, sealed in database.select(settings, name=_NAME):
        return _Reading(*json.loads(database.cipher.unseal(sealed, f"setting {_NAME}")))
    return None


def _following(old: _Reading | None, now: float) -> _Reading:
    if old is None or now - old.believed <= LEAP_SECONDS:
        return _Reading(now)
    if old.leapt_to is None or now < old.leapt_to:
        return _Reading(old.believed, now)
    return _Reading(now) if now - old.leapt_to > LEAP_SECONDS else old
