"""Who is this? From the live devices, or from files."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QStackedWidget

from station.app.desk import Desk
from station.app.inputs import as_probe
from station.core.biometrics import Modality, Take
from station.core.progress import Progress
from station.engine.probe import Presentation, Probe
from station.engine.result import Result
from station.gallery.records import Attempt, Person, Source
from station.iris.sample import IrisSample
from station.live.view import LiveView
from station.live.walkup import Phase, WalkUpState
from station.ui.pages.identify.arrivals import ArrivalsCard
from station.ui.pages.identify.candidates import CandidatesCard
from station.ui.pages.identify.decision import DecisionCard
from station.ui.pages.identify.map import MapCard
from station.ui.pages.identify.shown import Shown
from station.ui.pages.identify.stills import StillsPane, view_of
from station.ui.panels.corrections import ask_who_it_was
from station.ui.panels.iris import IrisDialog
from station.ui.panels.live import LivePane
from station.ui.panels.people_list import choose_person
from station.ui.session.attempts import Attempts
from station.ui.session.feed import Feed
from station.ui.session.launch import Mode
from station.ui.session.navigation import Navigation
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.session.results import RecentResults
from station.ui.session.walk_ups import WalkUps
from station.ui.tasks import Task, Tasks
from station.ui.theme.scale import M
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_files
from station.ui.widgets.layout import Page, add, column, row

MAP_MILLISECONDS = 50
"""The map follows the list by this much. Drawn in one turn, the two would hold up the picture."""


class IdentifyPage(Page):
    """Runs a walk-up while it is on show. Files that are opened take the live view's place."""

    def __init__(
        self,
        desk: Desk,
        records: Records,
        attempts: Attempts,
        recognizers: Recognizers,
        results: RecentResults,
        feed: Feed,
        walk_ups: WalkUps,
        navigation: Navigation,
        tasks: Tasks,
    ) -> None:
        super().__init__("Identify")
        self._desk, self._records, self._recognizers = desk, records, recognizers
        self._results, self._feed, self._walk_ups = results, feed, walk_ups
        self._attempts, self._tasks = attempts, tasks
        self.shown = Shown()
        self.claimed: Person | None = None
        self._state = WalkUpState()
        self._task, self._following = Task(""), Task("")
        self.live = LivePane(
            feed,
            Button("Open files…", self._choose_files, role="primary"),
            Button("Watch the demo", lambda: navigation.mode_requested.emit(Mode.DEMO)),
        )
        self.stills = StillsPane()
        self.decision, self.candidates = (
            DecisionCard(records, recognizers, navigation),
            CandidatesCard(records, recognizers),
        )
        self.map = MapCard(records, recognizers)
        self._map_timer = QTimer(self, singleShot=True, interval=MAP_MILLISECONDS)
        self._map_timer.timeout.connect(lambda: self.map.show_result(self.shown.result))
        self._left = QStackedWidget()
        self._left.addWidget(self.live)
        self._left.addWidget(self.stills)
        self._back = Button("Back to the camera", self._go_live, icon="camera", role="primary")
        self._verify = Button("", self._toggle_claim, icon="verify", tip="Check one person, 1:1")
        self._iris = Button("Iris…", self._take_iris, icon="iris")
        files = Button("Open files…", self._choose_files, icon="folder")
        files.setShortcut(QKeySequence.StandardKey.Open)
        add(self.header, self._back, self._verify, self._iris, files)
        right = column(self.decision, (self.candidates, 5), (self.map, 6), gap=M)
        self.arrivals = ArrivalsCard(records, attempts)
        left = column((self._left, 1), self.arrivals, gap=M)
        add(self.body, (row((left, 15), (right, 16), gap=M), 1))
        self.live.ticked.connect(self._tick)
        self.decision.disputed.connect(self._dispute)
        self.decision.undone.connect(self._undo)
        self.decision.correction_requested.connect(self._ask_who)
        attempts.changed.connect(self._follow_history)
        results.dropped.connect(self._forget)
        for signal in (records.people_changed, recognizers.changed, records.settings_changed):
            signal.connect(self._refresh)
        self._go_live()

    def take_files(self, paths: list[Path]) -> None:
        """Identify or verify the files as one probe, and show the result."""

        def find() -> tuple[Probe, Take]:
            take = as_probe(paths)
            return self._recognizers.method.probe(take), take

        self._judge(find, tuple(paths))

    def verify(self, person: Person | None) -> None:
        """From now on, check that one person. With None, search everyone again."""
        self.claimed = person
        self._go_live()

    def _go_live(self) -> None:
        self._task.cancel()
        self.walk_up = self._walk_ups.new(self.claimed)
        self._state = self.walk_up.state
        self._left.setCurrentWidget(self.live)
        self.stills.show_probe(Presentation(), LiveView())
        self.live.set_activity(self.walk_up)
        self._show(Shown())

    def _tick(self) -> None:
        state, old = self.walk_up.state, self._state
        self.live.prompt(state.prompt, state.digits, state.heard)
        if self.claimed is None:
            self.subtitle.setText(self._feed.source.caption)
        self._state = state
        if state.result is old.result and state.phase is old.phase:
            return
        if state.phase is Phase.WAITING:
            # The last decision stays for the operator, who may look up a moment too late.
            self._show(replace(self.shown, has_left=True) if self.shown.decided else Shown())
        elif state.phase is Phase.LISTENING:
            # A refusal stays until they try again, since the operator may want to enroll them.
            if not state.lingering:
                self._show(Shown(state.result, is_listening=True))
        elif state.phase is Phase.DELAYED:
            if self.shown.is_listening:
                self._show(Shown())
        elif (old.phase, old.visit) != (Phase.DECIDED, state.visit):
            self._conclude(Shown(state.result, is_walk_up=True))

    def _judge(self, find: Callable[[], tuple[Probe, Take]], paths: tuple[Path, ...]) -> None:
        desk, claimed = self._desk, self.claimed

        def work(progress: Progress) -> tuple[Result, LiveView]:
            probe, take = find()
            progress("Comparing", 0, 0)
            view = view_of(probe.presentation, take, desk.models.method.finder)
            progress("Comparing", 0, 0)
            return desk.search(probe, Source.FILE, claimed=claimed), view

        def done(found: tuple[Result, LiveView]) -> None:
            if task.is_cancelled:  # Too late to stop it, but something newer is on show.
                return
            result, view = found
            self.stills.show_probe(result.presentation, view)
            self._left.setCurrentWidget(self.stills)
            self._conclude(Shown(result, paths=paths))

        self._task.cancel()
        self._task = task = self._tasks.run(work, done=done, owner=self, title="Reading")

    def _conclude(self, shown: Shown) -> None:
        assert shown.result is not None
        self._results.remember(shown.result)
        self._attempts.refresh()
        self._show(shown)

    def _show(self, shown: Shown) -> None:
        self.shown = shown
        names = ", ".join(path.name for path in shown.paths) or self._feed.source.caption
        self.subtitle.setText(f"Verifying {self.claimed.name}" if self.claimed else names)
        self._back.setVisible(self._left.currentWidget() is self.stills)
        self._verify.relabel("Stop verifying" if self.claimed else "Verify…")
        self._verify.setEnabled(bool(self._records.people))
        self._iris.setEnabled(Modality.IRIS in self._recognizers.method.modalities)
        self.decision.show_state(shown, self.claimed)
        self.candidates.show_result(shown.result)
        self._map_timer.start()

    def _refresh(self) -> None:
        self.walk_up.check_digits = self._walk_ups.wants_digits
        self._show(self.shown)

    def _forget(self) -> None:
        is_gone = self.claimed is not None and self.claimed.id not in self._records.roster.ids
        self.verify(None if is_gone else self.claimed)

    def _dispute(self) -> None:
        if self.walk_up.state.result is self.shown.result:
            self._attempts.change(self.walk_up.dispute)
        elif self.shown.attempt_id is not None:
            self._attempts.dispute(self.shown.attempt_id)

    def _undo(self) -> None:
        if self.shown.attempt_id is not None:
            self._attempts.undo_dispute(self.shown.attempt_id)

    def _ask_who(self) -> None:
        if self.shown.attempt_id is not None:
            ask_who_it_was(self, self._records, self._attempts, self.shown.attempt_id)

    def _follow_history(self) -> None:
        """The match on show may have been corrected here, in History, or by another program."""
        attempt_id, history = self.shown.attempt_id, self._desk.history

        def done(versions: list[Attempt]) -> None:
            if task is self._following and versions and self.shown.attempt_id == attempt_id:
                standing = next((one for one in versions if not one.disputed), None)
                is_disputed = standing is None or standing.id != attempt_id
                correction = standing if is_disputed else None
                if self.shown.is_disputed and not is_disputed:
                    self.walk_up.undo_dispute()
                if (is_disputed, correction) != (self.shown.is_disputed, self.shown.correction):
                    self._show(replace(self.shown, is_disputed=is_disputed, correction=correction))

        if attempt_id is not None:
            self._following = task = self._tasks.run(
                lambda progress: history.versions(attempt_id), done=done, owner=self
            )

    def _choose_files(self) -> None:
        choose_files(self, "Identify from files", self.take_files)

    def _toggle_claim(self) -> None:
        if self.claimed is not None:
            self.verify(None)
            return
        choose_person(
            self,
            self._records,
            "Verify one person",
            "Visitors and files are then compared with this person only.",
            verb="Verify",
            then=self.verify,
            keep=lambda person: (
                person.active
                and not person.is_expired()
                and person.id not in self._records.roster.unenrolled
            ),
        )

    def _take_iris(self) -> None:
        shown, method = self.shown, self._recognizers.method
        earlier = shown.decided.presentation if shown.decided else Presentation()
        together = QCheckBox("Combine it with the face and voice on show")
        together.setChecked(not shown.has_left)
        is_combinable = bool(earlier.only(Modality.FACE, Modality.VOICE).samples)

        def identify(sample: IrisSample) -> None:
            found = Presentation(samples={Modality.IRIS: (sample,)})
            combines = is_combinable and together.isChecked()
            found = earlier | found if combines else found
            self._judge(lambda: (method.extract(found), Take()), shown.paths if combines else ())

        verb = "Verify" if self.claimed else "Identify"
        IrisDialog(
            self, self._feed, self._tasks, *[together] * is_combinable, verb=verb, then=identify
        ).open()
