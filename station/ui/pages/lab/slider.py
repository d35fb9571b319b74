"""A slider under its name and its value."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from station.ui.widgets.layout import column, row
from station.ui.widgets.text import Label


class Slider(QWidget):
    """Calls `moved` as its value moves between `limits`, by `steps` to the unit."""

    def __init__(
        self,
        name: str,
        moved: Callable[[], object],
        *,
        limits: tuple[float, float] = (0, 1),
        steps: int = 100,
    ) -> None:
        super().__init__()
        self._steps = steps
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(*(round(steps * limit) for limit in limits))
        self.slider.setPageStep(steps // 10)
        if limits[0] < 0:  # A bar from the left end would make 0 look half on.
            self.slider.setStyleSheet("QSlider::sub-page:horizontal { background: transparent; }")
        self.slider.setAccessibleName(name)
        self.slider.valueChanged.connect(lambda _: moved())
        self.reading = Label("", "caption")
        self.setLayout(column(row(Label(name), None, self.reading), self.slider, gap=0))

    @property
    def value(self) -> float:
        return self.slider.value() / self._steps

    def put(self, value: float) -> None:
        """Set the value without calling `moved`."""
        self.slider.blockSignals(True)
        self.slider.setValue(round(self._steps * value))
        self.slider.blockSignals(False)
