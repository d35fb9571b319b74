"""A method and a gallery at work together: the templates are kept in memory, and searched."""

import threading
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from station.core.biometrics import Array, Modality, Sample
from station.core.parallel import in_parallel
from station.core.progress import Progress, silent
from station.engine.comparison import Comparison
from station.engine.decision import decide
from station.engine.identity import evidence_for
from station.engine.method import Method
from station.engine.probe import Presentation, Probe
from station.engine.result import Result
from station.engine.review import Review
from station.engine.watchlist import Templates, Watchlist
from station.errors import GalleryError
from station.gallery.records import Person, StoredSample
from station.gallery.store import Gallery


class _Unstored(NamedTuple):
    """One person's templates by name, and the gallery's revision when they were built."""

    revision: int
    templates: dict[str, Array]


class Engine:
    """Any thread may call it. A search sees every change that any program has made.

    A search never builds templates, so no visitor waits for that. Someone whose templates are
    missing, because a program with other recognizers enrolled them, is searched for from the next
    `build_templates` on. Templates that the gallery cannot store, as when it is read-only or its
    disk is full, are kept in memory.

    Its locks are taken before the gallery's, so never search inside a gallery transaction.
    """

    def __init__(self, gallery: Gallery, method: Method, *, progress: Progress = silent) -> None:
        self.gallery = gallery
        self._lock = threading.Lock()
        self._building = threading.RLock()
        self._unstored: dict[tuple[Method, int], _Unstored] = {}
        self.use(method, progress=progress)

    @property
    def method(self) -> Method:
        return self._watchlist.method

    def use(self, method: Method, *, progress: Progress = silent) -> None:
        """Change to `method` once its templates are built. The old one serves until then."""
        with self._building:
            revision = self._build_lacking(method, progress)
            self.gallery.prune_templates(method.template_names)
            watchlist = Watchlist(method, *self._load(method, None))
            with self._lock:
                self._built = self._revision = revision
                self._watchlist = watchlist

    def build_templates(self, *, progress: Progress = silent) -> None:
        """Build those that are missing. It costs next to nothing where nothing has changed."""
        if self.gallery.revision() != self._built:
            with self._building:
                revision = self._build_lacking(self.method, progress)
                if self._unstored:  # The gallery reports no change for these people.
                    with self._lock:
                        self._watchlist = Watchlist(self.method, *self._load(self.method, None))
                self._built = revision
            self.refresh()

    def watchlist(self) -> Watchlist:
        """Everyone who has templates, as the gallery is now."""
        return self.refresh()

    def refresh(self) -> Watchlist:
        """Read what has changed in the gallery into memory, and return the new watchlist."""
        with self._lock:
            if self.gallery.revision() != self._revision:
                revision, changed = self.gallery.changes(self._revision)
                people, templates = self._load(self.method, changed)
                self._watchlist = self._watchlist.revised(changed, people, templates)
                self._revision = revision
            return self._watchlist

    def identify(self, probe: Probe, *, share: float = 1.0, with_expired: bool = False) -> Result:
        """Search for the probe among everyone (1:N).

        Args:
            probe: From `method.probe`.
            share: The part of the gallery's false-positive rate that this search may spend.
            with_expired: Also search those who are inactive or have expired.
        """
        watchlist = self.watchlist()
        comparison = watchlist.compare(_suited(probe, watchlist.method), with_expired=with_expired)
        return decide(watchlist.method, comparison, fpir=self._fpir() * share)

    def lookalike(self, probe: Probe, *, share: float, without: Collection[int]) -> Person | None:
        """Someone, expired or not, whom the probe matches as a whole or by one modality alone.

        Args:
            probe: From `method.probe`.
            share: As for `identify`, for each of those searches.
            without: The IDs of people to leave out, as if they were not enrolled.
        """
        watchlist, fpir = self.watchlist(), self._fpir() * share
        whole = watchlist.compare(_suited(probe, watchlist.method), with_expired=True)
        if without:
            whole = whole.among(np.flatnonzero(~np.isin(watchlist.ids, list(without))))
        # Either modality may have been enrolled under another name without the other.
        alone = [whole.only(modality) for modality in whole.scores if len(whole.scores) > 1]
        found = (decide(watchlist.method, one, fpir=fpir).subject for one in [whole, *alone])
        return next(filter(None, found), None)

    def verify(self, person: Person, probe: Probe, *, share: float = 1.0) -> Result:
        """Compare the probe with one person (1:1). The other arguments are as for `identify`."""
        person = self._as_of_now(person)
        if not person.active:
            raise GalleryError(f"{person.name} is inactive; make them active first.")
        if person.is_expired():
            raise GalleryError(f"The retention of {person.name} has expired; renew it first.")
        method, comparison = self._compare_with(person, probe)
        return decide(method, comparison, fpir=self._fpir() * share, verifying=True)

    def evidence(self, person: Person, probe: Probe) -> dict[Modality, float]:
        """That the probe is this person, expired or not, from each modality that both have."""
        return evidence_for(*self._compare_with(person, probe))

    def templates(self, review: Review) -> dict[str, Array]:
        """The templates of the samples that a review keeps, by name."""
        method = self.method
        return method.templates(Review(tuple(map(method.adopt, review.kept))).samples)

    def stored_takes(self, person_id: int) -> list[Presentation]:
        """A person's stored samples as the method finds them, a take of one modality at a time."""
        return _reacquired(self.method, self.gallery.samples(person_id))

    def _fpir(self) -> float:
        return self.gallery.settings().fpir

    def _as_of_now(self, person: Person) -> Person:
        return self.gallery.person(person.id)

    def _compare_with(self, person: Person, probe: Probe) -> tuple[Method, Comparison]:
        watchlist = self.watchlist()
        comparison = watchlist.compare(_suited(probe, watchlist.method), with_expired=True)
        return watchlist.method, comparison.among(np.flatnonzero(watchlist.ids == person.id))

    def _build_lacking(self, method: Method, progress: Progress) -> int:
        """Build missing templates from stored samples. Returns a revision that lacks none."""
        while True:
            revision = self.gallery.revision()
            in_memory, can_store = self._in_memory(method), True
            lacking = self.gallery.lacking(method.template_names)
            if not (lacking := [id for id in lacking if id not in in_memory]):
                self._unstored = {(method, id): own for id, own in in_memory.items()}
                return revision
            # Only this thread reads the gallery, so it may hold a transaction.
            stored = ((self.gallery.revision(), self.gallery.samples(id)) for id in lacking)
            with closing(in_parallel(lambda own: _build(method, *own), stored)) as built:
                for done, id in enumerate(lacking):
                    progress("Building templates", done, len(lacking))
                    own = next(built)
                    if not (can_store := can_store and self._store(id, own)):
                        self._unstored[method, id] = own
            progress("Building templates", len(lacking), len(lacking))

    def _store(self, id: int, built: _Unstored) -> bool:
        """Whether the gallery can store templates."""
        with suppress(GalleryError):
            with self.gallery.transaction():
                # Someone may have edited or removed the person meanwhile.
                if id not in self.gallery.changes(built.revision)[1]:
                    self.gallery.store_templates(id, built.templates)
            return True
        return False

    def _in_memory(self, method: Method) -> dict[int, _Unstored]:
        """The unstored templates by ID, but for anyone who has changed since they were built."""
        changed_since = cache(lambda revision: self.gallery.changes(revision)[1])
        return {
            id: own
            for (owner, id), own in self._unstored.copy().items()
            if owner is method and id not in changed_since(own.revision)
        }

    def _load(self, method: Method, ids: Collection[int] | None) -> tuple[list[Person], Templates]:
        with self.gallery.transaction(write=False):
            templates = {name: self.gallery.templates(name, ids) for name in method.template_names}
            for id, unstored in self._in_memory(method).items():
                for name in templates if ids is None or id in ids else ():
                    templates[name][id] = unstored.templates[name]
            whole = set.intersection(*(set(own) for own in templates.values()))
            return [p for p in self.gallery.people(ids) if p.id in whole], templates


def _build(method: Method, revision: int, stored: Sequence[StoredSample]) -> _Unstored:
    return _Unstored(revision, method.templates(Review(tuple(_reacquired(method, stored))).samples))


def _reacquired(method: Method, stored: Sequence[StoredSample]) -> list[Presentation]:
    takes: dict[tuple[Modality, str], tuple[Sample, ...]] = {}
    for sample in stored:
        if sample.modality in method.modalities:
            key = sample.modality, sample.take
            takes[key] = takes.get(key, ()) + method.reacquire(sample.modality, sample.data)
    return [Presentation(samples={key[0]: own}) for key, own in takes.items() if own]


def _suited(probe: Probe, method: Method) -> Probe:
    """The probe as `method` sees it, should the method have changed since it was made."""
    names = {name for features in probe.features.values() for name in features}
    return probe if names <= set(method.template_names) else method.extract(probe.presentation)
