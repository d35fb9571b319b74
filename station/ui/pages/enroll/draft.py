"""One enrollment under way. It is all in memory until it is saved, so cancelling leaves nothing."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from station.app.desk import Desk
from station.app.enrollment import Enrolled, Enrollment
from station.core.biometrics import Modality
from station.engine.probe import Presentation
from station.engine.review import Review
from station.errors import NameTakenError
from station.gallery.records import Person
from station.iris.sample import IrisSample
from station.live.enrollment import EnrollmentState, GuidedEnrollment
from station.live.source import CaptureSource
from station.ui.pages.enroll.consent import Applicant
from station.ui.tasks import Tasks

T = TypeVar("T")


class Draft(QObject):
    """The takes so far, and their review."""

    changed = Signal()
    saved = Signal(object, bool)
    """With the `Enrolled`, and whether that person is new."""

    def __init__(
        self, desk: Desk, source: CaptureSource, tasks: Tasks, applicant: Applicant
    ) -> None:
        super().__init__()
        self._source, self._tasks = source, tasks
        self._engine = desk.models.engine()
        self._steps = Enrollment(self._engine)
        self.applicant = applicant
        self.guide: GuidedEnrollment | None = None
        self.state = EnrollmentState()
        """The guide's, as of the last `poll`."""
        self.is_capturing = self.is_saving = False
        self.extras: tuple[Presentation, ...] = ()
        """Takes from files and from the iris camera."""
        self.review: Review | None = None
        self.namesakes: list[Person] = []
        self.fault = ""

    @property
    def takes(self) -> tuple[Presentation, ...]:
        """The live takes, and then the `extras`."""
        return (*self.state.takes, *self.extras)

    @property
    def existing(self) -> list[Person]:
        """Who the applicant may be enrolled as: a lookalike, or else those of the same name."""
        if self.review is None:
            return []
        return [self.review.lookalike] if self.review.lookalike else self.namesakes

    def capture(self) -> None:
        """Start the guided enrollment, or go on with it."""
        if self.guide is None:
            self.guide = GuidedEnrollment(
                self._engine,
                modalities=self.applicant.live_modalities,
                check_liveness=self._source.check_liveness,
            )
        self.state, self.is_capturing = self.guide.state, True
        self._revise()

    def poll(self) -> None:
        """Catch up with the guide, and go on to the review once it has all its takes."""
        if self.guide is not None and self.is_capturing:
            old, self.state = self.state, self.guide.state
            if self.state.done and self.state.takes != old.takes:
                self.stop_capturing()
            elif (self.state.takes, self.state.message) != (old.takes, old.message):
                self.changed.emit()

    def stop_capturing(self) -> None:
        """Go on to the review with the takes so far."""
        self.is_capturing = False
        self._revise()

    def retake(self, take: Presentation) -> None:
        """Discard a live take, and capture another in its place."""
        if self.guide is not None and take in self.guide.state.takes:
            self.guide.retake(self.guide.state.takes.index(take))
            self.capture()

    def drop(self, take: Presentation) -> None:
        """Discard one of the `extras`."""
        self.extras = tuple(other for other in self.extras if other is not take)
        self._revise()

    def add_iris(self, sample: IrisSample) -> None:
        """Add an iris as a take of its own."""
        number = sum(Modality.IRIS in take.samples for take in self.extras) + 1
        self.extras += (Presentation(f"Iris {number}", {Modality.IRIS: (sample,)}),)
        self._revise()

    def add_files(self, paths: list[Path]) -> None:
        """Read the files in a task, and add their takes."""

        def keep(takes: list[Presentation]) -> None:
            self.extras += tuple(takes)
            self.is_capturing = self.is_capturing and bool(self.state.takes)
            self._revise()

        self._tasks.run(
            lambda progress: self._steps.acquire(paths, progress=progress),
            done=keep,
            owner=self,
            title="Reading the files",
        )

    def review_for(self, person: Person, then: Callable[[Review], object]) -> None:
        """Check the takes against the record of `person`, and give `then` the review."""
        takes, consent = self.takes, self.applicant.consent
        self._work(lambda: self._steps.review(takes, person=person, consent=consent), then)

    def save(self, review: Review) -> None:
        """Store a new person. If the review is for someone, add to them and renew their consent."""
        name, reference, _ = self.applicant.details
        consent, is_new = self.applicant.consent, review.person is None
        listed = self.review.person if self.review else None
        if listed and review.person and listed.id != review.person.id:
            reference = ""  # It is that of the listed person, and the takes go to their lookalike.

        saw_namesakes = bool(self.namesakes)

        def store() -> Enrolled | None:
            if not is_new:
                return self._steps.save_addition(review, consent, reference=reference)
            with suppress(NameTakenError):
                return self._steps.save_new(
                    name, review, consent, reference=reference, new=saw_namesakes
                )
            return None

        def done(enrolled: Enrolled | None) -> None:
            if enrolled is None:  # The operator now gets the choice to add to them.
                self._revise(f"{name} was enrolled elsewhere a moment ago.")
            else:
                self.saved.emit(enrolled, is_new)

        self._work(store, done)

    def check_again(self) -> None:
        """Review the takes again, after the gallery could not be read."""
        self._revise()

    def _work(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """Run one step of saving. The takes cannot be changed meanwhile."""

        def end(fault: str = "") -> None:
            self.is_saving, self.fault = False, fault
            self.changed.emit()

        if not self.is_saving:
            self.is_saving = True
            self.changed.emit()
            self._tasks.run(lambda progress: work(), ended=end, done=then, failed=end, owner=self)

    def _revise(self, fault: str = "") -> None:
        takes, (name, reference, _) = self.takes, self.applicant.details

        def check() -> tuple[Review, list[Person]]:
            person = self.applicant.person or self._steps.listed(name, reference)
            review = self._steps.review(takes, person=person, consent=self.applicant.consent)
            return review, [] if person else self._steps.namesakes(name)

        def adopt(found: tuple[Review, list[Person]]) -> None:
            if takes == self.takes and not self.is_capturing:
                (self.review, self.namesakes), self.fault = found, fault
                self.changed.emit()

        def fail(sentence: str) -> None:
            if takes == self.takes and not self.is_capturing:
                self.fault = f"{sentence} The takes are kept here."
                self.changed.emit()

        self.review, self.fault = None, ""
        self.changed.emit()
        if takes and not self.is_capturing:
            self._tasks.run(lambda progress: check(), done=adopt, failed=fail, owner=self)
