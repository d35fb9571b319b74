"""Why did the station decide as it did?"""

from station.engine.result import Result
from station.ui.context import Context
from station.ui.identify.candidates import CandidatesCard
from station.ui.identify.map import MapCard
from station.ui.widgets.layout import Page, add


class LabPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__("Fusion lab")
        self._candidates, self._map = CandidatesCard(context), MapCard(context)
        add(self.body, (self._candidates, 1), (self._map, 1))
        if context.last_result is not None:
            self.show_result(context.last_result)

    def show_result(self, result: Result) -> None:
        self._candidates.show_result(result)
        self._map.show_result(result)
