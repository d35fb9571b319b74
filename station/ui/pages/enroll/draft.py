"""One enrollment under way. It is all in memory until it is saved, so cancelling leaves nothing."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from station.app.enrollment import Enrollment
from station.core.biometrics import Modality
from station.core.progress import Progress
from station.engine.probe import Presentation
from station.engine.review import Review
from station.gallery.records import Person
from station.iris.sample import IrisSample
from station.live.enrollment import EnrollmentState, GuidedEnrollment
from station.ui.pages.enroll.consent import Applicant
from station.ui.session.feed import Feed
from station.ui.session.recognizers import Recognizers
from station.ui.tasks import Tasks
from station.ui.widgets.text import counted


class Draft(QObject):
    changed = Signal()
    saved = Signal(str)
    """With a sentence that says so."""

    def __init__(
        self, recognizers: Recognizers, feed: Feed, tasks: Tasks, applicant: Applicant
    ) -> None:
        super().__init__()
        self._feed, self._tasks = feed, tasks
        self._engine = recognizers.engine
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
        return (*self.state.takes, *self.extras)

    def capture(self) -> None:
        if self.guide is None:
            self.guide = GuidedEnrollment(
                self._engine,
                modalities=self.applicant.modalities,
                check_liveness=self._feed.source.check_liveness,
            )
        self.state, self.is_capturing = self.guide.state, True
        self._revise()

    def poll(self) -> None:
        if self.guide is not None and self.is_capturing:
            old, self.state = self.state, self.guide.state
            if self.state.done and self.state.takes != old.takes:
                self.stop_capturing()
            elif (self.state.takes, self.state.message) != (old.takes, old.message):
                self.changed.emit()

    def stop_capturing(self) -> None:
        self.is_capturing = False
        self._revise()

    def retake(self, take: Presentation) -> None:
        if self.guide is not None and take in self.guide.state.takes:
            self.guide.retake(self.guide.state.takes.index(take))
            self.capture()

    def drop(self, take: Presentation) -> None:
        self.extras = tuple(other for other in self.extras if other is not take)
        self._revise()

    def add_iris(self, sample: IrisSample) -> None:
        number = sum(Modality.IRIS in take.samples for take in self.extras) + 1
        self.extras += (Presentation(f"Iris {number}", {Modality.IRIS: (sample,)}),)
        self._revise()

    def add_files(self, paths: list[Path]) -> None:
        def keep(takes: list[Presentation]) -> None:
            # What the person waived is not kept, even if a file holds it.
            given = (take.only(*self.applicant.modalities, Modality.IRIS) for take in takes)
            self.extras += tuple(take for take in given if take.samples or take.problem)
            self.is_capturing = self.is_capturing and bool(self.state.takes)
            self._revise()

        self._tasks.run(
            lambda progress: self._steps.acquire(paths, progress=progress),
            done=keep,
            owner=self,
            title="Reading the files",
        )

    def save(self, person: Person | None = None) -> None:
        """As a new person, or as more samples and a fresh consent of `person`."""
        if (review := self.review) is None or self.is_saving:
            return
        steps, takes = self._steps, self.takes
        name, reference, _ = self.applicant.details
        consent = self.applicant.consent

        def work(progress: Progress) -> str:
            if person is None:
                steps.save_new(name, review, consent, reference=reference, new=True)
                return f"{name} is enrolled."
            checked = steps.review(takes, person=person, consent=consent)
            count = steps.save_addition(checked, consent, reference=reference).added
            return f"Added {counted(count, 'sample')} to {person.name}."

        def fail(sentence: str) -> None:
            self.is_saving, self.fault = False, sentence
            self.changed.emit()

        self.is_saving = True
        self.changed.emit()
        self._tasks.run(work, done=self.saved.emit, failed=fail, owner=self)

    def _revise(self, fault: str = "") -> None:
        takes, name = self.takes, self.applicant.details.name

        def adopt(found: tuple[Review, list[Person]]) -> None:
            if takes == self.takes and not self.is_capturing:
                self.review, self.namesakes = found
                self.changed.emit()

        self.review, self.fault = None, fault
        self.changed.emit()
        if takes and not self.is_capturing:
            self._tasks.run(
                lambda progress: (
                    self._steps.review(takes, consent=self.applicant.consent),
                    self._steps.namesakes(name),
                ),
                done=adopt,
                owner=self,
            )
