"""`station export`, `station restore` and `station key`."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

import click

from station.cli.common import PATH, open_gallery, progress_bar, say, shared_options, show
from station.core.folders import gallery_folder
from station.errors import GalleryError


@click.command()
@click.argument("file", type=PATH)
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@shared_options
def export(
    file: Path, overwrite: bool, gallery: Path | None, as_json: bool, **unused: object
) -> None:
    """Write the gallery to one passphrase-protected file.

    The passphrase is asked for, or comes from STATION_PASSPHRASE or standard input.
    """
    from station.gallery import archive

    with open_gallery(gallery) as opened:
        if opened.folder is None:
            raise _absent(gallery)
        passphrase = _passphrase(confirm=True)
        with progress_bar() as progress:
            count = archive.export(opened, file, passphrase, overwrite=overwrite, progress=progress)
    show(f"{count} exported to {file}", {"exported": count}, as_json=as_json)


@click.command()
@click.argument("file", type=PATH)
@click.option("--bring-back-removed", is_flag=True, help="Restore people removed here, too.")
@shared_options
def restore(
    file: Path, bring_back_removed: bool, gallery: Path | None, as_json: bool, **unused: object
) -> None:
    """Add an export's people to the gallery. The passphrase is given as for `export`."""
    from station.gallery import archive

    passphrase = _passphrase(confirm=False)
    with ExitStack() as stack, progress_bar() as progress:
        restored = archive.restore(
            lambda: stack.enter_context(open_gallery(gallery, create=True)),
            file,
            passphrase,
            bring_back_removed=bring_back_removed,
            progress=progress,
        )
    counts = {end: getattr(restored, end) for end in ("added", "updated", "unchanged", "skipped")}
    show(", ".join(f"{count} {end}" for end, count in counts.items()), counts, as_json=as_json)


@click.command()
@click.option("--recover", is_flag=True, help="Enter a recovery key, to replace a lost key.")
@shared_options
def key(recover: bool, gallery: Path | None, as_json: bool, **unused: object) -> None:
    """Print the gallery's recovery key. Keep it away from this machine."""
    from station.gallery import keys

    if recover:
        keys.recover(gallery or gallery_folder(), _secret("Recovery key", confirm=False))
        say("The key is stored again, and the gallery opens.")
        return
    with open_gallery(gallery) as opened:
        if opened.folder is None:
            raise _absent(gallery)
        show(opened.recovery_key(), {"recovery_key": opened.recovery_key()}, as_json=as_json)


def _passphrase(*, confirm: bool) -> str:
    return os.environ.get("STATION_PASSPHRASE") or _secret("Passphrase", confirm=confirm)


def _secret(what: str, *, confirm: bool) -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return str(click.prompt(what, hide_input=True, confirmation_prompt=confirm, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _absent(gallery: Path | None) -> GalleryError:
    return GalleryError(f"There is no gallery in {gallery or gallery_folder()}.")
