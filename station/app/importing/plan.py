"""What an import is to do, going by the list and the files' names. Planning stores nothing."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from station.app.importing.matching import edits_for, match_rows, without_repeats
from station.app.importing.owners import Directory, is_photo_folder, shared_files, without_counter
from station.app.importing.staff_list import Row, StaffList, read_list
from station.core.phrases import few
from station.errors import MediaError
from station.gallery.names import folded
from station.gallery.records import Person
from station.gallery.store import Gallery
from station.media.prompts import is_prompt
from station.media.sheets import SHEET_SUFFIXES
from station.media.takes import TakeFiles, find_takes

_NOT_A_NAME = re.compile(
    r"\d{1,2}|\d{4}-?\d\d-?\d\d[ _T].*|(screenshot|whatsapp)\b.*"
    r"|(img|dsc[nf]?|pxl|mvi|vid|photo|image|picture|scan)[\W_]*\d.*",
    re.IGNORECASE,
)
"""What cameras and phones call their files."""


@dataclass(frozen=True)
class Entry:
    """One person of a plan."""

    row: Row
    takes: Sequence[TakeFiles] = ()
    person: Person | None = None
    """Who they are in the gallery, if a row or a file's name has settled that."""
    edits: Mapping[str, str | bool] = field(default_factory=dict)
    """The fields of `person` that change, with their new values."""


@dataclass(frozen=True)
class Plan:
    """Whom an import will add or change, and with which files. `Desk.plan_import` makes one."""

    entries: Sequence[Entry]
    skipped: Sequence[str] = ()
    """For each file or line that is nobody's, a line that names it and the reason."""
    notes: Sequence[str] = ()
    """What the operator should know of how the list was read, a sentence each."""
    list_file: Path | None = None
    consent: bool = False
    """Whether the operator holds everyone's consent."""
    bring_back_removed: bool = False
    """Whether to take people and samples that were erased here."""
    revision: int = -1
    """The gallery's, when the plan was made."""


def make_plan(
    gallery: Gallery, source: Path, photos: Path | None, *, consent: bool, bring_back_removed: bool
) -> Plan:
    """See `Desk.plan_import`."""
    revision, is_folder = gallery.revision(), source.is_dir()
    staff = None if is_folder else read_list(source)
    root = photos or (source if is_folder else None)
    strays: dict[Path, str] = {}
    takes = find_takes(root, skipped=strays.__setitem__) if root else []
    list_file = None if is_folder else source
    if is_folder and (
        found := _list_in(source, is_needed=bool(photos) or _could_go_with_list(takes))
    ):
        list_file, staff = found
    if staff and list_file:
        skipped = [f"{p} {why}" for p, why in strays.items() if p.name != list_file.name]
        plan = _from_list(gallery, staff, takes, bring_back_removed)
        if not root and any(row.photo for row in staff.rows):
            plan = replace(plan, notes=[*plan.notes, "No folder of photos was given."])
    elif photos:
        raise MediaError(f"{source} holds no list to go with the photos.")
    elif not takes:
        raise MediaError(f"{source} has no list, photos, recordings or videos in it.")
    else:
        skipped, plan = [f"{p} {why}" for p, why in strays.items()], _from_files(gallery, takes)
    return Plan(
        plan.entries,
        [*skipped, *plan.skipped],
        plan.notes,
        list_file,
        consent,
        bring_back_removed,
        revision,
    )


def _could_go_with_list(takes: Sequence[TakeFiles]) -> bool:
    """Whether the files are in no person's folder, or in just one and named as if after people."""
    folders = _in_folders(takes)
    stems = {without_counter(take.name.rpartition("/")[2]) for take in takes}
    return not folders or (
        len(folders) == 1 and sum(not _NOT_A_NAME.fullmatch(s) for s in stems) > 1
    )


def _list_in(folder: Path, *, is_needed: bool) -> tuple[Path, StaffList] | None:
    """The one list in a folder. Unless one `is_needed`, a table of something else is no fault."""
    lists, refusals = {}, []
    for path in sorted(folder.glob("[!.~]*")):  # Excel's lock files start with a tilde.
        if path.suffix.lower() in SHEET_SUFFIXES:
            try:
                lists[path] = read_list(path)
            except MediaError as error:
                refusals.append(error)
    if len(lists) > 1:
        names = few([path.name for path in islice(lists, 4)], len(lists))
        raise MediaError(f"{folder} holds the lists {names}; import one, with this as its photos.")
    if not lists and refusals and is_needed:
        raise refusals[0]
    return next(iter(lists.items()), None)


