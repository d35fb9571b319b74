"""The attempts that were made at a desk, and what was decided."""

from collections.abc import Iterator
from pathlib import Path

from station.app.events.dispatch import Events
from station.app.preferences import desk_name
from station.core import wording
from station.core.csv_writer import Value, write_csv
from station.engine.result import Result
from station.gallery.files import replacing
from station.gallery.records import Attempt, Source
from station.gallery.store import Gallery

_HEADER = (
    *("time (UTC)", "decision", "reason", "method", "person ID", "name", "score", "disputed"),
    *("source", "desk"),
)


class History:
    """No picture, sound or template of an attempt is ever stored."""

    def __init__(self, gallery: Gallery, events: Events) -> None:
        self._gallery, self._events = gallery, events

    def record(self, result: Result, source: Source) -> int:
        """Add an attempt with its event, and return its ID."""
        with self._gallery.transaction():
            attempt_id = self._gallery.history.record(
                decision=result.decision,
                reason=result.reason,
                method=result.ranking.method.name,
                person_id=result.subject.id if result.subject else None,
                score=result.candidates[0].score if result.candidates else None,
                source=source,
                desk=desk_name(),
                live=result.live,
                digits=result.digits,
            )
            self._events.announce(attempt_id)
        return attempt_id

    def recent(self, limit: int = 1000) -> list[Attempt]:
        """The latest attempts, newest first."""
        return self._gallery.history.recent(limit)

    def dispute(self, attempt_id: int) -> None:
        """Mark a match as wrong: the operator says that it was not this person."""
        with self._gallery.transaction():
            self._gallery.history.dispute(attempt_id)
            self._events.announce_dispute(attempt_id)

    def write_csv(self, path: Path) -> None:
        """Write every attempt, oldest first, for a spreadsheet. The file is not encrypted."""
        with replacing(path, spare=self._gallery.database.path) as draft:
            write_csv(draft, self._rows())

    def _rows(self) -> Iterator[tuple[Value, ...]]:
        yield _HEADER
        for attempt in reversed(self.recent(-1)):
            yield (
                f"{attempt.at:%Y-%m-%d %H:%M:%S}",
                attempt.decision,
                wording.sentence(attempt.reason),
                attempt.method,
                attempt.person_id,
                attempt.name,
                None if attempt.score is None else round(attempt.score, 4),
                "yes" if attempt.disputed else "no",
                attempt.source,
                attempt.desk,
            )
