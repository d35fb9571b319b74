"""Rows, columns, cards and pages, with the spacing of `theme.scale`."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from station.ui.theme.scale import XL, XS, L, M, S
from station.ui.widgets.text import Label

Item = QWidget | QLayout | int | None
"""A number is that much space, and None is all the space that is left."""
Part = Item | tuple[QWidget | QLayout, int]
"""A pair is an item and its share of the spare space."""
Box = TypeVar("Box", bound=QBoxLayout)
Widget = TypeVar("Widget", bound=QWidget)


def row(*parts: Part, gap: int = S, margin: int = 0) -> QHBoxLayout:
    return _arranged(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = S, margin: int = 0) -> QVBoxLayout:
    return _arranged(QVBoxLayout(), parts, gap, margin)


def add(box: QBoxLayout, *parts: Part) -> None:
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QWidget):
            box.addWidget(item, share)
        else:
            box.addLayout(item, share)


def clear(box: QLayout) -> None:
    """Delete every widget in a layout."""
    while (item := box.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)


def holder(layout: QLayout, *, width: int | None = None) -> QWidget:
    """A layout as a widget, to be hidden or sized as one."""
    widget = QWidget()
    widget.setLayout(layout)
    if width is not None:
        widget.setFixedWidth(width)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """Wrap a layout in an area that scrolls vertically if it does not fit."""
    area = _scroll_area(holder(layout))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def sideways(widget: QWidget) -> QScrollArea:
    """Wrap a widget in an area that scrolls sideways if it does not fit."""
    area = _scroll_area(widget)
    widget.setAutoFillBackground(False)
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def _scroll_area(inner: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    inner.setProperty("role", "scrolled")
    area.setWidget(inner)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def placed(box: QBoxLayout | QStackedWidget, widget: Widget) -> Widget:
    """Add `widget` at the end of `box`, and return it."""
    box.addWidget(widget)
    return widget


def tabbed(name: str, titles: Iterable[str]) -> tuple[QTabBar, QStackedWidget]:
    """A tab bar with this accessible name, and a stack that the caller fills and connects."""
    tabs = QTabBar(expanding=False, drawBase=False)
    tabs.setAccessibleName(name)
    for title in titles:
        tabs.addTab(title)
    return tabs, QStackedWidget()


def field(name: str, control: QWidget, hint: str = "") -> QVBoxLayout:
    """A control under its name, which a screen reader speaks too."""
    control.setAccessibleName(name)
    control.setAccessibleDescription(hint)
    hints = [Label(hint, "caption", wrap=True)] if hint else []
    return column(Label(name, "strong"), control, *hints, gap=XS)


def rule() -> QFrame:
    line = QFrame()
    line.setProperty("role", "rule")
    line.setFixedHeight(1)
    return line


class Card(QFrame):
    """A framed box. Add the content to `body`, and controls beside the title to `header`."""

    def __init__(self, title: str = "", *parts: Part, gap: int = S, margin: int = L) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        self.body = column(gap=gap, margin=margin)
        self.setLayout(self.body)
        if title:
            self.header = row(Label(title, "heading"), None)
            add(self.body, self.header)
        add(self.body, *parts)


class Page(QWidget):
    """A page with a title. Add the content to `body`, and the page's own buttons to `header`."""

    def __init__(self, title: str, subtitle: str = "") -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.subtitle = Label(subtitle, "muted", elide=True)
        heading = Label(title, "title")
        heading.setMinimumHeight(32)
        self.header = row(heading, XS, (self.subtitle, 1))
        self.body = column(self.header, gap=M)
        self.body.setContentsMargins(XL, M, XL, L)
        self.setLayout(self.body)

    def assemble(self) -> Iterator[QWidget]:
        """Build the large parts, and yield each once it is in its place.

        The window answers between two parts, and shows the page after the last. Qt styles a widget
        anew whenever it or an ancestor gets a parent, so place the boxes first and then fill them.
        """
        yield from ()


def _arranged(box: Box, parts: tuple[Part, ...], gap: int, margin: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    add(box, *parts)
    return box
