"""Whose a photo is, going by its name and its folder. Recordings and videos are found alike."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from station.app.importing.staff_list import Row
from station.gallery.names import folded, searchable
from station.media.kinds import SUFFIXES
from station.media.prompts import is_prompt
from station.media.takes import TakeFiles

_PHOTO_FOLDER = re.compile(
    r"((staff|badge|id|employee)\W?)?(photo|foto|picture|pic|image|headshot)s?|bilder"
)
_COUNTER = re.compile(r"(?<=.)(?:[ _-]\d{1,2}| ?\(\d{1,2}\))$")


class Directory:
    """Finds the places of the rows that a file's name can mean, in constant time."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._places: dict[tuple[str, str], set[int]] = defaultdict(set)
        for place, row in enumerate(rows):
            name, reference = row.name, row.reference
            keys = [("exact", folded(name)), ("exact", folded(reference)), *_loose(name)]
            if reference:
                keys += [_as_reference(reference), _as_words(f"{name} {reference}")]
            if row.photo:
                photo = PureWindowsPath(row.photo)
                stem = photo.stem if photo.suffix.lower() in SUFFIXES else photo.name
                keys += [("photo", folded(f"{photo.parent.name}/{stem}")), ("photo", folded(stem))]
                keys += [] if photo.parent.name else [("photo in any folder", folded(stem))]
            for key in keys:
                if key[1]:
                    self._places[key].add(place)

    def of_take(self, take: TakeFiles) -> set[int]:
        """Those whom the photo column, the take's folder or its own name gives it to."""
        *folders, stem = take.name.split("/")
        if found := self._get("photo", folded("/".join([*folders[-1:], stem]))):
            return found
        by_folder = next(filter(None, map(self.of_name, reversed(folders))), set())
        is_loose = not folders or is_photo_folder(folders[-1])
        # In a person's folder, 05.jpg is their fifth photo, and not that of reference 5.
        if not is_loose and re.fullmatch(r"\d{1,3}", stem):
            return by_folder
        # And where the list says ada/front.jpg, another folder's front.jpg is not Ada's.
        listed = self._get("photo" if is_loose else "photo in any folder", folded(stem))
        by_stem = listed or self.of_stem(stem)
        return (by_folder & by_stem) or (by_folder | by_stem)

    def of_stem(self, stem: str) -> set[int]:
        """As `of_name`, but it may end in a count, such as `_2`."""
        exact = self._get("exact", folded(stem))
        return exact or self.of_name(stem) | self.of_name(without_counter(stem))

    def of_name(self, text: str) -> set[int]:
        """Those with this name or reference, or else with one that is only written otherwise."""
        similar = (self._get(*key) for key in [*_loose(text), _as_reference(text)])
        return self._get("exact", folded(text)) or set().union(*similar)

    def _get(self, kind: str, key: str) -> set[int]:
        return self._places.get((kind, key), set())


def without_counter(stem: str) -> str:
    """`Ada` for `Ada_2`, `Ada 2`, `Ada-2` and `Ada (2)`."""
    return _COUNTER.sub("", stem)


def is_photo_folder(name: str) -> bool:
    """Whether a folder is called "photos" or the like, and so is not one person's."""
    return bool(_PHOTO_FOLDER.fullmatch(searchable(name).replace("_", " ")))


def shared_files(takes: Mapping[int, Sequence[TakeFiles]]) -> dict[Path, set[int]]:
    """The files of which several people have a copy, such as a placeholder, and who they are."""
    by_size: dict[int, list[tuple[Path, int]]] = defaultdict(list)
    for place, own in takes.items():
        for path in (path for take in own for path in take.paths if not is_prompt(path)):
            with suppress(OSError):  # Whoever reads it will say what is wrong.
                by_size[path.stat().st_size].append((path, place))
    by_content: dict[bytes, dict[Path, int]] = defaultdict(dict)
    for size, files in by_size.items():
        for path, place in files if size and len(files) > 1 else ():
            with suppress(OSError), path.open("rb") as file:
                by_content[hashlib.file_digest(file, "sha256").digest()][path] = place
    groups = ((copies, set(copies.values())) for copies in by_content.values())
    return {path: places for copies, places in groups if len(places) > 1 for path in copies}


def _words(text: str) -> list[str]:
    return re.sub(r"[\s_.,()-]+", " ", searchable(text).replace("'", "")).split()


def _as_words(text: str) -> tuple[str, str]:
    return "words", " ".join(sorted(_words(text)))


def _loose(name: str) -> list[tuple[str, str]]:
    """Keys under which `Lovelace, Ada`, `ada_lovelace` and `AdaLovelace` meet `Ada Lovelace`."""
    if re.search(r"\d", name):
        return [_as_words(name)]
    return [_as_words(name), ("letters", "".join(_words(name)))]


def _as_reference(text: str) -> tuple[str, str]:
    return "reference", " ".join(_words(text)).lstrip("0")
