"""A gallery and a method at work together: what the window and the command line both call."""

import socket
import threading
from collections.abc import Collection, Sequence
from dataclasses import replace

from station.core import wording
from station.core.biometrics import Modality
from station.core.progress import Progress, silent
from station.engine.decision import decide
from station.engine.enrollment import Review, evidence_for, origin, screen
from station.engine.evidence_fusion import VETO
from station.engine.method import Method
from station.engine.probe import Presentation, Probe
from station.engine.result import Result
from station.engine.watchlist import Templates, Watchlist
from station.errors import EnrollmentError, GalleryError, NameTakenError
from station.gallery.records import Consent, Person, Source
from station.gallery.store import Gallery

CONFIRMED = 1.0
"""The evidence that new samples need, in all, to be added to a person."""


class Station:
    """Any thread may call it. Every search sees the gallery as it is, whoever changed it."""

    def __init__(self, gallery: Gallery, method: Method, *, progress: Progress = silent) -> None:
        self.gallery = gallery
        self._lock = threading.RLock()
        self.use(method, progress=progress)

    @property
    def method(self) -> Method:
        return self._watchlist.method

    @property
    def fpir(self) -> float:
        """The share of strangers who may be given a name."""
        return self.gallery.settings().fpir

    @fpir.setter
    def fpir(self, share: float) -> None:
        self.gallery.configure(fpir=share)

    def use(self, method: Method, *, progress: Progress = silent) -> None:
        """Change to `method` once its templates are built. The old one serves until then."""
        revision = self._build_lacking(method, progress)
        self.gallery.prune_templates(method.template_names)
        watchlist = Watchlist(method, *self._load(method, None))
        with self._lock:
            self._revision, self._watchlist = revision, watchlist

    def refresh(self, *, progress: Progress = silent) -> Watchlist:
        """Catch up with the gallery. It costs next to nothing where nothing has changed."""
        with self._lock:
            if self.gallery.revision() != self._revision:
                revision = self._build_lacking(self.method, progress)
                _, changed = self.gallery.changes(self._revision)
                self._watchlist = self._watchlist.revised(
                    changed, *self._load(self.method, changed)
                )
                self._revision = revision
            return self._watchlist

    def identify(self, probe: Probe, *, share: float = 1.0) -> Result:
        """`share` is the part of the false-positive budget that this one look may spend."""
        watchlist = self.refresh()
        comparison = watchlist.compare(_suited(probe, watchlist.method))
        return decide(watchlist.method, comparison, fpir=self.fpir * share)

    def verify(self, person: Person, probe: Probe, *, share: float = 1.0) -> Result:
        if self.gallery.person(person.id).is_expired():
            raise GalleryError(f"The retention of {person.name} has expired; renew it first.")
        watchlist = self.refresh()
        comparison = watchlist.compare(_suited(probe, watchlist.method))
        rows = [row for row, other in enumerate(comparison.people) if other.id == person.id]
        return decide(
            watchlist.method, comparison.among(rows), fpir=self.fpir * share, verifying=True
        )

    def record(self, result: Result, source: Source = Source.WALK_UP) -> int:
        """Add an attempt to the history, and return its ID. No sample goes with it."""
        return self.gallery.history.record(
            decision=result.decision,
            reason=result.reason,
            method=result.ranking.method.name,
            person_id=result.subject.id if result.subject else None,
            score=result.candidates[0].score if result.candidates else None,
            source=source,
            desk=socket.gethostname(),
        )

    def review(self, takes: Sequence[Presentation]) -> Review:
        """Check takes acquired with `enrolling=True`, and look for who they may already be."""
        review = screen(self.method, [self.method.adopt(take) for take in takes])
        return replace(review, lookalike=self.lookalike(review))

    def lookalike(self, review: Review) -> Person | None:
        probe = self.method.extract(review.best)
        # Either modality may have been enrolled under another name without the other.
        alone = [probe.only(modality) for modality in probe.features]
        matches = (self.identify(one, share=0.1).subject for one in [probe, *alone])
        return next(filter(None, matches), None)

    def enroll(
        self,
        name: str,
        review: Review,
        *,
        consent: Consent | None = None,
        reference: str = "",
        notes: str = "",
        unique: bool = False,
    ) -> Person:
        """Store a new person, whole or not at all. With `unique`, only if the name is free."""
        _require_samples(review)
        method = self.method
        templates = method.templates(Review(tuple(map(method.adopt, review.kept)), ()).samples)
        with self.gallery.transaction():
            if unique and self.gallery.named(name):
                raise NameTakenError(f"{name} has just been enrolled by another program.")
            person = self.gallery.add_person(
                name, review.new_samples(), consent=consent, reference=reference, notes=notes
            )
            self.gallery.store_templates(person.id, templates)
        return person

    def add(self, person: Person, review: Review) -> int:
        """Add samples that must be this person's. Returns how many were not there already."""
        _require_samples(review)
        fresh = [
            take.only(*(m for m in take.samples if person.id not in self.owners(take, m)))
            for take in review.kept
        ]
        review = Review(tuple(take for take in fresh if take.samples), ())
        if not review.kept:
            return 0
        if doubt := self._doubt(person, review):
            raise EnrollmentError(f"{doubt}; nothing was added.")
        self.gallery.add_samples(person.id, review.new_samples())
        self.refresh()
        return len(review.samples)

    def owners(self, take: Presentation, modality: Modality) -> list[int]:
        """The IDs of those who were enrolled from this very take."""
        return self.gallery.owner_of_take(origin(take, modality))

    def _doubt(self, person: Person, review: Review) -> str:
        """Why these samples may not be this person's. A wrong one would misname for good."""
        if self.gallery.person(person.id).is_expired():
            return f"The retention of {person.name} has expired"
        probe = self.method.extract(review.best)
        # A new iris may be the person's other eye, so it can speak neither for nor against.
        claim = self.verify(person, probe.only(Modality.FACE, Modality.VOICE)).ranking.comparison
        evidence = evidence_for(self.method, claim)
        if evidence and (min(evidence.values()) < VETO or sum(evidence.values()) < CONFIRMED):
            weakest = min(evidence, key=evidence.__getitem__)
            advice = "" if self.method.pretrained else " (`station models` tells far better)"
            return f"The {weakest} could not be confirmed as that of {person.name}{advice}"
        for modality in probe.features.keys() - evidence.keys():
            other = self.identify(probe.only(modality)).subject
            if other and other.id != person.id:
                return f"The {modality} is that of {other.name}, not of {person.name}"
        if Modality.IRIS in probe.features:
            stored = [s for s in self.gallery.samples(person.id) if s.modality is Modality.IRIS]
            found = (self.method.reacquire(Modality.IRIS, sample.data) for sample in stored)
            eyes = [Presentation(samples={Modality.IRIS: own}) for own in found if own]
            if screen(self.method, [*eyes, *(t.only(Modality.IRIS) for t in review.kept)]).skipped:
                return f"The iris is neither of the two eyes of {person.name}"
        return ""

    def _build_lacking(self, method: Method, progress: Progress) -> int:
        """Rebuild missing templates from stored samples. Returns a revision that lacks none."""
        while True:
            revision = self.gallery.revision()
            if not (lacking := self.gallery.lacking(method.template_names)):
                return revision
            for done, id in enumerate(lacking):
                progress("Building templates", done, len(lacking))
                self._build(method, id)
            progress("Building templates", len(lacking), len(lacking))

    def _build(self, method: Method, id: int) -> None:
        revision = self.gallery.revision()
        stored = [s for s in self.gallery.samples(id) if s.modality in method.modalities]
        templates = method.templates(
            [x for s in stored for x in method.reacquire(s.modality, s.data)]
        )
        with self.gallery.transaction():
            # Someone may have edited or removed the person meanwhile.
            if id not in self.gallery.changes(revision)[1]:
                self.gallery.store_templates(id, templates)

    def _load(self, method: Method, ids: Collection[int] | None) -> tuple[list[Person], Templates]:
        with self.gallery.transaction(write=False):
            templates = {name: self.gallery.templates(name, ids) for name in method.template_names}
            whole = set.intersection(*(set(own) for own in templates.values()))
            if ids is None:
                return [p for p in self.gallery.people() if p.id in whole], templates
            return [self.gallery.person(id) for id in sorted(whole)], templates


def _suited(probe: Probe, method: Method) -> Probe:
    """The probe as `method` sees it, should the method have changed since it was made."""
    names = {name for features in probe.features.values() for name in features}
    return probe if names <= set(method.template_names) else method.extract(probe.presentation)


def _require_samples(review: Review) -> None:
    if not review.kept:
        reasons = "; ".join(f"{name}: {wording.clause(why)}" for name, why in review.skipped[:3])
        raise EnrollmentError(f"There is nothing to enroll ({reasons or 'no take was given'}).")
