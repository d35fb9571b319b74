"""`station history`, `station check-in` and `station correct`."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from station.cli.common import (
    PATH,
    existing,
    label,
    open_desk,
    progress_bar,
    say,
    shared_options,
    show,
)
from station.errors import GalleryError, UnconfirmedError

if TYPE_CHECKING:
    from station import Desk
    from station.app.attendance import Attendance
    from station.gallery.records import Attempt

_SENDING_SECONDS = 5.0


def _day(text: str) -> date:
    if text.lower() in (named := ("today", "yesterday")):
        return date.today() - timedelta(named.index(text.lower()))
    with suppress(ValueError):
        return date.fromisoformat(text)
    raise ValueError(f"{text!r} is no date. Write it as 2027-01-31, today or yesterday.")


@click.command()
@click.option("--since", type=_day, metavar="DATE", help="The first day, such as 2027-01-31.")
@click.option("--until", type=_day, metavar="DATE", help="The last day, which is included.")
@click.option("--person", metavar="NAME", help="Only this person, by name, reference or ID.")
@click.option("--search", default="", metavar="WORDS", help="Part of a name or a reference.")
@click.option("--arrivals", is_flag=True, help="Only arrivals: no refusal, dispute or test.")
@click.option("--summary", is_flag=True, help="A line for each person and day [default: today].")
@click.option("--csv", "file", type=PATH, metavar="FILE", help="Write a spreadsheet instead.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
@click.option("--keep", type=int, metavar="DAYS", help="Set the retention instead; 0 keeps all.")
@click.option("--yes", is_flag=True, help="With --keep, erase older attempts without asking.")
@shared_options
def history(
    *,
    since: date | None,
    until: date | None,
    person: str | None,
    search: str,
    arrivals: bool,
    summary: bool,
    file: Path | None,
    overwrite: bool,
    keep: int | None,
    yes: bool,
    as_json: bool,
    **where: Any,
) -> None:
    """List the attempts, oldest first. Dates are in local time."""
    if keep is not None:
        if any([since, until, person is not None, search, arrivals, summary, file]):
            raise click.UsageError("--keep holds for the whole history, so give it by itself.")
        with open_desk(**existing(where)) as desk:
            _keep(desk, keep, yes, as_json)
        return
    if file and file.exists() and not overwrite:
        raise GalleryError(f"{file} exists already; add --overwrite to replace it.")
    with open_desk(**where) as desk:
        with suppress(GalleryError):  # A read-only gallery can still be read.
            desk.history.erase_expired()
        if summary:
            last = until or (date.today() if since else None)
            lines = desk.history.summary(since, last, person=person, text=search)
            lines = [line for line in lines if line.arrivals or not arrivals]
            if file:
                desk.history.write_summary(file, lines)
            for line in [] if file else lines:
                show(_attendance(line), line.to_dict(), as_json=as_json)
        else:
            found = desk.history.find(
                since=since, until=until, person=person, text=search, arrivals_only=arrivals
            )
            if file:
                desk.history.write_csv(file, found)
            else:
                _list(found, as_json)
    if file:
        show(f"written to {file}", {"path": str(file)}, as_json=as_json)


@click.command("check-in")
@click.argument("name")
@shared_options
def check_in(name: str, as_json: bool, **where: Any) -> None:
    """Record on your word that NAME is here now. The history marks it as by hand."""
    with open_desk(**existing(where)) as desk:
        _show(desk.history.check_in(name), as_json)
        _send_events(desk)


@click.command()
@click.argument("attempt", type=click.IntRange(1, 10**18))
@click.argument("name", required=False)
@click.option("--undo", is_flag=True, help="Let the match stand again.")
@shared_options
def correct(attempt: int, name: str | None, undo: bool, as_json: bool, **where: Any) -> None:
    """Mark a match as "not this person", or with NAME say who it was.

    ATTEMPT is the number that starts its line in `station history`.
    """
    if undo and name is not None:
        raise click.UsageError("Give NAME or --undo, but not both.")
    with open_desk(**existing(where)) as desk:
        if name is not None:
            desk.history.correct(attempt, name)
        elif undo:
            desk.history.undo_dispute(attempt)
        else:
            desk.history.dispute(attempt)
        for version in desk.history.versions(attempt):
            _show(version, as_json)
        _send_events(desk)


def _send_events(desk: "Desk") -> None:
    """No other program may be running, and closing the desk waits too briefly for a far server."""
    if waiting := desk.events.flush(_SENDING_SECONDS):
        say(f"Events that wait for the window or `station watch` to send them: {waiting:,}.")


def _keep(desk: "Desk", days: int, yes: bool, as_json: bool) -> None:
    try:
        if not yes:
            desk.history.require_harmless(days)
    except UnconfirmedError as error:
        if not sys.stdin.isatty():
            raise UnconfirmedError(f"{error} Add --yes to confirm.") from error
        click.confirm(f"{error} Go on?", abort=True, err=True)
    desk.guard.require()
    with progress_bar() as progress:
        erased = desk.history.keep_for(days, confirm=True, progress=progress)
    data = {"history_days": days, "erased": erased}
    show(f"history_days={days}; attempts erased: {erased:,}", data, as_json=as_json)


def _list(attempts: Iterable["Attempt"], as_json: bool) -> None:
    attempt = None
    for attempt in attempts:
        _show(attempt, as_json)
    if attempt is None:
        say("No attempts were found.")


def _show(attempt: "Attempt", as_json: bool) -> None:
    from station.app import history

    data = history.as_json(attempt)
    who = f"{attempt.name} (ID {attempt.person_id})" if attempt.name else data["reason"]
    source = (attempt.source or "no source").replace("_", " ")
    notes = [attempt.reference, source, attempt.desk, "correction" * bool(attempt.corrects)]
    outcome = "disputed" if attempt.disputed else attempt.decision
    when = f"{attempt.id:>6}  {attempt.at.astimezone():%Y-%m-%d %H:%M:%S}"
    show(f"{when}  {outcome:8}  {who}  [{', '.join(filter(None, notes))}]", data, as_json=as_json)


def _attendance(line: "Attendance") -> str:
    who = " ".join(filter(None, [label(line.person), line.person.reference]))
    if not line.first_seen or not line.last_seen:
        return f"{line.day}  {'did not come':20}  {who}"
    times = f"{line.first_seen.astimezone():%H:%M} to {line.last_seen.astimezone():%H:%M}"
    by_hand = f"  [{line.by_hand} by hand]" if line.by_hand else ""
    return f"{line.day}  {times} {line.arrivals:>4}x  {who}{by_hand}"
