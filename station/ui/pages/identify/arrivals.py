"""Today's latest arrivals, in a small card."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QSizePolicy

from station.gallery.records import Attempt, Source
from station.ui.panels.corrections import ask_who_is_here, ask_who_it_was
from station.ui.session.attempts import LATEST, Attempts
from station.ui.session.records import Records
from station.ui.theme.scale import XS, S
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import Card, add, column, row
from station.ui.widgets.text import Label, plain_tip

_WIDTH = 188
"""The most that the words of one arrival may take."""
_PEN = "✎"
"""Marks an arrival by hand, since the words would leave no room for the name."""


class ArrivalsCard(Card):
    """Lists the latest arrivals, newest first. A click on one offers to correct it."""

    def __init__(self, records: Records, attempts: Attempts) -> None:
        super().__init__()
        self._records, self._attempts = records, attempts
        self.setAccessibleName("Latest arrivals")
        self.body.setContentsMargins(S, XS, S, XS)
        self.entries = [self._entry(place) for place in range(LATEST)]
        self._nobody = Label("Nobody has arrived yet", "muted")
        self._check_in = Button(
            "Check in…", lambda: ask_who_is_here(self, records, attempts), icon="plus", role="link"
        )
        title, grid = Label("Arrivals today", "strong"), QGridLayout()
        title.setIndent(S)
        grid.setSpacing(0)
        for place, entry in enumerate(self.entries):
            grid.addWidget(entry, place % 2, place // 2, Qt.AlignmentFlag.AlignLeft)
            grid.setRowMinimumHeight(place % 2, 28)
            grid.setColumnStretch(place // 2, 1)
        grid.addWidget(self._nobody, 0, 0, 2, 2, Qt.AlignmentFlag.AlignCenter)
        heading = column(title, row(self._check_in, None), gap=0)
        add(self.body, row(heading, (grid, 1)))
        attempts.changed.connect(self._fill)
        records.people_changed.connect(self._fill)
        self._fill()

    def _entry(self, place: int) -> Button:
        entry = Button("", lambda: self._offer(place), role="quiet")
        # Long names must not widen the window.
        entry.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        entry.setMinimumWidth(1)
        return entry

    def _fill(self) -> None:
        latest = self._attempts.latest
        self._nobody.setVisible(not latest)
        self._check_in.setEnabled(bool(self._records.people))
        for place, entry in enumerate(self.entries):
            entry.setVisible(place < len(latest))
        for entry, attempt in zip(self.entries, latest, strict=False):
            font = self.fontMetrics()
            room = _WIDTH - font.horizontalAdvance(_words(attempt, "", _PEN))
            short = font.elidedText(attempt.name, Qt.TextElideMode.ElideRight, room)
            entry.relabel(_words(attempt, short, _PEN))
            entry.setAccessibleName(_words(attempt, attempt.name))
            entry.setToolTip(plain_tip(f"{entry.accessibleName()}  {attempt.reference}".strip()))

    def _offer(self, place: int) -> None:
        attempts, entry = self._attempts, self.entries[place]
        attempt = attempts.latest[place]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if attempt.disputed:
            menu.addAction("Undo", lambda: attempts.undo_dispute(attempt.id))
        else:
            menu.addAction("Not this person", lambda: attempts.dispute(attempt.id))
        menu.addAction(
            "Someone else…", lambda: ask_who_it_was(self, self._records, attempts, attempt.id)
        )
        corner = entry.mapToGlobal(entry.rect().topLeft())
        corner.setY(corner.y() - menu.sizeHint().height())
        menu.popup(corner)


def _words(attempt: Attempt, name: str, mark: str = "(by hand)") -> str:
    when = f"{attempt.at.astimezone():%H:%M}"
    if attempt.disputed:
        return f"{when}  not {name}"
    return f"{when}  {name}" + f" {mark}" * (attempt.source is Source.BY_HAND)
