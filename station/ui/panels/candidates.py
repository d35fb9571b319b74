"""The fused list, with each modality's rank and score."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from station.core.biometrics import Modality
from station.core.languages import ENGLISH, translatable
from station.engine.result import Candidate, Result
from station.evaluation.charts.chart import Bars, Column
from station.ui.plots.table import Cell, CellTable, Row
from station.ui.theme.scale import BODY, CAPTION, XL, S
from station.ui.widgets.layout import column
from station.ui.widgets.text import Label

ROW = 26
NOT_ENROLLED = translatable("not enrolled")


class CandidateTable(CellTable):
    """Shows as many whole rows as fit. The wheel and the arrow keys reach the rest.

    Args:
        portrait: Gives the portrait of the person with an ID, or None.
    """

    def __init__(self, portrait: Callable[[int], QImage | None]) -> None:
        super().__init__("Candidates, best first")
        self._portrait = portrait
        self._result: Result | None = None
        self.candidates: Sequence[Candidate] = ()
        self.language = ENGLISH
        self.places: list[str] = []
        self.setMinimumHeight(2 * ROW)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.advice = Label("The closest people are ranked here.", "muted", centred=True)
        self.viewport().setLayout(column(self.advice))

    def fill(self, result: Result | None, candidates: Sequence[Candidate]) -> None:
        """List the `candidates` of `result`, in the order given."""
        if result is not self._result:
            self.scrollToTop()
        self._result, self.candidates = result, candidates
        costs = [(c.score if c.fused_rank is None else c.fused_rank) for c in candidates]
        self.places = [
            f"={costs.index(cost) + 1}" if c.tied else str(place)
            for place, (c, cost) in enumerate(zip(candidates, costs, strict=True), 1)
        ]
        self.arrange()

    def chart(self) -> Bars | None:
        """The list as it stands, to be saved. None if it is empty."""
        if (result := self._result) is None or not (listed := self.candidates):
            return None
        columns = [Column("SVM score", [_known(c, c.score) for c in listed], "accent")]
        if listed[0].fused_rank is not None:
            columns.insert(0, Column("Fused rank", [_known(c, c.fused_rank or 0) for c in listed]))
        for m, reading in result.ranking.readings.items():
            name, kind = m.capitalize(), "distance" if reading.is_distance else "score"
            ranks = [c.modalities[m].rank if m in c.modalities else math.nan for c in listed]
            columns.append(Column(f"{name} rank", ranks))
            columns.append(Column(f"{name} {kind}", [reading.scores[c.row] for c in listed], m))
        return Bars("Candidates", "Person", [c.person.name for c in listed], columns)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        room = max(self.viewport().height(), ROW)
        self.verticalHeader().setDefaultSectionSize(room // (room // ROW))
        self.arrange()

    def arrange(self) -> None:
        """Make the rows again, as when a portrait has arrived."""
        self.advice.setVisible(not self.candidates)
        if (result := self._result) is None or not self.candidates:
            self.show_rows([], [], [])
            return
        modalities = _columns(result)
        count = len(modalities) + 1
        width = int(min(self.width() * (0.64 if count < 4 else 0.74) / count, 180))
        heads = ["", *self._heads(result, modalities, width)]
        rows = [self._row(result, *pair) for pair in zip(self.candidates, self.places, strict=True)]
        self.show_rows([*map(Cell, heads)], rows, [34, 0, width - XL, *[width + S] * (count - 1)])

    def _heads(self, result: Result, modalities: Sequence[Modality], width: int) -> list[str]:
        readings = result.ranking.readings
        heads = ["Person", "Fused" if self.candidates[0].fused_rank is None else "Fused rank"]
        for m in modalities:
            kind = ", dist." if m in readings and readings[m].is_distance else ", score"
            heads.append(f"{m.capitalize()} rank{kind * (width > 110)}")
        return heads

    def _row(self, result: Result, candidate: Candidate, place: str) -> Row:
        person, boundary = candidate.person, result.ranking.boundary
        is_named, portrait = person == result.subject, self._portrait(person.id)
        if (value := candidate.fused_rank) is None:
            value, share = candidate.score, _share(candidate.score - boundary.threshold)
        else:
            share = (self.candidates[0].fused_rank or 1) / (value or 1)
        cells = [
            Cell(place, "muted", BODY - 1),
            Cell(person.name, is_bold=is_named, portrait=(portrait,)),
            _value(value, share, "accent") if candidate.modalities else Cell("–", "muted"),
        ]
        low, high = boundary.limits
        for modality in _columns(result):
            if (standing := candidate.modalities.get(modality)) is None:
                why = (
                    self.language.say(NOT_ENROLLED) if modality in result.ranking.readings else "–"
                )
                cells.append(Cell(why, "muted", CAPTION))
                continue
            share = _share(16 * (candidate.point[modality.axis] - boundary.neutral) / (high - low))
            rank = str(standing.rank) if standing.rank < 1000 else f"{standing.rank // 1000}k"
            cells.append(replace(_value(standing.score, share, modality), chip=(rank, modality)))
        return Row(cells, "good" if is_named else "")


def _columns(result: Result) -> list[Modality]:
    """A live visitor's voice comes after their face, and the columns must not jump when it does."""
    present = list(result.ranking.readings)
    return present if Modality.IRIS in present else [Modality.FACE, Modality.VOICE]


def _known(candidate: Candidate, value: float) -> float:
    """Someone who has none of the probe's modalities has no fused value."""
    return value if candidate.modalities else math.nan


def _share(lead: float) -> float:
    """The length of a bar, from 0 to 1, for a `lead` over the neutral value."""
    return 0.5 + math.atan(lead) / math.pi


def _value(value: float, share: float, colour: str) -> Cell:
    text = f"{value:.{2 if abs(value) < 10 else 1 if abs(value) < 100 else 0}f}".replace("-", "−")
    return Cell(text, "muted", CAPTION, bar=(float(share), colour))
