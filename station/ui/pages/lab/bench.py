"""The lab with a probe open: the sliders, the decision, and three tabs that explain it."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from station.core import wording
from station.fusion.ranks import Rule
from station.lab.experiment import Run
from station.ui.pages.lab.canvas import Selection
from station.ui.pages.lab.pipeline import ScoresTab
from station.ui.pages.lab.probe import ProbeCard
from station.ui.pages.lab.ranks import RanksTab
from station.ui.pages.lab.svm import SvmTab
from station.ui.tasks import Tasks
from station.ui.theme.current import theme
from station.ui.theme.scale import M, S
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, column, row
from station.ui.widgets.outcomes import OUTCOMES
from station.ui.widgets.states import EmptyState, Notice
from station.ui.widgets.text import Label


class Bench(QWidget):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.run: Run | None = None
        self._rule: Rule | None = None
        self._row = 0
        self.probe = ProbeCard(tasks)
        self.ranks, self.scores, self.svm = RanksTab(), ScoresTab(), SvmTab(tasks)
        self._decision = Notice()
        self._candidate = Choice("Candidate", chosen=self._select)
        self._candidate.setProperty("role", "quiet")
        self._candidate.setFixedWidth(190)
        self._following = Label("Candidate", "muted")
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName("Views")
        self._nothing = EmptyState("people", "There is nothing to rank", "")
        self._stack = QStackedWidget()
        views = {"Ranks and rules": self.ranks, "Scores": self.scores, "SVM map": self.svm}
        for title, view in views.items():
            self.tabs.addTab(title)
            self._stack.addWidget(view)
        self._stack.addWidget(Card("", self._nothing))
        head = row(self.tabs, None, self._following, self._candidate)
        right = column(self._decision, head, (self._stack, 1), gap=S)
        self.setLayout(row(self.probe, (right, 1), gap=M))
        self.tabs.currentChanged.connect(self._refresh)
        theme().changed.connect(self._refresh)
        self.ranks.rules.picked.connect(self._use)
        self.svm.map.plot.picked.connect(self._select)
        self.ranks.links.picked.connect(self._select)
        for cards in (self.ranks.sorted, self.scores.sorted):
            cards.picked.connect(self._select)

    def begin(self, clean: Run) -> None:
        """Show the `clean` run of a new probe, and select the station's first candidate."""
        candidates, ranking = clean.result.candidates, clean.result.ranking
        self._rule, self._row = ranking.method.rule, candidates[0].row if candidates else 0
        self.svm.begin(ranking)
        self.show_run(clean)

    def show_run(self, run: Run) -> None:
        self.run, result = run, run.result
        self.probe.show_run(run)
        outcome = OUTCOMES[result.decision]
        verdict = f"{outcome.word}: {result.subject.name}" if result.subject else outcome.word
        self._decision.say(f"{verdict}. {wording.sentence(result.reason)}".strip(), outcome.tone)
        self._nothing.advice.setText(wording.sentence(result.reason))
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.probe.setFixedWidth(min(max(self.width() // 5, 216), 340))
        self.probe.face.setMaximumHeight(round(1.3 * self.probe.width()))

    def _select(self, row: int) -> None:
        self._row = row
        self._refresh()

    def _use(self, rule: Rule | None) -> None:
        self._rule = rule
        self._refresh()

    def _refresh(self) -> None:
        """Only the view in front is worked out."""
        if (run := self.run) is None:
            return
        selection = Selection(run, self._rule, self._row) if run.orders else None
        for widget in (self._following, self._candidate):
            widget.setVisible(selection is not None)
        if selection is not None and not self._candidate.view().isVisible():
            rows = dict.fromkeys([*run.orders[self._rule].leaders, self._row])
            self._candidate.offer((selection.name(row), row) for row in rows)
            self._candidate.select(self._row)
        view = (self.ranks, self.scores, self.svm)[self.tabs.currentIndex()]
        if view is self.svm:
            self.svm.show_selection(selection)
        elif selection is None:
            self._stack.setCurrentIndex(self.tabs.count())
            return
        else:
            view.show_selection(selection)
        self._stack.setCurrentWidget(view)
