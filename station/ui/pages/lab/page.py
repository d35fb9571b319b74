"""The Fusion lab: why the station decided as it did, and what would change the decision."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from station.core.biometrics import Take
from station.core.progress import Progress
from station.engine.probe import Probe
from station.engine.result import Result
from station.lab.corpus import LabCorpus, experiment_on
from station.lab.experiment import Experiment
from station.lab.score_files import SUFFIXES, ScoreFiles, score_files_in
from station.lab.sweep import Sweep, sweep_corpus
from station.media.files import read_take
from station.ui.pages.lab.bench import Bench
from station.ui.pages.lab.choosing import choose_probe
from station.ui.pages.lab.score_files import ScoreFilesView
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

T = TypeVar("T")
PAINT_MILLISECONDS = 50
"""How long after the bench is filled it is first painted."""
_ADVICE = (
    "Give it a probe, then degrade the face and the voice, and watch the ranks, the nine rules and "
    "the SVM respond. It also opens a corpus, or other systems' scores. Nothing tried here changes "
    "the station's decisions."
)


@dataclass(frozen=True)
class _Source:
    """Where the probe on the bench comes from, so that it can be searched for again."""

    about: str
    search: Callable[[Progress], Experiment]
    """Searches with the method and the settings of the moment."""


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
        self._source: _Source | None = None
        self._corpus: LabCorpus | None = None
        self._is_stale = False
        self._task: Task | None = None
        self.bench = Bench(tasks)
        self.score_files: ScoreFilesView | None = None
        self._last = Button("Last probe", self._open_last, icon="history")
        self._probes = Button("Corpus probe…", self._choose_probe, icon="search")
        start = (
            Button("Open files…", self._choose_files, role="primary"),
            Button("Go to Identify", lambda: navigation.page_requested.emit("Identify")),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(Card("", EmptyState("lab", "See why it decides", _ADVICE, *start)))
        self._stack.addWidget(self.bench)
        add(
            self.header,
            self._probes,
            self._last,
            Button("Files…", self._choose_files, icon="file", tip="Open the files of one probe"),
            Button("Corpus…", self._choose_corpus, icon="folder", tip="It has its own gallery"),
            Button("Scores…", self._choose_scores, icon="merge", tip="Fuse other systems' scores"),
        )
        add(self.body, (self._stack, 1))
        self._probes.hide()
        results.added.connect(self._offer_last)
        for signal in (records.people_changed, recognizers.changed, records.settings_changed):
            signal.connect(self._start_afresh)
        self._offer_last()

    def assemble(self) -> Iterator[QWidget]:
        yield from self.bench.assemble()
        self.bench.sweep.corpus_requested.connect(self._sweep_corpus)

    def show_result(self, result: Result) -> None:
        method, presentation = result.ranking.method, result.presentation
        self._open_probe(
            partial(method.extract, presentation), presentation.name or "The last probe"
        )

    def take_files(self, paths: list[Path]) -> None:
        """Open scores or a corpus. Any other files are together one probe."""
        if scores := score_files_in(paths):
            self._open_scores(scores)
        elif len(paths) == 1 and paths[0].is_dir():
            self._open_corpus(paths[0])
        else:
            self._open_take(partial(read_take, paths), ", ".join(path.name for path in paths))

    def showEvent(self, event: QShowEvent) -> None:
        example = self._feed.source.example
        if self._is_stale and self._source is not None:
            self._start_afresh()
        elif self._stack.currentIndex() or self._is_opening:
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

    def _choose_corpus(self, then: Callable[[], object] | None = None) -> None:
        title = "Choose a corpus, or a folder with one folder a person"
        choose_folder(self, title, partial(self._open_corpus, then=then))

    def _choose_probe(self) -> None:
        if (corpus := self._corpus) is not None:
            about = f"It is searched for among the people of {corpus.name}."
            names = [corpus.label(probe) for probe in corpus.probes]
            choose_probe(self, about, names, lambda index: self._open(self._in(corpus, index)))

    def _choose_scores(self) -> None:
        title = "Choose a file of scores for each system"
        choose_files(self, title, self._open_scores, kind="Scores", suffixes=SUFFIXES)

    def _open_take(self, read: Callable[[], Take], name: str) -> None:
        self._open_probe(lambda: self._recognizers.method.probe(read()), name)

    def _open_probe(self, find: Callable[[], Probe], name: str) -> None:
        """Search for a probe in the station's gallery."""
        find = cache(find)

        def search(progress: Progress) -> Experiment:
            engine, probe = self._recognizers.engine, find()
            progress("Comparing", 0, 0)
            # The search finds the samples again if the method has changed since the probe was made.
            clean = engine.identify(probe).presentation
            return Experiment(engine.watchlist(), clean, fpir=self._records.settings.fpir)

        self._open(_Source(f"{name}. Degrade it, and watch the rules respond.", search))

    def _in(self, corpus: LabCorpus, index: int) -> _Source:
        """One of a corpus's probes, which is searched for in the corpus's own gallery."""
        probe = corpus.probes[index]

        def search(progress: Progress) -> Experiment:
            gallery = corpus.enrolled(self._recognizers.method, progress)
            return experiment_on(probe, gallery, fpir=self._records.settings.fpir)

        return _Source(f"{corpus.label(probe)}, in the gallery of {corpus.name}", search)

    def _open_corpus(self, folder: Path, then: Callable[[], object] | None = None) -> None:
        """Enroll a corpus and open its first probe. `then` keeps the controls, and is called."""

        def work(progress: Progress) -> tuple[LabCorpus, Experiment]:
            corpus = LabCorpus(folder)
            return corpus, self._in(corpus, 0).search(progress)

        def done(found: tuple[LabCorpus, Experiment]) -> None:
            self._corpus, experiment = found
            self._probes.show()
            self.bench.sweep.offer_corpus()
            if then is not None:
                then()
            self._show(self._in(self._corpus, 0), experiment, keep_controls=then is not None)

        self._start(work, done, "Opening the corpus")

    def _sweep_corpus(self) -> None:
        if (corpus := self._corpus) is None:
            self._choose_corpus(then=self._sweep_corpus)
            return
        method, fpir = self._recognizers.method, self._records.settings.fpir
        ramp, held = self.bench.sweep.ramp, self.bench.probe.degradation

        def work(progress: Progress) -> Sweep:
            return sweep_corpus(corpus, method, ramp, held, fpir=fpir, progress=progress)

        self.bench.sweep.start(work, f"{method.name}: {method.description}", is_of_probe=False)

    def _open_scores(self, paths: list[Path]) -> None:
        def done(files: ScoreFiles) -> None:
            if self.score_files is not None:
                self._stack.removeWidget(self.score_files)
                self.score_files.deleteLater()
            self.score_files = ScoreFilesView(files, self._tasks)
            self._stack.setCurrentIndex(self._stack.addWidget(self.score_files))
            self.subtitle.setText(", ".join(path.name for path in paths))

        self._start(partial(ScoreFiles, paths), done, "Fusing the scores")

    def _open(self, source: _Source) -> None:
        self._start(source.search, partial(self._show, source), "Opening the probe")

    def _show(
        self, source: _Source, experiment: Experiment, *, keep_controls: bool = False
    ) -> None:
        self._source = source
        self.subtitle.setText(source.about)
        if self._stack.currentWidget() is not self.bench:
            # To lay the bench out and paint it in one turn would freeze the window for too long.
            self.setUpdatesEnabled(False)
            QTimer.singleShot(PAINT_MILLISECONDS, self, partial(self.setUpdatesEnabled, True))
            self._stack.setCurrentWidget(self.bench)
        if not keep_controls:
            self.bench.probe.reset()
        self.bench.begin(experiment)

    def _start(
        self, work: Callable[[Progress], T], done: Callable[[T], object], title: str
    ) -> None:
        """Open something, in place of whatever is still being opened."""

        def deliver(found: T) -> None:
            if not task.is_cancelled:
                done(found)

        def ended() -> None:
            # The station changed meanwhile. `deliver` comes first.
            if self._is_stale:
                QTimer.singleShot(0, self, self._start_afresh)

        if self._task is not None:
            self._task.cancel()
        task = self._task = self._tasks.run(
            work, done=deliver, ended=ended, owner=self, title=title
        )

    def _start_afresh(self) -> None:
        """Search for the same probe again, as soon as the page is in view."""
        self._is_stale = self._source is not None or self._is_opening
        if self._source is not None and self.isVisible() and not self._is_opening:
            self._is_stale = False
            self._start(self._source.search, self.bench.begin, "Opening the probe")
