"""The second and third steps: the takes as they come in, then the review."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from station.app.desk import Desk
from station.core.biometrics import Modality
from station.engine.probe import Presentation
from station.engine.review import Review
from station.gallery.records import Person
from station.live.wording import say
from station.ui.pages.enroll.draft import Draft
from station.ui.pages.enroll.summary import Summary
from station.ui.pages.enroll.takes import AwaitedRow, TakeRow
from station.ui.panels.doubts import settle_doubts
from station.ui.panels.iris import IrisDialog
from station.ui.panels.live import LivePane
from station.ui.panels.people_list import choose_person
from station.ui.session.feed import Feed
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import M
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_files
from station.ui.widgets.layout import Card, add, column, row, rule, scrolling
from station.ui.widgets.states import Notice


class CaptureView(QWidget):
    """The live view or the summary of `draft`, beside its takes and the buttons that save it."""

    def __init__(
        self,
        desk: Desk,
        records: Records,
        feed: Feed,
        tasks: Tasks,
        draft: Draft,
        cancel: Callable[[], object],
    ) -> None:
        super().__init__()
        self._people, self._records = desk.people, records
        self._feed, self._tasks = feed, tasks
        self.draft = draft
        draft.setParent(self)
        self.live = LivePane(feed, Button("Use files…", self.choose_files, role="primary"))
        self.summary = Summary(records.portraits, draft, is_saved=desk.storage.is_saved)
        self._left = QStackedWidget()
        self._left.addWidget(self.live)
        self._left.addWidget(self.summary)
        self._rows: dict[object, QWidget] = {}
        self._list = column()
        self.message = Notice()
        device = "camera" if Modality.FACE in draft.applicant.live_modalities else "microphone"
        self._device = Button(device.capitalize(), draft.capture, icon=device, role="quiet")
        self.finish = Button("Finish now", draft.stop_capturing, tip="Go on with fewer takes")
        self._again = Button("Try again", draft.check_again, icon="retry", role="primary")
        self.save = Button("Save", self._save_as_new, icon="tick", role="primary")
        self._save_new = Button("Save as a new person", self._save_as_new)
        self._add = Button("Add to them", self._add_to_existing, icon="tick", role="primary")
        iris = Button(
            "Add an iris…", self._take_iris, icon="iris", role="quiet", tip="One eye at a time"
        )
        card = Card("Takes", gap=M)
        add(
            card.header,
            self._device,
            Button("Add files…", self.choose_files, icon="folder", role="quiet"),
            iris,
        )
        if Modality.IRIS not in draft.applicant.consent.modalities:
            iris.hide()
        onward = (self.finish, self._again, self.save, self._save_new, self._add)
        buttons = row(Button("Cancel", cancel), None, *onward)
        add(card.body, (scrolling(column(self._list, None)), 1), self.message, rule(), buttons)
        self.setLayout(row((self._left, 1), (card, 1), gap=M))
        self.live.ticked.connect(self._tick)
        draft.changed.connect(self._refresh)

    def choose_files(self) -> None:
        """Ask for files, and add their takes to the draft."""
        choose_files(self, "Enroll from files", self.draft.add_files)

    def _take_iris(self) -> None:
        IrisDialog(self, self._feed, self._tasks, verb="Add", then=self.draft.add_iris).open()

    def _tick(self) -> None:
        self.draft.poll()
        self.live.prompt(self.draft.state.prompt, self.draft.state.digits)

    def _refresh(self) -> None:
        draft, state = self.draft, self.draft.state
        self.live.set_activity(draft.guide if draft.is_capturing else None)
        self._left.setCurrentWidget(self.live if draft.is_capturing else self.summary)
        self.summary.refresh()
        self._list_takes()
        if draft.fault or not draft.is_capturing:
            self.message.say(draft.fault, Tone.BAD)
        else:
            self.message.say(say(state.message), Tone.WARNING if state.rejected else Tone.GOOD)
        can_capture = draft.applicant.live_modalities and not (draft.guide and state.done)
        self._device.setVisible(bool(can_capture) and not draft.is_capturing)
        self.finish.setVisible(draft.is_capturing)
        self.finish.setEnabled(bool(draft.takes))
        review, is_known = draft.review, bool(draft.existing)
        can_save = bool(review and (review.kept or review.doubts))
        is_unchecked = bool(draft.fault) and review is None
        self._again.setVisible(is_unchecked)
        self.save.setVisible(not (draft.is_capturing or is_known or is_unchecked))
        is_listed = bool(review and review.person)
        self._save_new.relabel("Save anyway" if is_listed else "Save as a new person")
        for button in (self._save_new, self._add):
            button.setVisible(is_known)
        for button in (self.save, self._save_new, self._add):
            button.setEnabled(can_save)
        self.setEnabled(not draft.is_saving)
        if can_save:
            (self._add if is_known else self.save).setFocus()

    def _save_as_new(self) -> None:
        if self.draft.review is not None:
            self._confirm_and_save(self.draft.review)

    def _add_to_existing(self) -> None:
        def add_to(person: Person) -> None:
            self.draft.review_for(person, self._confirm_and_save)

        ids = {person.id for person in self.draft.existing}
        if len(ids) == 1:
            add_to(self.draft.existing[0])
            return
        choose_person(
            self,
            self._records,
            "Add to whom?",
            "Several people have this name.",
            verb="Add",
            then=add_to,
            keep=lambda person: person.id in ids,
        )

    def _confirm_and_save(self, review: Review) -> None:
        name = review.person.name if review.person else self.draft.applicant.details.name
        settle_doubts(self, self._people, self._tasks, review, name, self.draft.save)

    def _list_takes(self) -> None:
        """Rows are slow to make, so those that stay are kept."""
        draft, taken = self.draft, len(self.draft.state.takes)
        makers: dict[object, Callable[[], QWidget]] = {}
        for take in draft.state.takes:
            makers[take] = partial(self._row, take, "Retake", "retry", partial(draft.retake, take))
        for place in range(taken, draft.state.wanted if draft.is_capturing else 0):
            makers[place, place == taken] = partial(AwaitedRow, place + 1, is_next=place == taken)
        for place, take in enumerate(draft.extras, taken):
            # A file may hold what will not be kept, such as a voice that they did not agree to.
            kept = draft.review.takes[place] if draft.review else take
            makers[kept] = partial(self._row, kept, "Remove", "trash", partial(draft.drop, take))
        for key, old in self._rows.items():
            self._list.removeWidget(old)
            if key not in makers:
                old.hide()
                old.deleteLater()
        self._rows = {key: self._rows.get(key) or make() for key, make in makers.items()}
        add(self._list, *self._rows.values())

    def _row(self, take: Presentation, verb: str, icon: str, action: Callable[[], None]) -> TakeRow:
        redo = Button(verb, action, icon=icon, role="quiet")
        return TakeRow(self._tasks, take, redo)
