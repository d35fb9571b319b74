"""Creating, opening and upgrading the file of a gallery."""

from contextlib import ExitStack, closing
from pathlib import Path

from sqlalchemy.schema import CreateIndex, CreateTable

from station.errors import GalleryError
from station.gallery import counters
from station.gallery.database import Database
from station.gallery.files import replacing
from station.gallery.keys import DATABASE_NAME, Key, load_key, save_key
from station.gallery.sealing import Cipher
from station.gallery.sqlcipher import ReadOnlyError, SqlCipher
from station.gallery.tables import FORMAT, metadata


def create_tables(database: Database) -> None:
    """Make the tables of an empty gallery, in any kind of database. Needs a transaction."""
    for table in metadata.sorted_tables:
        database.run(CreateTable(table))
        for index in sorted(table.indexes, key=lambda index: str(index.name)):
            database.run(CreateIndex(index))
    counters.start(database)


def open_in_memory(title: str = "The temporary gallery") -> SqlCipher:
    """An empty gallery that has no file."""
    database = SqlCipher(None, title=title)
    database.cipher = Cipher(Key.random().secret)
    with database.transaction():
        create_tables(database)
    return database


def open_in(folder: Path) -> tuple[Database, Key]:
    """The gallery in `folder` and its key. It is created if absent, and upgraded if old."""
    path, title = folder / DATABASE_NAME, f"The gallery in {folder}"
    try:
        if not path.exists():
            _create(path, title)
    except OSError as error:
        raise GalleryError(f"{title} cannot be created: {error.strerror}.") from error
    key = load_key(folder)
    with ExitStack() as cleanup:
        database = cleanup.enter_context(closing(SqlCipher(path, key.raw, title=title)))
        database.cipher = Cipher(key.secret)
        if database.format(FORMAT) < FORMAT:
            try:
                _upgrade(database)
            except ReadOnlyError:
                return _upgraded_copy(database), key
        cleanup.pop_all()
    return database, key


def _create(path: Path, title: str) -> None:
    """The key is saved before the file appears, and the file appears whole."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # An empty database is a lock that works on every system and dies with its process.
    with closing(SqlCipher(path.with_suffix(".lock"), title=title)) as lock, lock.transaction():
        if path.exists():
            return
        # The journal of a gallery that crashed and was then deleted would be played into this one.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        key = Key.random()
        with replacing(path) as draft:
            with closing(SqlCipher(draft, key.raw, title=title)) as new:
                new.run("PRAGMA journal_mode = MEMORY")
                with new.transaction():
                    new.run(f"PRAGMA user_version = {FORMAT}")
                    create_tables(new)
            save_key(key)


def _upgrade(database: SqlCipher) -> None:
    """In place and in one transaction, so that a kill or a full disk leaves format 1 intact."""
    from station.gallery import migration

    with database.transaction():
        if database.format(FORMAT) < FORMAT:  # Another program may have been first.
            database.run(f"PRAGMA user_version = {FORMAT}")
            create_tables(database)
            migration.copy(database, database)
            migration.drop_old_tables(database)


def _upgraded_copy(old: SqlCipher) -> SqlCipher:
    """A read-only copy in memory, for a gallery that may not be written."""
    from station.gallery import migration

    new = open_in_memory(old.title)
    with old.transaction(write=False), new.transaction():
        migration.copy(old, new)
    new.path = old.path
    new.freeze()
    return new
