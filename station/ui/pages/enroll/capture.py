"""The second and third steps: the takes as they come in, then the review."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from station.core.biometrics import Modality
from station.engine.probe import Presentation
from station.live.wording import say
from station.ui.pages.enroll.draft import Draft
from station.ui.pages.enroll.summary import Summary
from station.ui.pages.enroll.takes import AwaitedRow, TakeRow
from station.ui.panels.iris import IrisDialog
from station.ui.panels.live import LivePane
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
    def __init__(
        self, records: Records, feed: Feed, tasks: Tasks, draft: Draft, cancel: Callable[[], object]
    ) -> None:
        super().__init__()
        self._feed, self._tasks = feed, tasks
        self.draft = draft
        draft.setParent(self)
        self.live = LivePane(feed, Button("Use files…", self.choose_files, role="primary"))
        self.summary = Summary(records, draft)
        self._left = QStackedWidget()
        self._left.addWidget(self.live)
        self._left.addWidget(self.summary)
        self._rows: dict[object, QWidget] = {}
        self._list = column()
        self.message = Notice()
        device = "camera" if Modality.FACE in draft.applicant.modalities else "microphone"
        self._device = Button(device.capitalize(), draft.capture, icon=device, role="quiet")
        self.finish = Button("Finish now", draft.stop_capturing, tip="Go on with fewer takes")
        self.save = Button("Save", draft.save, icon="tick", role="primary")
        card = Card("Takes", gap=M)
        add(
            card.header,
            self._device,
            Button("Add files…", self.choose_files, icon="folder", role="quiet"),
            Button(
                "Add an iris…", self._take_iris, icon="iris", role="quiet", tip="One eye at a time"
            ),
        )
        buttons = row(Button("Cancel", cancel), None, self.finish, self.save)
        add(card.body, (scrolling(column(self._list, None)), 1), self.message, rule(), buttons)
        self.setLayout(row((self._left, 1), (card, 1), gap=M))
        self.live.ticked.connect(self._tick)
        draft.changed.connect(self._refresh)

    def choose_files(self) -> None:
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
        can_capture = draft.applicant.modalities and not (draft.guide and state.done)
        self._device.setVisible(bool(can_capture) and not draft.is_capturing)
        self.finish.setVisible(draft.is_capturing)
        self.finish.setEnabled(bool(draft.takes))
        self.save.setVisible(not draft.is_capturing)
        self.save.setEnabled(bool(draft.review and draft.review.kept))
        self.save.relabel("Save as a new person" if self.summary.existing else "Save")
        self.setEnabled(not draft.is_saving)
        if self.save.isEnabled() and not self.summary.existing:
            self.save.setFocus()

    def _list_takes(self) -> None:
        """Rows are slow to make, so those that stay are kept."""
        draft, taken = self.draft, len(self.draft.state.takes)
        makers: dict[object, Callable[[], QWidget]] = {}
        for take in draft.state.takes:
            makers[take] = partial(self._row, take, "Retake", "retry", draft.retake)
        for place in range(taken, draft.state.wanted if draft.is_capturing else 0):
            makers[place, place == taken] = partial(AwaitedRow, place + 1, is_next=place == taken)
        for take in draft.extras:
            makers[take] = partial(self._row, take, "Remove", "trash", draft.drop)
        for key, old in self._rows.items():
            self._list.removeWidget(old)
            if key not in makers:
                old.hide()
                old.deleteLater()
        self._rows = {key: self._rows.get(key) or make() for key, make in makers.items()}
        add(self._list, *self._rows.values())

    def _row(
        self, take: Presentation, verb: str, icon: str, action: Callable[[Presentation], None]
    ) -> TakeRow:
        redo = Button(verb, lambda: action(take), icon=icon, role="quiet")
        return TakeRow(self._tasks, take, redo)
