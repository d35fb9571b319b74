"""Whether the history stays quick with a million attempts. The rows are generated."""

import os
import random
import time
from collections.abc import Callable, Iterator
from datetime import date
from itertools import islice
from typing import Any

from benchmarks.bench import Bench, Figure, cpu_seconds
from station.app.desk import Desk
from station.gallery import attempts
from station.gallery.attempts import EncodedAttempt
from station.gallery.store import Gallery

ATTEMPTS = int(os.environ.get("STATION_BENCHMARK_ATTEMPTS", 1_000_000))
PEOPLE, DAYS = 1000, 360
STRANGERS = 5
"""One attempt in so many names nobody."""
PAGE = 200
"""As many as the window reads at a time."""


def history(bench: Bench) -> Iterator[Figure]:
    gallery = Gallery.open(bench.scratch / "history")
    with gallery.transaction():
        for number in range(PEOPLE):
            gallery.add_person(f"Zoë {number}", [], reference=f"E{number:04}")
    fill(gallery, ATTEMPTS)
    with Desk(gallery) as desk:
        past = desk.history

        def page(**query: Any) -> Callable[[], object]:
            return lambda: list(islice(past.find(descending=True, **query), PAGE))

        long_ago = date.fromordinal(date.today().toordinal() - DAYS + 5)
        yield Figure(f"history of {PEOPLE:,} people over {DAYS} days", ATTEMPTS, "attempts")
        for what, work in {
            "first page, newest first": page(),
            "first page of a day long ago": page(since=long_ago, until=long_ago),
            "first page of one person": page(person=PEOPLE // 2),
            "first page of a search that fits 10 people": page(text="zoe e001"),
            "first page of a search that fits 100 people": page(text="zoe e00"),
            "first page by name": page(sort="person"),
            "first page of a day by score": page(since=long_ago, until=long_ago, sort="score"),
            "a day's summary": lambda: past.summary(long_ago),
            "latest arrivals": lambda: past.latest_arrivals(4),
            "has anything changed?": past.revision,
            "a check-in": lambda: past.check_in(1),
            "a correction": lambda: past.correct(ATTEMPTS // 2, 2),
        }.items():
            yield Figure(f"  {what}", 1000 * cpu_seconds(work), "ms", at_most=200)
        for what, work in {
            "first page of all time by score, which reads every row": page(sort="score"),
            "count what a retention of 30 days would erase": lambda: past.older_than(30),
            "write all as CSV": lambda: past.write_csv(bench.scratch / "history.csv"),
        }.items():
            yield Figure(f"  {what}", cpu_seconds(work), "s")


def fill(gallery: Gallery, count: int) -> None:
    """Add attempts in order of time, so that each person's lie scattered as at a real desk."""
    rng, now, database = random.Random(0), time.time(), gallery.database
    people = [person.id for person in gallery.people()]
    database.run("PRAGMA cache_size = -500000")
    with gallery.transaction():
        for start in range(0, count, attempts.AT_ONCE):
            rows = []
            for number in range(start, min(start + attempts.AT_ONCE, count)):
                at = now - DAYS * 86_400 * (1 - number / count)
                is_named = number % STRANGERS != 1
                attempt = EncodedAttempt(
                    *(rng.randbytes(16), at, "match" if is_named else "unknown", "standard"),
                    *(rng.uniform(5, 30), "walk_up", "front", True, True, False, 0.0, None, ""),
                )
                rows.append((rng.choice(people) if is_named else None, attempt))
            attempts.insert_all(database, rows)
    database.run("PRAGMA cache_size = -2000")  # SQLite's default.
    database.run("PRAGMA shrink_memory")
