"""A report on screen: its sections as tabs, the first led by its headline figures."""

from collections.abc import Iterator, Mapping
from time import perf_counter

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from station.evaluation.charts.chart import AnyChart
from station.evaluation.report.content import Report, Section
from station.evaluation.report.table import Cell, Table
from station.ui.plots.figure import Figure
from station.ui.tasks import Tasks
from station.ui.theme.scale import XS, L, M, S
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, add, clear, column, holder, row, rule, scrolling, tabbed
from station.ui.widgets.text import Label

PLOT_WIDTH = 480
TURN = 0.003
"""Seconds of making widgets, after which the window gets its turn. Showing them takes longer."""


class ReportView(QWidget):
    """Shows reports. A tab is built when it is first opened, and `tasks` draws its charts."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._body = column(gap=M)
        self.setLayout(self._body)

    def clear(self) -> None:
        """Show nothing."""
        clear(self._body)

    def show_report(self, report: Report, *others: Report) -> None:
        """Show `report`, with a list to choose from if there are `others`."""
        self.clear()
        tabs, pages = tabbed("Sections", [])

        def show(chosen: Report) -> None:
            while tabs.count():
                tabs.removeTab(tabs.count() - 1)
            while page := pages.widget(0):
                pages.removeWidget(page)
                page.deleteLater()
            for section in chosen.sections:
                pages.addWidget(_SectionPage(chosen, section, self._tasks))
                tabs.addTab(section.title)

        tabs.currentChanged.connect(pages.setCurrentIndex)
        if others:
            choice = Choice("Report", [(own.title, own) for own in (report, *others)], show)
            choice.setMinimumWidth(160)
            add(self._body, row(tabs, None, choice))
        else:
            name = Label(report.title, "heading", elide=True)
            name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            add(self._body, row(tabs, (name, 1)))
        add(self._body, (pages, 1))
        show(report)


class TableCard(Card):
    """One of a report's tables. Without `rows`, it starts empty and `add_row` fills it."""

    def __init__(self, table: Table, *, rows: bool = True) -> None:
        super().__init__(table.title)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(L)
        self._grid.setVerticalSpacing(XS + 2)
        for across, name in enumerate(table.columns):
            head = Label(name, "caption", wrap=True)
            self._grid.addWidget(head, 0, across, Qt.AlignmentFlag.AlignBottom)
            self._grid.setColumnStretch(across, 1)
        notes = [Label(table.note, "caption", wrap=True)] if table.note else []
        add(self.body, self._grid, *notes)
        for cells in table.rows if rows else ():
            self.add_row(*cells)

    def add_row(self, *cells: Cell) -> None:
        """Put `cells` below the last row."""
        down = self._grid.rowCount()
        self._grid.addWidget(rule(), down, 0, 1, len(cells))
        for across, cell in enumerate(cells):
            role = "strong" if across and cell.text.endswith("%") else ""
            line = row(Label(cell.text, role, elide=True), gap=S)
            if cell.detail:
                add(line, (Label(cell.detail, "caption", elide=True), 1))
            self._grid.addLayout(line, down + 1, across)


class _SectionPage(QWidget):
    """Built a few widgets at a time once it is shown, so that the window never stands still."""

    def __init__(self, report: Report, section: Section, tasks: Tasks) -> None:
        super().__init__()
        self._steps = self._build(report, section, tasks)
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._go_on)

    def showEvent(self, event: object) -> None:
        self._timer.start()

    def _go_on(self) -> None:
        end = perf_counter() + TURN
        for _ in self._steps:
            if perf_counter() > end:
                return
        self._timer.stop()

    def _build(self, report: Report, section: Section, tasks: Tasks) -> Iterator[None]:
        body = column(gap=M)
        self.setLayout(column(scrolling(column(body, None, gap=0))))
        if section is report.sections[0]:
            if report.headlines:
                add(body, _headlines(report.headlines))
            add(body, Label(report.summary, "muted", wrap=True))
            yield
        # With no headlines to give the figures, the leading table comes before the charts.
        leading = int(section is report.sections[0] and not report.headlines)
        for table in section.tables[:leading]:
            yield from _add_table(body, table)
        if section.charts:
            add(body, plots := _Plots(len(section.charts)))
            for chart in section.charts:
                plots.add_chart(chart, tasks)
                yield
        for table in section.tables[leading:]:
            yield from _add_table(body, table)


class _Plots(QWidget):
    """Room for `count` charts, as many side by side as fit."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self._count, self._across, self._cards = count, 1, list[Card]()
        self._grid = QGridLayout(self)
        self._grid.setSpacing(M)
        self._grid.setContentsMargins(0, 0, 0, 0)

    def add_chart(self, chart: AnyChart, tasks: Tasks) -> None:
        note = Label(chart.note, "caption", wrap=True)
        card = Card(chart.title, (Figure(chart, tasks), 1), note, gap=XS)
        self._grid.addWidget(card, *divmod(len(self._cards), self._across))
        self._cards.append(card)

    def resizeEvent(self, event: QResizeEvent) -> None:
        rows = -(-self._count // max(self.width() // PLOT_WIDTH, 1))
        if (across := -(-self._count // rows)) != self._across:
            self._across = across
            for place in range(self._count):
                self._grid.setColumnStretch(place, int(place < across))
            for place, card in enumerate(self._cards):
                self._grid.addWidget(card, *divmod(place, across))


def _add_table(body: QBoxLayout, table: Table) -> Iterator[None]:
    add(body, card := TableCard(table, rows=False))
    for cells in table.rows:
        card.add_row(*cells)
        yield


def _headlines(headlines: Mapping[str, Cell]) -> QWidget:
    cards = row(gap=M)
    for name, cell in headlines.items():
        figure, detail = Label(cell.text, "display"), Label(cell.detail, "caption", elide=True)
        card = Card("", Label(name, "strong", elide=True), figure, detail, gap=0)
        card.body.setContentsMargins(L, M, L, M)
        add(cards, (card, 1))
    return holder(cards)
