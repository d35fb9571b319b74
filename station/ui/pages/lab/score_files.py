"""Other systems' scores: the report of `station fuse`, and one probe's ranks and confidences."""

from PySide6.QtWidgets import QWidget

from station.fusion.ranks import Rule
from station.lab.orders import OrderName
from station.lab.score_files import ScoreFiles
from station.ui.pages.lab.candidate import CandidateChoice
from station.ui.pages.lab.canvas import Selection
from station.ui.pages.lab.ranks import RanksTab
from station.ui.pages.lab.scores import ScoreCards
from station.ui.panels.report import ReportView
from station.ui.tasks import Tasks
from station.ui.theme.current import theme
from station.ui.theme.scale import M, S
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import column, holder, row, scrolling, tabbed
from station.ui.widgets.text import Label, plain_tip

_ABOUT_PROBES = "The hardest come first, each with the rank that every system gives its own person."


class ScoreFilesView(QWidget):
    def __init__(self, files: ScoreFiles, tasks: Tasks) -> None:
        super().__init__()
        self._files, self._row = files, 0
        self._rule: OrderName = Rule.CONFIDENCE_BORDA
        self.report, self.ranks, self.scores = ReportView(tasks), RanksTab(), ScoreCards(2)
        self.report.show_report(files.report)
        labels = [(label, probe) for probe, label in files.probes.items()]
        probes = Choice("Probe", labels, self._inspect)
        probes.setProperty("role", "quiet")
        probes.setToolTip(plain_tip(_ABOUT_PROBES))
        probes.setFixedWidth(260)
        self._candidate = CandidateChoice(self._select)
        self._choices = holder(row(Label("Probe", "muted"), probes, M, self._candidate))
        views = {
            "All probes": self.report,
            "One probe's ranks": self.ranks,
            "Its confidences": scrolling(column(self.scores)),
        }
        self.tabs, self._stack = tabbed("Views", views)
        for view in views.values():
            self._stack.addWidget(view)
        self.setLayout(column(row(self.tabs, None, self._choices), (self._stack, 1), gap=S))
        self.tabs.currentChanged.connect(self._refresh)
        theme().changed.connect(self._refresh)
        self.ranks.rules.picked.connect(self._use)
        for picker in (self.ranks.links, self.ranks.sorted, self.scores):
            picker.picked.connect(self._select)
        self._inspect(probes.value)

    def _inspect(self, probe: int) -> None:
        self._standings = self._files.standings(probe)
        self._select(self._standings.mate or 0)

    def _select(self, row: int) -> None:
        self._row = row
        self._refresh()

    def _use(self, rule: OrderName) -> None:
        self._rule = rule
        self._refresh()

    def _refresh(self) -> None:
        selection, tab = Selection(self._standings, self._rule, self._row), self.tabs.currentIndex()
        self._stack.setCurrentIndex(tab)
        self._choices.setVisible(tab > 0)
        if tab > 0:
            self._candidate.show_selection(selection)
            (self.ranks if tab == 1 else self.scores).show_selection(selection)
