"""One result as the Identify page has it on show."""

from dataclasses import dataclass
from pathlib import Path

from station.engine.result import Result
from station.gallery.records import Attempt


@dataclass(frozen=True)
class Shown:
    result: Result | None = None
    is_listening: bool = False
    is_walk_up: bool = False
    has_left: bool = False
    is_disputed: bool = False
    correction: Attempt | None = None
    """The attempt that names who it really was, if the operator has said."""
    paths: tuple[Path, ...] = ()
    """The files that it came from, if any."""

    @property
    def attempt_id(self) -> int | None:
        """None until it is decided, and if the history could not be written."""
        return self.decided.attempt_id if self.decided else None

    @property
    def decided(self) -> Result | None:
        return None if self.is_listening else self.result
