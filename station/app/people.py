"""Those who are enrolled: finding, editing, renewing and erasing them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from station.app.consent import renew
from station.app.guard import Guard
from station.app.roster import Roster
from station.core.biometrics import Image, Modality
from station.core.progress import Progress, silent
from station.gallery.records import Consent, Person, StoredSample
from station.gallery.store import Gallery

if TYPE_CHECKING:
    from station.evaluation.corpus import Corpus

Who = Person | int | str
"""A person, their ID, or text that can mean only one: a name in any case, `7` or `#7`."""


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

    def listing(self) -> list[tuple[Person, dict[Modality, int]]]:
        """Everyone, with how many samples of each modality they have."""
        with self._gallery.transaction(write=False):
            people, counts = self._gallery.people(), self._gallery.sample_counts()
        return [(person, counts.get(person.id, {})) for person in people]

    def edit(
        self,
        who: Who,
        *,
        name: str | None = None,
        reference: str | None = None,
        notes: str | None = None,
    ) -> Person:
        """Change the details that are given, and leave the others as they are."""
        person = self.find(who)
        self._gallery.update(person.id, name=name, reference=reference, notes=notes)
        return self.find(person)

    def renew(self, who: Who, consent: Consent) -> Person:
        """Record a fresh consent, which starts their retention again."""
        person = self.find(who)
        renew(self._gallery, person, consent)
        return self.find(person)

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
        expired, removed = [person for person in self if person.is_expired()], 0
        for done, person in enumerate(expired):
            progress("Erasing", done, len(expired))
            with self._gallery.transaction():
                if self.find(person).is_expired():  # Unless they were renewed meanwhile.
                    self._gallery.remove(person.id)
                    removed += 1
        return removed
