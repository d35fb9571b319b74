"""The engine of a desk whose gallery is on a server."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from station.core.progress import Progress, silent
from station.core.reasons import Code, Reason
from station.engine.method import Method
from station.engine.probe import Probe
from station.engine.result import Decision, Result
from station.engine.search import Engine
from station.engine.watchlist import Watchlist
from station.gallery.records import Person
from station.gallery.settings import Settings
from station.gallery.store import Gallery


class SharedEngine(Engine):
    """Searches only what is in memory, so it never waits. Its owner calls `refresh` often.

    Args:
        gallery: As for `Engine`.
        method: As for `Engine`.
        settings: Gives the settings as they were last read.
        is_outdated: Whether what is in memory is too old to name anyone by.
        progress: Told of any templates that are built.
    """

    def __init__(
        self,
        gallery: Gallery,
        method: Method,
        settings: Callable[[], Settings],
        is_outdated: Callable[[], bool],
        *,
        progress: Progress = silent,
    ) -> None:
        self._settings, self._is_outdated = settings, is_outdated
        super().__init__(gallery, method, progress=progress)

    def build_templates(self, *, progress: Progress = silent) -> None:
        super().build_templates(progress=progress)
        self.refresh()  # Another thread may have built them, and not read them in yet.

    def refresh(self) -> Watchlist:
        known = self._revision
        if (revision := self.gallery.revision()) < known:  # The server was restored from a dump.
            self.use(self.method)
        return self._watchlist if revision == known else super().refresh()

    def watchlist(self) -> Watchlist:
        if self._is_outdated():  # Not even a candidate is shown, who may have been erased.
            return Watchlist.of(self.method, {})
        return self._watchlist

    def identify(self, probe: Probe, **options: Any) -> Result:
        return self._explained(super().identify(probe, **options))

    def verify(self, person: Person, probe: Probe, *, share: float = 1.0) -> Result:
        return self._explained(super().verify(person, probe, share=share))

    def _explained(self, result: Result) -> Result:
        if self._is_outdated():
            return replace(result, decision=Decision.RETRY, reason=Reason(Code.SERVER_LOST))
        return result

    def _fpir(self) -> float:
        return self._settings().fpir

    def _as_of_now(self, person: Person) -> Person:
        return next((other for other in self._watchlist.people if other.id == person.id), person)
