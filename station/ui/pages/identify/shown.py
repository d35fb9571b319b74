"""One result as the Identify page has it on show."""

from dataclasses import dataclass
from pathlib import Path

from station.engine.result import Result
from station.gallery.records import Attempt


@dataclass(frozen=True)
class Shown:
    """A result, or none yet, and what has become of it since."""

    result: Result | None = None
    is_listening: bool = False
    """Whether the visitor is still speaking, so that the result is provisional."""
    is_walk_up: bool = False
    has_left: bool = False
    """Whether the visitor has gone. Their result stays on show for the operator."""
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
        """The result once it is final, and None while the visitor is still speaking."""
        return None if self.is_listening else self.result
