"""Attempts as the rows of a table."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt

from station.core import wording
from station.gallery.records import Attempt, Source
from station.ui.theme.current import colours
from station.ui.theme.icons import icon
from station.ui.widgets.outcomes import DISPUTED, OUTCOMES
from station.ui.widgets.painting import LEFT, RIGHT, Index
from station.ui.widgets.text import day, plain_tip

COLUMNS = {
    "Time": 170,
    "Outcome": 112,
    "Person": 170,
    "Reason": 0,
    "Source": 96,
    "Desk": 110,
    "Method": 104,
    "Score": 68,
}
"""Each with its width. Reason takes what is left."""
SOURCES = {
    Source.WALK_UP: "Walk-up",
    Source.FILE: "File",
    Source.COMMAND: "Command",
    Source.BY_HAND: "By hand",
}
_Role = Qt.ItemDataRole


class AttemptModel(QAbstractTableModel):
    attempts: Sequence[Attempt] = ()

    def fill(self, attempts: Sequence[Attempt]) -> None:
        self.beginResetModel()
        self.attempts = attempts
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.attempts)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        name = list(COLUMNS)[section]
        return {_Role.DisplayRole.value: name, _Role.TextAlignmentRole: _alignment(name)}.get(role)

    def data(self, index: Index, role: int = 0) -> Any:
        attempt, name = self.attempts[index.row()], list(COLUMNS)[index.column()]
        outcome = (
            DISPUTED if attempt.disputed else OUTCOMES.get(attempt.decision, OUTCOMES["retry"])
        )
        if role == _Role.TextAlignmentRole:
            return _alignment(name)
        if role == _Role.DecorationRole and name == "Outcome":
            return icon(outcome.icon, colours().of(outcome.tone))
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        text = {
            "Time": f"{day(attempt.at)}  {attempt.at.astimezone():%H:%M:%S}",
            "Outcome": outcome.word,
            "Person": attempt.name or "–",
            "Reason": "The operator said: not this person."
            if attempt.disputed
            else wording.sentence(attempt.reason) or "–",
            "Source": SOURCES[attempt.source] if attempt.source else "–",
            "Desk": attempt.desk or "–",
            "Method": attempt.method,
            "Score": "–" if attempt.score is None else f"{attempt.score:.2f}".replace("-", "−"),
        }[name]
        if role == _Role.ToolTipRole:
            return plain_tip(text) if name in ("Person", "Reason", "Desk") else None
        return text


def _alignment(name: str) -> int:
    return (RIGHT if name == "Score" else LEFT).value
