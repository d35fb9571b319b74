"""Files that the operator opens or drops, on their way to the engine."""

from collections.abc import Sequence
from pathlib import Path

from station.core.progress import Progress
from station.engine.method import Method
from station.engine.probe import Presentation
from station.errors import MediaError
from station.media.takes import find_takes, group_takes

MOST_TAKES = 60


def acquire_files(
    method: Method, paths: Sequence[Path], *, progress: Progress
) -> tuple[list[Presentation], list[str]]:
    """One person's takes for enrollment, and a sentence for each that could not be read."""
    groups = group_takes(path for path in paths if not path.is_dir())
    groups += [take for path in paths if path.is_dir() for take in find_takes(path)]
    if len(groups) > MOST_TAKES:
        raise MediaError(
            f"These are {len(groups):,} takes, and one person needs {MOST_TAKES} at most. "
            "For many people, import the folder on the People page."
        )
    takes, faults = [], []
    for done, files in enumerate(groups):
        progress("Reading the files", done, len(groups))
        try:
            takes.append(method.acquire(files.read(), enrolling=True))
        except MediaError as error:
            faults.append(str(error))
    return takes, faults if groups else ["There are no photos, recordings or videos there."]
