"""The list from which the candidate to follow is chosen."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from station.ui.pages.lab.canvas import Selection
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import row
from station.ui.widgets.text import Label


class CandidateChoice(QWidget):
    """Calls `chosen` with a person's row."""

    def __init__(self, chosen: Callable[[int], object]) -> None:
        super().__init__()
        self._choice = Choice("Candidate", chosen=chosen)
        self._choice.setProperty("role", "quiet")
        self._choice.setFixedWidth(190)
        self.setLayout(row(Label("Candidate", "muted"), self._choice))

    def show_selection(self, selection: Selection | None) -> None:
        self.setVisible(selection is not None)
        if selection is not None and not self._choice.view().isVisible():
            standings = selection.standings
            mate = [] if standings.mate is None else [standings.mate]
            rows = dict.fromkeys([*standings.orders[selection.rule].leaders, *mate, selection.row])
            self._choice.offer((selection.name(row), row) for row in rows)
            self._choice.select(selection.row)
