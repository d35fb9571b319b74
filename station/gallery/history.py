"""Attempts to be recognized, with their outcomes. No sample is kept, and no name is copied."""

import csv
import time
from pathlib import Path
from uuid import uuid4

from station.errors import GalleryError
from station.gallery.codec import to_time
from station.gallery.database import Database
from station.gallery.files import replacing
from station.gallery.records import Attempt

_HEADER = ("time (UTC)", "decision", "reason", "method", "person ID", "name", "score", "disputed")
_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠")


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
            """SELECT attempt.id, at, decision, reason, method, person, coalesce(name, ''), score,
                disputed
            FROM attempt LEFT JOIN person ON person.id = person
            ORDER BY at DESC, attempt.id DESC LIMIT ?""",
            limit,
        )
        return [Attempt(row[0], to_time(row[1]), *row[2:8], bool(row[8])) for row in rows]

    def write_csv(self, path: Path) -> None:
        """Oldest first. The byte order mark tells Excel that the text is UTF-8."""
        try:
            with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as out:
                writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
                writer.writerow(_HEADER)
                writer.writerows(map(_cells, reversed(self.recent(-1))))
        except OSError as error:
            raise GalleryError(f"Cannot write {path}: {error.strerror}.") from error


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
    return f"'{cell}" if cell.startswith(_FORMULA_SIGNS) else cell
