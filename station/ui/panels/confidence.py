"""How sure each modality is of the leading candidate."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from station.core import wording
from station.core.biometrics import Modality
from station.core.languages import translatable
from station.core.reasons import Code
from station.engine.result import Confidence, Result
from station.evaluation.charts.chart import Bars, Column
from station.ui.plots.chart_menu import SIZE, ChartMenu
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import CAPTION, M
from station.ui.widgets.painting import RIGHT, draw_bar, draw_text, smooth_painter
from station.ui.widgets.text import plain_tip

ROW = 22
_NOT_THERE = (Code.NO_FACE, Code.NO_SPEECH, Code.NO_IRIS)
_TIP = (
    "The bar is the probability that this is the leading candidate, on that modality alone. "
    "C is Alam's confidence: only the margin over the next candidates, so it can be high for a "
    "stranger."
)


class ConfidenceBars(QWidget):
    """A bar for each modality, with Alam's confidence and any flaw of the sample beside it."""

    pitch = ROW

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[Modality, Confidence | str] = {}
        self.setAccessibleName("Confidence")
        self.setToolTip(plain_tip(_TIP))
        self.menu = ChartMenu(self, self.chart)

    def show_result(
        self, result: Result | None, modalities: Sequence[Modality], *, is_final: bool
    ) -> None:
        """Draw a bar for each of `modalities`. If `is_final`, one that `result` lacks is absent."""
        self.rows = {m: _row(result, m, is_final) for m in modalities}
        self.setFixedHeight(self.pitch * len(modalities))
        self.setAccessibleDescription(
            ", ".join(f"{m} {in_words(sure)}" for m, sure in self.rows.items())
        )
        self.update()

    def chart(self) -> Bars | None:
        """The bars as they stand, to be saved. None if there are none."""
        if not (shown := {m: sure for m, sure in self.rows.items() if not isinstance(sure, str)}):
            return None
        columns = [
            Column("Probability", [s.probability for s in shown.values()], [*shown], is_share=True),
            Column(
                "Alam's C", [math.nan if s.margin is None else s.margin for s in shown.values()]
            ),
            Column("Quality", [s.quality.value for s in shown.values()]),
        ]
        return Bars("Confidence", "Modality", [m.capitalize() for m in shown], columns)

    def paintEvent(self, event: QPaintEvent) -> None:
        c = colours()
        with smooth_painter(self) as painter:
            for place, (modality, sure) in enumerate(self.rows.items()):
                top, end = place * ROW, self.width() - 190 - SIZE
                draw_icon(painter, modality, QRectF(0, top + 3, 16, 16), c.of(modality))
                draw_text(painter, QRectF(24, top, 48, ROW), modality.capitalize(), c.text)
                share = 0 if isinstance(sure, str) else sure.probability
                draw_bar(painter, QRectF(76, top, end - 76, ROW), share, c.of(modality), thick=8)
                if isinstance(sure, str):
                    draw_text(painter, QRectF(end + M, top, 180, ROW), sure, c.muted)
                    continue
                box = QRectF(end, top, 60, ROW)
                draw_text(painter, box, in_words(sure), c.text, bold=True, align=RIGHT)
                margin = "C –" if sure.margin is None else f"C {sure.margin:.2f}"
                draw_text(painter, box.translated(60 + M, 0), margin, c.muted, size=CAPTION)
                box, flaw = QRectF(end + 120, top, 70, ROW), wording.adjective(sure.quality.flaw)
                draw_text(painter, box, flaw, c.warning, size=CAPTION)


def _row(result: Result | None, modality: Modality, is_final: bool) -> Confidence | str:
    """The confidence in `modality`, or why there is none."""
    if result is None:
        return "–"
    if (sure := result.confidence.get(modality)) and sure.is_enrolled:
        return sure
    if modality in result.presentation.samples:
        return translatable("found, but not enrolled")
    if not is_final:
        return "–"
    problem = result.presentation.problems.get(modality)
    is_absent = problem is None or problem.code in _NOT_THERE
    return translatable("absent") if is_absent else translatable("not usable")


def in_words(sure: Confidence | str) -> str:
    """One of a `ConfidenceBars`' rows as a percentage, or why there is none."""
    if isinstance(sure, str):
        return sure
    # No evidence makes anything certain.
    percent = round(100 * sure.probability)
    return {0: "<1%", 100: ">99%"}.get(percent, f"{percent}%")
