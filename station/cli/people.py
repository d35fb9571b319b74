"""`station people`, `station merge` and `station remove`."""

import sys
from typing import Any

import click

from station.cli.common import label, open_desk, recognizing_desk, say, shared_options, show
from station.errors import StationError, UnconfirmedError


@click.command()
@shared_options
def people(as_json: bool, **where: Any) -> None:
    """List who is enrolled, a line each."""
    with open_desk(**where) as desk:
        everyone = desk.people.listing()
    if not everyone:
        say("Nobody is enrolled.")
    for person, samples in everyone:
        notes = [f"{modality} {count}" for modality, count in samples.items()]
        notes += ["expired"] * person.is_expired()
        data = {
            "subject": person.name,
            "subject_id": person.id,
            "reference": person.reference,
            "samples": samples,
            "enrolled_at": person.enrolled_at.isoformat(),
            "expires_at": person.expires_at.isoformat() if person.expires_at else None,
        }
        show(f"{person.id:>5}  {person.name}  ({', '.join(notes)})", data, as_json=as_json)


@click.command()
@click.argument("name")
@click.argument("other")
@click.option("--confirm", is_flag=True, help="Merge although their samples do not confirm it.")
@shared_options
def merge(name: str, other: str, confirm: bool, as_json: bool, **where: Any) -> None:
    """Give NAME the samples, notes and history of OTHER, who is the same person."""
    with recognizing_desk(**where) as desk:
        try:
            person = desk.merge(name, other, confirm=confirm)
        except UnconfirmedError as error:
            raise UnconfirmedError(f"{error} If you are sure, add --confirm.") from error
    data = {"subject": person.name, "subject_id": person.id}
    show(f"merged into {label(person)}", data, as_json=as_json)


@click.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@shared_options
def remove(name: str, yes: bool, as_json: bool, **where: Any) -> None:
    """Erase a person: samples, templates and history."""
    with open_desk(**where) as desk:
        person = desk.people.find(name)
        if not yes and not sys.stdin.isatty():
            raise StationError(f"{label(person)} was not removed: add --yes to confirm.")
        if not yes:
            click.confirm(f"Erase {label(person)} for good?", abort=True, err=True)
        desk.people.remove(person)
    show(
        f"{label(person)} removed",
        {"subject": person.name, "subject_id": person.id},
        as_json=as_json,
    )
