"""`station enroll` and `station import`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from station.cli.common import (
    ERROR,
    METHODS,
    PATH,
    advise_on_models,
    iris_option,
    label,
    progress_bar,
    recognizing_desk,
    say,
    shared_options,
    show,
)
from station.core import wording
from station.core.folders import models_folder
from station.errors import NameTakenError, NoGalleryError, UnconfirmedError
from station.gallery.location import Location

if TYPE_CHECKING:
    from station import Desk
    from station.app.enrollment import Enrolled
    from station.app.importing.storing import Imported

RECOVERY_OFFER = "Keep a recovery key: `station key` prints it. A lost key cannot be replaced."

consent_option = click.option("--consent", is_flag=True, help="Record that you hold their consent.")


@click.command()
@click.argument("name")
@click.argument("files", type=PATH, nargs=-1)
@iris_option
@click.option("--reference", default="", metavar="TEXT", help="Their badge or staff number.")
@click.option("--add", is_flag=True, help="Add to the person of this name. It must be them.")
@click.option("--new", is_flag=True, help="Enroll another person of the same name.")
@click.option("--confirm", is_flag=True, help="Vouch for samples that the station cannot confirm.")
@consent_option
@shared_options
def enroll(
    name: str,
    files: tuple[Path, ...],
    add: bool,
    new: bool,
    gallery: Location | None,
    models: Path | None,
    method: str | None,
    as_json: bool,
    **details: Any,
) -> None:
    """Enroll one person from photos, recordings, videos and iris images.

    If any file cannot be used, nothing is stored. Someone who is listed with no samples yet may be
    named by their reference too.
    """
    if add and new:
        raise click.UsageError("Give --add or --new, not both.")
    if not files and not details["irises"]:
        raise click.UsageError("Give at least one file.")
    from station.app.first_enrollment import enroll_first
    from station.app.storage import has_gallery

    is_first = not add and not has_gallery(gallery)
    opening = (
        _empty_desk(models, method)
        if is_first
        else recognizing_desk(gallery, models, method, create=not add)
    )
    with opening as desk:
        try:
            if is_first:
                advise_on_models(models, method, always=True)
                enrolled = enroll_first(desk, gallery, name, files, new=new, **details)
            elif add:
                enrolled = desk.add(name, files, **details)
            else:
                enrolled = desk.enroll(name, files, new=new, **details)
        except NameTakenError as error:
            advice = "Use --add to add to them (by ID, if there are several), or --new."
            raise NameTakenError(f"{error} {advice}") from error
        except UnconfirmedError as error:
            raise UnconfirmedError(f"{error} If you are sure, add --confirm.") from error
    for take, reason in enrolled.skipped:
        say(f"{take}: {wording.clause(reason)}.")
    _report(label(enrolled.person), _samples(enrolled.added), enrolled, as_json=as_json)
    if enrolled.person.id == 1 and not add:
        say(RECOVERY_OFFER)


@click.command("import")
@click.argument("source", type=PATH, metavar="LIST|DIR")
@click.option("--photos", type=PATH, metavar="DIR", help="The photos of the people in LIST.")
@click.option("--dry-run", is_flag=True, help="Show what it would do, and store nothing.")
@consent_option
@click.option("--bring-back-removed", is_flag=True, help="Import people removed here, too.")
@shared_options
def import_(
    source: Path,
    photos: Path | None,
    dry_run: bool,
    consent: bool,
    bring_back_removed: bool,
    as_json: bool,
    **where: Any,
) -> None:
    """Add and update people from a CSV or xlsx list, or from a folder.

    DIR holds a folder for each person, photos named after people, or a list with its photos. What
    cannot be used is reported and passed over. A second run changes nothing.
    """
    from station.app.storage import has_gallery

    if not dry_run and not has_gallery(where["gallery"]):
        with _empty_desk(where["models"], where["method"]) as empty:
            empty.plan_import(source, photos=photos)  # A bad source must create no gallery.
    counts = Counter[str]()
    with _importing_desk(where, dry_run) as desk, progress_bar() as progress:
        is_first = not desk.people
        plan = desk.plan_import(
            source, photos=photos, consent=consent, bring_back_removed=bring_back_removed
        )
        for line in [*plan.notes, *(f"Skipped {line}" for line in plan.skipped)]:
            say(line)
        for one in desk.import_people(plan, dry_run=dry_run, progress=progress):
            counts[one.outcome] += 1
            for line in one.skipped:
                say(f"Skipped {line}")
            if one.outcome != "skipped":
                news = [_samples(one.added)] if one.added or not plan.list_file else []
                news += [f"{' and '.join(one.changes)} changed"] if one.changes else []
                usual = "listed, with no samples" if one.outcome == "added" else "unchanged"
                who = label(one.person) if one.person else f"{one.name} (new)"
                _report(who, ", ".join(news) or usual, one, as_json=as_json)
    if dry_run or plan.list_file:
        totals = (f"{counts[o]:,} {o}" for o in ("added", "changed", "unchanged", "skipped"))
        say(f"{'Nothing was stored. It would be: ' * dry_run}{', '.join(totals)}.")
    if counts.total() == counts["skipped"]:
        say("Nobody was enrolled.")
        raise click.exceptions.Exit(ERROR)
    if is_first and not dry_run:
        say(RECOVERY_OFFER)


@contextmanager
def _importing_desk(where: dict[str, Any], dry_run: bool) -> Iterator["Desk"]:
    """A dry run creates no gallery: where there is none yet, it uses an empty one in memory."""
    with ExitStack() as stack:
        try:
            desk = stack.enter_context(recognizing_desk(**where, create=not dry_run))
        except NoGalleryError:
            desk = stack.enter_context(_empty_desk(where["models"], where["method"]))
        yield desk


def _empty_desk(models: Path | None, method: str | None) -> "Desk":
    from station import Desk

    return Desk.temporary(models=models or models_folder(), method=method or METHODS[0], warn=say)


def _samples(count: int) -> str:
    return f"{count} sample{'s' * (count != 1)} added"


def _report(who: str, news: str, done: "Enrolled | Imported", *, as_json: bool) -> None:
    if done.lookalike:
        say(f"{who} matches {label(done.lookalike)}, who is enrolled already.")
    show(f"{who}: {news}", done.to_dict(), as_json=as_json)
