"""How long the history is kept."""

from functools import partial

from station.app.history import History
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.scale import M
from station.ui.widgets.controls import Choice
from station.ui.widgets.dialogs import confirm
from station.ui.widgets.layout import Card, add, field
from station.ui.widgets.options import retention_options
from station.ui.widgets.text import counted


class HistoryCard(Card):
    def __init__(self, history: History, records: Records, tasks: Tasks) -> None:
        super().__init__("History", gap=M)
        self._history, self._records, self._tasks = history, records, tasks
        self.retention = Choice("Keep attempts for", chosen=self._count)
        hint = "Older attempts are erased. A person's attempts also go when they are removed."
        add(self.body, field("Keep attempts for", self.retention, hint))
        records.settings_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        days = self._records.settings.history_days
        self.retention.offer(retention_options(days))
        self.retention.select(days)

    def _count(self, days: int) -> None:
        self._refresh()  # It shows the new value only once that holds.
        self._tasks.run(
            lambda progress: self._history.older_than(days),
            done=lambda count: self._ask(days, count) if count else self._keep(days),
            owner=self,
        )

    def _ask(self, days: int, count: int) -> None:
        title = f"Erase {counted(count, 'attempt')}?"
        text = (
            f"All that is older than {counted(days, 'day')} goes now, and cannot be brought back."
        )
        erase = partial(self._keep, days, confirm=True)
        confirm(self, title, text, verb="Erase", then=erase, danger=True)

    def _keep(self, days: int, *, confirm: bool = False) -> None:
        self._tasks.run(
            lambda progress: self._history.keep_for(days, confirm=confirm, progress=progress),
            ended=self._records.refresh,
            title="Erasing" if confirm else "",
        )
