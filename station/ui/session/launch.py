"""What the window is asked to open, and what opening gives. It is quick to import."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from station.gallery.location import Location

if TYPE_CHECKING:
    from station.app.desk import Desk
    from station.app.roster import Roster
    from station.live.source import CaptureSource


class Mode(Enum):
    """Which devices and which gallery a session uses."""

    OWN = auto()
    """The real devices and the real gallery."""
    GUEST = auto()
    """The real devices, and a gallery in memory."""
    DEMO = auto()
    """Replayed devices, and a gallery in memory."""


@dataclass(frozen=True)
class Launch:
    """What the command line asked for."""

    gallery: Location | None
    """None for the one that this computer uses."""
    models: Path
    method: str | None = None
    corpus: Path | None = None
    """Whom the demo replays, in place of the generated people."""
    audience: bool = False
    """Whether the audience view opens too."""


@dataclass(frozen=True, eq=False)
class Opened:
    """A desk with its devices. It holds no Qt, so any thread may make it."""

    mode: Mode
    desk: "Desk"
    roster: "Roster"
    """Of the gallery as it was opened."""
    source: "CaptureSource"

    def close(self) -> None:
        """Close the devices, and then the desk."""
        self.source.close()
        self.desk.close()
