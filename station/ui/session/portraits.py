"""People's portraits, read from the gallery only when they are first shown."""

from collections import OrderedDict
from collections.abc import Collection

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from station.app.people import People
from station.core.progress import Progress
from station.ui.tasks import Tasks
from station.ui.widgets.pictures import portrait_of

KEPT = 300
BATCH = 24
"""Only this many of the latest requests are read. Earlier ones have scrolled out of view."""


class Portraits(QObject):
    """A cache of the portraits that were last asked for. Missing ones are read in a task."""

    arrived = Signal()

    def __init__(self, people: People, tasks: Tasks) -> None:
        super().__init__(tasks)
        self._people, self._tasks = people, tasks
        self._images: OrderedDict[int, QImage | None] = OrderedDict()
        self._wanted: list[int] = []
        self._outdated: set[int] = set()
        self._is_reading = False

    def get(self, person_id: int) -> QImage | None:
        """A person's portrait. None if they have no face, or until `arrived` is emitted."""
        if person_id not in self._images:
            self._wanted = [*self._wanted[-BATCH:], person_id]
            if not self._is_reading:
                self._is_reading = True
                QTimer.singleShot(0, self, self._read)
            return None
        self._images.move_to_end(person_id)
        return self._images[person_id]

    def forget(self, ids: Collection[int]) -> None:
        """Drop the portraits of the people with these IDs, so that they are read again."""
        self._outdated.update(ids)
        for person_id in self._images.keys() & ids:
            del self._images[person_id]
        self.arrived.emit()

    def _read(self) -> None:
        ids, self._wanted = set(self._wanted), []
        self._outdated.clear()

        def read(progress: Progress) -> dict[int, QImage | None]:
            faces = {id: self._people.portrait(id) for id in ids}
            return {id: None if face is None else portrait_of(face) for id, face in faces.items()}

        self._tasks.run(read, done=self._keep, failed=lambda _: self._keep(dict.fromkeys(ids)))

    def _keep(self, images: dict[int, QImage | None]) -> None:
        self._is_reading = False
        self._images.update({id: it for id, it in images.items() if id not in self._outdated})
        while len(self._images) > KEPT:
            self._images.popitem(last=False)
        self.arrived.emit()
