"""Narrowing down the people: by words, or to a group that needs an operator's attention."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from station.core.biometrics import Modality
from station.gallery.names import folded, searchable
from station.gallery.records import Person
from station.gallery.store import Gallery

EXPIRING_DAYS = 30


class Filter(StrEnum):
    """A group of people to list. The first two leave out the inactive, whom nobody waits for."""

    NOT_ENROLLED = "not-enrolled"
    """Listed, with no samples."""
    NO_VOICE = "no-voice"
    """With samples, but none of their voice."""
    NO_CONSENT = "no-consent"
    EXPIRING = "expiring"
    """Their retention ends within `EXPIRING_DAYS`."""
    EXPIRED = "expired"
    INACTIVE = "inactive"
    DUPLICATE_REFERENCE = "duplicate-reference"


def passing(gallery: Gallery, people: Sequence[Person], only: Filter) -> list[Person]:
    """Those of `people`, who are all of the gallery's, that pass the filter."""
    now = datetime.now(UTC)
    match only:
        case Filter.NOT_ENROLLED | Filter.NO_VOICE:
            ids = gallery.without_samples()
            if only is Filter.NO_VOICE:
                ids = gallery.without_samples(Modality.VOICE) - ids
            return [person for person in people if person.active and person.id in ids]
        case Filter.NO_CONSENT:
            agreed = {id for id, consent in gallery.consents().items() if consent.is_given}
            return [person for person in people if person.id not in agreed]
        case Filter.EXPIRING:
            soon = now + timedelta(EXPIRING_DAYS)
            return [person for person in people if person.is_expired(soon) > person.is_expired(now)]
        case Filter.EXPIRED:
            return [person for person in people if person.is_expired(now)]
        case Filter.INACTIVE:
            return [person for person in people if not person.active]
        case Filter.DUPLICATE_REFERENCE:
            return sharing_a_reference(people)


def sharing_a_reference(people: Sequence[Person]) -> list[Person]:
    """Those whose reference another has too, which the first release allowed."""
    keyed = [(folded(person.reference), person) for person in people if person.reference]
    counts = Counter(key for key, _ in keyed)
    return [person for key, person in keyed if counts[key] > 1]


def search_key(person: Person) -> str:
    """The text that a search looks through."""
    return searchable(f"{person.name} #{person.id} {person.reference} {person.notes}")


def searched(
    people: Sequence[Person], keys: Sequence[str], text: str, *, also: int = 0
) -> Sequence[Person]:
    """Those whose `search_key` has every word of `text`, and the person with the ID `also`."""
    if not (words := searchable(text).split()):
        return people
    found: Sequence[int] = range(len(people))
    for word in words:
        found = [at for at in found if word in keys[at] or people[at].id == also]
    return [people[place] for place in found]
