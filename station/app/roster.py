"""The people and the settings at one moment, so that a window never waits for the gallery."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from station.gallery.names import folded
from station.gallery.records import Person
from station.gallery.settings import Settings
from station.gallery.store import Gallery


@dataclass(frozen=True, eq=False)
class Roster:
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
    settings: Settings

    @classmethod
    def of(cls, gallery: Gallery, old: "Roster | None" = None) -> "Roster":
        """It keeps the very `people` of `old` if nobody has changed."""
        now, settings = datetime.now(UTC), gallery.settings()
        if old is not None and gallery.revision() == old.revision:
            return replace(old, expired=bisect(old.expiries, now), settings=settings)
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
            settings,
        )
