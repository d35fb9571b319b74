"""Which files make up which take, and whose takes they are."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path, PurePath

from station.core.biometrics import Take
from station.media.files import read_take
from station.media.kinds import SUFFIXES
from station.media.prompts import is_prompt
from station.media.reading import NOT_MEDIA, refusal

Skipped = Callable[[Path, str], None]
"""Told of each file that is passed over, with a reason such as "is not a photo, ..."."""

_CLUTTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "@eadir"}
_CLUTTER |= {"$recycle.bin", "system volume information"}


@dataclass(frozen=True)
class TakeFiles:
    """The files of one take, not yet read."""

    name: str
    """The path below the root, without extensions: `ada/05` for `ada/05.iris.jpg`."""
    paths: tuple[Path, ...]
    """Its photos, recordings and videos, and then any prompt file."""
    irises: tuple[Path, ...] = ()
    """Iris images whose names need not mark them as such."""

    def read(self) -> Take:
        """Decode the files. A file that cannot be read raises `MediaError`."""
        return read_take(self.paths, irises=self.irises, name=self.name)


def _ignore(path: Path, reason: str) -> None:
    """For callers that do not list what was passed over."""


def group_takes(paths: Iterable[Path]) -> list[TakeFiles]:
    """Files of one folder that share a stem, as takes named by that stem, in the order given."""
    groups: dict[tuple[Path, str], list[Path]] = {}
    for path in sorted(dict.fromkeys(paths), key=is_prompt):
        groups.setdefault((path.absolute().parent, _stem(path)), []).append(path)
    return [TakeFiles(stem, tuple(files)) for (_, stem), files in groups.items()]


def find_takes(root: Path, *, skipped: Skipped = _ignore) -> list[TakeFiles]:
    """Every take below `root`, sorted by name."""
    takes = []
    for take in group_takes(_walk(root, skipped)):
        if is_prompt(take.paths[0]):
            continue  # A prompt on its own is no take.
        folder = _text(take.paths[0].parent.relative_to(root).as_posix())
        takes.append(TakeFiles(PurePath(folder, take.name).as_posix(), take.paths))
    return sorted(takes, key=lambda take: take.name.split("/"))


def find_subjects(root: Path, *, skipped: Skipped = _ignore) -> dict[str, list[TakeFiles]]:
    """The takes in each folder of `root`, by the folder's name. Folders with none are left out."""
    subjects: dict[str, list[TakeFiles]] = {}
    for take in find_takes(root, skipped=skipped):
        subject, in_folder, _ = take.name.partition("/")
        if in_folder:
            subjects.setdefault(subject, []).append(take)
        else:
            for path in filterfalse(is_prompt, take.paths):
                skipped(path, "is not in a person's folder")
    return subjects


def _walk(root: Path, skipped: Skipped) -> Iterator[Path]:
    """Follows links, but enters each folder once, and none that holds the root."""
    if not root.is_dir():
        raise refusal(root, "is not a folder" if root.exists() else "does not exist")
    seen = set(root.resolve().parents)
    folders, links = [root], list[Path]()
    while folders or links:
        # Links wait, so that a folder which also lies below the root keeps its own name.
        folder = (folders or links).pop(0)
        if (real := folder.resolve()) in seen:
            skipped(folder, "is a link to a folder that is read already")
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in listing if not _is_clutter(entry.name)]
        except OSError as error:
            if folder == root:
                raise refusal(root, f"cannot be read: {error.strerror}") from error
            skipped(folder, f"cannot be read: {error.strerror}")
            continue
        if not entries and folder != root:
            skipped(folder, "is an empty folder")
        for entry in sorted(entries, key=lambda entry: entry.name):
            path = folder / entry.name
            if entry.is_dir(follow_symlinks=False):
                folders.append(path)
            elif entry.is_symlink() and os.path.isdir(path):  # noqa: PTH112 (never raises)
                links.append(path)
            elif path.suffix.lower() in SUFFIXES or is_prompt(path):
                yield path
            else:
                skipped(path, NOT_MEDIA)


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _stem(path: Path) -> str:
    marker = r"(?<=.)\.prompt$" if is_prompt(path) else r"(?<=.)\.iris(?:\.|$)"
    return _text(re.split(marker, path.stem, maxsplit=1, flags=re.IGNORECASE)[0])


def _text(name: str) -> str:
    """Composed accents, and no raw bytes, which JSON and the gallery would refuse."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
