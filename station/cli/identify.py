"""`station identify` and `station verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from station.cli.common import (
    NO_MATCH,
    PATH,
    iris_option,
    label,
    progress_bar,
    prompt_option,
    recognizing_desk,
    say,
    shared_options,
    show,
)
from station.core import wording

if TYPE_CHECKING:
    from station import Result


@click.command()
@click.argument("files", type=PATH, nargs=-1)
@iris_option
@prompt_option
@click.option("--each", type=PATH, metavar="DIR", help="Every take below DIR, a line each.")
@shared_options
def identify(
    files: tuple[Path, ...],
    irises: tuple[Path, ...],
    prompt: str,
    each: Path | None,
    as_json: bool,
    **where: Any,
) -> None:
    """Say who is in the files, which are one probe."""
    if bool(each) == bool(files or irises):
        raise click.UsageError("Give files, or --each DIR.")
    if each and prompt:
        raise click.UsageError("With --each, a take's prompt is in TAKE.prompt.txt beside it.")
    with recognizing_desk(**where, probe=[each] if each else files) as desk:
        if not each:
            _conclude(desk.identify(files, irises=irises, prompt=prompt), as_json=as_json)
            return
        with progress_bar() as progress:
            for result in desk.identify_each(each, progress=progress):
                for reason in result.presentation.unreadable:
                    say(str(reason.arguments["message"]))
                show_line(result, as_json=as_json)


@click.command()
@click.argument("name")
@click.argument("files", type=PATH, nargs=-1)
@iris_option
@prompt_option
@shared_options
def verify(
    name: str,
    files: tuple[Path, ...],
    irises: tuple[Path, ...],
    prompt: str,
    as_json: bool,
    **where: Any,
) -> None:
    """Say whether the files are of the person NAME."""
    if not files and not irises:
        raise click.UsageError("Give at least one file.")
    with recognizing_desk(**where, probe=files) as desk:
        _conclude(desk.verify(name, files, irises=irises, prompt=prompt), as_json=as_json)


def show_line(result: "Result", *, as_json: bool) -> None:
    """One result among many."""
    show(f"{result.presentation.name}: {verdict(result)}", result.to_dict(), as_json=as_json)


def _conclude(result: "Result", *, as_json: bool) -> None:
    show("\n".join([verdict(result), *_table(result)]), result.to_dict(), as_json=as_json)
    if not result.subject:
        raise click.exceptions.Exit(NO_MATCH)


def verdict(result: "Result") -> str:
    """The decision and its reason, in a line."""
    said = f"match: {label(result.subject)}." if result.subject else f"{result.decision}:"
    return f"{said} {wording.sentence(result.reason)}".strip()


def _table(result: "Result") -> list[str]:
    lines = []
    for modality, sure in result.confidence.items():
        flaw, figure = wording.adjective(sure.quality.flaw), f"confidence {sure.probability:.2f}"
        said = figure if sure.is_enrolled else "found, but not enrolled by the first candidate"
        lines.append(f"  {modality} {said} {flaw}".rstrip())
    for place, candidate in enumerate(result.candidates[:5], 1):
        ranks = [f"{m} {s.score:.2f} (rank {s.rank})" for m, s in candidate.modalities.items()]
        standing = ", ".join(ranks) or "nothing to compare"
        row = f"  {place}. {candidate.score:6.2f}  {label(candidate.person)}  {standing}"
        lines.append(row + "  tied" * candidate.tied)
    return lines
