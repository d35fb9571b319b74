"""What is remembered of this machine: its devices and its looks. A gallery has its own settings."""

import json
import platform
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from uuid import uuid4

from station.core.folders import settings_folder
from station.gallery.files import replacing


@dataclass(frozen=True)
class Preferences:
    """The choices made in the window's Settings that belong to this computer."""

    camera: str = ""
    """A device's name, or nothing for the system's own choice."""
    microphone: str = ""
    iris_camera: str = ""
    """Nothing where there is none."""
    method: str = "standard"
    desk: str = ""
    """What the history and events call this desk, or nothing for the computer's name."""
    theme: str = "system"
    download: str = ""
    """Is set once the operator has closed the offer of the pretrained models."""

    @classmethod
    def load(cls) -> "Preferences":
        """A missing or damaged file gives the defaults."""
        with suppress(OSError, ValueError, TypeError):
            stored = json.loads(_file().read_bytes())
            return cls(**{f.name: str(stored[f.name]) for f in fields(cls) if f.name in stored})
        return cls()

    def save(self) -> None:
        """Write them, whole or not at all."""
        settings_folder().mkdir(parents=True, exist_ok=True)
        with replacing(_file()) as draft:
            draft.write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")


def desk_name() -> str:
    """What this desk is called now."""
    return Preferences.load().desk.strip() or platform.node()


def computer_id() -> str:
    """A random name for this computer. Unlike its own name and the desk's, it never changes."""
    path = settings_folder() / "computer-id"
    if not path.exists():
        settings_folder().mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(uuid4().hex, encoding="ascii")
    return path.read_text(encoding="ascii", errors="replace")


def _file() -> Path:
    return settings_folder() / "window.json"
