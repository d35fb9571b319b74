"""Enrolling someone new, and adding to someone who is enrolled."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from station.app.consent import in_absence
from station.app.inputs import Inputs, as_takes
from station.core import wording
from station.core.biometrics import EVERY_MODALITY, Array, Modality, Take
from station.core.progress import Progress, silent
from station.core.reasons import Reason
from station.engine.acquisition import acquire_all
from station.engine.addition import check_addition, find_lookalike
from station.engine.enrollment import check_enrollment
from station.engine.probe import Presentation
from station.engine.review import Review
from station.engine.search import Engine
from station.errors import EnrollmentError, NameTakenError, UnconfirmedError
from station.gallery.names import Details, folded
from station.gallery.records import Consent, Person
from station.media.takes import TakeFiles


@dataclass(frozen=True)
class Enrolled:
    """What an enrollment or an addition stored."""

    person: Person
    added: int
    """How many samples were new."""
    skipped: tuple[tuple[str, Reason], ...] = ()
    """The name of each take that was left out, whole or in part, and the reason."""
    lookalike: Person | None = None
    """Someone else who is enrolled, and whom this person's first samples match."""

    def to_dict(self) -> dict[str, Any]:
        """As `station enroll --json` prints it."""
        return {
            "subject": self.person.name,
            "subject_id": self.person.id,
            "reference": self.person.reference or None,
            "added": self.added,
            "lookalike_id": self.lookalike.id if self.lookalike else None,
        }


