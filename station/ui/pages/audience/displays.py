"""Identify's list and bars without the operator's detail, in the visitor's language."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent

from station.core.biometrics import Modality
from station.core.languages import ENGLISH, translatable
from station.engine.result import Result
from station.ui.panels.candidates import CandidateTable
from station.ui.panels.confidence import ConfidenceBars, in_words
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import BODY, TITLE, L
from station.ui.widgets.painting import RIGHT, draw_bar, draw_text, smooth_painter

MODALITIES: dict[str, str] = {
    Modality.FACE: translatable("Face"),
    Modality.VOICE: translatable("Voice"),
    Modality.IRIS: translatable("Iris"),
}
_PERSON, _TOGETHER = translatable("Person"), translatable("Together")


class PlainTable(CandidateTable):
    """Its columns have one word each."""

    def arrange(self) -> None:
        super().arrange()
        self.advice.say("")

    def _heads(self, result: Result, modalities: Sequence[Modality], width: int) -> list[str]:
        return [*map(self.language.say, [_PERSON, _TOGETHER, *(MODALITIES[m] for m in modalities)])]


class LargeBars(ConfidenceBars):
    """Each bar has the whole width, under its name and its percentage."""

    pitch = 64
    language = ENGLISH

    def paintEvent(self, event: QPaintEvent) -> None:
        c, width, say = colours(), self.width(), self.language.say
        with smooth_painter(self) as painter:
            for place, (modality, sure) in enumerate(self.rows.items()):
                line, ink = QRectF(28, place * self.pitch, width - 28, 30), c.of(modality)
                draw_icon(painter, modality, QRectF(0, line.top() + 4, 22, 22), ink)
                draw_text(painter, line, say(MODALITIES[modality]), c.text, size=L)
                track = QRectF(0, line.bottom() + 2, width, 20)
                draw_bar(
                    painter, track, 0 if isinstance(sure, str) else sure.probability, ink, thick=18
                )
                if isinstance(sure, str):
                    draw_text(painter, track.adjusted(8, 0, -8, 0), say(sure), c.muted, size=BODY)
                else:
                    draw_text(
                        painter, line, in_words(sure), c.text, size=TITLE, bold=True, align=RIGHT
                    )
