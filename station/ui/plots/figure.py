"""A chart that does not move, drawn by the report's own code in the window's colours."""

from dataclasses import asdict
from functools import partial

from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QWidget

from station.evaluation.charts.chart import AnyChart
from station.ui.newest import Newest
from station.ui.plots.chart_menu import SIZE, ChartMenu
from station.ui.tasks import Tasks
from station.ui.theme.colours import Colours
from station.ui.theme.current import colours
from station.ui.widgets.painting import smooth_painter


class Figure(QWidget):
    """Shows `chart`. It is drawn by `tasks` once it is in view, and again at each new size."""

    def __init__(self, chart: AnyChart, tasks: Tasks) -> None:
        super().__init__()
        self.chart = chart
        self.image = QImage()
        self._asked: tuple[object, ...] = ()
        self._images: Newest[QImage] = Newest(tasks, self, self._show_image)
        self.setAccessibleName(chart.title)
        self.setMinimumHeight(272)
        self.menu = ChartMenu(self, lambda: self.chart)

    def show_chart(self, chart: AnyChart) -> None:
        """Show another chart. The last one stays in view until this one is drawn."""
        self.chart, self._asked = chart, ()
        self.setAccessibleName(chart.title)
        self.menu.name_chart(chart.title)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.rect().adjusted(0, 0, -SIZE, 0)
        wanted = (box.width(), box.height()), self.devicePixelRatioF(), colours()
        if wanted != self._asked:
            self._asked = wanted
            self._images.ask(partial(_draw, self.chart, *wanted))
        with smooth_painter(self) as painter:
            painter.drawImage(box, self.image)

    def _show_image(self, image: QImage) -> None:
        self.image = image
        self.update()


def _draw(chart: AnyChart, size: tuple[int, int], zoom: float, theme: Colours) -> QImage:
    from station.evaluation.charts.drawing import render

    return QImage.fromData(render(chart, "png", size=size, zoom=zoom, palette=asdict(theme)))
