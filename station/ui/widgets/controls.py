"""Buttons, choices and icons that follow the theme."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QPushButton,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from station.core.biometrics import Modality
from station.ui.theme.colours import Tone, faded
from station.ui.theme.current import colours, theme
from station.ui.theme.icons import draw_icon, icon
from station.ui.theme.scale import XS, S
from station.ui.widgets.text import plain_tip


class Button(QPushButton):
    """A push button whose label is always plain text.

    Args:
        text: Its label.
        action: Called on a click.
        icon: A name from `theme.icons`.
        role: Its style: primary, danger, quiet, link, tab or nothing.
        tip: Its tooltip, and its accessible name if it has no label.
    """

    def __init__(
        self,
        text: str,
        action: Callable[[], object] | None = None,
        *,
        icon: str = "",
        role: str = "",
        tip: str = "",
    ) -> None:
        super().__init__(text.replace("&", "&&"))
        self._icon = icon
        self._action = action
        self.setProperty("role", role)
        self.setAccessibleName(text or tip)
        self.setToolTip(plain_tip(tip))
        self.setAutoDefault(False)
        # The focus ring is for the keyboard; a click leaves none behind.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._act)
        self.toggled.connect(self._tint)
        theme().changed.connect(self._tint)
        self._tint()

    def relabel(self, text: str) -> None:
        self.setText(text.replace("&", "&&"))
        self.setAccessibleName(text)
        self._tint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def _act(self) -> None:
        if self._action is not None:
            self._action()

    def _tint(self) -> None:
        if self._icon:
            c, role = colours(), self.property("role")
            usual = c.accent if self.isChecked() else c.muted
            colour = {"primary": c.on_accent, "danger": c.bad, "link": c.accent}.get(role, usual)
            gap = 0 if not self.text() else S if role == "tab" else XS
            self.setIcon(icon(self._icon, colour, gap=gap))
            self.setIconSize(QSize(16 + gap, 16))


class Choice(QComboBox):
    """A drop-down list of (text, value). `chosen` is called only when the user chooses."""

    def __init__(
        self,
        name: str,
        options: Iterable[tuple[str, Any]] = (),
        chosen: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__()
        self._values: list[Any] = []
        self._chosen = chosen
        self.setAccessibleName(name)
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores style sheets.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(12)
        self.activated.connect(self._tell)
        self.offer(options)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()]

    def offer(self, options: Iterable[tuple[str, Any]]) -> None:
        pairs = list(options)
        self._values = [value for _, value in pairs]
        self.clear()
        self.addItems([text for text, _ in pairs])

    def select(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value))

    @property
    def shown_text(self) -> str:
        """Shortened to fit. Qt itself would cut it off in mid-letter."""
        room = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox,
            self._option(),
            QStyle.SubControl.SC_ComboBoxEditField,
            self,
        )
        elide = Qt.TextElideMode.ElideRight
        return self.fontMetrics().elidedText(self.currentText(), elide, room.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        option = self._option()
        option.currentText = self.shown_text
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a page must not change the settings that pass under the pointer."""
        event.ignore()

    def _option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option

    def _tell(self) -> None:
        if self._chosen is not None:
            self._chosen(self.value)


class Glyph(QWidget):
    """An icon in the colour of a tone or a modality; with `disc`, on a wash of it."""

    def __init__(
        self,
        name: str,
        meaning: Modality | Tone = Tone.NEUTRAL,
        *,
        size: int = 16,
        disc: bool = False,
    ) -> None:
        super().__init__()
        self._name, self._meaning, self._disc = name, meaning, disc
        self.setFixedSize(size, size)

    def set_icon(self, name: str, meaning: Modality | Tone) -> None:
        if (name, meaning) != (self._name, self._meaning):
            self._name, self._meaning = name, meaning
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, box = colours().of(self._meaning), QRectF(self.rect())
        with QPainter(self) as painter:
            if self._disc:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(colour, 0.13))
                painter.drawEllipse(box)
                inset = box.width() / 4
                box.adjust(inset, inset, -inset, -inset)
            draw_icon(painter, self._name, box, colour)
