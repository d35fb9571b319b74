"""The second tab: the sorted scores, and the candidate's way through the score pipeline."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from station.lab.charts import step_table
from station.lab.formula import number
from station.lab.steps import Step, Trace, evidence_trace, is_two_level, two_level_trace
from station.ui.pages.lab.canvas import Canvas, RunSelection, Selection, text_width
from station.ui.pages.lab.scores import ScoreCards
from station.ui.plots.chart_menu import ChartMenu
from station.ui.theme.colours import faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import CAPTION, XL, XS, L, M, S
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, column, row
from station.ui.widgets.painting import CENTRE, RIGHT, draw_text, fill_rounded
from station.ui.widgets.text import Label

HEAD, LEAST_PITCH, MOST_PITCH = 20, 30, 96


class ScoresTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._selection: RunSelection | None = None
        self.sorted, self.lanes = ScoreCards(), Lanes()
        self._title, self._note = Label("", "strong", elide=True), Label("", "caption", wrap=True)
        ways = [("As the station fuses", False), ("As two-level fusion would", True)]
        self._pipeline = Choice("Pipeline", ways, lambda _: self._show_trace())
        self._pipeline.setProperty("role", "quiet")
        head = row((self._title, 1), self._pipeline, self.lanes.menu)
        card = Card("", head, (self.lanes, 1), self._note, gap=XS, margin=M)
        self.setLayout(column((self.sorted, 1), (card, 1), gap=M))

    def show_selection(self, selection: RunSelection) -> None:
        self._selection = selection
        self.sorted.show_selection(selection)
        self.lanes.show_selection(selection)
        self._pipeline.setVisible(not is_two_level(selection.ranking))
        self._title.setText(f"From scores to a decision, for {selection.name()}")
        self._show_trace()

    def _show_trace(self) -> None:
        if (selection := self._selection) is not None:
            staged = self._pipeline.value or is_two_level(selection.ranking)
            trace = (two_level_trace if staged else evidence_trace)(
                selection.ranking, selection.row
            )
            self.lanes.show_trace(trace)
            self._note.setText(trace.note)


class Lanes(Canvas):
    """A line of gauges for each recognizer. On all of them, further right is more alike."""

    def __init__(self) -> None:
        super().__init__("Score pipeline")
        self.trace = Trace((), (), None, "")
        self.menu = ChartMenu(self, lambda: step_table(self.trace) if self.trace.lanes else None)

    def show_trace(self, trace: Trace) -> None:
        self.trace = trace
        self.setMinimumHeight(HEAD + LEAST_PITCH * max(len(trace.lanes), 2))
        self.update()

    def draw(self, painter: QPainter, selection: Selection) -> None:
        c, trace = colours(), self.trace
        if not trace.lanes:
            why = "This person has enrolled nothing that the probe offers."
            draw_text(painter, QRectF(self.rect()), why, c.muted, align=CENTRE)
            return
        indent = max(text_width(lane.name, CAPTION) for lane in trace.lanes) + 22 + M
        titles = [*trace.titles, *(["SVM"] if trace.fused else [])]
        # The step that can settle the matter has more to say, and gets more room.
        shares = [1 if step.lower is None else 1.9 for step in trace.lanes[0].steps]
        shares += [1.1] if trace.fused else []
        edges = indent + (self.width() - indent + XL) * np.cumsum([0, *shares]) / sum(shares)
        pitch = min((self.height() - HEAD) / len(trace.lanes), MOST_PITCH)
        top = (self.height() - HEAD - pitch * len(trace.lanes)) / 2

        def track(across: int, down: float) -> QRectF:
            y = round(top + HEAD + (down + 0.5) * pitch) + 5
            return QRectF(edges[across], y, edges[across + 1] - edges[across] - XL - XS, 6)

        for across, title in enumerate(titles):
            box = QRectF(edges[across], top, edges[across + 1] - edges[across] - XS, L)
            draw_text(painter, box, title, c.muted, size=CAPTION, bold=True)
        end = track(len(titles) - 1, (len(trace.lanes) - 1) / 2)
        for down, lane in enumerate(trace.lanes):
            ink, tracks = c.of(lane.modality), [track(i, down) for i in range(len(lane.steps))]
            y = tracks[0].top() - 4
            draw_icon(painter, lane.modality, QRectF(0, y - S, L, L), ink)
            draw_text(painter, QRectF(22, y - S, indent, L), lane.name, c.text, size=CAPTION)
            for before, after in pairwise([*tracks, *([end] if trace.fused else [])]):
                _draw_arrow(painter, before, after, ink)
            for box, own in zip(tracks, lane.steps, strict=True):
                self._draw_gauge(painter, box, own, ink)
        if trace.fused is not None and trace.fused.mark is not None:
            self._draw_gauge(painter, end, trace.fused, c.accent)
            needs = f"needs {number(trace.fused.mark, 2)}"
            below = QRectF(end.left(), end.bottom() + XS, end.width(), L)
            draw_text(painter, below, needs, c.muted, size=CAPTION, align=CENTRE)

    def _draw_gauge(self, painter: QPainter, track: QRectF, step: Step, ink: str) -> None:
        c, (worst, best) = colours(), step.limits

        def at(value: float) -> float:
            share = (value - worst) / (best - worst) if best != worst else 0.5
            return track.left() + track.width() * float(np.clip(share, 0, 1))

        fill_rounded(painter, track, c.border, 3)
        tip = [f"From {number(worst)} to {number(best)}"]
        for offset, edge, colour, words in (
            (step.lower, worst, c.bad, "Impostor below"),
            (step.upper, best, c.good, "Genuine above"),
        ):
            if offset is not None:
                band = QRectF(QPointF(at(offset), track.top()), QPointF(at(edge), track.bottom()))
                fill_rounded(painter, band.normalized(), c.wash(colour, 0.55), 3)
                tip.append(f"{words} {number(offset)}")
        if step.mark is not None:
            painter.fillRect(QRectF(round(at(step.mark)), track.top() - 3, 1, M), QColor(c.muted))
            tip.append(f"The tick is at {number(step.mark)}")
        painter.setPen(QPen(QColor(c.surface), 1.5))
        painter.setBrush(QColor(ink))
        painter.drawEllipse(QPointF(at(step.value), track.center().y()), 5.5, 5.5)
        above = QRectF(track.left(), track.top() - 19, track.width(), L)
        draw_text(painter, above, number(step.value, 2 if best > 1 else 3), c.text, bold=True)
        remark, colour = _remark(step)
        box = above.adjusted(44, 0, 0, 0)
        draw_text(painter, box, remark, colour, size=CAPTION, align=RIGHT)
        self.spots.append((above.united(track).adjusted(0, 0, 0, XS), "\n".join(tip), None))


def _remark(step: Step) -> tuple[str, str]:
    """Where the score stands against the offsets, and the colour to say it in."""
    c = colours()
    if step.lower is None:
        return "", c.muted
    if step.verdict < 0:
        return f"< {number(step.lower, 2)}: impostor", c.bad
    if step.upper is None:
        return "", c.muted
    if step.verdict > 0:
        return f"> {number(step.upper, 2)}: genuine", c.good
    return f"within {step.lower:.2f}–{step.upper:.2f}", c.muted


def _draw_arrow(painter: QPainter, before: QRectF, after: QRectF, ink: str) -> None:
    start = QPointF(before.right() + 7, before.center().y())
    end = QPointF(after.left() - 7, after.center().y())
    path, middle = QPainterPath(start), (start.x() + end.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle - 4, end.y()), end)
    path.moveTo(end + QPointF(-3.5, -3.5))
    path.lineTo(end)
    path.lineTo(end + QPointF(-3.5, 3.5))
    painter.strokePath(path, QPen(faded(ink, 0.6), 1.3, c=Qt.PenCapStyle.RoundCap))
