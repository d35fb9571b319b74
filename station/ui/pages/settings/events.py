"""Who is told of each decision, and how the last delivery went."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from station.app.desk import Desk
from station.app.events.status import Status
from station.app.events.transport import DeliveryError
from station.core.progress import Progress
from station.gallery.addresses import KINDS
from station.ui.pages.settings.receiver import TITLES, edit_receiver
from station.ui.pages.settings.server import desk_name_field
from station.ui.session.preferences import PreferencesModel
from station.ui.session.records import REFRESH_MILLISECONDS, Records
from station.ui.tasks import Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.scale import XS, M
from station.ui.widgets.controls import Button, Glyph
from station.ui.widgets.layout import Card, add, column, row
from station.ui.widgets.text import Label


class EventsCard(Card):
    def __init__(
        self, desk: Desk, records: Records, preferences: PreferencesModel, tasks: Tasks
    ) -> None:
        super().__init__("Events", gap=M)
        self._desk, self._tasks, self._is_reading = desk, tasks, False
        self._rows: dict[str, _ReceiverRow] = {}
        if not desk.events.is_started:
            about = "Guest mode and the demo send no events to other systems."
            add(self.body, Label(about, "muted", wrap=True))
            return
        self._rows = {kind: _ReceiverRow(kind, desk, records, tasks) for kind in KINDS}
        about = "Tell a door, an attendance system or Home Assistant of each visitor."
        add(self.body, Label(about, "muted", wrap=True), *self._rows.values())
        if desk.storage.server is None:  # Otherwise it is beside the server's address.
            add(self.body, desk_name_field(preferences))
        timer = QTimer(self, interval=REFRESH_MILLISECONDS)
        timer.timeout.connect(self._read)
        timer.start()
        records.settings_changed.connect(self._read)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        if self._rows and self.isVisible() and not self._is_reading:
            self._is_reading = True
            self._tasks.run(
                lambda progress: self._desk.events.statuses(),
                done=self._show,
                failed=lambda sentence: None,  # `Records` reports a gallery that cannot be read.
                ended=partial(setattr, self, "_is_reading", False),
                owner=self,
            )

    def _show(self, statuses: dict[str, Status]) -> None:
        for kind, line in self._rows.items():
            line.show_status(statuses.get(kind))


class _ReceiverRow(QWidget):
    def __init__(self, kind: str, desk: Desk, records: Records, tasks: Tasks) -> None:
        super().__init__()
        self._kind, self._desk, self._tasks = kind, desk, tasks
        self._glyph, self._place = Glyph("info"), Label("", "muted", elide=True)
        self._state = Label("", "caption", wrap=True)
        self._test = Button("Send a test", self._send_test)
        self._test.setAccessibleName(f"Send a test to the {TITLES[kind]}")
        self._edit = Button("", lambda: edit_receiver(self, kind, desk, records, tasks))
        title = Label(TITLES[kind][0].upper() + TITLES[kind][1:], "strong")
        heading = row(title, (self._place, 1), self._test, self._edit)
        self.setLayout(column(heading, row(self._glyph, (self._state, 1)), gap=XS))
        self.show_status(None)

    def show_status(self, status: Status | None) -> None:
        """None for a receiver that is not set up."""
        self._place.setText(status.place if status else "Off")
        self._state.say(status.describe() if status else "")
        self._test.setVisible(status is not None)
        self._glyph.setVisible(bool(status and status.tried_at))
        has_failed = status and status.failure
        self._glyph.set_icon(*(("warning", Tone.BAD) if has_failed else ("good", Tone.GOOD)))
        verb = "Change" if status else "Set up"
        self._edit.relabel(f"{verb}…")
        self._edit.setAccessibleName(f"{verb} the {TITLES[self._kind]}")

    def _send_test(self) -> None:
        def send(progress: Progress) -> Status | None:
            with suppress(DeliveryError):  # The status tells of it.
                self._desk.events.send_test(self._kind, progress)
            return self._desk.events.statuses().get(self._kind)

        self._test.setEnabled(False)
        self._tasks.run(
            send,
            done=self.show_status,
            ended=partial(self._test.setEnabled, True),
            owner=self,
        )
