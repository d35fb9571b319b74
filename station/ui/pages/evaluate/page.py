"""How often is the station wrong? On a corpus, or on the gallery with takes left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QStackedWidget

from station.app.desk import Desk
from station.core.progress import Progress
from station.evaluation.corpus import open_corpus
from station.evaluation.report import evaluation_report
from station.evaluation.report.content import Report, Section
from station.evaluation.report.table import Cell, Table
from station.evaluation.study import Study, evaluate
from station.ui.pages.evaluate.options import OptionsCard
from station.ui.panels.report import ReportView
from station.ui.session.feed import Feed
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.session.results import RecentResults
from station.ui.tasks import Task, Tasks
from station.ui.theme.colours import Tone
from station.ui.widgets.controls import Button
from station.ui.widgets.dialogs import choose_folder
from station.ui.widgets.layout import Card, Page, add
from station.ui.widgets.states import EmptyState, Notice, TaskProgress
from station.ui.widgets.text import sentence

MOST_PROBLEMS = 100
T = TypeVar("T")
Found = tuple[Study, list[Report]]


class EvaluatePage(Page):
    def __init__(
        self,
        desk: Desk,
        records: Records,
        recognizers: Recognizers,
        results: RecentResults,
        feed: Feed,
        tasks: Tasks,
    ) -> None:
        super().__init__("Evaluate", "Measure the error rates. The gallery is never changed.")
        self._desk, self._recognizers, self._feed = desk, recognizers, feed
        self._tasks = tasks
        self.study: Study | None = None
        self._page = Path()
        self._task = Task("")
        self._is_of_gallery = self._is_busy = False
        self.options, self.results = OptionsCard(records, recognizers), ReportView(tasks)
        self._progress = TaskProgress()
        self._open = Button("Open", self._open_report, role="link")
        self._notice = Notice("", Tone.INFO, self._open)
        self._run = Button("Run", self._evaluate, icon="play", role="primary")
        self._save = Button("Save report…", self._choose_destination, icon="download")
        self._offer = Button("Choose a corpus…", lambda: self.options.choose_corpus(self._evaluate))
        advice = (
            "Run it on this gallery, with some of each person's takes left out to search with. "
            "Or choose a corpus: a folder with enroll/ and probe/, or just one folder a person."
        )
        self._stack = QStackedWidget()
        empty = EmptyState("evaluate", "How often is it wrong?", advice, self._offer)
        self._stack.addWidget(Card("", empty))
        self._stack.addWidget(self.results)
        add(self.header, self._save, self._run)
        add(self.body, self._progress, self._notice, None)
        # Styling and painting these takes as long as building them, so the window gets a turn.
        QTimer.singleShot(10, self, self._fill)
        results.dropped.connect(self._forget)
        self._set_busy(False)

    def take_files(self, paths: list[Path]) -> None:
        if len(paths) == 1 and paths[0].is_dir():
            self.options.set_corpus(paths[0])
        else:
            self._say("Drop one folder here: a corpus, or one that holds a folder a person.")

    def _fill(self) -> None:
        self.body.takeAt(self.body.count() - 1)
        self.body.insertWidget(1, self.options)
        add(self.body, (self._stack, 1))

    def _evaluate(self) -> None:
        options = self.options.options

        def work(progress: Progress) -> Found:
            skipped: list[tuple[str, str]] = []
            if options.folder is None:
                corpus = self._desk.people.as_corpus(seed=options.seed, progress=progress)
            else:
                corpus = open_corpus(
                    options.folder,
                    on=options.on,
                    seed=options.seed,
                    skipped=lambda path, why: skipped.append((str(path), why)),
                )
            loaded = self._recognizers.method
            study = evaluate(
                corpus,
                *(loaded if name == loaded.name else name for name in options.methods),
                models=self._desk.models.folder,
                fpir=options.fpir,
                noise_grid=options.noise_grid,
                seed=options.seed,
                progress=progress,
            )
            return study, _reports(study, skipped)

        def done(found: Found) -> None:
            self.study, self._is_of_gallery = found[0], options.folder is None
            self.results.show_report(*found[1])
            self._stack.setCurrentWidget(self.results)
            self._set_busy(False)
            if self._is_of_gallery and self._feed.source.is_synthetic:
                self._say("These people are synthetic, so the figures say nothing of real ones.")

        self._start(work, done, "Evaluating")

    def _choose_destination(self) -> None:
        choose_folder(self, "Choose where the report's folder goes", self._write)

    def _write(self, parent: Path) -> None:
        if (study := self.study) is None:
            return

        def work(progress: Progress) -> Path:
            # A new folder, and the user's alone: the score files name people.
            name = f"{'-'.join(study.evaluations)}-{datetime.now().astimezone():%Y-%m-%d}-"
            folder = Path(mkdtemp(prefix=name, dir=parent))
            try:
                return study.save(folder, progress=progress)
            finally:
                if not any(folder.iterdir()):
                    folder.rmdir()

        def done(page: Path) -> None:
            self._page = page
            self._say(f"The report, its JSON and its scores are in {page.parent}", Tone.GOOD)

        self._start(work, done, "Saving the report")

    def _start(self, work: Callable[[Progress], T], done: Callable[[T], None], title: str) -> None:
        self._say("")
        self._set_busy(True)
        self._task = self._tasks.run(
            work,
            done=done,
            failed=lambda why: self._say(why, Tone.BAD),
            ended=lambda: self._set_busy(False),
            owner=self,
            title=title,
        )
        self._progress.follow(self._task)

    def _set_busy(self, is_busy: bool) -> None:
        self._is_busy = is_busy
        for control in (self.options, self._run, self._offer):
            control.setEnabled(not is_busy)
        self._save.setEnabled(not is_busy and self.study is not None)

    def _say(self, text: str, tone: Tone = Tone.WARNING) -> None:
        self._open.setVisible(tone is Tone.GOOD)
        self._notice.say(text, tone)

    def _open_report(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._page))

    def _forget(self) -> None:
        """Drop an evaluation of the gallery, since its scores name someone who was removed."""
        if self._is_busy and self.options.options.folder is None:
            self._task.cancel()
        if self._is_of_gallery:
            self.study = None
            self.results.clear()
            self._stack.setCurrentIndex(0)
            self._set_busy(self._is_busy)


def _reports(study: Study, skipped: Sequence[tuple[str, str]]) -> list[Report]:
    """The study's report, with a tab for unusable takes. Then each method's own, if several."""
    first = study.report
    if problems := [*skipped, *study.problems]:
        rows = [[Cell(take), Cell(sentence(why))] for take, why in problems[:MOST_PROBLEMS]]
        more = f"These are the first {MOST_PROBLEMS}." if problems[MOST_PROBLEMS:] else ""
        table = Table("Takes that could not be used whole", ["Take", "Why"], rows, more)
        tab = Section(f"Unusable takes ({len(problems):,})", [table], [])
        first = replace(first, sections=[*first.sections, tab])
    each = study.evaluations.values()
    return [first, *map(evaluation_report, each if len(each) > 1 else ())]
