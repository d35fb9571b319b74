"""What the commands share: options, the opening of the gallery, progress and printing."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from station.core.folders import gallery_folder, models_folder
from station.core.progress import Progress, silent

if TYPE_CHECKING:
    from station.engine.method import Method
    from station.engine.station import Station
    from station.gallery.records import Person
    from station.gallery.store import Gallery

NO_MATCH, ERROR = 1, 2
METHODS = ("standard", "alam2014", "agrawal2007")


class _NamedPath(click.Path):
    """An empty argument, as from an unset variable, must not stand for the current folder."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":
            self.fail("The path is empty.", param, ctx)
        return super().convert(value, param, ctx)


PATH = _NamedPath(path_type=Path, readable=False)
"""Unchecked here: whoever reads it says what is wrong with it, in one line."""
FOLDER = _NamedPath(path_type=Path, file_okay=False)

gallery_option = click.option(
    "--gallery", type=FOLDER, metavar="DIR", help="The gallery's folder, if not the usual one."
)
models_option = click.option(
    "--models", type=FOLDER, metavar="DIR", help="The pretrained models' folder [STATION_MODELS]."
)
method_option = click.option("--method", type=click.Choice(METHODS), help="[default: standard]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
iris_option = click.option(
    "--iris", "irises", type=PATH, multiple=True, metavar="FILE", help="An iris image."
)


def shared_options(command: click.decorators.FC) -> click.decorators.FC:
    """`gallery`, `models`, `method` and `as_json`, which every command accepts."""
    return gallery_option(models_option(method_option(json_option(command))))


def say(message: str) -> None:
    """A message, as opposed to a result."""
    click.echo(message, err=True)


def show(text: str, data: object, *, as_json: bool) -> None:
    """A result, on one line in JSON."""
    click.echo(json.dumps(data, allow_nan=False) if as_json else text)


def label(person: "Person") -> str:
    return f"{person.name} (ID {person.id})"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal, from the first report on."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import Progress as Bars

    bars = Bars(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty())
    task = bars.add_task("")
    with ExitStack() as shown:

        def report(stage: str, done: int, total: int) -> None:
            bars.update(task, description=stage, completed=done, total=total)
            if not bars.live.is_started:
                shown.enter_context(bars)

        yield report


def open_gallery(folder: Path | None, *, create: bool = False) -> "Gallery":
    """A command that only reads sees an absent gallery as an empty one, and leaves it absent."""
    from station.gallery.keys import DATABASE_NAME
    from station.gallery.store import Gallery

    folder = folder or gallery_folder()
    return (
        Gallery.open(folder) if create or (folder / DATABASE_NAME).exists() else Gallery.temporary()
    )


def open_method(name: str | None, models: Path | None) -> "Method":
    from station.engine.methods import load_method

    folder = models or models_folder()
    method = load_method(name or METHODS[0], folder)
    # A script is told only where it named a folder, which may be mistyped.
    worth_saying = models or os.environ.get("STATION_MODELS") or sys.stderr.isatty()
    if method.name == METHODS[0] and not method.pretrained and worth_saying:
        say(
            f"Using the built-in recognizers, as the models are not in {folder}; "
            "`station models` fetches far better ones."
        )
    return method


@contextmanager
def open_station(
    gallery: Path | None, models: Path | None, method: str | None, *, create: bool = False
) -> Iterator["Station"]:
    from station.engine.station import Station

    with open_gallery(gallery, create=create) as opened:
        with progress_bar() as progress:
            station = Station(opened, open_method(method, models), progress=progress)
        yield station
