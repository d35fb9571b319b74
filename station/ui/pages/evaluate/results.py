"""An evaluation on screen: headline figures, then the report's sections as tabs."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QTabBar, QWidget

from station.evaluation.evaluation import Evaluation
from station.evaluation.report import Section, headlines
from station.evaluation.report.table import Cell, Table
from station.evaluation.report.tables import heading
from station.ui.pages.evaluate.table import TableCard
from station.ui.plots.figure import Figure
from station.ui.tasks import Tasks
from station.ui.theme.scale import XS, L, M
from station.ui.widgets.layout import Card, add, clear, column, row, scrolling
from station.ui.widgets.text import Label, sentence

MOST_PROBLEMS = 100
PLOT_WIDTH = 480


class Results(QWidget):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._body = column(gap=M)
        self.setLayout(self._body)

    def clear(self) -> None:
        clear(self._body)

    def show_evaluation(
        self, evaluation: Evaluation, shown: list[Section], problems: Sequence[tuple[str, str]]
    ) -> None:
        self.clear()
        if problems:
            shown = [*shown, Section(f"Unusable takes ({len(problems):,})", [_table(problems)], [])]
        title, summary = heading(evaluation)
        tabs, pages = QTabBar(expanding=False, drawBase=False), QStackedWidget()
        tabs.setAccessibleName("Sections")
        for place, section in enumerate(shown):
            tabs.addTab(section.title)
            lead = [] if place else [_headlines(evaluation), Label(summary, "muted", wrap=True)]
            plots = [_Plots(section, self._tasks)] if section.charts else []
            tables = map(TableCard, section.tables)
            pages.addWidget(scrolling(column(*lead, *plots, *tables, None, gap=M)))
        tabs.currentChanged.connect(pages.setCurrentIndex)
        name = Label(title, "heading", elide=True)
        name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        add(self._body, row(tabs, (name, 1)), (pages, 1))


class _Plots(QWidget):
    """As many side by side as fit."""

    def __init__(self, section: Section, tasks: Tasks) -> None:
        super().__init__()
        self._cards = [
            Card(c.title, (Figure(c, tasks), 1), Label(c.note, "caption", wrap=True), gap=XS)
            for c in section.charts
        ]
        self._grid = QGridLayout(self)
        self._grid.setSpacing(M)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._across = 0
        self._arrange(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        most = max(self.width() // PLOT_WIDTH, 1)
        rows = -(-len(self._cards) // most)
        self._arrange(-(-len(self._cards) // rows))

    def _arrange(self, across: int) -> None:
        if across != self._across:
            self._across = across
            for place, card in enumerate(self._cards):
                self._grid.addWidget(card, *divmod(place, across))
                self._grid.setColumnStretch(place, int(place < across))


def _headlines(evaluation: Evaluation) -> QWidget:
    line = QWidget()
    line.setLayout(cards := row(gap=M))
    for name, cell in headlines(evaluation).items():
        detail = cell.detail.replace("/", " of ").replace(", ", " · 95% interval ")
        figure = Label(cell.text, "display")
        card = Card("", Label(name, "strong"), figure, Label(detail, "caption", elide=True), gap=0)
        card.body.setContentsMargins(L, M, L, M)
        add(cards, (card, 1))
    return line


def _table(problems: Sequence[tuple[str, str]]) -> Table:
    rows = [[Cell(take), Cell(sentence(why))] for take, why in problems[:MOST_PROBLEMS]]
    more = f"These are the first {MOST_PROBLEMS}." if problems[MOST_PROBLEMS:] else ""
    return Table("Takes that could not be used whole", ["Take", "Why"], rows, more)
