"""One result as the Identify page has it on show."""

from dataclasses import dataclass
from pathlib import Path

from station.engine.result import Result


@dataclass(frozen=True)
class Shown:
    result: Result | None = None
    attempt_id: int | None = None
    """None until it is decided, and if the history could not be written."""
    is_listening: bool = False
    is_walk_up: bool = False
    has_left: bool = False
    is_disputed: bool = False
    paths: tuple[Path, ...] = ()
    """The files that it came from, if any."""

    @property
    def decided(self) -> Result | None:
        return None if self.is_listening else self.result
