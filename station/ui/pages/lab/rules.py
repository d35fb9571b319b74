"""All the rules side by side: whom each puts first, ties, and changes of winner."""

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView

from station.fusion.ranks import Rule
from station.lab.orders import OrderName, title_of
from station.ui.pages.lab.canvas import Selection, name_within, text_width
from station.ui.plots.table import Cell, CellTable, Row
from station.ui.theme.scale import BODY, L
from station.ui.widgets.painting import RIGHT

BADGES, PLACE, RUNNER_UP = 96, 56, 170
"""Widths, in pixels."""


class RuleTable(CellTable):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Fusion rules", ruled=True)
        self._selection: Selection | None = None
        self.setMinimumSize(300, 26 + 18 * (len(Rule) + 1))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.selectionModel().currentRowChanged.connect(self._pick)

    def show_selection(self, selection: Selection) -> None:
        self._selection, rules = selection, list(selection.standings.orders)
        size = BODY if self.width() > 480 else BODY - 1
        first = int(max(text_width(title_of(rule), size, bold=True) for rule in rules)) + L
        runner_up = RUNNER_UP if self.width() > 600 else 0
        room = self.width() - first - runner_up - PLACE - BADGES
        heads = [Cell("Rule"), Cell("Winner"), Cell("Runner-up"), Cell("Place", align=RIGHT)]
        rows = [_row(selection, rule, size, room) for rule in rules]
        self.show_rows(heads, rows, [first, 0, runner_up or 1, PLACE])
        self.setColumnHidden(2, not runner_up)
        if self.currentIndex().row() != (row := rules.index(selection.rule)):
            self.setCurrentIndex(self.cells.index(row, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._selection is not None and event.size().width() != event.oldSize().width():
            self.show_selection(self._selection)

    def _pick(self, index: QModelIndex) -> None:
        if self._selection is not None and index.isValid():
            rule = list(self._selection.standings.orders)[index.row()]
            if rule != self._selection.rule:
                self.picked.emit(rule)


def _tip(selection: Selection, rule: OrderName) -> str:
    standings = selection.standings
    order = standings.orders[rule]
    if not order.leaders:
        return "Every comparison of this probe failed."
    lines = [f"{title_of(rule)} puts {selection.name(order.leaders[0])} first."]
    if level := order.tied_with(order.leaders[0]):
        settled = ", which the SVM's score settles" if rule and standings.settles_ties else ""
        lines.append(f"It is a tie of {level + 1:,}{settled}.")
    if (expected := standings.passed_over(rule)) is not None:
        lines.append(
            f"The winner has changed: for the clean probe it was {selection.name(expected)}."
            if standings.mate is None
            else f"That is wrong: the probe is of {selection.name(expected)}."
        )
    if place := order.place(selection.row):
        lines.append(f"{selection.name()} is in place {place:,}.")
    if rule in standings.in_use:
        lines.append("This is the order that the station uses.")
    return "\n".join(lines)


def _row(selection: Selection, rule: OrderName, size: int, room: float) -> Row:
    standings, is_selected = selection.standings, rule == selection.rule
    order, is_amiss = standings.orders[rule], standings.passed_over(rule) is not None
    badges = [("changed" if standings.mate is None else "wrong", "bad")] * is_amiss
    badges += [("tie", "warning") for winner in order.leaders[:1] if order.tied_with(winner)]
    first = "".join(name_within(selection, row, room, size) for row in order.leaders[:1])
    second = "".join(name_within(selection, row, RUNNER_UP - L, size) for row in order.leaders[1:2])
    cells = [
        Cell(title_of(rule), "accent" if is_selected else "text", size, is_selected),
        Cell(first, "bad" if is_amiss else "text", size, badges=badges),
        Cell(second, "muted", size),
        Cell(order.place_text(selection.row), size=size, is_bold=True, align=RIGHT),
    ]
    return Row(cells, "accent" if is_selected else "", _tip(selection, rule))
