"""The tables of a gallery, and how its file is created and opened."""

from contextlib import closing
from pathlib import Path

from station.errors import GalleryError
from station.gallery import shelf
from station.gallery.database import Database
from station.gallery.files import replacing
from station.gallery.keys import DATABASE_NAME, Key, load_key, save_key

FORMAT = 1

_TABLES = f"""
    BEGIN;
    PRAGMA user_version = {FORMAT};
    {shelf.TABLES}
    CREATE TABLE person (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        uuid BLOB NOT NULL UNIQUE,
        slot INTEGER NOT NULL,
        bucket INTEGER NOT NULL,
        enrolled_at REAL NOT NULL,
        edited_at REAL NOT NULL,
        expires_at REAL
    ) STRICT;
    CREATE INDEX person_by_name ON person (bucket);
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
        slot INTEGER NOT NULL,
        size INTEGER NOT NULL,
        UNIQUE (person, uuid)
    ) STRICT;
    CREATE INDEX sample_by_person ON sample (person, modality);
    CREATE INDEX sample_by_take ON sample (take, person);
    CREATE TABLE template (
        recognizer TEXT NOT NULL,
        person INTEGER NOT NULL REFERENCES person ON DELETE CASCADE,
        layout TEXT NOT NULL,
        slot INTEGER NOT NULL,
        PRIMARY KEY (recognizer, person)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX template_by_person ON template (person);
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
    CREATE TABLE setting (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
    {shelf.erasing("erase_old_details", "UPDATE OF slot ON person")}
    {shelf.erasing("erase_details", "DELETE ON person")}
    {shelf.erasing("erase_sample", "DELETE ON sample")}
    {shelf.erasing("erase_template", "DELETE ON template")}
    CREATE TRIGGER bury_person AFTER DELETE ON person BEGIN
        INSERT INTO tombstone VALUES (old.uuid) ON CONFLICT DO NOTHING;
    END;
    CREATE TRIGGER bury_sample AFTER DELETE ON sample BEGIN
        INSERT INTO tombstone VALUES (old.uuid) ON CONFLICT DO NOTHING;
    END;
    COMMIT;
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
        # The journal of a gallery that crashed and was then deleted would be played into this one.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        key = Key.random()
        with replacing(path) as draft:
            with closing(Database(draft, key.raw, title=title)) as new:
                new.script(_TABLES)
            save_key(key)
