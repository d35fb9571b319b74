"""Whom a walk-up compares its visitors with."""

from dataclasses import dataclass
from typing import Protocol

from station.engine.method import Method
from station.engine.probe import Probe
from station.engine.result import Result
from station.engine.search import Engine
from station.gallery.records import Person


class Searcher(Protocol):
    """Enrolled people and a method, such as an `Engine`."""

    @property
    def method(self) -> Method: ...

    def identify(self, probe: Probe, *, share: float = 1.0) -> Result:
        """Decide who `probe` is, spending `share` of the false-positive rate."""


@dataclass(frozen=True, eq=False)
class Claim:
    """A searcher that verifies each visitor against one person of `engine`."""

    engine: Engine
    person: Person

    @property
    def method(self) -> Method:
        return self.engine.method

    def identify(self, probe: Probe, *, share: float = 1.0) -> Result:
        return self.engine.verify(self.person, probe, share=share)
