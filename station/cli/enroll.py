"""`station enroll` and `station import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from station.cli.common import (
    ERROR,
    PATH,
    iris_option,
    label,
    open_station,
    progress_bar,
    say,
    shared_options,
    show,
)
from station.core import wording
from station.errors import EnrollmentError, GalleryError

if TYPE_CHECKING:
    from station.engine.enrollment import Review
    from station.engine.station import Station
    from station.gallery.records import Person

RECOVERY_OFFER = "Keep a recovery key: `station key` prints it. A lost key cannot be replaced."


@click.command()
@click.argument("name")
@click.argument("files", type=PATH, nargs=-1)
@iris_option
@click.option("--add", is_flag=True, help="Add to the person of this name. It must be them.")
@click.option("--new", is_flag=True, help="Enroll another person of the same name.")
@shared_options
def enroll(
    name: str,
    files: tuple[Path, ...],
    irises: tuple[Path, ...],
    add: bool,
    new: bool,
    as_json: bool,
    **where: Any,
) -> None:
    """Enroll one person from photos, recordings, videos and iris images.

    If any file cannot be used, nothing is stored.
    """
    if add and new:
        raise click.UsageError("Give --add or --new, not both.")
    if not files and not irises:
        raise click.UsageError("Give at least one file.")
    with open_station(**where, create=not add) as station:
        person = station.gallery.find(name) if add else None
        if not (add or new):
            _require_unused(station, name)
        review = _review(station, files, irises)
        if person:
            added = station.add(person, review)
        else:
            person, added = station.enroll(name, review, unique=not new), len(review.samples)
        _report(person, added, review.lookalike, as_json=as_json)
        if person.id == 1 and not add:
            say(RECOVERY_OFFER)


@click.command("import")
@click.argument("folder", type=PATH, metavar="DIR")
@shared_options
def import_(folder: Path, as_json: bool, **where: Any) -> None:
    """Enroll each folder in DIR as a person, named after it.

    Files that cannot be used are reported and passed over. A second run adds nothing.
    """
    from station.engine.importing import import_people

    with open_station(**where, create=True) as station, progress_bar() as progress:
        first, people = not station.refresh().people, 0
        for imported in import_people(station, folder, progress=progress):
            for line in imported.skipped:
                say(f"Skipped {line}")
            if imported.person:
                people += 1
                _report(imported.person, imported.added, imported.lookalike, as_json=as_json)
    if not people:
        say("Nobody was enrolled.")
        raise click.exceptions.Exit(ERROR)
    if first:
        say(RECOVERY_OFFER)


def _require_unused(station: "Station", name: str) -> None:
    """An ID serves wherever a name does, so it is taken too."""
    from station.gallery.names import spelled_id

    named = station.gallery.named(name)
    if number := spelled_id(name.strip()):
        named += [p for p in station.gallery.people() if p.id == number and p not in named]
    if len(named) > 1:
        raise GalleryError(
            f"{' and '.join(map(label, named))} are enrolled already: use --add with an ID such as "
            f"'#{named[0].id}' to add to one of them, or --new for another person."
        )
    if named:
        raise GalleryError(
            f"{label(named[0])} is enrolled already: use --add to add to that person, "
            f"or --new for another person called {name!r}."
        )


def _review(station: "Station", files: tuple[Path, ...], irises: tuple[Path, ...]) -> "Review":
    from station.core.parallel import in_parallel
    from station.media.files import read_take
    from station.media.takes import group_takes

    others = group_takes(path for path in files if path not in irises)
    groups = [(take.paths, ()) for take in others] + [((), (iris,)) for iris in irises]
    sources = {", ".join(map(str, paths + eyes)): (paths, eyes) for paths, eyes in groups}
    takes = (read_take(paths, irises=eyes, name=name) for name, (paths, eyes) in sources.items())
    acquired = in_parallel(lambda take: station.method.acquire(take, enrolling=True), takes)
    review = station.review(list(acquired))
    found = {take.name: len(take.samples) for take in review.kept}
    for name, why in review.skipped:
        # A video that gives a face but no speech is still of use. A file that gives nothing is not.
        if found.get(name, 0) < sum(map(len, sources[name])):
            raise EnrollmentError(f"{name}: {wording.clause(why)}; nothing was enrolled.")
        say(f"{name}: {wording.clause(why)}.")
    return review


def _report(person: "Person", added: int, lookalike: "Person | None", *, as_json: bool) -> None:
    if lookalike and lookalike.id == person.id:
        lookalike = None
    if lookalike:
        say(f"{label(person)} matches {label(lookalike)}, who is enrolled already.")
    data = {
        "subject": person.name,
        "subject_id": person.id,
        "added": added,
        "lookalike_id": lookalike.id if lookalike else None,
    }
    show(f"{label(person)}: {added} sample{'s' * (added != 1)} added", data, as_json=as_json)
