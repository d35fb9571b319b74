"""The first tab: the ranks, the rules, and the selected rule's formula."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from station.lab.formula import number
from station.lab.orders import title_of
from station.ui.pages.lab.canvas import Selection
from station.ui.pages.lab.links import RankLinks
from station.ui.pages.lab.rules import RuleTable
from station.ui.pages.lab.scores import ScoreCards
from station.ui.theme.current import colours
from station.ui.theme.scale import TITLE, XS, L, M
from station.ui.widgets.layout import Card, column, row, sideways
from station.ui.widgets.text import Label

ROOMY = 700
"""From this height, the sorted scores fit below."""


class RanksTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.links, self.rules, self.sorted = RankLinks(), RuleTable(), ScoreCards()
        self._below = sideways(self.sorted)
        self._below.hide()
        self._title, self._meaning = (
            Label("", "strong", elide=True),
            Label("", "caption", elide=True),
        )
        self._symbols = Label("", "muted")
        self.filled = Label(wrap=True)
        self.filled.setTextFormat(Qt.TextFormat.RichText)  # It holds numbers, and never a name.
        worked = Card("", row((self._title, 1), self._symbols), self.filled, self._meaning, gap=XS)
        worked.body.setContentsMargins(L, M, L, M)
        cards = Card("", sideways(self.links), margin=M), Card("", self.rules, margin=M)
        self._top = row((cards[0], 9), (cards[1], 8), gap=M)
        self.setLayout(column((self._top, 2), worked, (self._below, 1), gap=M))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._below.setVisible(self.height() >= ROOMY)
        if self.links.selection is not None and not self._below.isHidden():
            self.sorted.show_selection(self.links.selection)

    def show_selection(self, selection: Selection) -> None:
        self._top.setStretch(0, max(9, 4 * len(selection.standings.voters)))
        self.links.show_selection(selection)
        self.rules.show_selection(selection)
        if not self._below.isHidden():
            self.sorted.show_selection(selection)
        c, worked = colours(), selection.standings.formula(selection.rule, selection.row)
        terms = "".join(
            f"<span style='color: {getattr(c, colour)}'>{text}</span>" if colour else text
            for text, colour in worked.filled
        )
        value = f"<b style='color: {c.accent}'>{number(worked.value)}</b>"
        line = _raised(f"{worked.symbols[0]} = {terms} = {value}")
        self.filled.setText(f"<span style='font-size: {TITLE - 2}px'>{line}</span>")
        self._title.setText(f"{title_of(selection.rule)}, for {selection.name()}")
        self._symbols.setText(_raised(worked.symbols))
        self._meaning.setText(worked.meaning)


def _raised(text: str) -> str:
    for plain, raised in zip("2345d", "²³⁴⁵ᵈ", strict=True):
        text = text.replace(f"^{plain}", raised)
    return text
