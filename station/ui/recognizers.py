"""Changing the method, fetching the models, and falling back when one is damaged."""

import math
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from station.core.progress import Progress
from station.demo.people import CAST
from station.engine.method import Method
from station.engine.methods import load_method
from station.engine.station import Station
from station.errors import ModelError
from station.networks.catalogue import is_installed, missing
from station.networks.download import download
from station.ui.tasks import Task, Tasks
from station.ui.theme.colours import Tone


def warm(method: Method) -> None:
    """Run every network once, which compiles it, and raises `ModelError` for a damaged one."""
    if method.pretrained:
        method.probe(CAST[0].take())
    if method.digits:
        method.digits.warm_up()


def fallback_warning(error: ModelError) -> str:
    return f"{error} The built-in recognizers are in use meanwhile."


class Recognizers(QObject):
    changed = Signal()
    """The method in use, or `is_busy`."""
    noticed = Signal(str, object)

    def __init__(self, station: Station, models: Path, tasks: Tasks) -> None:
        super().__init__(tasks)
        self._station, self._models, self._tasks = station, models, tasks
        self._task: Task | None = None

    @property
    def are_installed(self) -> bool:
        """Whether the face and voice models are there."""
        return is_installed(self._models)

    @property
    def missing_megabytes(self) -> int:
        """The size of the models that are still to be downloaded."""
        return math.ceil(sum(model.size for model in missing(self._models)) / 1e6)

    @property
    def is_busy(self) -> bool:
        return self._task is not None and self._task.is_running

    def warm_up(self) -> None:
        """The networks compile on first use, which the first visitor should not wait for."""
        self._start(lambda progress: self._use(self._station.method, progress))

    def switch(self, name: str, *, then: Callable[[], object]) -> None:
        """`then` is called once the method is in use, which Cancel may prevent."""
        self._start(
            lambda progress: self._use(load_method(name, self._models), progress),
            title="Changing the method",
            then=then,
        )

    def download(self) -> None:
        def work(progress: Progress) -> str:
            try:
                download(self._models, progress=progress)
            except ModelError as error:
                return fallback_warning(error)
            return self._use(load_method(self._station.method.name, self._models), progress)

        self._start(work, title="Downloading the models")

    def _start(
        self,
        work: Callable[[Progress], str],
        *,
        title: str = "",
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """`work` returns a warning, or nothing."""

        def done(warning: str) -> None:
            then()
            if warning:
                self.noticed.emit(warning, Tone.WARNING)

        if not self.is_busy:
            self._task = self._tasks.run(work, done=done, ended=self.changed.emit, title=title)
            self.changed.emit()

    def _use(self, method: Method, progress: Progress) -> str:
        try:
            warm(method)
            if method is not self._station.method:
                self._station.use(method, progress=progress)
        except ModelError as error:
            self._station.use(load_method(method.name, None), progress=progress)
            return fallback_warning(error)
        return ""
