"""All the rules side by side: whom each puts first, ties, and changes of winner."""

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHeaderView

from station.fusion.ranks import Rule
from station.ui.pages.lab.canvas import Selection, name_within, rule_name, text_width
from station.ui.plots.table import Cell, CellTable, Row
from station.ui.theme.scale import BODY, L
from station.ui.widgets.painting import RIGHT

RULES = (None, *Rule)
BADGES, PLACE, RUNNER_UP = 96, 56, 170
"""Widths, in pixels."""


class RuleTable(CellTable):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__("Fusion rules", ruled=True)
        self._selection: Selection | None = None
        self.setMinimumSize(300, 26 + 18 * len(RULES))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.selectionModel().currentRowChanged.connect(self._pick)

    def show_selection(self, selection: Selection) -> None:
        self._selection = selection
        size = BODY if self.width() > 480 else BODY - 1
        first = int(max(text_width(rule_name(rule), size, bold=True) for rule in RULES)) + L
        runner_up = RUNNER_UP if self.width() > 600 else 0
        room = self.width() - first - runner_up - PLACE - BADGES
        heads = [Cell("Rule"), Cell("Winner"), Cell("Runner-up"), Cell("Place", align=RIGHT)]
        rows = [_row(selection, rule, size, room) for rule in RULES]
        self.show_rows(heads, rows, [first, 0, runner_up or 1, PLACE])
        self.setColumnHidden(2, not runner_up)
        if self.currentIndex().row() != (row := RULES.index(selection.rule)):
            self.setCurrentIndex(self.cells.index(row, 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._selection is not None:
            self.show_selection(self._selection)

    def _pick(self, index: QModelIndex) -> None:
        if self._selection is not None and RULES[index.row()] is not self._selection.rule:
            self.picked.emit(RULES[index.row()])


def _tip(selection: Selection, rule: Rule | None) -> str:
    order, before = selection.run.orders[rule], selection.run.clean_orders[rule].leaders[0]
    winner = order.leaders[0]
    lines = [f"{rule_name(rule)} puts {selection.name(winner)} first."]
    if level := order.tied_with(winner):
        settled = ", which the SVM's score settles" if rule else ""
        lines.append(f"It is a tie of {level + 1:,}{settled}.")
    if winner != before:
        lines.append(
            f"The winner has changed: for the clean probe it was {selection.name(before)}."
        )
    lines.append(f"{selection.name()} is in place {order.place(selection.row):,}.")
    if rule is selection.ranking.method.rule:
        lines.append("This is the order that the station uses.")
    return "\n".join(lines)


def _row(selection: Selection, rule: Rule | None, size: int, room: float) -> Row:
    order, is_selected = selection.run.orders[rule], rule is selection.rule
    winner = order.leaders[0]
    has_changed = winner != selection.run.clean_orders[rule].leaders[0]
    badges = [("changed", "bad")] * has_changed + [("tie", "warning")] * bool(
        order.tied_with(winner)
    )
    name = name_within(selection, winner, room, size)
    second = "".join(name_within(selection, row, RUNNER_UP - L, size) for row in order.leaders[1:2])
    place = f"{'=' if order.tied_with(selection.row) else ''}{order.place(selection.row):,}"
    cells = [
        Cell(rule_name(rule), "accent" if is_selected else "text", size, is_selected),
        Cell(name, "bad" if has_changed else "text", size, badges=badges),
        Cell(second, "muted", size),
        Cell(place, size=size, is_bold=True, align=RIGHT),
    ]
    return Row(cells, "accent" if is_selected else "", _tip(selection, rule))