def _from_list(
    gallery: Gallery, staff: StaffList, takes: Sequence[TakeFiles], bring_back_removed: bool
) -> Plan:
    rows, skipped = without_repeats(staff.rows)
    owned: dict[int, list[TakeFiles]] = defaultdict(list)
    directory = Directory(rows if takes else [])
    for take in takes:
        if len(places := directory.of_take(take)) == 1:
            owned[min(places)].append(take)
        else:
            fits = _labels(rows, places) if places else "nobody in the list"
            skipped += _lines(take, f"fits {fits}")
    shared = shared_files(owned)
    for place, own in owned.items():
        owned[place] = [take for take in own if shared.keys().isdisjoint(take.paths)]
    skipped += [f"{p} is the same file for {_labels(rows, at)}" for p, at in shared.items()]
    matched = match_rows(gallery, rows, bring_back_removed=bring_back_removed)
    entries = [
        Entry(row, owned.get(place, ()), person, edits_for(person, row) if person else {})
        for place, (row, person) in enumerate(matched)
    ]
    return Plan(entries, skipped, staff.notes)


def _from_files(gallery: Gallery, takes: Sequence[TakeFiles]) -> Plan:
    """Each folder is a person. Loose files are people too, unless they are a few among folders."""
    folders = _in_folders(takes)
    loose = [take for take in takes if _folder_of(take) is None]
    entries = [Entry(Row(name).checked(), own) for name, own in folders.items()]
    if len(loose) <= len(folders) and all("/" not in take.name for take in loose):
        lines = [line for take in loose for line in _lines(take, "is not in a person's folder")]
        return Plan(entries, lines)
    flat = _from_stems(gallery, loose)
    return replace(flat, entries=[*flat.entries, *entries])


def _from_stems(gallery: Gallery, takes: Sequence[TakeFiles]) -> Plan:
    people = gallery.people()
    directory = Directory(Row(person.name, person.reference) for person in people)
    stems = [take.name.rpartition("/")[2] for take in takes]
    every_stem = set(map(folded, stems))
    groups: dict[object, tuple[Row, Person | None, list[TakeFiles]]] = {}
    skipped = []
    for stem, take in zip(stems, takes, strict=True):
        # "Guest 1" and "Guest 2" are two people, unless there is a plain "Guest" too.
        base = without_counter(stem)
        is_counted = stem[len(base) :].strip()[:1] in ("_", "(") or folded(base) in every_stem
        places = directory.of_stem(stem) if is_counted else directory.of_name(stem)
        if len(places) > 1:
            fitting = [f"{people[at].name} (ID {people[at].id})" for at in islice(places, 4)]
            skipped += _lines(take, f"fits {few(fitting, len(places))}")
        elif places:
            person = people[min(places)]
            groups.setdefault(person.id, (Row(person.name), person, []))[2].append(take)
        elif _NOT_A_NAME.fullmatch(stem):
            skipped += _lines(take, "is not named after a person")
        else:
            row = _named_by(base if is_counted else stem)
            groups.setdefault(folded(row.reference or row.name), (row, None, []))[2].append(take)
    return Plan([Entry(row, own, person) for row, person, own in groups.values()], skipped)


def _named_by(stem: str) -> Row:
    """`Ada_Lovelace` is a name, `E1009 Ada Lovelace` has both, and `E1009` serves as both."""
    if both := re.fullmatch(r"([^\s_]*\d{3}[^\s_]*)[ _-]+(\D+)", stem):
        return Row(both[2].replace("_", " "), both[1]).checked()
    if re.fullmatch(r"\S*\d\S*", stem):
        return Row(stem, stem).checked()
    return Row(stem.replace("_", " ")).checked()


def _in_folders(takes: Sequence[TakeFiles]) -> dict[str, list[TakeFiles]]:
    folders = defaultdict(list)
    for take in takes:
        if (name := _folder_of(take)) is not None:
            folders[name].append(take)
    return folders


def _folder_of(take: TakeFiles) -> str | None:
    """The person's folder that a take is in. One called "photos" is nobody's."""
    return next((name for name in take.name.split("/")[:-1] if not is_photo_folder(name)), None)


def _labels(rows: Sequence[Row], places: set[int]) -> str:
    return few([rows[place].label for place in sorted(islice(places, 4))], len(places))


def _lines(take: TakeFiles, why: str) -> list[str]:
    return [f"{path} {why}" for path in take.paths if not is_prompt(path)]
