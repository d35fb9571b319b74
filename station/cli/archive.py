"""`station export`, `station restore` and `station key`."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from station.cli.common import (
    PATH,
    existing,
    open_desk,
    operator_passphrase,
    progress_bar,
    say,
    secret,
    shared_options,
    show,
)
from station.gallery.location import Location


@click.command()
@click.argument("file", type=PATH)
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@shared_options
def export(file: Path, overwrite: bool, as_json: bool, **where: Any) -> None:
    """Write the gallery to one passphrase-protected file.

    The passphrase is asked for, or comes from STATION_PASSPHRASE or standard input.
    """
    with open_desk(**existing(where)) as desk:
        desk.guard.require()
        passphrase = _passphrase(confirm=True)
        with progress_bar() as progress:
            count = desk.storage.export(file, passphrase, overwrite=overwrite, progress=progress)
    show(f"{count} exported to {file}", {"exported": count}, as_json=as_json)


@click.command()
@click.argument("file", type=PATH)
@click.option("--bring-back-removed", is_flag=True, help="Restore people removed here, too.")
@shared_options
def restore(
    file: Path, bring_back_removed: bool, gallery: Location | None, as_json: bool, **unused: object
) -> None:
    """Add an export's people to the gallery. The passphrase is given as for `export`.

    That of a backup is the recovery key of the gallery that it was made from.
    """
    from station.app.storage import notes_on, restore_into

    passphrase = _passphrase(confirm=False)
    with progress_bar() as progress:
        restored = restore_into(
            gallery,
            file,
            passphrase,
            ask=operator_passphrase,
            bring_back_removed=bring_back_removed,
            progress=progress,
        )
    for note in notes_on(restored):
        say(note)
    counts = [
        f"{getattr(restored, end)} {end}" for end in ("added", "updated", "unchanged", "skipped")
    ]
    show(", ".join(counts), asdict(restored), as_json=as_json)


@click.command()
@click.option("--recover", is_flag=True, help="Enter the recovery key, if this computer lacks it.")
@shared_options
def key(recover: bool, as_json: bool, **where: Any) -> None:
    """Print the gallery's recovery key. Keep it away from this machine."""
    from station.app.storage import recover_key

    if recover:
        recover_key(where["gallery"], secret("Recovery key"))
        say("The key is stored again, and the gallery opens.")
        return
    with open_desk(**existing(where)) as desk:
        spelled = desk.storage.recovery_key()
    show(spelled, {"recovery_key": spelled}, as_json=as_json)


def _passphrase(*, confirm: bool) -> str:
    return os.environ.get("STATION_PASSPHRASE") or secret("Passphrase", confirm=confirm)
