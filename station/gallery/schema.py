"""The tables of a gallery, and how its file is created and opened."""

from contextlib import closing
from pathlib import Path

from station.errors import GalleryError
from station.gallery.database import Database
from station.gallery.files import replacing
from station.gallery.keys import DATABASE_NAME, Key, load_key, save_key

FORMAT = 1

_TABLES = f"""
    PRAGMA user_version = {FORMAT};
    CREATE TABLE person (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uuid BLOB NOT NULL UNIQUE,
        name TEXT NOT NULL,
        folded TEXT NOT NULL,
        reference TEXT NOT NULL,
        notes TEXT NOT NULL,
        enrolled_at REAL NOT NULL,
        edited_at REAL NOT NULL,
        expires_at REAL
    ) STRICT;
    CREATE INDEX person_by_name ON person (folded);
    CREATE TABLE consent (
        person INTEGER PRIMARY KEY REFERENCES person ON DELETE CASCADE,
        text TEXT NOT NULL,
        given_at REAL NOT NULL
    ) STRICT;
    CREATE TABLE sample (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uuid BLOB NOT NULL,
        person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
        modality TEXT NOT NULL,
        quality REAL NOT NULL,
        take TEXT NOT NULL,
        added_at REAL NOT NULL,
        content BLOB NOT NULL
    ) STRICT;
    CREATE INDEX sample_by_person ON sample (person, modality);
    CREATE INDEX sample_by_take ON sample (take, person);
    CREATE TABLE template (
        recognizer TEXT NOT NULL,
        person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
        layout TEXT NOT NULL,
        content BLOB NOT NULL,
        UNIQUE (person, recognizer)
    ) STRICT;
    CREATE TABLE attempt (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uuid BLOB NOT NULL UNIQUE,
        at REAL NOT NULL,
        decision TEXT NOT NULL,
        reason TEXT NOT NULL,
        method TEXT NOT NULL,
        person INTEGER REFERENCES person ON DELETE CASCADE,
        score REAL,
        disputed INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE INDEX attempt_by_person ON attempt (person);
    CREATE INDEX attempt_by_time ON attempt (at);
    CREATE TABLE change (
        revision INTEGER PRIMARY KEY AUTOINCREMENT,
        person INTEGER NOT NULL UNIQUE
    ) STRICT;
    CREATE TABLE tombstone (uuid BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;
    CREATE TABLE setting (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT
"""


def open_in_memory() -> Database:
    database = Database(None, title="The temporary gallery")
    database.script(_TABLES)
    return database


def open_in(folder: Path) -> tuple[Database, Key]:
    """The gallery in `folder`, created if there is none."""
    path, title = folder / DATABASE_NAME, f"The gallery in {folder}"
    try:
        if not path.exists():
            _create(path, title)
    except OSError as error:
        raise GalleryError(f"{title} cannot be created: {error.strerror}.") from error
    key = load_key(folder)
    database = Database(path, key.raw, title=title)
    check_format(database, FORMAT)
    return database, key


def check_format(database: Database, newest: int) -> None:
    found = database.value("PRAGMA user_version")
    if found > newest:
        database.close()
        raise GalleryError(
            f"{database.title} has format {found}, and this Station reads up to {newest}: "
            "install a newer Station."
        )


def _create(path: Path, title: str) -> None:
    """The key is saved before the file appears, and the file appears whole."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # An empty database is a lock that works on every system and dies with its process.
    with closing(Database(path.with_suffix(".lock"), title=title)) as lock, lock.transaction():
        if path.exists():
            return
        key = Key.random()
        with replacing(path) as draft:
            with closing(Database(draft, key.raw, title=title)) as new, new.transaction():
                new.script(_TABLES)
            save_key(key)
