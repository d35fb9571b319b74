"""`station` and `station demo`."""

from pathlib import Path

import click

from station.app.kiosk_plan import KioskPlan
from station.cli.common import PATH, gallery_option, method_option, models_option
from station.core.folders import models_folder
from station.errors import StationError
from station.gallery.location import Location


def window_options(command: click.decorators.FC) -> click.decorators.FC:
    audience = click.option(
        "--audience", is_flag=True, default=None, help="Also open the audience view."
    )
    return gallery_option(models_option(method_option(audience(command))))


def open_window(
    gallery: Location | None,
    models: Path | None,
    method: str | None,
    audience: bool | None,
    *,
    demo: bool = False,
    corpus: Path | None = None,
    kiosk: KioskPlan | None = None,
) -> None:
    try:
        from station.ui.app import run
    except ImportError as error:
        raise StationError(
            f"Qt cannot start ({error}); `station doctor` says how to mend it."
        ) from error

    models = models or models_folder()
    status = run(
        gallery=gallery,
        models=models,
        method=method,
        demo=demo,
        corpus=corpus,
        audience=bool(audience),
        kiosk=kiosk,
    )
    raise click.exceptions.Exit(status)


@click.command()
@click.argument("corpus", type=PATH, required=False)
@window_options
def demo(
    corpus: Path | None,
    gallery: Location | None,
    models: Path | None,
    method: str | None,
    audience: bool | None,
) -> None:
    """Open the window on a throwaway gallery, with replayed devices.

    Generated people walk up and speak, or those of CORPUS do.
    """
    if corpus and not corpus.is_dir():
        raise StationError(f"{corpus} is not a folder.")
    open_window(gallery, models, method, audience, demo=True, corpus=corpus)
