"""The people and the settings at one moment, so that a window never waits for the gallery."""

from bisect import bisect, insort
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from station.app.filters import search_key, sharing_a_reference
from station.gallery.names import folded, searchable
from station.gallery.records import Person
from station.gallery.settings import Settings
from station.gallery.store import Gallery

_FEW = 200
"""Up to so many changed people are read by themselves, which is quicker than reading everyone."""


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
            if old is not None and 0 < len(changed) <= _FEW and not old.duplicates:
                people = gallery.people(changed)
                unenrolled = {p.id for p in people if not gallery.sample_counts(p.id)[p.id]}
                new = old._revised(changed, people, unenrolled)
                return replace(
                    new, revision=revision, expired=bisect(new.expiries, now), settings=settings
                )
            people, unenrolled = gallery.people(), gallery.without_samples()
        people.sort(key=_place)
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

    def _revised(self, changed: set[int], new: list[Person], unenrolled: set[int]) -> "Roster":
        """Without the `changed` IDs, and with `new` in their place."""
        people, keys = list(self.people), list(self.search_keys)
        references, expiries = dict(self.references), list(self.expiries)
        for at in reversed([at for at, person in enumerate(people) if person.id in changed]):
            gone = people.pop(at)
            del keys[at]
            references.pop(folded(gone.reference), None)
            if gone.expires_at:
                del expiries[bisect(expiries, gone.expires_at) - 1]
        for person in new:
            at = bisect(people, _place(person), key=_place)
            people.insert(at, person)
            keys.insert(at, search_key(person))
            if person.reference:
                references[folded(person.reference)] = person
            if person.expires_at:
                insort(expiries, person.expires_at)
        is_shared = len(references) < sum(1 for person in people if person.reference)
        return replace(
            self,
            people=people,
            search_keys=keys,
            ids=self.ids - changed | {person.id for person in new},
            unenrolled=self.unenrolled - changed | unenrolled,
            references=references,
            duplicates=frozenset(p.id for p in (sharing_a_reference(people) if is_shared else ())),
            changed=frozenset(changed),
            expiries=expiries,
        )


def _place(person: Person) -> tuple[str, int]:
    return searchable(person.name), person.id
