"""A chart that is drawn off the GUI thread, under its title and note."""

from station.evaluation.charts.chart import AnyChart
from station.ui.plots.figure import Figure
from station.ui.tasks import Tasks
from station.ui.theme.scale import XS, M
from station.ui.widgets.layout import Card, add, row
from station.ui.widgets.text import Label


class FigureCard(Card):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(gap=XS, margin=M)
        self.figure: Figure | None = None
        self._tasks = tasks
        self._title, self._note = Label("", "strong", elide=True), Label("", "caption", elide=True)
        self.head = row(self._title, (self._note, 1), gap=M)
        add(self.body, self.head)

    def show_chart(self, chart: AnyChart, note: str = "") -> None:
        """Show `chart`, with `note` beside its title."""
        self._title.setText(chart.title)
        self._note.setText(note)
        if self.figure is None:
            self.figure = Figure(chart, self._tasks)
            self.figure.setMinimumHeight(120)
            self.body.insertWidget(1, self.figure, 1)
        else:
            self.figure.show_chart(chart)
