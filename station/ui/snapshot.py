"""What the pages show of the gallery, read off the GUI thread so that they never wait for it."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from station.engine.station import Station
from station.gallery.names import folded
from station.gallery.records import Person
from station.ui.policy import Policy


@dataclass(frozen=True, eq=False)
class Snapshot:
    revision: int
    people: Sequence[Person]
    """In order of name."""
    search_keys: Sequence[str]
    ids: frozenset[int]
    changed: frozenset[int]
    """Who was added, changed or removed since the revision before."""
    expiries: Sequence[datetime]
    """Earliest first."""
    expired: int
    policy: Policy

    @classmethod
    def of(cls, station: Station, old: "Snapshot | None" = None) -> "Snapshot":
        """It keeps the very `people` of `old` if nobody has changed."""
        gallery, now, policy = station.gallery, datetime.now(UTC), Policy.of(station)
        if old is not None and gallery.revision() == old.revision:
            return replace(old, expired=bisect(old.expiries, now), policy=policy)
        with gallery.transaction(write=False):
            revision, changed = gallery.changes(old.revision if old else gallery.revision())
            people = gallery.people()
        people.sort(key=lambda person: folded(person.name))
        expiries = sorted(person.expires_at for person in people if person.expires_at)
        return cls(
            revision,
            people,
            [folded(f"{p.name} #{p.id} {p.reference} {p.notes}") for p in people],
            frozenset(person.id for person in people),
            frozenset(changed),
            expiries,
            bisect(expiries, now),
            policy,
        )
