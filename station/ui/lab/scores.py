"""One modality's sorted scores, with s1, mu and Alam's confidence drawn on them."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from station.core.biometrics import Modality
from station.fusion.confidence import NEAREST, best_and_rest
from station.lab.formula import number
from station.ui.lab.canvas import Canvas, Scene, text_width
from station.ui.theme.colours import faded
from station.ui.theme.current import colours
from station.ui.theme.icons import draw_icon
from station.ui.theme.scale import CAPTION, HEADING, XS, L, M, S
from station.ui.widgets.layout import Card, row
from station.ui.widgets.painting import CENTRE, RIGHT, draw_bar, draw_text, fill_rounded

MOST_BARS, LEAST_PITCH = 30, 11
_ABOUT_C = (
    "Alam's confidence C is how far the best score s₁ stands from the mean μ of the next four, "
    "as a share of the widest such margin in development, and at most 1."
)


class ScoreCards(QWidget):
    """Side by side, for each modality that the probe has."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.charts = {modality: SortedScores(modality) for modality in Modality}
        self._cards = {m: Card("", chart, margin=M) for m, chart in self.charts.items()}
        self.setLayout(row(*((card, 1) for card in self._cards.values()), gap=M))
        for chart in self.charts.values():
            chart.picked.connect(self.picked)

    def show_scene(self, scene: Scene) -> None:
        for modality, chart in self.charts.items():
            chart.show_scene(scene)
            was_offered = modality is Modality.VOICE and scene.look.speech is not None
            self._cards[modality].setVisible(modality in scene.ranking.readings or was_offered)


class SortedScores(Canvas):
    picked = Signal(int)

    def __init__(self, modality: Modality) -> None:
        super().__init__(f"Sorted {modality} scores")
        self.modality = modality
        self.setMinimumSize(160, 120)

    def draw(self, painter: QPainter, scene: Scene) -> None:
        c, modality, whole = colours(), self.modality, QRectF(self.rect())
        draw_icon(painter, modality, QRectF(0, 2, 16, 16), c.of(modality))
        draw_text(painter, QRectF(22, 0, 60, 20), modality.capitalize(), c.text, bold=True)
        reading = scene.ranking.readings.get(modality)
        if reading is None or np.isnan(reading.scores).all():
            why = "Too noisy to use" if reading is None else "Nobody has enrolled one"
            draw_text(painter, whole, why, c.muted, align=CENTRE)
            return
        found = best_and_rest(reading.scores, is_distance=reading.is_distance)
        sure = scene.ranking.margins[modality]
        if found is None or sure is None:
            figure, how = "No C", "The confidence C needs two people."
        else:
            widest = scene.ranking.method.fusion.rank_weights[modality].widest_margin
            figure = f"C = {sure:.2f}"
            gauge = QRectF(whole.width() * 0.6 - 92, 0, whole.width() * 0.4, 20)
            gauge.setLeft(max(gauge.left(), 76))
            draw_bar(painter, gauge, sure, c.of(modality))
            how = f"C = |s₁ − μ| / μ / {number(widest, 2)}"
            how += ", the widest in development" if whole.width() > 320 else ""
        top = QRectF(0, 0, whole.width(), 20)
        draw_text(painter, top, figure, c.of(modality), size=HEADING + 2, bold=True, align=RIGHT)
        draw_text(painter, QRectF(0, 20, whole.width(), L), how, c.muted, size=CAPTION)
        self.spots.append((QRectF(0, 0, whole.width(), 36), _ABOUT_C, None))
        self._draw_bars(painter, scene, whole.adjusted(0, 50, 0, -L - XS), found)

    def _draw_bars(
        self, painter: QPainter, scene: Scene, plot: QRectF, found: tuple[float, float] | None
    ) -> None:
        """A better score is a taller bar, whether it is a distance or a similarity."""
        c, reading = colours(), scene.ranking.readings[self.modality]
        ink, scores = c.of(self.modality), reading.scores
        labels = [f"s₁ {number(found[0])}", f"μ {number(found[1])}"] if found else []
        bars = plot.adjusted(0, 0, -text_width("s₁ −0.000", CAPTION, bold=True) - S, 0)
        known = int(np.count_nonzero(~np.isnan(scores)))
        count = min(int(bars.width() // LEAST_PITCH), MOST_BARS, known)
        rows = np.argsort(scores if reading.is_distance else -scores)[:count].tolist()
        best, worst = float(scores[rows[0]]), float(scores[rows[-1]])
        # The scale is never so fine that a ruined modality's noise looks like a clear winner.
        widest = scene.ranking.method.fusion.rank_weights[self.modality].widest_margin
        span = max(abs(best - worst), abs(worst) * min(widest, 1) / 8, 1e-9)

        def level(score: float) -> float:
            return plot.bottom() - plot.height() * (0.12 + 0.88 * abs(score - worst) / span)

        pitch = min(bars.width() / count, 64)
        if found:
            upper, lower = map(level, found)
            painter.fillRect(QRectF(0, upper, bars.right(), lower - upper), faded(ink, 0.09))
            apart = max(0, 14 - (lower - upper))
            for text, y, at in zip(labels, (upper, lower), (upper - apart, lower), strict=True):
                painter.setPen(QPen(faded(c.text, 0.55), 1, Qt.PenStyle.DashLine))
                painter.drawLine(QPointF(0, round(y) + 0.5), QPointF(bars.right(), round(y) + 0.5))
                box = QRectF(bars.right() + S - 2, at - S, 90, L)
                draw_text(painter, box, text, c.text, size=CAPTION, bold=True)
        for place, own in enumerate(rows):
            y = level(float(scores[own]))
            bar = QRectF(place * pitch, y, pitch * 0.76, plot.bottom() - y)
            fill = c.wash(ink, 0.62 if place < NEAREST else 0.28) if place else ink
            fill_rounded(painter, bar, fill, 2.5)
            if own == scene.row:
                painter.setBrush(QColor(c.accent))
                painter.drawEllipse(QPointF(bar.center().x(), y - S), 3.5, 3.5)
            tip = f"{scene.name(own)}\nScore {number(float(scores[own]))}"
            lane = QRectF(bar.left(), plot.top(), pitch, plot.height())
            self.spots.append((lane, tip, partial(self.picked.emit, own)))
        kind = "distances, the smallest tallest" if reading.is_distance else "similarities"
        foot, text = (
            QRectF(0, plot.bottom() + XS, self.width(), L),
            f"Best {count} of {known:,} {kind}",
        )
        draw_text(painter, foot, text, c.muted, size=CAPTION)
        foot.setLeft(text_width(text, CAPTION) + S)
        if scene.row in rows and foot.width() > text_width("● Candidate", CAPTION):
            draw_text(painter, foot, "● Candidate", c.accent, size=CAPTION, align=RIGHT)
