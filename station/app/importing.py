"""Enroll a folder of folders, each named after its person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from station.app.consent import in_absence
from station.app.enrollment import Enrolled, Enrollment
from station.core import wording
from station.core.parallel import in_parallel
from station.core.progress import Progress
from station.core.reasons import Code, Reason
from station.engine.acquisition import acquire
from station.engine.enrollment import check_enrollment
from station.engine.probe import Presentation
from station.engine.review import Review, origin, without
from station.engine.search import Engine
from station.errors import EnrollmentError, GalleryError, MediaError
from station.gallery.names import clean_name
from station.media.takes import TakeFiles, find_subjects


@dataclass(frozen=True)
class Imported:
    """What came of one folder."""

    name: str
    """The folder's name, or nothing for files that are in nobody's folder."""
    enrolled: Enrolled | None = None
    """None if nothing could be stored."""
    skipped: tuple[str, ...] = ()
    """For each file or take that was left out, a line that names it and the reason."""


@dataclass(frozen=True)
class ImportOptions:
    consent_held: bool = False
    """Whether the operator holds everyone's consent."""
    bring_back_removed: bool = False
    """Whether to take the files of people and samples that were erased here."""


def import_folder(
    engine: Engine, root: Path, options: ImportOptions, progress: Progress
) -> Iterator[Imported]:
    """See `Desk.import_folder`."""
    strays: list[str] = []
    subjects = find_subjects(root, skipped=lambda path, why: strays.append(f"{path} {why}"))
    if not subjects:
        raise MediaError(f"{root} has no folder with photos, recordings or videos in it.")
    if strays:
        yield Imported("", skipped=tuple(strays))
    method = engine.method

    def prepare(files: Sequence[TakeFiles]) -> tuple[list[Presentation], Review]:
        takes = [acquire(method, take, enrolling=True) for take in files]
        if not options.bring_back_removed:
            takes = [_without_erased(engine, take) for take in takes]
        review = check_enrollment(method, takes)
        engine.templates(review)  # Here it runs on every core, and the embeddings are remembered.
        return takes, review

    prepared = in_parallel(prepare, subjects.values())
    for done, (name, (takes, review)) in enumerate(zip(subjects, prepared, strict=True)):
        progress("Importing", done, len(subjects))
        yield _store(engine, name, takes, review, options)
    progress("Importing", len(subjects), len(subjects))


def _without_erased(engine: Engine, take: Presentation) -> Presentation:
    for modality in take.samples:
        if engine.gallery.was_erased(origin(take, modality)):
            take = without(take, modality, Reason.of(Code.ERASED, modality=modality))
    return take


def _store(
    engine: Engine,
    folder: str,
    takes: Sequence[Presentation],
    review: Review,
    options: ImportOptions,
) -> Imported:
    """Add to the person of this name, or enroll a new one."""
    gallery, enrollment = engine.gallery, Enrollment(engine)
    consent = in_absence(gallery.settings(), held_by_operator=options.consent_held)

    def report(enrolled: Enrolled | None, refusal: object = None) -> Imported:
        lines = [f"{name}: {wording.clause(why)}" for name, why in review.skipped]
        return Imported(folder, enrolled, (*lines, *([f"{folder}: {refusal}"] if refusal else [])))

    try:
        name = clean_name(folder)
    except GalleryError as error:
        return report(None, error)
    owners = [set(gallery.owner_of_take(origin(t, m))) for t in review.kept for m in t.samples]
    named = gallery.named(name)
    known = [person for person in named if any(person.id in own for own in owners)] or named
    if len(known) > 1:
        ids = ", ".join(str(person.id) for person in known)
        return report(None, f"several people have this name (IDs {ids})")
    if not named and owners and (of_all := set.intersection(*owners)):
        other = gallery.person(min(of_all))
        return report(Enrolled(other, 0), f"these very files are enrolled as {other.name}")
    if known:
        review = enrollment.review(takes, person=known[0])
    if not review.kept:
        return report(None, "there is nothing to enroll")
    try:
        if known:
            return report(enrollment.save_addition(review))
        checked = enrollment.with_lookalike(review)
        with gallery.transaction():
            if not gallery.named(name):
                return report(enrollment.save_new(name, checked, consent, new=True))
    except EnrollmentError as error:
        return report(None, error)
    return _store(engine, folder, takes, review, options)  # Another program was quicker.
