"""`station people`, `station edit`, `station merge` and `station remove`."""

import sys
from pathlib import Path
from typing import Any

import click

from station.cli.common import PATH, label, open_desk, recognizing_desk, say, shared_options, show
from station.errors import StationError, UnconfirmedError

FILTERS = (
    *("not-enrolled", "no-voice", "no-consent", "expiring", "expired", "inactive"),
    "duplicate-reference",
)


@click.command()
@click.option("--only", type=click.Choice(FILTERS), help="List only these.")
@click.option("--search", default="", metavar="WORDS", help="In names, references and notes.")
@click.option("--export", type=PATH, metavar="FILE", help="Write them to a new CSV file instead.")
@shared_options
def people(only: str | None, search: str, export: Path | None, as_json: bool, **where: Any) -> None:
    """List who is enrolled or listed, a line each."""
    from station.app.filters import sharing_a_reference

    if export and export.exists():
        raise StationError(f"{export} exists already; give another name.")
    with open_desk(**where) as desk:
        chosen = desk.people.select(only, search=search)
        if export:
            count = desk.people.write_list(export, chosen)
            show(f"{count:,} listed in {export}", {"people": count}, as_json=as_json)
            return
        listing = desk.people.listing(chosen)
    if not listing:
        say("Nobody matches." if only or search else "Nobody is enrolled.")
    if only is None and (count := len(sharing_a_reference(chosen))):
        say(f"{count} people share a reference: see `station people --only duplicate-reference`.")
    for person, samples, last_seen in listing:
        notes = [f"{modality} {count}" for modality, count in samples.items()] or ["not enrolled"]
        notes += ["expired"] * person.is_expired() + ["inactive"] * (not person.active)
        notes += [f"reference {person.reference}"] if person.reference else []
        notes += [f"last seen {last_seen.astimezone():%Y-%m-%d %H:%M}"] if last_seen else []
        data = {
            "subject": person.name,
            "subject_id": person.id,
            "reference": person.reference,
            "samples": samples,
            "enrolled_at": person.enrolled_at.isoformat(),
            "expires_at": person.expires_at.isoformat() if person.expires_at else None,
            "active": person.active,
            "last_seen": last_seen.isoformat() if last_seen else None,
        }
        show(f"{person.id:>5}  {person.name}  ({', '.join(notes)})", data, as_json=as_json)


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option("--name", metavar="TEXT", help="Their new name.")
@click.option("--reference", metavar="TEXT", help="Their badge or staff number; empty for none.")
@click.option("--notes", metavar="TEXT", help="Their notes; empty for none.")
@click.option("--active/--inactive", default=None, help="Inactive people are not matched.")
@click.option("--consent", is_flag=True, help="You hold their consent: retention starts again.")
@shared_options
def edit(
    names: tuple[str, ...],
    name: str | None,
    reference: str | None,
    notes: str | None,
    active: bool | None,
    consent: bool,
    as_json: bool,
    **where: Any,
) -> None:
    """Change the details of one person, or the standing of several."""
    has_details = (name, reference, notes) != (None, None, None)
    if has_details and len(names) > 1:
        raise click.UsageError("--name, --reference and --notes are for one person at a time.")
    if not has_details and active is None and not consent:
        raise click.UsageError("Say what to change.")
    with open_desk(**where) as desk:
        chosen = list(map(desk.people.find, names))
        if has_details:
            chosen = [desk.people.edit(chosen[0], name=name, reference=reference, notes=notes)]
        if active is not None:
            desk.people.set_active(chosen, active)
        if consent:
            desk.people.hold_consent(chosen)
    for person in chosen:
        data = {"subject": person.name, "subject_id": person.id}
        show(f"{label(person)} edited", data, as_json=as_json)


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
