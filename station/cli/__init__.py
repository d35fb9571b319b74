"""The command line. Commands import the engine only as they run, so that `--help` is instant."""

import io
import os
import re
import sys
from itertools import pairwise

import click

from station.app.logs import explain, start_log
from station.cli import (
    archive,
    calibrate,
    care,
    desks,
    enroll,
    evaluate,
    events,
    fuse,
    history,
    identify,
    kiosk,
    people,
    setup,
    watch,
    window,
)
from station.cli.common import ERROR, say
from station.core import plain_numba

_ADDRESS = re.compile(r"\w+://?\S*(@|password=)\S*")
"""Click quotes an argument that is out of place, and an address may hold a password."""
_SERVER = re.compile(r"\s*(?!--gallery=)([\w-]+=)?postgres(ql)?://", re.IGNORECASE)


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="station")
@window.window_options
@click.pass_context
def station(context: click.Context, /, **options: object) -> None:
    """Enroll people and recognize them by face, voice and iris. With no command, open the window.

    Exits with 0 for a match or finished work, 1 for no match, and 2 for an error.
    """
    if context.invoked_subcommand is None:
        context.invoke(window.open_window, **options)
    elif given := [name for name, value in options.items() if value is not None]:
        raise click.UsageError(f"Put --{given[0]} after `{context.invoked_subcommand}`.")


for command in (
    window.demo,
    kiosk.kiosk,
    enroll.enroll,
    enroll.import_,
    identify.identify,
    identify.verify,
    watch.watch,
    events.events,
    history.history,
    history.check_in,
    history.correct,
    people.people,
    people.edit,
    people.merge,
    people.remove,
    archive.export,
    archive.restore,
    archive.key,
    desks.move,
    desks.connect,
    desks.desk,
    care.backup,
    care.passphrase,
    care.audit,
    care.settings,
    evaluate.evaluate,
    calibrate.calibrate,
    fuse.fuse,
    setup.models,
    setup.doctor,
):
    station.add_command(command)


def _refuse_stray_address(arguments: list[str]) -> None:
    """Taken for a name or a file, a server's address would be stored or shown with its password."""
    if arguments[:1] not in ([desks.move.name], [desks.connect.name]):
        for before, argument in pairwise(["", *arguments]):
            if before != "--gallery" and _SERVER.match(argument):
                raise click.UsageError(
                    "A server's address goes after --gallery, `station move` or `station connect`."
                )


def main() -> None:
    # Work is spread over takes. A thread pool inside each small matrix product gets in the way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Only here: a program that imports `station` may want the real one.
    sys.modules.setdefault("numba", plain_numba)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a pipe or a file would get the code page, which lacks most scripts.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    start_log()
    try:
        _refuse_stray_address(sys.argv[1:])
        status = station.main(prog_name="station", standalone_mode=False)
    except click.ClickException as error:
        context = error.ctx if isinstance(error, click.UsageError) else None
        hint = f" See `{context.command_path} --help`." if context else ""
        say(_ADDRESS.sub("an address", error.format_message()) + hint)
        status = ERROR
    except SystemExit as stop:
        # Click and Rich answer a closed pipe with 1, which here would mean "no match".
        status = ERROR if stop.code else 0
    except click.Abort:
        say("Stopped.")
        status = ERROR
    except Exception as error:
        say(explain(error))
        status = ERROR
    sys.exit(status)
