"""A table whose cells can hold a portrait, badges and a bar: an item model, and its view."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from station.ui.theme.current import colours
from station.ui.theme.scale import BODY, CAPTION, CONTROL_RADIUS, XS, M, S, font
from station.ui.widgets import painting
from station.ui.widgets.painting import CENTRE, LEFT, RIGHT, Index, draw_text, fill_rounded
from station.ui.widgets.text import plain_tip

_Role = Qt.ItemDataRole
_HEAD_ROLES = {_Role.DisplayRole.value, _Role.TextAlignmentRole.value}


@dataclass(frozen=True)
class Cell:
    """Colours are names in the theme, such as "muted" or a modality."""

    text: str
    colour: str = "text"
    size: int = BODY
    is_bold: bool = False
    align: Qt.AlignmentFlag = LEFT
    portrait: tuple[QImage | None] | None = None
    """Drawn before the text. `(None,)` is the outline of a person."""
    chip: tuple[str, str] | None = None
    """A short text and its colour, before the text."""
    bar: tuple[float, str] | None = None
    """A share and its colour, before the text."""
    badges: Sequence[tuple[str, str]] = ()
    """Words and their colours, after the text."""


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    highlight: str = ""
    """The colour that its background is tinted with, if any."""
    tip: str = ""


class CellModel(QAbstractTableModel):
    heads: Sequence[Cell] = ()
    rows: Sequence[Row] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.heads)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in _HEAD_ROLES or orientation is Qt.Orientation.Vertical:
            return None
        head = self.heads[section]
        return head.text if role == _Role.DisplayRole else head.align.value

    def data(self, index: Index, role: int = 0) -> Any:
        row = self.rows[index.row()]
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            cell = row.cells[index.column()]
            words = [*(cell.chip or ())[:1], cell.text, *(word for word, _ in cell.badges)]
            return ", ".join(words)
        return plain_tip(row.tip) if role == _Role.ToolTipRole and row.tip else None


class CellTable(QTableView):
    """A read-only table, called `name` by screen readers, with lines between rows if `ruled`."""

    def __init__(self, name: str, *, ruled: bool = False) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.cells = CellModel(self)
        self.setModel(self.cells)
        self.setItemDelegate(_Delegate(self, ruled))
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(
            f"QHeaderView::section {{ border: none; padding: 3px {XS}px 3px {S}px; }}"
        )
        self.verticalHeader().hide()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setMinimumSectionSize(0)
            header.setSectionsClickable(False)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def show_rows(self, heads: Sequence[Cell], rows: Sequence[Row], widths: Sequence[int]) -> None:
        """Show `rows` under `heads`. A column whose entry in `widths` is 0 takes what is left."""
        model = self.cells
        if rows and (len(heads), len(rows)) == (len(model.heads), len(model.rows)):
            # A reset would lose the keyboard's place and the scrolling.
            before, model.heads, model.rows = model.heads, heads, rows
            if heads != before:
                model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(heads) - 1)
            model.dataChanged.emit(model.index(0, 0), model.index(len(rows) - 1, len(heads) - 1))
        else:
            model.beginResetModel()
            model.heads, model.rows = heads, rows
            model.endResetModel()
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width or max(self.width() - sum(widths), 0))


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: CellTable, is_ruled: bool) -> None:
        super().__init__(table)
        self._table, self._is_ruled = table, is_ruled

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        c, table, box = colours(), self._table, QRectF(option.rect)
        row = table.cells.rows[index.row()]
        whole = QRectF(0, box.top(), table.width(), box.height())
        painter.save()
        painter.setClipRect(box)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if row.highlight:
            fill_rounded(painter, whole, c.wash(getattr(c, row.highlight)), CONTROL_RADIUS)
        elif self._is_ruled and index.row() and not table.cells.rows[index.row() - 1].highlight:
            painter.fillRect(QRectF(S, box.top(), whole.width() - 2 * S, 1), c.border)
        if table.hasFocus() and table.currentIndex().row() == index.row():
            painter.setPen(c.accent)
            painter.drawRoundedRect(whole.adjusted(1, 1, -1, -1), XS, XS)
        _draw_cell(painter, box.adjusted(S, 0, -XS, 0), row.cells[index.column()])
        painter.restore()


def _draw_cell(painter: QPainter, box: QRectF, cell: Cell) -> None:
    """Each part takes its room from `box`, and the text gets what is left."""
    c, middle = colours(), box.center().y()
    if cell.portrait:
        painting.draw_portrait(painter, QRectF(box.left() - S, middle - 11, 22, 22), *cell.portrait)
        box.setLeft(box.left() + 20)
    if cell.chip:
        chip = QRectF(box.left(), middle - 9, 25, 18)
        fill_rounded(painter, chip, c.wash(getattr(c, cell.chip[1]), 0.2), XS)
        draw_text(painter, chip, cell.chip[0], c.text, size=CAPTION, align=CENTRE)
        box.setLeft(chip.right() + 5)
    if cell.bar:
        painting.draw_bar(painter, box.adjusted(0, 0, -40, 0), cell.bar[0], getattr(c, cell.bar[1]))
    for word, colour in cell.badges:
        width = QFontMetricsF(font(CAPTION, bold=True)).horizontalAdvance(word) + M + 2
        badge, ink = QRectF(box.right() - width, middle - 9, width, 18), getattr(c, colour)
        fill_rounded(painter, badge, c.wash(ink, 0.2), 9)
        draw_text(painter, badge, word, ink, size=CAPTION, bold=True, align=CENTRE)
        box.setRight(badge.left() - XS)
    ink, align = getattr(c, cell.colour), RIGHT if cell.bar else cell.align
    draw_text(painter, box, cell.text, ink, size=cell.size, bold=cell.is_bold, align=align)
