"""One modality's sorted scores, with s1, mu and Alam's confidence drawn on them."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from station.core.biometrics import Modality
from station.lab.charts import sorted_scores
from station.lab.formula import number
from station.ui.pages.lab.canvas import Selection
from station.ui.plots.live_plot import LivePlot
from station.ui.theme.current import colours, theme
from station.ui.theme.scale import HEADING, M
from station.ui.widgets.controls import Glyph
from station.ui.widgets.layout import Card, column, holder, row
from station.ui.widgets.text import Label, plain_tip

_ABOUT_C = (
    "Alam's confidence C is how far the best score s₁ stands from the mean μ of the next four, "
    "as a share of the widest such margin in development, and at most 1."
)


class ScoreCards(QWidget):
    """Side by side, for each modality that the probe has."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.charts: dict[Modality, SortedScores] = {}
        self._cards: dict[Modality, Card] = {}
        self._line = row(gap=M)
        self.setLayout(self._line)

    def show_selection(self, selection: Selection) -> None:
        for modality in Modality:
            was_offered = modality is Modality.VOICE and selection.run.speech is not None
            if is_shown := modality in selection.ranking.readings or was_offered:
                (self.charts.get(modality) or self._add(modality)).show_selection(selection)
            if card := self._cards.get(modality):
                card.setVisible(is_shown)

    def _add(self, modality: Modality) -> "SortedScores":
        """A card is made when it is first needed, so that the page opens quickly."""
        place = sum(other.axis < modality.axis for other in self.charts)
        chart = self.charts[modality] = SortedScores(modality)
        chart.plot.picked.connect(self.picked)
        self._cards[modality] = Card("", chart, margin=M)
        self._line.insertWidget(place, self._cards[modality], 1)
        return chart


class SortedScores(QWidget):
    def __init__(self, modality: Modality) -> None:
        super().__init__()
        self.modality = modality
        self.plot = LivePlot(f"Sorted {modality} scores", {"right": 66}, grid=False)
        self._gauge = QProgressBar(textVisible=False)
        self._gauge.setAccessibleName("Confidence C")
        self._figure, self._why = Label("", "heading"), Label("", "muted", centred=True)
        self._formula, self._note = (Label("", "caption", elide=True) for _ in range(2))
        self._marker = Label("● Candidate", "caption")
        name = Label(modality.capitalize(), "strong")
        head = row(Glyph(modality, modality), name, None, (self._gauge, 2), self._figure)
        foot = row((self._note, 1), self._marker)
        self._body = holder(column(self._formula, (self.plot, 1), foot, gap=2))
        self.setLayout(column(head, (self._body, 1), (self._why, 1), gap=0))
        self.setMinimumSize(160, 120)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for label in (self._figure, self._formula):
            label.setToolTip(plain_tip(_ABOUT_C))
        theme().changed.connect(self._tint)
        self._tint()

    def show_selection(self, selection: Selection) -> None:
        ranking, modality = selection.ranking, self.modality
        reading, sure = ranking.readings.get(modality), ranking.margins.get(modality)
        has_scores = reading is not None and not np.isnan(reading.scores).all()
        why = "Too noisy to use" if reading is None else "Nobody has enrolled one"
        self._why.say("" if has_scores else why)
        self._body.setVisible(has_scores)
        self._gauge.setVisible(sure is not None)
        self._gauge.setValue(round(100 * (sure or 0)))
        self._figure.setText("No C" if sure is None else f"C = {sure:.2f}")
        if has_scores:
            widest = number(ranking.method.fusion.rank_weights[modality].widest_margin, 2)
            formula = f"C = |s₁ − μ| / μ / {widest}, the widest in development"
            self._formula.setText("The confidence C needs two people." if sure is None else formula)
            self.plot.show_chart(chart := sorted_scores(ranking, modality, selection.row))
            self._note.setText(chart.note)

    def _tint(self) -> None:
        ink = colours().of(self.modality)
        self._figure.setStyleSheet(f"color: {ink}; font-size: {HEADING + 2}px")
        self._gauge.setStyleSheet(f"QProgressBar::chunk {{ background: {ink}; }}")
        self._marker.setStyleSheet(f"color: {colours().accent}")
