"""Enroll a folder of folders, each named after its person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from station.core import wording
from station.core.parallel import in_parallel
from station.core.progress import Progress, silent
from station.engine.enrollment import Review, screen
from station.engine.method import Method
from station.engine.station import Station
from station.errors import EnrollmentError, GalleryError, MediaError, NameTakenError
from station.gallery.names import clean_name
from station.gallery.records import Person
from station.media.files import read_take
from station.media.takes import TakeFiles, find_subjects


@dataclass(frozen=True)
class Imported:
    name: str
    """The folder's name, or nothing for files that are in nobody's folder."""
    person: Person | None = None
    added: int = 0
    """How many samples."""
    skipped: tuple[str, ...] = ()
    """For each file or take that was left out, a line that names it and the reason."""
    lookalike: Person | None = None
    """Someone under another name whom this face or voice matches."""


def import_people(
    station: Station, root: Path, *, progress: Progress = silent
) -> Iterator[Imported]:
    """Each person is stored as they are yielded. What is there already is not added again."""
    strays: list[str] = []
    subjects = find_subjects(root, skipped=lambda path, why: strays.append(f"{path} {why}"))
    if not subjects:
        raise MediaError(f"{root} has no folder with photos, recordings or videos in it.")
    if strays:
        yield Imported("", skipped=tuple(strays))
    reviews = in_parallel(lambda takes: _review(station.method, takes), subjects.values())
    for done, (name, (review, skipped)) in enumerate(zip(subjects, reviews, strict=True)):
        progress("Importing", done, len(subjects))
        yield _store(station, Imported(name, skipped=skipped), review)
    progress("Importing", len(subjects), len(subjects))


def _review(method: Method, takes: Sequence[TakeFiles]) -> tuple[Review, tuple[str, ...]]:
    presentations = []
    skipped: list[str] = []
    for files in takes:
        try:
            take = files.read()
        except MediaError:
            faults = {path: fault for path in files.paths if (fault := _fault(path))}
            skipped += faults.values()
            take = read_take([path for path in files.paths if path not in faults], name=files.name)
        presentations.append(method.acquire(take, enrolling=True))
    review = screen(method, presentations)
    return review, (*skipped, *(f"{name}: {wording.clause(why)}" for name, why in review.skipped))


def _fault(path: Path) -> str:
    try:
        read_take([path])
    except MediaError as error:
        return str(error)
    return ""


def _store(station: Station, imported: Imported, review: Review) -> Imported:
    def refused(why: object) -> Imported:
        return replace(imported, skipped=(*imported.skipped, f"{imported.name}: {why}"))

    if not review.kept:
        return refused("there is nothing to enroll")
    try:
        name = clean_name(imported.name)
    except GalleryError as error:
        return refused(error)
    owners = [set(station.owners(take, m)) for take in review.kept for m in take.samples]
    named = station.gallery.named(name)
    if not named and (of_all := set.intersection(*owners)):
        other = station.gallery.person(min(of_all))
        return replace(refused(f"these very files are enrolled as {other.name}"), person=other)
    known = [person for person in named if person.id in set.union(*owners)] or named
    if len(known) > 1:
        return refused(f"several people have this name (IDs {', '.join(str(p.id) for p in known)})")
    if known:
        try:
            return replace(imported, person=known[0], added=station.add(known[0], review))
        except EnrollmentError as error:
            return refused(error)
    lookalike = station.lookalike(review)
    try:
        person = station.enroll(name, review, unique=True)
    except NameTakenError:
        return _store(station, imported, review)
    return replace(imported, person=person, added=len(review.samples), lookalike=lookalike)
