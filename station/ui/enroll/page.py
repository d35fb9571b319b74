"""Enroll one person: consent, capture, review."""

from pathlib import Path

from PySide6.QtWidgets import QStackedWidget

from station.ui.context import Context
from station.ui.enroll.capture import CaptureView
from station.ui.enroll.consent import Applicant, ConsentForm
from station.ui.enroll.draft import Draft
from station.ui.enroll.steps import Steps
from station.ui.widgets.dialogs import confirm
from station.ui.widgets.layout import Page, add
from station.ui.widgets.recovery import offer_recovery_key


class EnrollPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__("Enroll")
        self._context = context
        self._waiting: list[Path] = []
        self.form, self.steps = ConsentForm(context), Steps()
        self.capture: CaptureView | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(self.form)
        add(self.header, self.steps)
        add(self.body, (self._stack, 1))
        self.form.completed.connect(self._begin)
        self._follow()

    def take_files(self, paths: list[Path]) -> None:
        if self.capture is not None:
            self.capture.draft.add_files(paths)
        else:
            self._waiting += [path for path in paths if path not in self._waiting]
            self.form.announce_files(len(self._waiting))

    def start_afresh(self, paths: list[Path] | None = None) -> None:
        """For another person, so nothing of an unfinished enrollment may carry over."""

        def start() -> None:
            self._reset()
            self.take_files(paths or [])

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
        draft = Draft(self._context, applicant)
        self.capture = CaptureView(self._context, draft, self.start_afresh)
        draft.changed.connect(self._follow)
        draft.saved.connect(self._finish)
        if is_live and applicant.modalities:
            draft.capture()
        else:
            draft.stop_capturing()
        self._stack.setCurrentIndex(self._stack.addWidget(self.capture))
        self.capture.setFocus()
        if self._waiting:
            draft.add_files(self._waiting)
        elif not is_live:
            self.capture.choose_files()

    def _finish(self, news: str) -> None:
        self._context.look_for_changes()
        self._context.notify(news)
        self._reset()
        offer_recovery_key(self, self._context)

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
