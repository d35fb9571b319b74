"""The fused list, with each modality's rank and score, under any rule."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from station.core.biometrics import Modality
from station.engine.result import Candidate, Result
from station.fusion.ranks import Rule
from station.ui.context import Context
from station.ui.theme.current import colours
from station.ui.theme.scale import CAPTION, CONTROL_RADIUS, XS, L, M, S
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, add
from station.ui.widgets.painting import (
    CENTRE,
    RIGHT,
    draw_bar,
    draw_portrait,
    draw_text,
    fill_rounded,
    smooth_painter,
)
from station.ui.widgets.text import Label, plain_tip

HEAD, ROW = 20, 26


class CandidatesCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__("Candidates", gap=XS)
        self.body.setContentsMargins(L, M, L, S)
        self._context = context
        self._result: Result | None = None
        self._method = context.station.method
        rules = [(f"{rule[0].upper()}{rule[1:]}", rule) for rule in Rule]
        self.rule = Choice("Order by", [("SVM score", None), *rules], lambda _: self._refresh())
        self.rule.setProperty("role", "quiet")
        self.rule.setToolTip(plain_tip("A rule reorders this list. It never changes the decision."))
        self.rule.select(self._method.rule)
        self.table = CandidateTable(context)
        add(self.header, Label("Order by", "caption"), self.rule)
        add(self.body, (self.table, 1))

    def show_result(self, result: Result | None) -> None:
        if (method := self._context.station.method) is not self._method:
            self._method = method
            self.rule.select(method.rule)
        self._result = result
        self._refresh()

    def _refresh(self) -> None:
        result = self._result
        self.table.fill(result, result.ranking.candidates(self.rule.value) if result else ())


class CandidateTable(QWidget):
    """As many rows as fit."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._portraits = context.portraits
        self._result: Result | None = None
        self.candidates: Sequence[Candidate] = ()
        self.places: list[str] = []
        self.setMinimumHeight(HEAD + ROW)
        self.setAccessibleName("Candidates, best first")
        context.portraits.arrived.connect(self.update)

    def fill(self, result: Result | None, candidates: Sequence[Candidate]) -> None:
        self._result, self.candidates = result, candidates
        costs = [(c.score if c.fused_rank is None else c.fused_rank) for c in candidates]
        self.places = [
            f"{'=' * c.tied}{costs.index(cost) + 1}"
            for c, cost in zip(candidates, costs, strict=True)
        ]
        self.setAccessibleDescription(", ".join(c.person.name for c in candidates))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, result = colours(), self._result
        with smooth_painter(self) as painter:
            if result is None or not self.candidates:
                advice = "The closest people are ranked here."
                draw_text(painter, QRectF(self.rect()), advice, c.muted, align=CENTRE)
                return
            self._draw_head(painter, result)
            for place, candidate in enumerate(self.candidates[: (self.height() - HEAD) // ROW]):
                box = QRectF(0, HEAD + place * ROW, self.width(), ROW)
                if candidate.person == result.subject:
                    fill_rounded(painter, box, c.wash(c.good), CONTROL_RADIUS)
                self._draw_row(painter, box, result, candidate, self.places[place])

    def _cells(self, box: QRectF, result: Result) -> list[QRectF]:
        """The name's, the fused value's, and one for each modality."""
        count = len(_columns(result)) + 1
        width = min(box.width() * (0.63 if count < 4 else 0.74) / count, 180)
        start = box.right() - count * width
        return [
            QRectF(56, box.top(), start - 56 - S, box.height()),
            *(QRectF(start + i * width, box.top(), width - L, box.height()) for i in range(count)),
        ]

    def _draw_head(self, painter: QPainter, result: Result) -> None:
        c = colours()
        name, fused, *cells = self._cells(QRectF(0, 0, self.width(), HEAD), result)
        order = "Fused" if self.candidates[0].fused_rank is None else "Fused rank"
        draw_text(painter, name.translated(-28, 0), "Person", c.muted, size=CAPTION)
        draw_text(painter, fused, order, c.muted, size=CAPTION)
        for modality, cell in zip(_columns(result), cells, strict=True):
            draw_text(
                painter,
                cell.adjusted(0, 0, L, 0),
                f"{modality.capitalize()} rank",
                c.muted,
                size=CAPTION,
            )
            if cell.width() > 98 and (reading := result.ranking.readings.get(modality)):
                kind = "dist." if reading.is_distance else "score"
                draw_text(painter, cell, kind, c.muted, size=CAPTION, align=RIGHT)

    def _draw_row(
        self, painter: QPainter, box: QRectF, result: Result, candidate: Candidate, place: str
    ) -> None:
        c, person, boundary = colours(), candidate.person, result.ranking.boundary
        name, fused, *cells = self._cells(box, result)
        draw_text(painter, QRectF(0, box.top(), 26, ROW), place, c.muted, size=12, align=CENTRE)
        draw_portrait(painter, QRectF(28, box.top() + 2, 22, 22), self._portraits.get(person.id))
        draw_text(painter, name, person.name, c.text, bold=person == result.subject)
        if candidate.fused_rank is None:
            share = _share(candidate.score - boundary.threshold)
            _draw_value(painter, fused, candidate.score, share, c.accent)
        else:
            share = (self.candidates[0].fused_rank or 1) / (candidate.fused_rank or 1)
            _draw_value(painter, fused, candidate.fused_rank, share, c.accent)
        low, high = boundary.limits
        for modality, cell in zip(_columns(result), cells, strict=True):
            if (standing := candidate.modalities.get(modality)) is None:
                why = "not enrolled" if modality in result.ranking.readings else "–"
                draw_text(painter, cell, why, c.muted, size=CAPTION)
                continue
            lead = candidate.point[modality.axis] - boundary.neutral
            share, colour = _share(16 * lead / (high - low)), c.of(modality)
            _draw_value(painter, cell.adjusted(30, 0, 0, 0), standing.score, share, colour)
            rank = str(standing.rank) if standing.rank < 1000 else f"{standing.rank // 1000}k"
            chip = QRectF(cell.left(), cell.top() + XS, 25, ROW - S)
            fill_rounded(painter, chip, c.wash(colour, 0.2), XS)
            draw_text(painter, chip, rank, c.text, size=CAPTION, align=CENTRE)


def _columns(result: Result) -> list[Modality]:
    """A live visitor's voice comes after their face, and the columns must not jump when it does."""
    present = list(result.ranking.readings)
    return present if Modality.IRIS in present else [Modality.FACE, Modality.VOICE]


def _share(lead: float) -> float:
    """Half a bar for a value that speaks neither for nor against."""
    return 0.5 + math.atan(lead) / math.pi


def _draw_value(painter: QPainter, cell: QRectF, value: float, share: float, colour: str) -> None:
    text = f"{value:.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f}".replace("-", "−")
    draw_bar(painter, cell.adjusted(0, 0, -40, 0), float(share), colour)
    draw_text(painter, cell, text, colours().muted, size=CAPTION, align=RIGHT)
