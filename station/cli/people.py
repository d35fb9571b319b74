"""`station people` and `station remove`."""

import sys
from pathlib import Path

import click

from station.cli.common import label, open_gallery, say, shared_options, show
from station.errors import StationError


@click.command()
@shared_options
def people(gallery: Path | None, as_json: bool, **unused: object) -> None:
    """List who is enrolled, a line each."""
    with open_gallery(gallery) as opened, opened.transaction(write=False):
        everyone, counts = opened.people(), opened.sample_counts()
    if not everyone:
        say("Nobody is enrolled.")
    for person in everyone:
        samples = counts.get(person.id, {})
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
@click.option("--yes", is_flag=True, help="Do not ask first.")
@shared_options
def remove(name: str, yes: bool, gallery: Path | None, as_json: bool, **unused: object) -> None:
    """Erase a person: samples, templates and history."""
    with open_gallery(gallery) as opened:
        person = opened.find(name)
        if not yes and not sys.stdin.isatty():
            raise StationError(f"{label(person)} was not removed: add --yes to confirm.")
        if not yes:
            click.confirm(f"Erase {label(person)} for good?", abort=True, err=True)
        opened.remove(person.id)
    show(
        f"{label(person)} removed",
        {"subject": person.name, "subject_id": person.id},
        as_json=as_json,
    )
