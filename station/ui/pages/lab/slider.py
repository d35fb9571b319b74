"""A slider under its name and its value."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from station.ui.widgets.layout import column, row
from station.ui.widgets.text import Label


class Slider(QWidget):
    """Calls `moved` as its value moves between `limits`, in hundredths."""

    def __init__(
        self, name: str, moved: Callable[[], object], *, limits: tuple[float, float] = (0, 1)
    ) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(*(round(100 * limit) for limit in limits))
        self.slider.setAccessibleName(name)
        self.slider.valueChanged.connect(lambda _: moved())
        self.reading = Label("", "caption")
        self.setLayout(column(row(Label(name), None, self.reading), self.slider, gap=0))

    @property
    def value(self) -> float:
        return self.slider.value() / 100

    def put(self, value: float) -> None:
        """Set the value without calling `moved`."""
        self.slider.blockSignals(True)
        self.slider.setValue(round(100 * value))
        self.slider.blockSignals(False)
