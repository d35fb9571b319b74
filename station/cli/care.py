"""`station backup`, `station passphrase`, `station audit` and `station settings`."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from station.cli.common import (
    FOLDER,
    existing,
    open_desk,
    progress_bar,
    say,
    secret,
    shared_options,
    show,
)
from station.errors import UnconfirmedError


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, required=False)
@shared_options
def backup(folder: Path | None, as_json: bool, **where: Any) -> None:
    """Write today's backup. With DIR, that folder gets the daily backups from now on.

    `station restore` opens one with this gallery's recovery key as the passphrase.
    """
    with open_desk(**existing(where)) as desk, progress_bar() as progress:
        if folder is not None:
            desk.guard.require()
            folder.mkdir(parents=True, exist_ok=True)
            desk.configure(backup_folder=folder)
        path = desk.backups.make(progress=progress)
    show(f"backed up to {path}", {"path": str(path)}, as_json=as_json)
    if folder is not None:
        say("Only the recovery key opens a backup. `station key` prints it: keep it elsewhere.")


@click.command()
@click.option("--remove", is_flag=True, help="Have no passphrase from now on.")
@click.option("--forgotten", is_flag=True, help="Give the recovery key in place of the old one.")
@shared_options
def passphrase(remove: bool, forgotten: bool, as_json: bool, **where: Any) -> None:
    """Set the operator's passphrase, which guards export, removal, settings and the key.

    It is asked for, or read from standard input.
    """
    with open_desk(**existing(where)) as desk:
        key = secret("Recovery key") if forgotten else None
        if not forgotten:
            desk.guard.require()
        new = None if remove else secret("New passphrase", confirm=True)
        desk.set_passphrase(new, recovery_key=key)
    show(f"passphrase {'removed' if remove else 'set'}", {"set": not remove}, as_json=as_json)


@click.command()
@shared_options
def audit(as_json: bool, **where: Any) -> None:
    """List what operators did to the gallery, oldest first."""
    with open_desk(**where) as desk:
        entries = desk.audit(-1)
    for entry in reversed(entries):
        text = f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}  {entry.desk}  {entry.describe()}"
        show(text, asdict(entry) | {"at": entry.at.isoformat()}, as_json=as_json)


@click.command()
@click.argument("changes", metavar="[NAME=VALUE]...", nargs=-1)
@shared_options
def settings(changes: tuple[str, ...], as_json: bool, **where: Any) -> None:
    """Show the gallery's settings, or change them: `station settings retention_days=90`."""
    with open_desk(**where, create=bool(changes)) as desk:
        if changes:
            present = asdict(desk.settings)
            try:
                desk.configure(**dict(_parse(change, present) for change in changes))
            except UnconfirmedError as error:
                raise UnconfirmedError(f"{error} Use `station history --keep DAYS`.") from error
        shown = desk.settings.shown()
    lines = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in shown.items())
    show("\n".join(lines), shown, as_json=as_json)


def _parse(change: str, present: dict[str, object]) -> tuple[str, object]:
    name, has_value, text = change.partition("=")
    if not has_value:
        raise click.UsageError(f"Write {change!r} as NAME=VALUE.")
    if not isinstance(present.get(name), str):
        with suppress(ValueError):  # The setting's own check then says what it must be.
            return name, json.loads(text.lower())
    return name, text
