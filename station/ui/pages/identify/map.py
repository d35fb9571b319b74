"""The SVM map of the result on show, for any pair of modalities."""

from itertools import combinations

from station.engine.decision import SMALLEST_GALLERY
from station.engine.result import Result
from station.ui.plots.svm_map import SvmMap
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.theme.scale import L, M
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, add
from station.ui.widgets.text import Label


class MapCard(Card):
    """The SVM map, with a choice of the two modalities on its axes."""

    def __init__(self, records: Records, recognizers: Recognizers) -> None:
        super().__init__()
        self.body.setContentsMargins(L, M, L, M)
        self._records, self._recognizers = records, recognizers
        self._result: Result | None = None
        self.map = SvmMap()
        self.pair = Choice("Axes", chosen=lambda _: self._draw())
        self.pair.setProperty("role", "quiet")
        self.pair.setFixedWidth(128)
        self.map.side.insertWidget(0, Label("SVM map", "heading"))
        self.map.side.insertWidget(1, self.pair)
        add(self.body, (self.map, 1))
        recognizers.changed.connect(self._offer_pairs)
        self._offer_pairs()

    def show_result(self, result: Result | None) -> None:
        """Plot the candidates of `result`. With None, draw only the gallery's boundary."""
        self._result = result if result is not None and result.ranking.readings else None
        present = set(self._result.ranking.readings if self._result else ())
        # The operator's choice of axes stands, unless other axes would show more of this probe.
        pairs = [self.pair.value, *combinations(self._recognizers.method.modalities, 2)]
        self.pair.select(max(pairs, key=lambda pair: len(present & set(pair))))
        self._draw()

    def _draw(self) -> None:
        result, pair = self._result, self.pair.value
        if result is not None:
            self.map.show_boundary(result.ranking.boundary, pair, result.candidates)
        else:
            fmr = self._records.settings.fpir / max(len(self._records.people), SMALLEST_GALLERY)
            self.map.show_boundary(self._recognizers.method.fusion.boundary({}, fmr=fmr), pair)

    def _offer_pairs(self) -> None:
        pairs = list(combinations(self._recognizers.method.modalities, 2))
        self.pair.offer((f"{a.capitalize()}, {b}", (a, b)) for a, b in pairs)
        self.pair.setEnabled(len(pairs) > 1)
        self.show_result(None)
