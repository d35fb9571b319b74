"""Changing the method, fetching the models, and falling back when one is damaged."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from station.app.models import Models
from station.core.progress import Progress
from station.errors import ModelError
from station.ui.tasks import Task, Tasks
from station.ui.theme.colours import Tone


class Recognizers(QObject):
    changed = Signal()
    """The method in use, or `is_busy`."""
    noticed = Signal(str, object)

    def __init__(self, models: Models, tasks: Tasks) -> None:
        super().__init__(tasks)
        self._models, self._tasks = models, tasks
        self._task: Task | None = None

    @property
    def are_installed(self) -> bool:
        return self._models.are_installed

    @property
    def missing_megabytes(self) -> int:
        return self._models.megabytes_missing

    @property
    def is_busy(self) -> bool:
        return self._task is not None and self._task.is_running

    def warm_up(self) -> None:
        self._start(lambda progress: self._models.warm_up(progress=progress))

    def switch(self, name: str, *, then: Callable[[], object]) -> None:
        """`then` is called once the method is in use, which Cancel may prevent."""
        self._start(
            lambda progress: self._models.use(name, progress=progress),
            title="Changing the method",
            then=then,
        )

    def download(self) -> None:
        def work(progress: Progress) -> None:
            try:
                self._models.download(progress=progress)
            except ModelError as error:
                self.noticed.emit(f"{error} The station goes on as it is.", Tone.WARNING)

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
