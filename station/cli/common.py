"""What the commands share: options, the opening of the gallery, progress and printing."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import station
from station.core.folders import models_folder
from station.core.progress import Progress, silent
from station.errors import LockedError
from station.gallery.location import Location, Server, locate

if TYPE_CHECKING:
    from station import Desk, Person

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


class _GalleryLocation(_NamedPath):
    """A folder, or a server's address, which must never be taken for a path."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(location := locate(value), Server):
            return location
        return super().convert(value, param, ctx)


GALLERY = _GalleryLocation(path_type=Path, file_okay=False)

gallery_option = click.option(
    "--gallery",
    type=GALLERY,
    metavar="DIR|URL",
    help="The gallery's folder or postgresql:// address, if not the usual one.",
)
models_option = click.option(
    "--models", type=FOLDER, metavar="DIR", help="The pretrained models' folder [STATION_MODELS]."
)
method_option = click.option("--method", type=click.Choice(METHODS), help="[default: standard]")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
prompt_option = click.option(
    "--prompt", default="", metavar="DIGITS", help="The digits that the person was asked to say."
)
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
    """A person as messages name them: "Ada (ID 2)"."""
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


def advise_on_models(models: Path | None, method: str | None, *, always: bool = False) -> None:
    """Say so if the standard method has to do without the pretrained models."""
    from station.app.models import WITHOUT_MODELS
    from station.networks.catalogue import is_installed

    folder = models or models_folder()
    # A script is told only where it named a folder, which may be mistyped.
    worth_saying = always or models or os.environ.get("STATION_MODELS") or sys.stderr.isatty()
    if worth_saying and method in (None, METHODS[0]) and not is_installed(folder):
        say(f"Run `station models` first: they are not in {folder}. {WITHOUT_MODELS}")


def secret(what: str, *, confirm: bool = False) -> str:
    """Typed unseen, or a line of standard input. Other users could see an argument."""
    if sys.stdin.isatty():
        return str(click.prompt(what, hide_input=True, confirmation_prompt=confirm, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def operator_passphrase() -> str:
    """From `STATION_OPERATOR`, or typed. Standard input is left for an export's passphrase."""
    if given := os.environ.get("STATION_OPERATOR"):
        return given
    if not sys.stdin.isatty():
        raise LockedError("This needs the operator's passphrase: put it in STATION_OPERATOR.")
    return secret("Operator's passphrase")


def existing(where: dict[str, Any]) -> dict[str, Any]:
    """The shared options with the gallery named, so that an absent one is an error."""
    from station.app.storage import location_of

    return where | {"gallery": location_of(where["gallery"])}


def open_desk(
    gallery: Location | None, models: Path | None, method: str | None, *, create: bool = False
) -> "Desk":
    """The desk that the shared options name. A command that only reads creates no gallery."""
    from station.app.storage import open_gallery

    # Unlike `station.open`, this reads nobody into memory until a command searches.
    return station.Desk(
        open_gallery(gallery, create=create),
        models=models,
        method=method or METHODS[0],
        warn=say,
        ask=operator_passphrase,
    )


@contextmanager
def recognizing_desk(
    gallery: Location | None,
    models: Path | None,
    method: str | None,
    *,
    create: bool = False,
    probe: Sequence[Path] = (),
) -> Iterator["Desk"]:
    """`open_desk` for a command that recognizes, with a bar while templates are built.

    The networks that the files of `probe` need are loaded while the gallery opens.
    """
    from station.core.memory import keep_freed

    keep_freed()
    with ExitStack() as stack:
        with _uncollected():
            from station.app.preloading import preloaded

            early = preloaded(method or METHODS[0], models or models_folder(), probe)
            loaded = stack.enter_context(early) if probe else None
            desk = stack.enter_context(open_desk(gallery, models, method, create=create))
        with progress_bar() as progress:
            desk.models.engine(progress, loaded=loaded)
            is_first = not desk.engine(progress).watchlist().people
        advise_on_models(models, method, always=create and is_first)
        yield desk


@contextmanager
def _uncollected() -> Iterator[None]:
    """Spare the garbage collector the libraries' objects, as they load and at the exit."""
    atexit.register(gc.freeze)
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
