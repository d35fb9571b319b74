"""Sharing the gallery with other desks, through a server."""

import platform
from functools import partial

from PySide6.QtWidgets import QLineEdit, QVBoxLayout

from station.app.desk import Desk
from station.core.folders import gallery_folder
from station.gallery.location import Location, Server
from station.ui.panels.server import ServerDialog
from station.ui.session.navigation import Navigation
from station.ui.session.preferences import PreferencesModel
from station.ui.session.records import Records
from station.ui.tasks import Tasks
from station.ui.theme.scale import L, M
from station.ui.widgets.controls import Button, Choice
from station.ui.widgets.dialogs import confirm
from station.ui.widgets.layout import Card, add, field, row, rule
from station.ui.widgets.text import Label, counted

LIMITS = {
    0: "Not at all",
    5: "5 minutes",
    15: "15 minutes",
    60: "1 hour",
    480: "8 hours",
    1440: "1 day",
    10_080: "1 week",
}
"""By `offline_minutes`."""


def desk_name_field(preferences: PreferencesModel) -> QVBoxLayout:
    """Where the operator names this desk."""
    name = QLineEdit(preferences.current.desk, placeholderText=platform.node(), maxLength=100)
    name.textEdited.connect(lambda text: preferences.change(desk=text.strip()))
    return field("This desk's name", name, "It goes into the history and into each event.")


class ServerCard(Card):
    """For a gallery in a folder it is one line, with a button."""

    def __init__(
        self,
        desk: Desk,
        records: Records,
        preferences: PreferencesModel,
        navigation: Navigation,
        tasks: Tasks,
    ) -> None:
        super().__init__("Several desks", gap=M)
        self._desk, self._records, self._tasks = desk, records, tasks
        self._reopen = navigation.gallery_requested.emit
        if (server := desk.storage.server) is None:
            self.body.setContentsMargins(L, M, L, M)
            add(self.header, Button("Use a server…", self._ask_for_server, role="quiet"))
            return
        label = "Without the server, go on recognizing for"
        self.limit = Choice(label, chosen=self._set_limit)
        hint = "It holds for every desk. Someone who is erased meanwhile may still be named here."
        add(
            self.body,
            row(
                (Label(str(server), "muted", elide=True), 1),
                Button("Change the server…", self._ask_for_server),
            ),
            desk_name_field(preferences),
            field(label, self.limit, hint),
            rule(),
            row(
                None,
                Button("Disconnect…", self._ask_to_disconnect, role="quiet"),
                Button("Move the gallery back here…", self._ask_to_move_back),
            ),
        )
        records.settings_changed.connect(self._refresh)
        records.outage_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        minutes = self._records.settings.offline_minutes
        options = {minutes: f"{minutes:g} minutes"} | LIMITS
        self.limit.offer((text, value) for value, text in sorted(options.items()))
        self.limit.select(minutes)
        self.limit.setEnabled(self._records.outage is None)

    def _set_limit(self, minutes: float) -> None:
        self._records.change(lambda: self._desk.configure(offline_minutes=minutes))

    def _ask_for_server(self) -> None:
        joined = partial(self._reopen, None)
        ServerDialog(self, self._tasks, self._desk.storage, joined, self._ask_to_move).open()

    def _ask_to_move(self, server: Server) -> None:
        people = counted(len(self._records.people), "person", "people")
        text = (
            f"The database at {server} holds no gallery. This one goes there whole, with {people} "
            "and the history, and no copy stays here. Other desks join with its recovery key."
        )
        move = partial(self._move, server)
        confirm(self, "Move this gallery to the server?", text, verb="Move", then=move)

    def _ask_to_move_back(self) -> None:
        text = "It leaves the server, and every other desk loses it."
        move = partial(self._move, gallery_folder())
        confirm(self, "Move the gallery back here?", text, verb="Move", then=move, danger=True)

    def _move(self, target: Location) -> None:
        self._records.is_moving = True
        self._tasks.run(
            lambda progress: self._desk.storage.move(target, progress=progress),
            ended=partial(setattr, self._records, "is_moving", False),
            done=lambda _: self._reopen(target),
            title="Moving the gallery",
        )

    def _ask_to_disconnect(self) -> None:
        def disconnect() -> None:
            self._records.change(
                lambda: self._desk.storage.connect(None), then=partial(self._reopen, None)
            )

        text = "The gallery stays on the server. This computer goes back to a gallery of its own."
        confirm(self, "Disconnect this desk?", text, verb="Disconnect", then=disconnect)
