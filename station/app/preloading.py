"""Loading a method's networks on another core, while a command is still starting."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from station.engine.method import Method
from station.engine.methods import load_method
from station.engine.warm_up import loading
from station.media.kinds import PICTURE_SUFFIXES, SOUND_SUFFIXES


@contextmanager
def preloaded(name: str, models: Path, files: Sequence[Path]) -> Iterator[Method]:
    """The method of this name, whose networks load during the block.

    It imports nothing of the gallery, which takes about as long and so belongs in the block.

    Args:
        name: The method's.
        models: The models folder.
        files: What will be searched for. No network is loaded that their names rule out.
    """
    method, suffixes = load_method(name, models), {path.suffix.lower() for path in files}
    voice, face = (not suffixes <= set(other) for other in (PICTURE_SUFFIXES, SOUND_SUFFIXES))
    with loading(method, voice=voice, face=face):
        yield method
