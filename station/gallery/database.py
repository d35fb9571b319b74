"""One SQLCipher connection that threads share, and its failures in an operator's words."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
import sqlcipher3

from station.errors import GalleryError

Row = tuple[Any, ...]

BUSY_PATIENCE = 20.0
"""Seconds to wait while another process writes."""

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

_DAMAGED = "is damaged; only an earlier copy or export can replace it"
_CAUSES = {
    sqlcipher3.SQLITE_BUSY: "is busy in another program; try again when that has finished",
    sqlcipher3.SQLITE_CANTOPEN: "cannot be opened or written; check the folder's permissions",
    sqlcipher3.SQLITE_CORRUPT: _DAMAGED,
    sqlcipher3.SQLITE_FULL: "cannot be written: the disk is full",
    sqlcipher3.SQLITE_IOERR: "cannot be read or written: the disk is full, failing or unplugged",
    sqlcipher3.SQLITE_NOTADB: _DAMAGED,
    sqlcipher3.SQLITE_READONLY: "cannot be changed: it is read-only, or was moved while open",
}


# An ID often comes out of an array, and would be bound as bytes that match nobody.
for _integer in (np.int32, np.int64):
    sqlcipher3.register_adapter(_integer, int)


class WrongKeyError(GalleryError):
    """The first page does not decrypt, which may also mean that the file is damaged."""


class Database:
    def __init__(self, path: Path | None, key: str = "", *, title: str) -> None:
        """Open `path`, or a database in memory. Messages start with `title`."""
        self.path = path
        self.title = title
        self._lock = RLock()
        self._depth = 0
        with self._guarded():
            self.connection = sqlcipher3.connect(
                str(path.absolute()) if path else ":memory:",
                timeout=BUSY_PATIENCE,
                isolation_level=None,
                check_same_thread=False,
            )
        try:
            if key:
                quoted = key.replace("'", "''")
                self.run("PRAGMA cipher_log_level = NONE")
                self.run(f"PRAGMA key = '{quoted}'")
                self.run("PRAGMA cipher_compatibility = 4")
            self.script(_PRAGMAS)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self.connection.close()

    def rows(self, sql: str, *values: object) -> list[Row]:
        with self._guarded():
            rows: list[Row] = self.connection.execute(sql, values).fetchall()
            return rows

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, *values)), None)

    def run(self, sql: str, *values: object) -> int:
        """Returns the number of rows changed."""
        with self._guarded():
            return int(self.connection.execute(sql, values).rowcount)

    def insert(self, table: str, **columns: object) -> int:
        """Returns the new row's ID."""
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self._guarded():
            return int(self.connection.execute(sql, tuple(columns.values())).lastrowid)

    def script(self, statements: str) -> None:
        """Outside any transaction."""
        with self._guarded():
            self.connection.executescript(statements)

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing, while other threads wait. An inner one that fails is undone alone."""
        with self._lock:
            if self._depth:
                begin, commit = "SAVEPOINT part", "RELEASE part"
                undo = ["ROLLBACK TO part", commit]
            else:
                begin, commit = "BEGIN IMMEDIATE" if write else "BEGIN", "COMMIT"
                undo = ["ROLLBACK"]
            self.run(begin)
            self._depth += 1
            try:
                yield
                self.run(commit)
            except BaseException:
                for statement in undo:
                    if self.connection.in_transaction:
                        self.run(statement)
                raise
            finally:
                self._depth -= 1

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                # After a disk failure SQLite drops the whole transaction by itself. A caller that
                # caught the failure must not go on to commit the rest piece by piece.
                if self._depth and not self.connection.in_transaction:
                    raise GalleryError(f"{self.title} was left as it was, since a write failed.")
                yield
            except sqlcipher3.Error as error:
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                cause = _CAUSES.get(code, f"cannot be used: {str(error).rstrip('.')}")
                kind = WrongKeyError if code == sqlcipher3.SQLITE_NOTADB else GalleryError
                raise kind(f"{self.title} {cause}.") from error


def salt_of(path: Path) -> str:
    """The first 16 bytes of a database, in hexadecimal.

    SQLite has to read them. On POSIX, closing a file that we opened ourselves would release the
    locks of every connection that this process has to it.
    """
    try:
        with closing(sqlcipher3.connect(str(path.absolute()))) as connection:
            connection.execute("PRAGMA key = 'not used'")
            return str(connection.execute("PRAGMA cipher_salt").fetchone()[0])
    except sqlcipher3.Error as error:
        raise GalleryError(f"{path} cannot be opened; check its permissions.") from error


def listed(values: Iterable[int]) -> str:
    """IDs as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps([int(value) for value in values])
