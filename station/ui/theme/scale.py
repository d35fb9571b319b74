"""The one spacing scale and the one type scale."""

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

XS, S, M, L, XL, XXL = 4, 8, 12, 16, 24, 32
RADIUS = 10
"""Of cards and pictures."""
CONTROL_RADIUS = 6

CAPTION, BODY, HEADING, TITLE, DISPLAY = 11, 13, 14, 20, 28
"""Text sizes in device-independent pixels, so that a layout holds on every system."""


def font(size: int = BODY, *, bold: bool = False) -> QFont:
    """The system's font, with figures of equal width where it has them."""
    made = QApplication.font()
    made.setPixelSize(size)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setFeature(QFont.Tag("tnum"), 1)
    return made
