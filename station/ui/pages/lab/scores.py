"""One modality's sorted scores, with s1, mu and Alam's confidence drawn on them."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QProgressBar, QSizePolicy, QWidget

from station.core.biometrics import Modality
from station.evaluation.scores.matching import MOST_SYSTEMS
from station.lab.charts import sorted_scores
from station.lab.formula import number
from station.lab.standings import Voter
from station.ui.pages.lab.canvas import Selection
from station.ui.plots.live_plot import LivePlot
from station.ui.theme.colours import Tone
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
    """Side by side, for each modality or system that the probe has, `across` to a line."""

    picked = Signal(int)

    def __init__(self, across: int = MOST_SYSTEMS) -> None:
        super().__init__()
        self.charts: dict[str, SortedScores] = {}
        self._cards: dict[str, Card] = {}
        self._across, self._grid = across, QGridLayout(self)
        self._grid.setSpacing(M)
        self._grid.setContentsMargins(0, 0, 0, 0)

    def show_selection(self, selection: Selection) -> None:
        voters = {v.name: v for v in (*selection.standings.voters, *selection.standings.unusable)}
        for name, voter in voters.items():
            (self.charts.get(name) or self._add(voter)).show_voter(voter, selection)
        for name, card in self._cards.items():
            card.setVisible(name in voters)

    def _add(self, voter: Voter) -> "SortedScores":
        """A card is made when it is first needed, so that the page opens quickly."""
        chart = self.charts[voter.name] = SortedScores(voter)
        chart.plot.picked.connect(self.picked)
        card = self._cards[voter.name] = Card("", chart, margin=M)
        card.setMinimumSize(260, 144 if self._across == MOST_SYSTEMS else 220)
        self._grid.addWidget(card, *divmod(voter.position, self._across))
        return chart


class SortedScores(QWidget):
    def __init__(self, voter: Voter) -> None:
        super().__init__()
        self._colour = voter.colour
        self.plot = LivePlot(f"Sorted {voter.name} scores", {"right": 66}, grid=False)
        self._gauge = QProgressBar(textVisible=False)
        self._gauge.setAccessibleName("Confidence C")
        self._figure, self._why = Label("", "heading"), Label("", "muted", centred=True)
        self._formula, self._note = (Label("", "caption", elide=True) for _ in range(2))
        self._marker = Label("● Candidate", "caption")
        glyph = Glyph(voter.icon, voter.name if isinstance(voter.name, Modality) else Tone.NEUTRAL)
        name = Label(voter.title, "strong", elide=True)
        head = row(glyph, name, None, (self._gauge, 1), self._figure)
        foot = row((self._note, 1), self._marker)
        self._body = holder(column(self._formula, (self.plot, 1), foot, gap=2))
        self.setLayout(column(head, (self._body, 1), (self._why, 1), gap=0))
        self.setMinimumSize(160, 120)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for label in (self._figure, self._formula):
            label.setToolTip(plain_tip(_ABOUT_C))
        theme().changed.connect(self._tint)
        self._tint()

    def show_voter(self, voter: Voter, selection: Selection) -> None:
        sure, has_scores = voter.confidence, not np.isnan(voter.scores).all()
        why = "Nobody could be compared" if len(voter.scores) else "Too degraded to use"
        self._why.say("" if has_scores else why)
        self._body.setVisible(has_scores)
        self._gauge.setVisible(sure is not None)
        self._gauge.setValue(round(100 * (sure or 0)))
        self._figure.setText("No C" if sure is None else f"C = {sure:.2f}")
        if has_scores:
            widest = number(voter.widest_margin, 2)
            formula = f"C = |s₁ − μ| / μ / {widest}, the widest in development"
            self._formula.setText("The confidence C needs two people." if sure is None else formula)
            self.plot.show_chart(chart := sorted_scores(selection.standings, voter, selection.row))
            self._note.setText(chart.note)

    def _tint(self) -> None:
        ink = getattr(colours(), self._colour)
        self._figure.setStyleSheet(f"color: {ink}; font-size: {HEADING + 2}px")
        self._gauge.setStyleSheet(f"QProgressBar::chunk {{ background: {ink}; }}")
        self._marker.setStyleSheet(f"color: {colours().accent}")
