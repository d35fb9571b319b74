"""Enroll one person: consent, capture, review."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QStackedWidget, QWidget

from station.app.desk import Desk
from station.app.enrollment import Enrolled, Enrollment
from station.gallery.records import Person
from station.ui.pages.enroll.capture import CaptureView
from station.ui.pages.enroll.consent import Applicant, ConsentForm
from station.ui.pages.enroll.draft import Draft
from station.ui.pages.enroll.steps import Steps
from station.ui.panels.recovery import offer_recovery_key
from station.ui.session.feed import Feed
from station.ui.session.notices import Notices
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.widgets.dialogs import confirm
from station.ui.widgets.layout import Page, add, placed
from station.ui.widgets.text import counted


class EnrollPage(Page):
    """Shows the consent form, and then the takes of the one enrollment under way."""

    def __init__(
        self,
        desk: Desk,
        records: Records,
        feed: Feed,
        notices: Notices,
        tasks: Tasks,
    ) -> None:
        super().__init__("Enroll")
        self._desk, self._records = desk, records
        self._feed, self._notices, self._tasks = feed, notices, tasks
        self._waiting: list[Path] = []
        self.steps, self._stack = Steps(), QStackedWidget()
        self.capture: CaptureView | None = None
        add(self.header, self.steps)
        add(self.body, (self._stack, 1))

    def assemble(self) -> Iterator[QWidget]:
        enrollment, is_saved = Enrollment(self._desk.models.engine()), self._desk.storage.is_saved
        self.form = ConsentForm(enrollment, self._records, self._tasks, is_saved=is_saved)
        yield placed(self._stack, self.form)
        self.form.completed.connect(self._begin)
        self._follow()

    def take_files(self, paths: list[Path]) -> None:
        """Add dropped files to the enrollment. They are not read until consent is recorded."""
        if self.capture is not None:
            self.capture.draft.add_files(paths)
        else:
            self._waiting += [path for path in paths if path not in self._waiting]
            self.form.announce_files(len(self._waiting))

    def start_afresh(self, paths: list[Path] | None = None, person: Person | None = None) -> None:
        """Start again with these files, and for this person. Ask first if takes would be lost."""

        def start() -> None:
            self._reset()
            self.take_files(paths or [])
            if person is not None:
                self.form.choose(person)

        if self.capture is None or not self.capture.draft.takes:
            start()
            return
        confirm(
            self,
            f"Discard the takes of {self.capture.draft.applicant.details.name}?",
            "They have not been saved, and nothing of them will be kept.",
            verb="Discard",
            then=start,
            danger=True,
        )

    def _begin(self, applicant: Applicant, is_live: bool) -> None:
        draft = Draft(self._desk, self._feed.source, self._tasks, applicant)
        self.capture = CaptureView(
            self._desk, self._records, self._feed, self._tasks, draft, self.start_afresh
        )
        draft.changed.connect(self._follow)
        draft.saved.connect(self._finish)
        if is_live and applicant.live_modalities:
            draft.capture()
        else:
            draft.stop_capturing()
        self._stack.setCurrentIndex(self._stack.addWidget(self.capture))
        self.capture.setFocus()
        if self._waiting:
            draft.add_files(self._waiting)
        elif not is_live:
            self.capture.choose_files()

    def _finish(self, enrolled: Enrolled, is_new: bool) -> None:
        name, added = enrolled.person.name, counted(enrolled.added, "sample")
        is_first = is_new or enrolled.person.id in self._records.roster.unenrolled
        news = f"{name} is enrolled." if is_first else f"Added {added} to {name}."
        self._records.refresh()
        self._notices.say(news)
        self._reset()
        offer_recovery_key(self, self._desk, self._records, self._tasks)

    def _reset(self) -> None:
        self._stack.setCurrentWidget(self.form)
        if self.capture is not None:
            self.capture.deleteLater()
        self.capture, self._waiting = None, []
        self.form.reset()
        self._follow()

    def _follow(self) -> None:
        draft = self.capture.draft if self.capture else None
        self.subtitle.setText(draft.applicant.details.name if draft else "")
        is_reviewing = draft is not None and draft.takes and not draft.is_capturing
        self.steps.go("Review" if is_reviewing else "Capture" if draft else "Consent")
