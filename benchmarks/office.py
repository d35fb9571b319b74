"""The front desk's work at a usual site, and at one ten times as large. Its people are generated.

Each job is done once at each size, in the order given, and finds the gallery as the last left it.
Their samples are specks, so backups and exports of real people take longer.
"""

import csv
import os
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import chdir
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import openpyxl
from click.testing import CliRunner

import station
from benchmarks.bench import LINEAR, Bench, Figure, cpu_seconds
from benchmarks.history import DAYS, fill
from benchmarks.scale import grow
from station import Desk, cli
from station.app.consent import give_consent
from station.app.events import event
from station.gallery.records import Person
from tests.receivers import WebServer

PEOPLE = 300
"""A usual site has so many enrolled, and as many again in each list that it imports."""
ATTEMPTS_EACH = 30
FLOOR = 0.05
"""Seconds. A job that is quicker than this at the usual size is too quick to give a ratio."""

YEAR_AGO = date.today() - timedelta(DAYS)
COMMANDS = (
    "people",
    "people --search zoe --only not-enrolled",
    "people --export people.csv",
    "history",
    "history --csv history.csv",
    f"history --summary --since {date.today() - timedelta(30)} --csv month.csv",
    f"history --summary --since {YEAR_AGO} --person 1",
    "check-in 1",
    "audit",
    "export export.station",
    "restore export.station --gallery restored",
    "import staff.csv --photos photos --dry-run",
    "import staff.csv",
    "import staff.csv --consent",
    "history --keep 180 --yes",
)
CALLS: dict[str, Callable[[Desk], object]] = {
    "send a backlog of an event a person": lambda desk: _send_backlog(desk),
    "backups.make": lambda desk: (desk.configure(backup_folder="."), desk.backups.make()),
    "import_people, xlsx": lambda desk: list(desk.import_people(desk.plan_import("staff.xlsx"))),
    "lookalikes": lambda desk: desk.lookalikes(1),
    "merge": lambda desk: desk.merge(1, 2, confirm=True),
    "set_passphrase": lambda desk: [desk.set_passphrase(new) for new in ("for timing only", None)],
    "people.remove_expired, a third of the enrolled": lambda desk: desk.people.remove_expired(),
    "people.set_active, a third": lambda desk: desk.people.set_active(_third(desk), False),
    "people.hold_consent, a third": lambda desk: desk.people.hold_consent(_third(desk)),
    "people.remove_all, a third": lambda desk: desk.people.remove_all(_third(desk)),
}


def office(bench: Bench) -> Iterator[Figure]:
    os.environ["STATION_PASSPHRASE"] = "for timing only"
    sites = [make_site(bench, PEOPLE * times) for times in (1, 10)]
    yield Figure(f"a usual site, with {PEOPLE * ATTEMPTS_EACH:,} attempts", PEOPLE, "people")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as process:
        usual, tenfold = process.map(_in_the_window, sites)
    for what, pause in usual.items():
        yield Figure(f"longest pause of the window: {what}", pause, "ms")
        yield Figure("  at ten times the site", tenfold[what], "ms", at_most=200)
    usual, tenfold = (list(_jobs(site)) for site in sites)
    for (what, seconds, _), (_, more, waited) in zip(usual, tenfold, strict=True):
        yield Figure(what, seconds, "s CPU")
        limit = round(LINEAR * max(seconds, FLOOR), 2)
        yield Figure("  at ten times the site", more, "s CPU", at_most=limit)
        if waited is not None:
            yield Figure("  a visitor's longest wait for the gallery", waited, "s", at_most=0.5)


def _in_the_window(site: Path) -> dict[str, float]:
    from benchmarks.office_window import longest_pauses  # Only that process loads Qt.

    return dict(longest_pauses(site))


def _jobs(site: Path) -> Iterator[tuple[str, float, float | None]]:
    """Each job, its CPU seconds, and for a call the longest that it kept another thread waiting."""
    with chdir(site):
        for command in COMMANDS:
            yield f"station {command}", cpu_seconds(partial(_run, command)), None
        with station.open("gallery") as desk, ThreadPoolExecutor(1) as operator:
            desk.models.warm_up()
            for what, call in CALLS.items():
                job, waits = operator.submit(cpu_seconds, partial(call, desk)), [0.0]
                while not wait([job], 0.05).done:
                    start = time.perf_counter()
                    desk.people.find(1)
                    waits.append(time.perf_counter() - start)
                yield what, job.result(), max(waits)


def _third(desk: Desk) -> list[Person]:
    return list(desk.people)[1::3]


def make_site(bench: Bench, people: int) -> Path:
    """A folder with a gallery and its history, two staff lists, and photos that fit nobody."""
    site = bench.scratch / f"site-{people}"
    for person in sorted((bench.corpora / "wild" / "enroll").iterdir())[:2]:
        shutil.copytree(person, site / "real" / person.name)
    with station.open(site / "gallery") as desk:
        list(desk.import_people(desk.plan_import(site / "real")))
        grow(site / "gallery", bench.models, people)
        fill(gallery := desk.engine().gallery, people * ATTEMPTS_EACH)
        ended = replace(give_consent("Yes.", 1), expires_at=datetime.now(UTC))
        with gallery.transaction():
            for id in range(3, people + 1, 3):
                gallery.renew(id, ended)
            for _ in range(people):
                gallery.outbox.add("webhook", event.of_test())
    header = ("First name", "Last name", "Staff ID")
    with (site / "staff.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *(("Zoë", f"C{n}", f"C{n}") for n in range(people))])
    book = openpyxl.Workbook()
    for row in [header, *(("Zoë", f"X{n}", f"X{n}") for n in range(people))]:
        book.active.append(row)
    book.save(site / "staff.xlsx")
    (site / "photos").mkdir()
    for number in range(people):  # `growth` times the reading of photos; this, finding whose.
        (site / "photos" / f"C{number}.jpg").write_text(f"No picture {number}")
    return site


def _run(command: str) -> None:
    """In this process, so that the time to start hides nothing."""
    name, *rest = command.split()
    ran = CliRunner().invoke(cli.station, [name, "--gallery", "gallery", *rest])
    if ran.exit_code:
        raise SystemExit(f"station {command}: {ran.exception}")


def _send_backlog(desk: Desk) -> None:
    """The time includes the receiver's."""
    with WebServer() as server:
        desk.configure(webhook=server.url)
        desk.events.start()
        if waiting := desk.events.flush():
            raise SystemExit(f"{waiting} events were not sent.")
        desk.configure(webhook="")
