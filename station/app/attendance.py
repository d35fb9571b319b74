"""Who came on a day, and who did not. Days are those of this computer's time zone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from station.core.csv_writer import Value
from station.errors import GalleryError
from station.gallery.codec import to_time
from station.gallery.listing import Row, Selection
from station.gallery.names import searchable
from station.gallery.records import Person, Source
from station.gallery.store import Gallery

CSV_HEADER = (
    *("date", "person ID", "name", "reference", "came"),
    *("first seen", "last seen", "arrivals", "by hand"),
)
_DAYS = date(1970, 1, 3), date(2999, 12, 31)
"""Windows knows local time only between these."""


@dataclass(frozen=True)
class Attendance:
    """One person's arrivals on one day."""

    day: date
    person: Person
    first_seen: datetime | None
    """None if they did not come."""
    last_seen: datetime | None
    arrivals: int
    by_hand: int
    """How many of the arrivals rest on the operator's word."""

    def to_dict(self) -> dict[str, Any]:
        """As `station history --summary --json` prints it."""
        return {
            "date": self.day.isoformat(),
            "subject": self.person.name,
            "subject_id": self.person.id,
            "reference": self.person.reference or None,
            "first_seen": self.first_seen and self.first_seen.isoformat(),
            "last_seen": self.last_seen and self.last_seen.isoformat(),
            "arrivals": self.arrivals,
            "by_hand": self.by_hand,
        }

    def to_row(self) -> tuple[Value, ...]:
        """The cells under `CSV_HEADER`, in local time."""
        times = (self.first_seen, self.last_seen)
        return (
            *(self.day.isoformat(), self.person.id, self.person.name, self.person.reference),
            "yes" if self.arrivals else "no",
            *(f"{seen.astimezone():%H:%M:%S}" if seen else None for seen in times),
            *(self.arrivals, self.by_hand),
        )


def period(since: date | None, until: date | None) -> tuple[float, float]:
    """From the start of the day `since` to the end of the day `until`, in seconds since 1970."""
    if since and until and since > until:
        raise GalleryError(f"The first day, {since}, comes after the last, {until}.")
    return _midnight(since) if since else 0.0, _midnight(until, 1) if until else float("inf")


def attendance(
    gallery: Gallery, everyone: list[Person], since: date, until: date
) -> Iterator[Attendance]:
    """Each of `everyone` on each day up to today, by day and then by name.

    Someone who did not come is left out if they are inactive, or were not yet in the gallery.
    """
    # Days before the first attempt or enrollment have no lines, and there may be very many.
    attempts = gallery.history.rows(Selection(*period(since, until)))
    times = [*(to_time(row.at) for row in islice(attempts, 1)), *(p.enrolled_at for p in everyone)]
    since = max(since, min(times).astimezone().date() if times else until)
    everyone = sorted(everyone, key=lambda person: searchable(person.name))
    only = [everyone[0].id] if len(everyone) == 1 else None  # Then the index finds their rows.
    for number in range(since.toordinal(), min(until, date.today()).toordinal() + 1):
        start, end = period(day := date.fromordinal(number), day)
        seen: dict[int | None, list[Row]] = {}
        for row in gallery.history.rows(Selection(start, end, only, arrivals_only=True)):
            seen.setdefault(row.person, []).append(row)
        for person in everyone:
            if rows := seen.get(person.id):
                first, last = to_time(rows[0].at), to_time(rows[-1].at)
                by_hand = sum(row.source == Source.BY_HAND for row in rows)
                yield Attendance(day, person, first, last, len(rows), by_hand)
            elif person.active and person.enrolled_at.timestamp() < end:
                yield Attendance(day, person, None, None, 0, 0)


def _midnight(day: date, days_later: int = 0) -> float:
    """A day is not always 24 hours long, so its end is found as the next day's start."""
    known = date.fromordinal(min(max(day.toordinal(), _DAYS[0].toordinal()), _DAYS[1].toordinal()))
    return datetime.combine(known + timedelta(days_later), time()).timestamp()
