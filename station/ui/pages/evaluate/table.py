"""One of the report's tables."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout

from station.evaluation.report.table import Table
from station.ui.theme.scale import XS, L, S
from station.ui.widgets.layout import Card, add, row, rule
from station.ui.widgets.text import Label


class TableCard(Card):
    def __init__(self, table: Table) -> None:
        super().__init__(table.title)
        grid = QGridLayout()
        grid.setHorizontalSpacing(L)
        grid.setVerticalSpacing(XS + 2)
        for across, name in enumerate(table.columns):
            head = Label(name[:1].upper() + name[1:], "caption", wrap=True)
            grid.addWidget(head, 0, across, Qt.AlignmentFlag.AlignBottom)
            grid.setColumnStretch(across, 1)
        for down, cells in enumerate(table.rows, 1):
            grid.addWidget(rule(), 2 * down - 1, 0, 1, len(table.columns))
            for across, cell in enumerate(cells):
                text = Label(
                    cell.text, "strong" if across and cell.text.endswith("%") else "", elide=True
                )
                detail = Label(cell.detail, "caption", elide=True)
                parts = [text, (detail, 1)] if cell.detail else [text]
                grid.addLayout(row(*parts, gap=S), 2 * down, across)
        add(self.body, grid, *([Label(table.note, "caption", wrap=True)] if table.note else []))