class Enrollment:
    """The steps of an enrollment, for a caller that shows each: acquire, review, then save."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._gallery = engine, engine.gallery

    def acquire(
        self, inputs: Inputs, irises: Inputs = (), *, progress: Progress = silent
    ) -> list[Presentation]:
        """Find the samples in files or arrays. A file that cannot be read is a take's problem."""
        return self._acquire(as_takes(inputs, irises), progress)

    def review(
        self,
        takes: Sequence[Presentation],
        *,
        person: Person | None = None,
        consent: Consent | None = None,
    ) -> Review:
        """Check the takes. Nothing is stored.

        Args:
            takes: From `acquire`, or from a guided enrollment.
            person: Whom they are to be added to. None for someone new.
            consent: Given with these takes. Without it, the person's recorded consent holds.
        """
        revision = self._gallery.revision()
        self._engine.build_templates()
        if person is None:
            return self.with_lookalike(
                check_enrollment(self._engine.method, takes, consented=_covered(consent))
            )
        consented = _covered(consent or self._gallery.consent(person.id))
        review = check_addition(self._engine, self._gallery.person(person.id), takes, consented)
        # While another addition is being stored, the person has no templates to confirm anything.
        if review.doubts and person.id in self._gallery.changes(revision)[1]:
            return self.review(takes, person=person, consent=consent)
        return review

    def with_lookalike(self, review: Review) -> Review:
        """The review of someone new, with whoever they may already be enrolled as."""
        return replace(review, lookalike=find_lookalike(self._engine, review))

    def review_inputs(
        self,
        inputs: Inputs,
        irises: Inputs,
        *,
        person: Person | None,
        consent: Consent | None,
        confirm: bool,
        progress: Progress,
    ) -> Review:
        """`acquire` and `review` for a caller that shows nothing, so each input must be of use."""
        given = as_takes(inputs, irises)
        review = self.review(self._acquire(given, progress), person=person, consent=consent)
        review = review.confirm() if confirm else review
        for index, (source, take) in enumerate(zip(given, review.outcome, strict=True)):
            doubts = [why for part, why in review.doubts.items() if part[0] == index]
            if doubts and not confirm:
                raise UnconfirmedError(
                    f"{take.name}: {wording.clause(doubts[0])}; nothing was stored."
                )
            # A video that gives a face but no speech is still of use.
            files = len(source.paths + source.irises) if isinstance(source, TakeFiles) else 1
            if take.unreadable:
                raise EnrollmentError(str(take.unreadable[0].arguments["message"]))
            if take.problems and len(take.samples) < files:
                raise EnrollmentError(
                    f"{take.name}: {wording.clause(take.problem)}; nothing was stored."
                )
        return review

    def namesakes(self, name: str) -> list[Person]:
        """Those whom this name already stands for: by name, by reference or by ID."""
        return self._gallery.meant_by(name)

    def listed(self, name: str, reference: str = "") -> Person | None:
        """The one person with no samples yet whom this name, and any reference, stand for."""
        found = self.namesakes(name)
        if reference := folded(reference):
            holders = [person for person in found if folded(person.reference) == reference]
            found = holders or [person for person in found if not person.reference]
        if len(found) == 1 and not self._has_samples(found[0].id):
            return found[0]
        return None

    def require_free(self, name: str) -> None:
        """Raise `NameTakenError` if the name stands for anyone."""
        if taken := self.namesakes(name):
            who = " and ".join(f"{person.name} (ID {person.id})" for person in taken)
            raise NameTakenError(f"{who} {'are' if taken[1:] else 'is'} enrolled already.")

    def save_new(
        self,
        name: str,
        review: Review,
        consent: Consent | None = None,
        *,
        reference: str = "",
        new: bool = False,
        templates: Mapping[str, Array] | None = None,
    ) -> Enrolled:
        """Store a new person, whole or not at all.

        Args:
            name: Their name.
            review: Of their takes, with no person.
            consent: What they agreed to. Without one they get the gallery's retention.
            reference: Their badge or staff ID.
            new: Allow a name that someone else has.
            templates: The review's, from `Engine.templates`, if they have been built already.
        """
        _require_samples(review)
        consent = consent or in_absence(self._gallery.settings(), held_by_operator=False)
        templates = templates or self._engine.templates(review)
        with self._gallery.transaction():
            if not new:
                self.require_free(name)
            person = self._gallery.add_person(
                name, review.new_samples(), consent=consent, reference=reference
            )
            self._gallery.store_templates(person.id, templates)
        return Enrolled(person, len(review.samples), review.skipped, review.lookalike)

    def save_addition(
        self,
        review: Review,
        consent: Consent | None = None,
        *,
        reference: str = "",
        templates: Mapping[str, Array] | None = None,
    ) -> Enrolled:
        """Add samples to the person whom they were reviewed for.

        Args:
            review: Of the takes, with a person.
            consent: A fresh one, which starts their retention again. It must cover what is stored.
            reference: One that was typed with the takes. A different former one goes to the notes.
            templates: For someone's first samples, as for `save_new`. The search is then not
                prepared again, so this may be called inside a transaction.
        """
        if review.person is None:
            raise ValueError("the takes must be reviewed for the person to whom they are added")
        _require_samples(review)
        id, is_built = review.person.id, bool(templates)
        if not (is_built or self._has_samples(id)):
            templates = self._engine.templates(review)
        with self._gallery.transaction():
            person, is_first = self._gallery.person(id), not self._has_samples(id)
            if not (is_first or review.is_against_record or self._has_all(id, review)):
                raise EnrollmentError(
                    f"{person.name} was given samples meanwhile, which these were not compared "
                    "with; add them again."
                )
            if consent is None:
                require_current(person)
            else:
                self._gallery.renew(id, consent)
            if reference.strip() and folded(reference) != folded(person.reference):
                typed = Details.clean(person.name, reference, "").joined(Details.of(person))
                self._gallery.update(id, reference=typed.reference, notes=typed.notes)
            added = self._gallery.add_samples(id, review.new_samples())
            if templates and is_first:
                self._gallery.store_templates(id, templates)
            person = self._gallery.person(id)
        if not is_built:
            self._engine.build_templates()
        return Enrolled(person, added, review.skipped, review.lookalike)

    def is_as_new(self, person: Person, takes: Sequence[Presentation]) -> bool:
        """Whether the takes' review for this person would be the same as for someone new."""
        offered = {modality for take in takes for modality in take.samples}
        is_covered = offered <= set(_covered(self._gallery.consent(person.id)))
        return is_covered and not self._has_samples(person.id)

    def _has_samples(self, person_id: int) -> bool:
        return bool(self._gallery.sample_counts(person_id).get(person_id))

    def _has_all(self, person_id: int, review: Review) -> bool:
        return all(person_id in self._gallery.owner_of_take(s.take) for s in review.new_samples())

    def _acquire(self, takes: Sequence[Take | TakeFiles], progress: Progress) -> list[Presentation]:
        found: list[Presentation] = []
        progress("Reading the files", 0, len(takes))
        for take in acquire_all(self._engine.method, takes, enrolling=True):
            found.append(take)
            progress("Reading the files", len(found), len(takes))
        return found


def require_current(person: Person) -> None:
    """Raise `EnrollmentError` if nothing may be added, as the person's retention has expired."""
    if person.is_expired():
        raise EnrollmentError(f"The retention of {person.name} has expired; renew it first.")


def _covered(consent: Consent | None) -> Collection[Modality]:
    return EVERY_MODALITY if consent is None else consent.modalities


def _require_samples(review: Review) -> None:
    if not review.kept:
        reasons = "; ".join(f"{name}: {wording.clause(why)}" for name, why in review.skipped[:3])
        raise EnrollmentError(f"There is nothing to enroll ({reasons or 'no take was given'}).")
