"""The list of candidates, under any rule."""

from station.engine.result import Result
from station.fusion.ranks import Rule
from station.ui.panels.candidates import CandidateTable
from station.ui.plots.chart_menu import ChartMenu
from station.ui.session.recognizers import Recognizers
from station.ui.session.records import Records
from station.ui.theme.scale import XS, L, M, S
from station.ui.widgets.controls import Choice
from station.ui.widgets.layout import Card, add
from station.ui.widgets.text import Label, plain_tip


class CandidatesCard(Card):
    """The table of candidates, under a choice of the rule that orders them."""

    def __init__(self, records: Records, recognizers: Recognizers) -> None:
        super().__init__("Candidates", gap=XS)
        self.body.setContentsMargins(L, M, L, S)
        self._recognizers = recognizers
        self._result: Result | None = None
        self._method = recognizers.method
        rules = [(f"{rule[0].upper()}{rule[1:]}", rule) for rule in Rule]
        self.rule = Choice("Order by", [("SVM score", None), *rules], lambda _: self._refresh())
        self.rule.setProperty("role", "quiet")
        self.rule.setToolTip(plain_tip("A rule reorders this list. It never changes the decision."))
        self.rule.select(self._method.rule)
        self.table = CandidateTable(records.portraits.get)
        records.portraits.arrived.connect(self.table.arrange)
        add(
            self.header,
            Label("Order by", "caption"),
            self.rule,
            ChartMenu(self.table, self.table.chart),
        )
        add(self.body, (self.table, 1))

    def show_result(self, result: Result | None) -> None:
        """List the candidates of `result`. None empties the table."""
        if (method := self._recognizers.method) is not self._method:
            self._method = method
            self.rule.select(method.rule)
        self._result = result
        self._refresh()

    def _refresh(self) -> None:
        result = self._result
        self.table.fill(result, result.ranking.candidates(self.rule.value) if result else ())
