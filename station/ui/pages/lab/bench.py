"""The lab with a probe open: the sliders, the decision, and the tabs that explain it."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from station.core import wording
from station.lab.experiment import Experiment, Run
from station.lab.orders import OrderName
from station.lab.standings import Standings
from station.lab.sweep import sweep_probe
from station.ui.newest import Newest
from station.ui.pages.lab.candidate import CandidateChoice
from station.ui.pages.lab.canvas import RunSelection
from station.ui.pages.lab.pipeline import ScoresTab
from station.ui.pages.lab.probe import ProbeCard
from station.ui.pages.lab.ranks import RanksTab
from station.ui.pages.lab.svm import SvmTab
from station.ui.pages.lab.sweep import SweepTab
from station.ui.pages.lab.voice import VoiceTab
from station.ui.tasks import Tasks
from station.ui.theme.current import theme
from station.ui.theme.scale import M, S
from station.ui.widgets.layout import Card, add, column, placed, row, tabbed
from station.ui.widgets.outcomes import OUTCOMES
from station.ui.widgets.states import EmptyState, Notice


class Bench(QWidget):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self.run: Run | None = None
        self._experiment: Experiment | None = None
        self._runs: Newest[Run] = Newest(tasks, self, self.show_run)
        self._rule: OrderName = None
        self._row = 0

    def assemble(self) -> Iterator[QWidget]:
        """Build the parts one by one, as `Page.assemble` does. Call it before anything else."""
        tasks, sides = self._tasks, row(gap=M)
        self.setLayout(sides)
        self.probe = ProbeCard(tasks)
        yield placed(sides, self.probe)
        self._decision = Notice()
        self._candidate = CandidateChoice(self._select)
        titles = ["Ranks and rules", "Scores", "SVM map", "Voice", "Sweep"]
        self.tabs, self._stack = tabbed("Views", titles)
        head = row(self.tabs, None, self._candidate)
        add(sides, (column(self._decision, head, (self._stack, 1), gap=S), 1))
        yield self._candidate
        self.ranks = RanksTab()
        yield placed(self._stack, self.ranks)
        self.scores = ScoresTab()
        yield placed(self._stack, self.scores)
        self.svm = SvmTab(tasks)
        yield placed(self._stack, self.svm)
        self.voice = VoiceTab(tasks)
        yield placed(self._stack, self.voice)
        self.sweep = SweepTab(tasks)
        yield placed(self._stack, self.sweep)
        self._nothing = EmptyState("people", "There is nothing to rank", "")
        yield placed(self._stack, Card("", self._nothing))
        self.tabs.currentChanged.connect(self._refresh)
        theme().changed.connect(self._refresh)
        self.probe.degraded.connect(self._degrade)
        self.probe.sweep_requested.connect(self._sweep_in_view)
        self.probe.swept.connect(lambda: self.tabs.setCurrentIndex(self._stack.indexOf(self.sweep)))
        self.sweep.probe_requested.connect(self._sweep)
        self.ranks.rules.picked.connect(self._use)
        self.svm.map.plot.picked.connect(self._select)
        self.ranks.links.picked.connect(self._select)
        for cards in (self.ranks.sorted, self.scores.sorted):
            cards.picked.connect(self._select)

    def begin(self, experiment: Experiment) -> None:
        """Turn to a new probe, and follow its own person if known, or else the first candidate."""
        self._experiment, clean = experiment, experiment.first
        self._runs.drop()
        candidates, ranking = clean.result.candidates, clean.result.ranking
        first = candidates[0].row if candidates else 0
        self._rule, self._row = ranking.method.rule, first if clean.mate is None else clean.mate
        self.svm.begin(ranking)
        self.sweep.begin(clean.degradable, has_people=bool(clean.orders))
        self.show_run(clean)
        self._degrade()

    def show_run(self, run: Run) -> None:
        self.run = run
        self.probe.show_run(run)
        self._nothing.advice.setText(wording.sentence(run.result.reason))
        self._announce(run)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.probe.setFixedWidth(min(max(self.width() // 5, 216), 340))
        self.probe.face.setMaximumHeight(round(1.3 * self.probe.width()))

    def _announce(self, run: Run) -> None:
        result, outcome = run.result, OUTCOMES[run.result.decision]
        verdict = f"{outcome.word}: {result.subject.name}" if result.subject else outcome.word
        self._decision.say(f"{verdict}. {wording.sentence(result.reason)}".strip(), outcome.tone)

    def _degrade(self) -> None:
        if self._experiment is not None:
            self._runs.ask(partial(self._experiment.run, self.probe.degradation))

    def _sweep(self) -> None:
        if (experiment := self._experiment) is not None:
            person = experiment.first.result.ranking.people[self._row]
            work = partial(
                sweep_probe, experiment, self._row, self.sweep.ramp, self.probe.degradation
            )
            self.sweep.start(work, person.name, is_of_probe=True)

    def _sweep_in_view(self) -> None:
        """Sweep the probe, and meanwhile move the sliders the same way for all to see."""
        self._sweep()
        self.probe.follow(partial(self.sweep.ramp.at, held=self.probe.degradation))

    def _select(self, row: int) -> None:
        self._row = row
        self._refresh()

    def _use(self, rule: OrderName) -> None:
        self._rule = rule
        self._refresh()

    def _refresh(self) -> None:
        """Only the view in front is worked out."""
        if (run := self.run) is None or self._experiment is None:
            return
        selection = None
        if run.orders:
            selection = RunSelection(Standings.of(run), self._rule, self._row, run)
        self._candidate.show_selection(selection)
        view = self._stack.widget(self.tabs.currentIndex())
        if view is self.svm:
            self.svm.show_selection(selection)
        elif view is self.voice:
            self.voice.show_speech(self._experiment.first.speech, run.speech)
        elif isinstance(view, RanksTab | ScoresTab):
            if selection is None:
                self._stack.setCurrentIndex(self.tabs.count())
                return
            view.show_selection(selection)
        self._stack.setCurrentIndex(self.tabs.currentIndex())
