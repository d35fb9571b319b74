"""The Fusion lab: why the station decided as it did, and what would change the decision."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from station.core.biometrics import Take
from station.core.progress import Progress
from station.engine.probe import Probe
from station.engine.result import Result
from station.errors import MediaError
from station.lab.experiment import Experiment, Run
from station.media.files import read_take
from station.media.takes import TakeFiles, find_takes
from station.ui.newest import Newest
from station.ui.pages.lab.bench import Bench
from station.ui.pages.lab.corpus import choose_take
from station.ui.session.feed import Feed
from station.ui.session.navigation import Navigation
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.session.results import RecentResults
from station.ui.tasks import Task, Tasks
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_files, choose_folder
from station.ui.widgets.layout import Card, Page, add
from station.ui.widgets.states import EmptyState

_ADVICE = (
    "Give it a probe, then add noise, blur and dimness, and watch the ranks, the nine rules and "
    "the SVM respond. Nothing tried here changes the station's decisions."
)


class LabPage(Page):
    def __init__(
        self,
        records: Records,
        recognizers: Recognizers,
        results: RecentResults,
        feed: Feed,
        navigation: Navigation,
        tasks: Tasks,
    ) -> None:
        super().__init__("Fusion lab")
        self._records, self._recognizers, self._results = records, recognizers, results
        self._feed, self._tasks = feed, tasks
        self._experiment: Experiment | None = None
        self._source: tuple[Callable[[], Probe], str] | None = None
        self._is_stale = False
        self._task: Task | None = None
        self.bench = Bench(tasks)
        self._runs: Newest[Run] = Newest(tasks, self, self.bench.show_run)
        self._last = Button("Last probe", self._open_last, icon="history")
        start = (
            Button("Open files…", self._choose_files, role="primary"),
            Button("Go to Identify", lambda: navigation.page_requested.emit("Identify")),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(Card("", EmptyState("lab", "See why it decides", _ADVICE, *start)))
        self._stack.addWidget(self.bench)
        files = Button("Files…", self._choose_files, icon="file")
        add(self.header, self._last, files, Button("Corpus…", self._choose_corpus, icon="folder"))
        add(self.body, (self._stack, 1))
        self.bench.probe.degraded.connect(self._degrade)
        results.added.connect(self._offer_last)
        for signal in (records.people_changed, recognizers.changed, records.settings_changed):
            signal.connect(self._start_afresh)
        self._offer_last()

    def show_result(self, result: Result) -> None:
        method, presentation = result.ranking.method, result.presentation
        self._open(partial(method.extract, presentation), presentation.name or "The last probe")

    def take_files(self, paths: list[Path]) -> None:
        """All the files are one probe. A folder is a corpus to choose from."""
        if len(paths) == 1 and paths[0].is_dir():
            self._list(paths[0])
        else:
            self._open_take(partial(read_take, paths), ", ".join(path.name for path in paths))

    def showEvent(self, event: QShowEvent) -> None:
        example = self._feed.source.example
        if self._is_stale and self._source is not None:
            self._start_afresh()
        elif self._source is not None or self._is_opening:
            return
        elif example is not None:  # The last visitor may be a stranger, who makes a dull start.
            self._open_take(example, "An example take")
        else:
            self._open_last()

    @property
    def _is_opening(self) -> bool:
        return self._task is not None and self._task.is_running

    def _offer_last(self) -> None:
        self._last.setEnabled(self._results.last is not None)

    def _open_last(self) -> None:
        if (result := self._results.last) is not None:
            self.show_result(result)

    def _choose_files(self) -> None:
        choose_files(self, "Open a probe in the lab", self.take_files)

    def _choose_corpus(self) -> None:
        choose_folder(self, "Choose a folder of takes", self._list)

    def _list(self, folder: Path) -> None:
        def work(progress: Progress) -> list[TakeFiles]:
            if not (takes := find_takes(folder)):
                raise MediaError(f"There are no photos, recordings or videos in {folder}.")
            return takes

        def offer(takes: list[TakeFiles]) -> None:
            choose_take(self, takes, lambda take: self._open_take(take.read, take.name))

        self._tasks.run(work, done=offer, owner=self, title="Reading the folder")

    def _open_take(self, read: Callable[[], Take], name: str) -> None:
        self._open(lambda: self._recognizers.method.probe(read()), name)

    def _open(self, find: Callable[[], Probe], name: str, *, is_new: bool = True) -> None:
        engine, fpir = self._recognizers.engine, self._records.settings.fpir

        def work(progress: Progress) -> tuple[Probe, Experiment]:
            probe = find()
            progress("Comparing", 0, 0)
            # The search finds the samples again if the method has changed since the probe was made.
            clean = engine.identify(probe).presentation
            return probe, Experiment(engine.watchlist(), clean, fpir=fpir)

        def done(found: tuple[Probe, Experiment]) -> None:
            if task.is_cancelled:
                return
            probe, self._experiment = found
            self._source = (lambda: probe), name
            self._runs.drop()
            self.subtitle.setText(
                f"{name}. Degrade it with the sliders, and watch the rules respond."
            )
            self._stack.setCurrentWidget(self.bench)
            self.bench.begin(self._experiment.first)
            if is_new:
                self.bench.probe.reset()
            self._degrade()

        def ended() -> None:
            # The station changed meanwhile. `done` comes first.
            if self._is_stale and self._source is not None:
                QTimer.singleShot(0, self, self._start_afresh)

        if self._task is not None:
            self._task.cancel()
        task = self._task = self._tasks.run(
            work, done=done, ended=ended, owner=self, title="Opening the probe"
        )

    def _degrade(self) -> None:
        if self._experiment is not None:
            self._runs.ask(partial(self._experiment.run, self.bench.probe.degradation))

    def _start_afresh(self) -> None:
        """Search for the same probe again, as soon as the page is in view."""
        self._is_stale = self._source is not None or self._is_opening
        if self._source is not None and self.isVisible() and not self._is_opening:
            self._is_stale = False
            self._open(*self._source, is_new=False)
