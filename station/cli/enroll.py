"""`station enroll` and `station import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from station.cli.common import (
    ERROR,
    PATH,
    iris_option,
    label,
    progress_bar,
    recognizing_desk,
    say,
    shared_options,
    show,
)
from station.core import wording
from station.errors import NameTakenError, UnconfirmedError

if TYPE_CHECKING:
    from station.app.enrollment import Enrolled

RECOVERY_OFFER = "Keep a recovery key: `station key` prints it. A lost key cannot be replaced."

consent_option = click.option("--consent", is_flag=True, help="Record that you hold their consent.")


@click.command()
@click.argument("name")
@click.argument("files", type=PATH, nargs=-1)
@iris_option
@click.option("--reference", default="", metavar="TEXT", help="Their badge or staff ID.")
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
    gallery: Path | None,
    models: Path | None,
    method: str | None,
    as_json: bool,
    **details: Any,
) -> None:
    """Enroll one person from photos, recordings, videos and iris images.

    If any file cannot be used, nothing is stored.
    """
    if add and new:
        raise click.UsageError("Give --add or --new, not both.")
    if not files and not details["irises"]:
        raise click.UsageError("Give at least one file.")
    with recognizing_desk(gallery, models, method, create=not add) as desk:
        try:
            if add:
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
    _report(enrolled, as_json=as_json)
    if enrolled.person.id == 1 and not add:
        say(RECOVERY_OFFER)


@click.command("import")
@click.argument("folder", type=PATH, metavar="DIR")
@consent_option
@click.option("--bring-back-removed", is_flag=True, help="Import people removed here, too.")
@shared_options
def import_(
    folder: Path, consent: bool, bring_back_removed: bool, as_json: bool, **where: Any
) -> None:
    """Enroll each folder in DIR as a person, named after it.

    Files that cannot be used are reported and passed over. A second run adds nothing.
    """
    with recognizing_desk(**where, create=True) as desk, progress_bar() as progress:
        is_first, people = not desk.people, 0
        for imported in desk.import_folder(
            folder, consent=consent, bring_back_removed=bring_back_removed, progress=progress
        ):
            for line in imported.skipped:
                say(f"Skipped {line}")
            if imported.enrolled:
                people += 1
                _report(imported.enrolled, as_json=as_json)
    if not people:
        say("Nobody was enrolled.")
        raise click.exceptions.Exit(ERROR)
    if is_first:
        say(RECOVERY_OFFER)


def _report(enrolled: "Enrolled", *, as_json: bool) -> None:
    person, added = label(enrolled.person), enrolled.added
    if enrolled.lookalike:
        say(f"{person} matches {label(enrolled.lookalike)}, who is enrolled already.")
    show(f"{person}: {added} sample{'s' * (added != 1)} added", enrolled.to_dict(), as_json=as_json)
