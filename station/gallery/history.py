"""Attempts to be recognized, with their outcomes. No sample is kept, and no name is copied."""

import csv
import re
import time
from pathlib import Path
from uuid import uuid4

from station.errors import GalleryError
from station.gallery.codec import to_time
from station.gallery.database import Database, Row
from station.gallery.files import replacing
from station.gallery.names import Details
from station.gallery.records import Attempt

_HEADER = ("time (UTC)", "decision", "reason", "method", "person ID", "name", "score", "disputed")
# Where lists are separated by semicolons, a spreadsheet starts a new cell after one, quoted or not.
_FORMULA_START = re.compile(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])")


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(
        self, *, decision: str, reason: str, method: str, person_id: int | None, score: float | None
    ) -> int:
        """Returns the attempt's ID. A person who was removed a moment ago is left out of it."""
        with self._database.transaction():
            return self._database.insert(
                "attempt",
                uuid=uuid4().bytes,
                at=time.time(),
                decision=str(decision),
                reason=reason,
                method=method,
                person=self._database.value("SELECT id FROM person WHERE id = ?", person_id),
                score=None if score is None else float(score),
            )

    def dispute(self, attempt_id: int) -> None:
        """The operator says that it was not this person."""
        if not self._database.run("UPDATE attempt SET disputed = 1 WHERE id = ?", attempt_id):
            raise GalleryError(f"The history has no attempt {attempt_id}.")

    def recent(self, limit: int) -> list[Attempt]:
        """Newest first. A negative limit gives all."""
        rows = self._database.rows(
            """SELECT attempt.id, at, decision, reason, method, person, content, score, disputed
            FROM attempt LEFT JOIN person ON person.id = person LEFT JOIN shelf USING (slot)
            ORDER BY at DESC, attempt.id DESC LIMIT ?""",
            limit,
        )
        return list(map(_attempt, rows))

    def write_csv(self, path: Path) -> None:
        """Oldest first. The byte order mark tells Excel that the text is UTF-8."""
        with (
            replacing(path, spare=self._database.path) as draft,
            draft.open("w", encoding="utf-8-sig", newline="") as file,
        ):
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(_HEADER)
            writer.writerows(map(_cells, reversed(self.recent(-1))))


def _attempt(row: Row) -> Attempt:
    key, at, decision, reason, method, person_id, details, score, disputed = row
    name = Details.unpack(details)[0] if details else ""
    return Attempt(
        key, to_time(at), decision, reason, method, person_id, name, score, bool(disputed)
    )


def _cells(attempt: Attempt) -> tuple[object, ...]:
    return (
        f"{attempt.at:%Y-%m-%d %H:%M:%S}",
        _as_text(attempt.decision),
        _as_text(attempt.reason),
        _as_text(attempt.method),
        attempt.person_id,
        _as_text(attempt.name),
        None if attempt.score is None else round(attempt.score, 4),
        "yes" if attempt.disputed else "no",
    )


def _as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    return _FORMULA_START.sub(r"\1'", cell)
