"""The people and the settings at one moment, so that a window never waits for the gallery."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from station.app.filters import search_key, sharing_a_reference
from station.gallery.names import folded, searchable
from station.gallery.records import Person
from station.gallery.settings import Settings
from station.gallery.store import Gallery


@dataclass(frozen=True, eq=False)
class Roster:
    """A snapshot of the people and the settings. Get one from `People.roster`."""

    revision: int
    people: Sequence[Person]
    """In order of name."""
    search_keys: Sequence[str]
    """For each of `people`, from `search_key`."""
    ids: frozenset[int]
    unenrolled: frozenset[int]
    """Those who have no samples."""
    references: Mapping[str, Person]
    """By `folded` reference."""
    duplicates: frozenset[int]
    """Those whose reference another has too."""
    changed: frozenset[int]
    """Who was added, changed or removed since the revision before."""
    expiries: Sequence[datetime]
    """Earliest first."""
    expired: int
    """How many people have expired."""
    settings: Settings

    @classmethod
    def of(cls, gallery: Gallery, old: "Roster | None" = None) -> "Roster":
        """Read the gallery. If nobody has changed, `people` is the same object as in `old`."""
        now, settings = datetime.now(UTC), gallery.settings()
        if old is not None and gallery.revision() == old.revision:
            return replace(old, expired=bisect(old.expiries, now), settings=settings)
        with gallery.transaction(write=False):
            revision, changed = gallery.changes(old.revision if old else gallery.revision())
            people, unenrolled = gallery.people(), gallery.without_samples()
        people.sort(key=lambda person: searchable(person.name))
        expiries = sorted(person.expires_at for person in people if person.expires_at)
        holders = [person for person in people if person.reference]
        references = {folded(person.reference): person for person in holders}
        duplicates = sharing_a_reference(holders) if len(references) < len(holders) else []
        return cls(
            revision,
            people,
            list(map(search_key, people)),
            frozenset(person.id for person in people),
            frozenset(unenrolled),
            references,
            frozenset(person.id for person in duplicates),
            frozenset(changed),
            expiries,
            bisect(expiries, now),
            settings,
        )
