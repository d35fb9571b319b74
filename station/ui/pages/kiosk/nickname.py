"""Where a guest keeps or types their nickname, on a keyboard or by touch."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QSizePolicy

from station.app.nicknames import LONGEST
from station.core.languages import Language, translatable
from station.ui.theme.scale import XS, L, M
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import clear, column, row
from station.ui.widgets.text import Label

_ASK = translatable("Keep this nickname, or type your own")
_NICKNAME = translatable("Nickname")
_SPACE, _DELETE = translatable("Space"), translatable("Delete")


class _Line(QLineEdit):
    """The first key replaces the nickname that was given.

    Nothing can be pasted, which would show a visitor what the operator last copied.
    """

    def make_way(self) -> None:
        """Select the given nickname, if it is still there. A change of focus deselects it."""
        if not self.isModified():
            self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text():
            self.make_way()
        is_insert = event.key() == Qt.Key.Key_Insert
        if not (is_insert or event.matches(QKeySequence.StandardKey.Paste)):
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() is not Qt.MouseButton.MiddleButton:
            super().mouseReleaseEvent(event)


class NicknameForm(QFrame):
    """A line of text above the keys of the visitor's language."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.line = _Line(maxLength=LONGEST, alignment=Qt.AlignmentFlag.AlignCenter)
        self.line.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._heading = Label("", "question", wrap=True, centred=True)
        self._keys = QGridLayout()
        self._keys.setSpacing(XS)
        self._space = _key("", partial(self._type, " "))
        self._delete = _key("", self.line.backspace)
        keys = column(self._keys, row((self._space, 2), (self._delete, 1), gap=XS), gap=XS)
        self.setLayout(column(None, self._heading, self.line, keys, None, gap=M, margin=L))

    def offer(self, nickname: str) -> None:
        """Show the nickname that was given."""
        self.line.setText(nickname)
        self.line.setFocus()
        self.line.selectAll()

    def translate(self, language: Language) -> None:
        """Change the words and the keys."""
        self._heading.setText(language.say(_ASK))
        self.line.setAccessibleName(language.say(_NICKNAME))
        self._space.relabel(language.say(_SPACE))
        self._delete.relabel(language.say(_DELETE))
        clear(self._keys)
        count = len(language.letters)
        across = math.ceil(count / min(math.ceil(count / 9), 5))
        for place, letter in enumerate(language.letters):
            self._keys.addWidget(_key(letter, partial(self._type, letter)), *divmod(place, across))

    def _type(self, letter: str) -> None:
        """There is no shift key: a word begins with a capital."""
        line = self.line
        line.make_way()
        place = line.selectionStart() if line.hasSelectedText() else line.cursorPosition()
        line.insert(letter.lower() if line.text()[:place][-1:].strip() else letter)


def _key(label: str, action: Callable[[], object]) -> Button:
    key = Button(label, action, role="key")
    key.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Whoever has a keyboard types on that.
    key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return key
