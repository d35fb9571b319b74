"""Those who are enrolled or listed: finding, editing, renewing, exporting and erasing them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from station.app.consent import as_held, in_absence
from station.app.filters import Filter, passing, search_key, searched
from station.app.guard import Guard
from station.app.inputs import PathLike
from station.app.roster import Roster
from station.app.spreadsheets import export_csv
from station.core.biometrics import Image, Modality
from station.core.csv_writer import Value
from station.core.progress import Progress, silent
from station.errors import GalleryError
from station.gallery.names import meant_among
from station.gallery.records import Consent, Person, StoredSample
from station.gallery.store import Gallery
from station.gallery.turns import in_turns

if TYPE_CHECKING:
    from station.evaluation.corpus import Corpus

Who = Person | int | str
"""A person, their ID, or text that can mean only one: a name, a reference, `7` or `#7`."""

_HEADER = (
    *("Name", "Reference", "Notes", "Active", "Station ID"),
    *(f"{modality.capitalize()} samples" for modality in Modality),
    *("Consent", "Kept until", "Last seen"),
)


class Listing(NamedTuple):
    """A person, with what a list shows of them."""

    person: Person
    samples: dict[Modality, int]
    """How many of each modality they have."""
    last_seen: datetime | None


class People:
    """A desk's people. Iterating gives them in order of ID."""

    def __init__(self, gallery: Gallery, guard: Guard) -> None:
        self._gallery, self._guard = gallery, guard

    def __iter__(self) -> Iterator[Person]:
        return iter(self._gallery.people())

    def __len__(self) -> int:
        return len(self._gallery.people())

    def find(self, who: Who) -> Person:
        """The person as they are now. Nobody, or more than one, is a `GalleryError`."""
        if isinstance(who, str):
            return self._gallery.find(who)
        return self._gallery.person(who.id if isinstance(who, Person) else who)

    def find_among(self, known: Sequence[Person], who: Who) -> Person:
        """As `find`, but it asks the gallery only if `who` is not exactly one of the `known`."""
        id = who.id if isinstance(who, Person) else who
        found = meant_among(known, id) if isinstance(id, str) else [p for p in known if p.id == id]
        return found[0] if len(found) == 1 else self.find(who)

    def select(self, only: Filter | str | None = None, *, search: str = "") -> list[Person]:
        """Some of the people, in order of ID.

        Args:
            only: A `Filter`, or its value, such as "not-enrolled".
            search: Words of their name, reference or notes, in any case and without accents.
        """
        if only is not None and only not in list(Filter):
            raise GalleryError(f"There is no filter {only!r}; there are {', '.join(Filter)}.")
        people = self._gallery.people()
        people = passing(self._gallery, people, Filter(only)) if only else people
        return list(searched(people, list(map(search_key, people)), search)) if search else people

    def last_seen(self, who: Who) -> datetime | None:
        """The time of their latest undisputed walk-up or check-in by hand, if there is one."""
        person = self.find(who)
        return self._gallery.last_seen(person.id).get(person.id)

    def as_corpus(self, *, seed: int = 0, progress: Progress = silent) -> "Corpus":
        """Everyone's stored takes, some of them left out as probes, for `evaluate`."""
        from station.evaluation.corpus import gallery_corpus

        return gallery_corpus(self._gallery, seed=seed, progress=progress)

    def roster(self, earlier: Roster | None = None) -> Roster:
        """Everyone as of now, for a list on screen. It is quick if `earlier` still holds."""
        return Roster.of(self._gallery, earlier)

    def consent(self, who: Who) -> Consent | None:
        """What they agreed to. Its words are empty for someone enrolled from files."""
        return self._gallery.consent(self.find(who).id)

    def samples(self, who: Who) -> list[StoredSample]:
        """Their stored face crops, speech and iris images."""
        return self._gallery.samples(self.find(who).id)

    def portrait(self, person_id: int) -> Image | None:
        """Their best face sample. None if they have none, or have been removed."""
        return self._gallery.portrait(person_id)

    def listing(self, people: Iterable[Person] | None = None) -> list[Listing]:
        """These people, or by default everyone, with their samples and when they were last seen."""
        gallery = self._gallery
        with gallery.transaction(write=False):
            chosen = gallery.people() if people is None else people
            counts, seen = gallery.sample_counts(), gallery.last_seen()
        return [Listing(p, counts[p.id], seen.get(p.id)) for p in chosen if p.id in counts]

    def edit(
        self,
        who: Who,
        *,
        name: str | None = None,
        reference: str | None = None,
        notes: str | None = None,
        active: bool | None = None,
    ) -> Person:
        """Change the details that are given, and leave the others. See `Person` for each."""
        person = self.find(who)
        self._gallery.update(person.id, name=name, reference=reference, notes=notes, active=active)
        return self.find(person)

    def renew(self, who: Who, consent: Consent) -> Person:
        """Record a fresh consent, which must cover their samples. Their retention starts again."""
        person = self.find(who)
        self._gallery.renew(person.id, consent)
        return self.find(person)

    def set_active(
        self, people: Iterable[Who], active: bool, *, progress: Progress = silent
    ) -> None:
        """Make people active or inactive. Inactive ones are not matched, and keep their history."""
        self._for_each(people, lambda id: self._gallery.update(id, active=active), progress)

    def hold_consent(self, people: Iterable[Who], *, progress: Progress = silent) -> None:
        """Record that you hold these people's consent. The gallery's retention starts again."""
        gallery = self._gallery
        expiry = in_absence(gallery.settings(), held_by_operator=True).expires_at
        self._for_each(
            people, lambda id: gallery.renew(id, as_held(gallery.consent(id), expiry)), progress
        )

    def remove_all(self, people: Iterable[Who], *, progress: Progress = silent) -> None:
        """As `remove`, for several people."""
        self._guard.require()
        self._for_each(people, self._gallery.remove, progress, "Erasing")

    def write_list(self, file: PathLike, people: Iterable[Person] | None = None) -> int:
        """Write a CSV list that a spreadsheet opens and an import reads. It is not encrypted.

        Args:
            file: It is replaced whole or not at all.
            people: Whom to list, by default everyone.

        Returns:
            How many people it lists.
        """
        consents = self._gallery.consents()
        rows = [_row(one, consents.get(one.person.id)) for one in self.listing(people)]
        export_csv(self._gallery, self._guard, file, [_HEADER, *rows], "people")
        return len(rows)

    def delete_sample(self, sample: StoredSample) -> None:
        """Erase one of the samples that `samples` gave."""
        self._guard.require()
        self._gallery.delete_sample(sample.id)

    def remove(self, who: Who) -> Person:
        """Erase a person with their samples, templates and history. Returns who that was."""
        person = self.find(who)
        self._guard.require()
        self._gallery.remove(person.id)
        return person

    def remove_expired(self, *, progress: Progress = silent) -> int:
        """Erase everyone whose retention has expired. Returns how many."""
        self._guard.require()
        removed = []

        def remove_if_expired(id: int) -> None:
            # Another desk may have renewed or erased them meanwhile.
            if any(person.is_expired() for person in self._gallery.people([id])):
                self._gallery.remove(id)
                removed.append(id)

        expired = [person for person in self if person.is_expired()]
        self._for_each(expired, remove_if_expired, progress, "Erasing")
        return len(removed)

    def _for_each(
        self,
        people: Iterable[Who],
        change: Callable[[int], None],
        progress: Progress,
        stage: str = "Changing",
    ) -> None:
        """Everyone is found first, so that a mistyped name changes nobody."""
        whom = [people] if isinstance(people, str) else people
        ids = list({(w if isinstance(w, Person) else self.find(w)).id: None for w in whom})
        in_turns(self._gallery, ids, change, lambda done: progress(stage, done, len(ids)))


def _row(listing: Listing, consent: Consent | None) -> tuple[Value, ...]:
    person, samples, last_seen = listing
    agreed = "none"
    if consent and consent.is_given:
        agreed = "held by the operator" if consent.held_by_operator else "given here"
    times = (person.expires_at, last_seen)
    return (
        *(person.name, person.reference, person.notes, "yes" if person.active else "no", person.id),
        *(samples.get(modality, 0) for modality in Modality),
        agreed,
        *(f"{time.astimezone():%Y-%m-%d %H:%M}" if time else None for time in times),
    )
