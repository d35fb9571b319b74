"""What the window shows while a station opens, and when it cannot."""

from collections.abc import Callable

from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QLineEdit, QWidget

from station.gallery.location import Location
from station.ui.tasks import Task, Tasks
from station.ui.theme.colours import Tone
from station.ui.theme.icons import LOGO
from station.ui.theme.scale import XL, L
from station.ui.widgets.controls import Button
from station.ui.widgets.layout import Card, column, field, holder, row
from station.ui.widgets.states import EmptyState, TaskProgress
from station.ui.widgets.text import Label


class Opening(QWidget):
    """The logo, above the progress of the `task` that opens the desk."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        logo, progress = QSvgWidget(str(LOGO)), TaskProgress()
        logo.setFixedSize(72, 72)
        middle = holder(column(None, row(None, logo, None), progress, None, gap=XL), width=380)
        self.setLayout(row(None, middle, None))
        progress.follow(task)


class NotOpen(EmptyState):
    """Says `why` the desk did not open. Its main button calls `retry`."""

    def __init__(
        self,
        why: str,
        retry: Callable[[], object],
        leave: Callable[[], object] | None,
        change_server: Callable[[], object] | None = None,
    ) -> None:
        """`leave` goes back to the real gallery, where it was another that failed to open."""
        back = [Button("Open my gallery", leave)] if leave else []
        back += [Button("Change the server…", change_server)] if change_server else []
        others = "Nothing was changed. Guest mode and the demo work without the gallery."
        super().__init__(
            "warning",
            "The station is not open",
            why if leave else f"{why}\n\n{others}",
            Button("Try again", retry, icon="retry", role="primary"),
            *back,
            tone=Tone.WARNING,
        )


class KeyMissing(QWidget):
    """Asks for the recovery key of `gallery`, stores it, and then calls `retry`."""

    def __init__(
        self, why: str, gallery: Location | None, tasks: Tasks, retry: Callable[[], object]
    ) -> None:
        super().__init__()
        self._location, self._tasks, self._retry = gallery, tasks, retry
        self.key = QLineEdit(placeholderText="ABCD-EFGH-…")
        self.key.returnPressed.connect(self._recover)
        self.error = Label("", "error", wrap=True)
        card = Card(
            "",
            Label("The gallery needs its recovery key", "title", wrap=True),
            Label(f"{why} Nothing has been changed.", "muted", wrap=True),
            field("Recovery key", self.key, "14 groups of 4 characters, in any case."),
            self.error,
            row(
                None,
                Button("Try again", retry),
                Button("Unlock", self._recover, icon="key", role="primary"),
            ),
            gap=L,
            margin=XL,
        )
        self.error.hide()
        card.setFixedWidth(600)
        self.setLayout(column(None, row(None, card, None), None))
        self.setFocusProxy(self.key)

    def _recover(self) -> None:
        from station.app.storage import recover_key

        typed = self.key.text()
        self._tasks.run(
            lambda progress: recover_key(self._location, typed),
            done=lambda _: self._retry(),
            failed=self.error.say,
            owner=self,
        )
