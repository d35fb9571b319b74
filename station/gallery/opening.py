"""Creating, opening and upgrading a gallery, in a folder or on a server."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Table
from sqlalchemy.schema import CreateIndex, CreateTable

from station.errors import GalleryError, MovedError, NoGalleryError
from station.gallery import counters, keys, tables
from station.gallery.database import Database
from station.gallery.files import replacing
from station.gallery.keys import DATABASE_NAME, Key, load_key, save_key
from station.gallery.location import Location, Server, Where, locate, title_of
from station.gallery.sealing import Cipher
from station.gallery.sqlcipher import ReadOnlyError, SqlCipher
from station.gallery.tables import FORMAT, metadata

if TYPE_CHECKING:
    from station.gallery.postgres import Postgres


def open_at(location: Location) -> tuple[Database, Key]:
    """The gallery there and its key. It is created if absent, and a file is upgraded if old."""
    return _open_on(location) if isinstance(location, Server) else _open_in(location)


def exists(location: Location) -> bool:
    """Whether a gallery is there, or was until it was moved."""
    if isinstance(location, Server):
        with closing(connect(location)) as database:
            return bool(database.table_names() & {tables.key_label.name, tables.moved.name})
    try:
        return (location / DATABASE_NAME).exists()
    except OSError as error:
        raise GalleryError(f"Cannot look into {location}: {error.strerror}.") from error


def recover(where: Where, recovery_key: str) -> None:
    """Give this machine the key of the gallery there, if `recovery_key` is that key."""
    if isinstance(location := locate(where), Path):
        keys.recover(location, recovery_key)
        return
    with closing(connect(location)) as database:
        if not (names := database.table_names()):
            raise NoGalleryError(f"There is no gallery at {location}.")
        label = _label_on(database, names)
    keys.adopt(recovery_key, label)


def connect(server: Server) -> "Postgres":
    """The database at `server`, whatever it holds."""
    try:
        from station.gallery.postgres import Postgres
    except ImportError as error:
        raise GalleryError(
            'A gallery on a server needs the PostgreSQL driver: pip install "psycopg[binary]", '
            "or install Station with its extra, postgres."
        ) from error
    return Postgres(server)


def tables_of(database: Database) -> list[Table]:
    """The tables of a gallery in this kind of database, each after those that it refers to."""
    extra = [] if database.is_trusted else tables.on_a_server.tables.values()
    return [*metadata.sorted_tables, *extra]


def create_tables(database: Database) -> None:
    """Make the tables of an empty gallery, in any kind of database. Needs a transaction."""
    for table in tables_of(database):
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


def _open_on(server: Server) -> tuple[Database, Key]:
    with ExitStack() as cleanup:
        database = cleanup.enter_context(closing(connect(server)))
        if not database.table_names():
            with database.unhurried():
                if not database.table_names():  # Another desk may have been first.
                    key = Key.random()
                    create_tables(database)
                    database.insert(tables.key_label, {"label": key.label})
                    save_key(key)
        key = keys.key_labelled(_label_on(database, database.table_names()), server)
        database.cipher = Cipher(key.secret)
        database.expect(key.label)
        cleanup.pop_all()
    return database, key


def _label_on(database: "Postgres", table_names: set[str]) -> str:
    _refuse_if_moved(database, table_names)
    if tables.key_label.name not in table_names:
        raise GalleryError(
            f"{database.title} cannot be created, since that database holds other tables: "
            "give it an empty one."
        )
    return database.label()


def _refuse_if_moved(database: Database, table_names: set[str]) -> None:
    if table_names == {tables.moved.name}:
        destination = database.value(tables.moved.select())
        raise MovedError(f"{database.title} has been moved to {destination}.")


def _open_in(folder: Path) -> tuple[Database, Key]:
    path, title = folder / DATABASE_NAME, title_of(folder)
    create_file(folder, Key.random(), create_tables)
    key = load_key(folder)
    with ExitStack() as cleanup:
        database = cleanup.enter_context(closing(SqlCipher(path, key.raw, title=title)))
        database.cipher = Cipher(key.secret)
        if database.format(FORMAT) < FORMAT:
            try:
                _upgrade(database)
            except ReadOnlyError:
                return _upgraded_copy(database), key
        _refuse_if_moved(database, database.table_names())
        cleanup.pop_all()
    return database, key


def create_file(folder: Path, key: Key, fill: Callable[[Database], None]) -> None:
    """Give `folder` a database under `key`, with what `fill` puts in, unless it has one."""
    path, title = folder / DATABASE_NAME, title_of(folder)
    try:
        if not path.exists():
            _create(path, title, key, fill)
    except OSError as error:
        raise GalleryError(f"{title} cannot be created: {error.strerror}.") from error


def _create(path: Path, title: str, key: Key, fill: Callable[[Database], None]) -> None:
    """The key is saved before the file appears, and the file appears whole."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # An empty database is a lock that works on every system and dies with its process.
    with closing(SqlCipher(path.with_suffix(".lock"), title=title)) as lock, lock.transaction():
        if path.exists():
            return
        # The journal of a gallery that crashed and was then deleted would be played into this one.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        with replacing(path) as draft:
            with closing(SqlCipher(draft, key.raw, title=title)) as new:
                new.run("PRAGMA journal_mode = MEMORY")
                with new.transaction():
                    new.run(f"PRAGMA user_version = {FORMAT}")
                    fill(new)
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
