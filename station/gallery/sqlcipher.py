"""A database in an encrypted SQLite file, or in memory."""

from pathlib import Path

import numpy as np
import sqlcipher3
from sqlalchemy import StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from station.errors import GalleryError, MovedError
from station.gallery.database import BUSY, BUSY_PATIENCE, MOVED, Database
from station.gallery.tables import metadata

# The first one tries the key. The journal stays SQLite's default, which is deleted at each commit:
# a write-ahead log would keep the pages of removed people.
_PRAGMAS = """
    PRAGMA schema_version;
    PRAGMA secure_delete = ON;
    PRAGMA synchronous = FULL;
    PRAGMA temp_store = MEMORY;
    PRAGMA foreign_keys = ON;
    PRAGMA trusted_schema = OFF;
    PRAGMA cell_size_check = ON;
"""


class WrongKeyError(GalleryError):
    """The first page does not decrypt, which may also mean that the file is damaged."""


class ReadOnlyError(GalleryError):
    """The file or its folder may not be written."""


_DAMAGED = "is damaged; only an earlier copy or export can replace it"
_CAUSES = {
    sqlcipher3.SQLITE_BUSY: BUSY,
    sqlcipher3.SQLITE_CANTOPEN: "cannot be opened or written; check the folder's permissions",
    sqlcipher3.SQLITE_CORRUPT: _DAMAGED,
    sqlcipher3.SQLITE_FULL: "cannot be written: the disk is full",
    sqlcipher3.SQLITE_IOERR: "cannot be read or written: the disk is full, failing or unplugged",
    sqlcipher3.SQLITE_NOTADB: _DAMAGED,
    sqlcipher3.SQLITE_READONLY: "cannot be changed: it is read-only, or was moved while open",
}
_ERRORS = {
    sqlcipher3.SQLITE_CANTOPEN: ReadOnlyError,
    sqlcipher3.SQLITE_NOTADB: WrongKeyError,
    sqlcipher3.SQLITE_READONLY: ReadOnlyError,
}

# An ID often comes out of an array, and would be bound as bytes that match nobody.
for _integer in (np.int32, np.int64):
    sqlcipher3.register_adapter(_integer, int)


class SqlCipher(Database):
    """Opens `path` with `key`, or a database in memory for None. Messages start with `title`."""

    is_trusted = True

    def __init__(self, path: Path | None, key: str = "", *, title: str) -> None:
        self.path = path
        self._is_frozen = False
        engine = create_engine(
            "sqlite://",
            module=sqlcipher3.dbapi2,
            creator=lambda: self._connect(key),
            poolclass=StaticPool,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
        )
        super().__init__(engine, title)

    def script(self, statements: str) -> None:
        """Run SQL statements, each ended by a semicolon that is its only one."""
        for statement in statements.split(";")[:-1]:
            self.run(statement)

    def table_names(self) -> set[str]:
        return set(self.column("SELECT name FROM sqlite_schema WHERE type = 'table'"))

    def freeze(self) -> None:
        """Refuse every change from now on, as a read-only file does."""
        self.run("PRAGMA query_only = ON")
        self._is_frozen = True

    def format(self, newest: int) -> int:
        """The file's format number. One past `newest` raises `GalleryError`."""
        found = int(self.value("PRAGMA user_version"))
        if found > newest:
            raise GalleryError(
                f"{self.title} has format {found}, and this Station reads up to {newest}: "
                "install a newer Station."
            )
        return found

    def _connect(self, key: str) -> object:
        self._driver = driver = sqlcipher3.connect(
            str(self.path.absolute()) if self.path else ":memory:",
            timeout=BUSY_PATIENCE,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            if key:
                quoted = key.replace("'", "''")
                driver.execute("PRAGMA cipher_log_level = NONE")
                driver.execute(f"PRAGMA key = '{quoted}'")
                driver.execute("PRAGMA cipher_compatibility = 4")
            driver.executescript(_PRAGMAS)
        except BaseException:
            driver.close()
            raise
        return driver

    def _begin(self, *, write: bool) -> None:
        self.run("BEGIN IMMEDIATE" if write and not self._is_frozen else "BEGIN")

    def _in_transaction(self) -> bool:
        return not self.connection.closed and self._driver.in_transaction

    def _explain(self, error: DBAPIError) -> GalleryError:
        if str(error.orig).removeprefix("no such table: ") in metadata.tables:
            return MovedError(f"{self.title} {MOVED}.")
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        cause = _CAUSES.get(code, f"cannot be used: {str(error.orig).rstrip('.')}")
        return _ERRORS.get(code, GalleryError)(f"{self.title} {cause}.")
