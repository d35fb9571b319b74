"""The method in use. Loading it, changing it and downloading models run off the GUI thread."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from station.app.models import Models
from station.core.progress import Progress
from station.engine.method import Method
from station.errors import ModelError
from station.ui.session.notices import Notices
from station.ui.tasks import Task, Tasks
from station.ui.theme.colours import Tone


class Recognizers(QObject):
    """Runs one of warming up, changing the method and downloading at a time."""

    changed = Signal()
    """The method in use has changed, or `is_busy` has."""

    def __init__(self, models: Models, notices: Notices, tasks: Tasks) -> None:
        super().__init__(tasks)
        self._models, self._notices, self._tasks = models, notices, tasks
        self.engine = models.engine()
        self._task: Task | None = None

    @property
    def method(self) -> Method:
        """The method in use."""
        return self.engine.method

    @property
    def are_installed(self) -> bool:
        """Whether the face and voice models have been downloaded."""
        return self._models.are_installed

    @property
    def megabytes_missing(self) -> int:
        """How much `download` would fetch."""
        return self._models.megabytes_missing

    @property
    def is_busy(self) -> bool:
        """Whether work is under way. Other requests are ignored meanwhile."""
        return self._task is not None and self._task.is_running

    def warm_up(self) -> None:
        """Start to load the networks, so that the first visitor does not wait for them."""
        self._start(lambda progress: self._models.warm_up(progress=progress))

    def switch(self, name: str, *, then: Callable[[], object]) -> None:
        """Change to the method of this name, and then call `then`, unless it is cancelled."""
        self._start(
            lambda progress: self._models.use(name, progress=progress),
            title="Changing the method",
            then=then,
        )

    def download(self) -> None:
        """Start to fetch the missing models, and use them once they are here."""

        def work(progress: Progress) -> None:
            try:
                self._models.download(progress=progress)
            except ModelError as error:
                self._notices.say(f"{error} The station goes on as it is.", Tone.WARNING)

        self._start(work, title="Downloading the models")

    def _start(
        self,
        work: Callable[[Progress], None],
        *,
        title: str = "",
        then: Callable[[], object] = lambda: None,
    ) -> None:
        if not self.is_busy:
            self._task = self._tasks.run(
                work, done=lambda _: then(), ended=self.changed.emit, title=title
            )
            self.changed.emit()
