"""What the lab's diagrams share: the selection, and spots to point at and click."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from station.engine.result import Ranking
from station.lab.experiment import Run
from station.lab.orders import OrderName
from station.lab.standings import Standings
from station.ui.theme.scale import BODY, font
from station.ui.widgets.painting import smooth_painter
from station.ui.widgets.text import plain_tip


@dataclass(frozen=True)
class Selection:
    """One probe's standings, with the rule and the candidate that are selected in them."""

    standings: Standings
    rule: OrderName
    row: int
    """The selected candidate's."""

    def name(self, row: int | None = None) -> str:
        return self.standings.name(self.row if row is None else row)

    @cached_property
    def longest_leader(self) -> str:
        """The longest name among the leaders."""
        return max(map(self.name, self.standings.leaders), key=len, default="")


@dataclass(frozen=True)
class RunSelection(Selection):
    """A selection in a search that the station made itself."""

    run: Run

    @property
    def ranking(self) -> Ranking:
        return self.run.result.ranking


class Canvas(QWidget):
    """A hand-drawn diagram of a `Selection`. A subclass implements `draw`, and fills `spots`."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.selection: Selection | None = None
        self.spots: list[tuple[QRectF, str, Callable[[], object] | None]] = []
        """As last drawn: where, its tooltip, and what a click does."""
        self.setAccessibleName(name)
        self.setMouseTracking(True)

    def show_selection(self, selection: Selection) -> None:
        self.selection = selection
        self.update()

    def draw(self, painter: QPainter, selection: Selection) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        self.spots = []
        if self.selection is not None:
            with smooth_painter(self) as painter:
                self.draw(painter, self.selection)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self._at(QPointF(event.pos()))[0]), self)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        clicks = self._at(event.position())[1] is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if clicks else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if action := self._at(event.position())[1]:
            action()

    def _at(self, point: QPointF) -> tuple[str, Callable[[], object] | None]:
        return next(((tip, act) for box, tip, act in self.spots if box.contains(point)), ("", None))


def text_width(text: str, size: int = BODY, *, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold=bold)).horizontalAdvance(text) + 2


def name_within(selection: Selection, row: int, width: float, size: int) -> str:
    """The name in `row`, without any remark in brackets if a leader's would not fit `width`."""
    fits = text_width(selection.longest_leader, size, bold=True) <= width
    return selection.name(row) if fits else selection.name(row).partition(" (")[0]
