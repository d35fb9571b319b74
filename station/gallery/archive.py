"""Export a gallery to one passphrase-protected file, and merge such a file into a gallery."""

import time
from collections import Counter, deque
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from station.core.progress import Progress, silent
from station.gallery import export_file
from station.gallery.database import Database
from station.gallery.dossier import Outcome, absorb, add_attempts, attempts_of, gather
from station.gallery.files import replacing
from station.gallery.store import Gallery

_BATCH_SECONDS = 0.2
"""How long a restore keeps others waiting at a time. A commit for each person would be slow."""
_PAUSE_SECONDS = 0.02
"""Neither SQLite's lock nor Python's is fair: without a pause, nobody else would get a turn."""


@dataclass(frozen=True)
class Restored:
    """How many of an export's people came to each end."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0
    """They had been removed here, or merged into someone else."""


def export(
    gallery: Gallery,
    path: Path,
    passphrase: str,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
) -> int:
    """Write everything but the templates, and return the number of people."""
    title = f"The export {path}"
    with (
        replacing(path, overwrite=overwrite, spare=gallery.database.path) as draft,
        closing(export_file.create(draft, passphrase, title=title)) as file,
        file.transaction(),
    ):
        _write_people(gallery, file, progress)
        add_attempts(file, None, attempts_of(gallery.database, None))
        _copy_rows("tombstone", gallery.database, file)
        _copy_rows("setting", gallery.database, file)
        return int(file.value("SELECT count(*) FROM person"))


def restore(
    gallery: Gallery,
    path: Path,
    passphrase: str,
    *,
    bring_back_removed: bool = False,
    progress: Progress = silent,
) -> Restored:
    """Add to the gallery what the export has and it lacks. Nobody is ever removed.

    The whole file is checked before anything changes. If the work is stopped after that, each
    person is whole or absent, and restoring again finishes it.
    """
    database = gallery.database
    with closing(export_file.open_checked(path, passphrase)) as file, file.transaction(write=False):
        ids = file.column("SELECT id FROM person ORDER BY id")
        for done, person_id in enumerate(ids):
            progress("Checking the export", done, len(ids))
            export_file.check_person(file, person_id)

        outcomes = Counter[Outcome]()
        with gallery.transaction():
            # A desk in use keeps its own settings, even those that it left at their defaults.
            if not database.value("SELECT 1 FROM person LIMIT 1"):
                _copy_rows("setting", file, database)
            add_attempts(database, None, attempts_of(file, None))
        waiting = deque(ids)
        while waiting:
            progress("Restoring", outcomes.total(), len(ids))
            deadline = time.monotonic() + _BATCH_SECONDS
            with gallery.transaction():
                while waiting:
                    dossier = export_file.read(file, waiting.popleft())
                    outcomes[absorb(database, dossier, bring_back_removed=bring_back_removed)] += 1
                    if time.monotonic() >= deadline:
                        break
            if waiting:
                time.sleep(_PAUSE_SECONDS)
        # Last, since a merged or brought-back person's own samples may be among them.
        with gallery.transaction():
            _copy_rows("tombstone", file, database)
    progress("Restoring", len(ids), len(ids))
    return Restored(**{str(outcome): count for outcome, count in outcomes.items()})


def _write_people(gallery: Gallery, file: Database, progress: Progress) -> None:
    """The gallery stays in use meanwhile, so whoever changes is written again."""
    revision, pending = gallery.changes(0)
    while pending:
        for done, person_id in enumerate(sorted(pending)):
            progress("Exporting", done, len(pending))
            export_file.write(file, person_id, gather(gallery.database, person_id))
        progress("Exporting", len(pending), len(pending))
        revision, pending = gallery.changes(revision)


def _copy_rows(table: str, source: Database, target: Database) -> None:
    for row in source.rows(f"SELECT * FROM {table}"):
        target.run(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
