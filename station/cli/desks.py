"""`station move`, `station connect` and `station desk`: several desks on one gallery."""

from dataclasses import replace
from typing import Any

import click

from station.cli.common import (
    GALLERY,
    existing,
    open_desk,
    operator_passphrase,
    progress_bar,
    say,
    secret,
    shared_options,
    show,
)
from station.core.folders import gallery_folder
from station.gallery.location import Location, Server

_password_option = click.option(
    "--password", "asks", is_flag=True, help="Ask for the server's password, and keep it encrypted."
)


@click.command()
@click.argument("target", metavar="[URL|DIR]", type=GALLERY, required=False)
@click.option("--back", is_flag=True, help="Move it from its server to the usual folder.")
@_password_option
@shared_options
def move(target: Location | None, back: bool, asks: bool, as_json: bool, **where: Any) -> None:
    """Move the gallery, whole and with its IDs, to a PostgreSQL server or to a folder."""
    if back == (target is not None):
        raise click.UsageError("Give either an address or a folder to move it to, or --back.")
    with open_desk(**existing(where)) as desk:
        desk.guard.require()
        target = _with_password(target, asks) if isinstance(target, Server) else target
        target = target or gallery_folder()
        with progress_bar() as progress:
            count = desk.storage.move(target, progress=progress)
    show(f"{count} moved to {target}", {"moved": count, "gallery": str(target)}, as_json=as_json)
    if isinstance(target, Server):
        say("Other desks join with `station connect` and the recovery key from `station key`.")


@click.command()
@click.argument("address", metavar="[URL]", required=False)
@click.option("--off", is_flag=True, help="Use this computer's own gallery again.")
@_password_option
@shared_options
def connect(address: str | None, off: bool, asks: bool, as_json: bool, **unused: object) -> None:
    """Use the gallery on a server from now on, in the window and in every command.

    The first time, its recovery key is asked for, or read from standard input.
    """
    from station.app import storage

    if off == (address is not None):
        raise click.UsageError("Give either the server's address, or --off.")
    server = None if address is None else _with_password(Server.parse(address), asks)
    storage.connect(server, recovery_key=lambda: secret("Recovery key"), ask=operator_passphrase)
    used = str(server or gallery_folder())
    show(f"this computer now uses {used}", {"gallery": used}, as_json=as_json)


@click.command()
@click.argument("name", required=False)
@shared_options
def desk(name: str | None, gallery: Location | None, as_json: bool, **unused: object) -> None:
    """Show this desk's name and gallery. With NAME, the history and events call it that."""
    from station.app.preferences import Preferences, desk_name
    from station.app.storage import location_of, require_operator
    from station.gallery.names import clean_text

    if name is not None:
        require_operator(gallery, operator_passphrase)
        replace(Preferences.load(), desk=" ".join(clean_text(name, "The name").split())).save()
    data = {"desk": desk_name(), "gallery": str(location_of(gallery))}
    show(f"{data['desk']}, on {data['gallery']}", data, as_json=as_json)


def _with_password(server: Server, asks: bool) -> Server:
    return server.with_password(secret("Server's password")) if asks else server
