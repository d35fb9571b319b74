from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QGraphicsView

from tests.ui.driver import spin


def point_at(plot, x, y, kind=QEvent.Type.MouseMove):
    """Move the pointer to a point of a `LivePlot`, and return the name that it shows."""
    spin()
    spin()
    at, none = plot.position(x, y), Qt.MouseButton.NoButton
    event = QMouseEvent(kind, at, at, none, none, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(plot.findChild(QGraphicsView).viewport(), event)
    return plot.tag.text()
