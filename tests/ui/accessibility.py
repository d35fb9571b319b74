"""Finds the controls that a screen reader could not name."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QTabBar,
    QWidget,
)

# Qt names the insides of these itself.
WHOLE = (QAbstractItemView, QAbstractSpinBox, QComboBox, QFileDialog, QLineEdit, QTabBar)


def controls(root):
    """All that can be pressed or reached with Tab, on any page."""
    for child in root.children():
        if isinstance(child, QWidget):
            is_stop = child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy()
            is_control = isinstance(child, QAbstractButton) or is_stop
            if is_control and not (child.isHidden() or child.isWindow()):
                yield child
            if not isinstance(child, WHOLE):
                yield from controls(child)


def name(control):
    if isinstance(control, QComboBox):  # On Linux, Qt answers with its value.
        return control.accessibleName()
    return QAccessible.queryAccessibleInterface(control).text(QAccessible.Text.Name)


def unnamed(root):
    """Each as the classes of the widgets that it lies in."""
    return [_path(control) for control in controls(root) if not name(control).strip()]


def _path(widget):
    return f"{_path(widget.parent())}/{type(widget).__name__}" if widget.parent() else ""
