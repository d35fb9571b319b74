"""`station identify` and `station verify`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from station.cli.common import (
    NO_MATCH,
    PATH,
    iris_option,
    label,
    open_station,
    progress_bar,
    say,
    shared_options,
    show,
)
from station.core import wording
from station.core.reasons import Code, Reason
from station.errors import GalleryError, MediaError

if TYPE_CHECKING:
    from station.engine.probe import Probe
    from station.engine.result import Result
    from station.engine.station import Station
    from station.media.takes import TakeFiles


@click.command()
@click.argument("files", type=PATH, nargs=-1)
@iris_option
@click.option("--each", type=PATH, metavar="DIR", help="Every take below DIR, a line each.")
@shared_options
def identify(
    files: tuple[Path, ...],
    irises: tuple[Path, ...],
    each: Path | None,
    as_json: bool,
    **where: Any,
) -> None:
    """Say who is in the files, which are one probe."""
    if bool(each) == bool(files or irises):
        raise click.UsageError("Give files, or --each DIR.")
    with open_station(**where) as station:
        if each:
            _identify_each(station, each, as_json=as_json)
        else:
            _conclude(station, station.identify(_probe(station, files, irises)), as_json=as_json)


@click.command()
@click.argument("name")
@click.argument("files", type=PATH, nargs=-1)
@iris_option
@shared_options
def verify(
    name: str, files: tuple[Path, ...], irises: tuple[Path, ...], as_json: bool, **where: Any
) -> None:
    """Say whether the files are of the person NAME."""
    if not files and not irises:
        raise click.UsageError("Give at least one file.")
    with open_station(**where) as station:
        result = station.verify(station.gallery.find(name), _probe(station, files, irises))
        _conclude(station, result, as_json=as_json)


def _probe(station: "Station", files: tuple[Path, ...], irises: tuple[Path, ...]) -> "Probe":
    from station.media.files import read_take
    from station.media.takes import group_takes

    name = group_takes(files or irises)[0].name
    return station.method.probe(read_take(files, irises=irises, name=name))


def _identify_each(station: "Station", root: Path, *, as_json: bool) -> None:
    from station.core.biometrics import Modality
    from station.core.parallel import in_parallel
    from station.engine.probe import Presentation
    from station.media.takes import find_takes

    def probe(files: "TakeFiles") -> "Probe":
        try:
            return station.method.probe(files.read())
        except MediaError as error:
            say(str(error))
            unread = {Modality.FACE: Reason.of(Code.UNREADABLE, message=str(error))}
            return station.method.extract(Presentation(files.name, problems=unread))

    if not (takes := find_takes(root)):
        raise MediaError(f"{root} has no photos, recordings or videos in it.")
    with progress_bar() as progress:
        for done, result in enumerate(map(station.identify, in_parallel(probe, takes)), 1):
            progress("Identifying", done, len(takes))
            show(f"{result.presentation.name}: {_verdict(result)}", _data(result), as_json=as_json)


def _conclude(station: "Station", result: "Result", *, as_json: bool) -> None:
    show("\n".join([_verdict(result), *_table(result)]), _data(result), as_json=as_json)
    from station.gallery.records import Source

    try:
        station.record(result, Source.COMMAND)
    except GalleryError as error:
        say(f"The attempt was not added to the history. {error}")
    if not result.subject:
        raise click.exceptions.Exit(NO_MATCH)


def _verdict(result: "Result") -> str:
    said = f"match: {label(result.subject)}." if result.subject else f"{result.decision}:"
    return f"{said} {wording.sentence(result.reason)}".strip()


def _table(result: "Result") -> list[str]:
    lines = []
    for modality, sure in result.confidence.items():
        flaw = wording.adjective(sure.quality.flaw)
        lines.append(f"  {modality} confidence {sure.probability:.2f} {flaw}".rstrip())
    for place, candidate in enumerate(result.candidates[:5], 1):
        ranks = [f"{m} {s.score:.2f} (rank {s.rank})" for m, s in candidate.modalities.items()]
        standing = ", ".join(ranks) or "nothing to compare"
        row = f"  {place}. {candidate.score:6.2f}  {label(candidate.person)}  {standing}"
        lines.append(row + "  tied" * candidate.tied)
    return lines


def _data(result: "Result") -> dict[str, Any]:
    return {
        "probe": result.presentation.name,
        "decision": result.decision,
        "subject": result.subject.name if result.subject else None,
        "subject_id": result.subject.id if result.subject else None,
        "reason": wording.sentence(result.reason),
        "reason_code": result.reason.code if result.reason else None,
        "live": result.presentation.live,
        "confidence": {m: round(sure.probability, 4) for m, sure in result.confidence.items()},
        "quality": {m: round(q.value, 3) for m, q in result.presentation.qualities.items()},
        "threshold": round(result.ranking.boundary.threshold, 4),
        "candidates": [
            {
                "subject": candidate.person.name,
                "subject_id": candidate.person.id,
                "score": round(candidate.score, 4),
                "tied": candidate.tied,
                "modalities": {
                    modality: {"rank": standing.rank, "score": round(standing.score, 4)}
                    for modality, standing in candidate.modalities.items()
                },
            }
            for candidate in result.candidates
        ],
    }
