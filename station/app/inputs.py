"""Paths, strings and arrays, as a caller gives them, turned into takes."""

import os
from collections.abc import Iterable
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from station.core.biometrics import Array, Take
from station.errors import MediaError
from station.media.arrays import as_audio, as_grey, as_image
from station.media.files import join_takes, read_take
from station.media.prompts import is_prompt
from station.media.takes import TakeFiles, find_takes, group_takes

PathLike = str | os.PathLike[str]
Recording = tuple[Array, float]
"""Samples, (n,) or (n, channels), and their rate in Hz: what `soundfile.read` returns."""
Input = PathLike | Array | Recording | Take
"""A file, a picture as OpenCV holds it (uint8; BGR or grey), a recording, or a whole take."""
Inputs = Input | Iterable[Input]

MOST_TAKES = 60
"""In a folder that is given for one person. More are surely several people."""


def as_takes(inputs: Inputs, irises: Inputs = ()) -> list[Take | TakeFiles]:
    """An enrollment's takes: files that share a stem are one, and each array is one.

    A folder stands for the takes in it. Files are not read yet.
    """
    paths, takes = _sorted_out(inputs, are_irises=False)
    eye_paths, eyes = _sorted_out(irises, are_irises=True)
    groups = group_takes(p for p in paths if p not in eye_paths and not p.is_dir())
    groups += [files for path in paths if path.is_dir() for files in _takes_in(path)]
    media = ([path for path in group.paths if not is_prompt(path)] for group in groups)
    named = [TakeFiles(", ".join(path.name for path in own), tuple(own)) for own in media if own]
    return [*named, *(TakeFiles(path.name, (), (path,)) for path in eye_paths), *takes, *eyes]


def as_probe(inputs: Inputs, irises: Inputs = ()) -> Take:
    """All the inputs as one take, named after the first file. Files are read now."""
    paths, takes = _sorted_out(inputs, are_irises=False)
    eye_paths, eyes = _sorted_out(irises, are_irises=True)
    if paths or eye_paths:
        name = group_takes(paths or eye_paths)[0].name
        takes.insert(0, read_take(paths, irises=eye_paths, name=name))
    if not takes and not eyes:
        raise MediaError("Give at least one photo, recording, video or iris image.")
    return join_takes([*takes, *eyes])


def _takes_in(folder: Path) -> list[TakeFiles]:
    takes = find_takes(folder)
    if not takes:
        raise MediaError(f"{folder} has no photos, recordings or videos in it.")
    if len(takes) > MOST_TAKES:
        raise MediaError(
            f"{folder} holds {len(takes):,} takes, and one person needs {MOST_TAKES} at most. "
            "For many people, import the folder."
        )
    return takes


def _sorted_out(inputs: Inputs, *, are_irises: bool) -> tuple[list[Path], list[Take]]:
    """The inputs that are paths, and the others as takes."""
    is_one = isinstance(inputs, str | np.ndarray) or _is_recording(inputs)
    items: Iterable[Any] = inputs if isinstance(inputs, Iterable) and not is_one else [inputs]
    paths, takes = [], []
    for number, item in enumerate(items, 1):
        if not isinstance(item, str | os.PathLike):
            takes.append(_in_memory(item, f"input {number}", is_iris=are_irises))
        elif os.fspath(item):
            paths.append(Path(item))
        else:
            raise MediaError("A file's path is empty.")
    return paths, takes


def _is_recording(item: object) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], Real)


def _in_memory(item: Any, name: str, *, is_iris: bool) -> Take:
    if isinstance(item, Take):
        return item
    if _is_recording(item):
        return Take(name, audio=as_audio(np.asarray(item[0]), item[1]))
    if not isinstance(item, np.ndarray):
        raise MediaError(f"An input must be a path or an array, not {type(item).__name__}.")
    if item.ndim == 1:
        raise MediaError("Give sound with its sample rate, as (samples, rate).")
    return Take(name, irises=(as_grey(item),)) if is_iris else Take(name, (as_image(item),))
