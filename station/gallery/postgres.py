"""A database on a PostgreSQL server, which is trusted with nothing that it could read or forge."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from sqlalchemy import NullPool, Table, create_engine
from sqlalchemy.exc import DBAPIError

from station.errors import GalleryError, MovedError, OutOfReachError
from station.gallery import libpq
from station.gallery.database import BUSY, BUSY_PATIENCE, MOVED, Database, Statement
from station.gallery.location import Server, title_of
from station.gallery.tables import FORMAT

# A desk that froze or was unplugged while writing is cut off before the others give up waiting.
# A wait for a lock is broken into parts, so that it can be told from silence.
_SESSION = """
    SET idle_in_transaction_session_timeout = '15s';
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 4;
    SET lock_timeout = '2s';
    SET extra_float_digits = 3;
    SET jit = off
"""
_NO_IDLE_LIMIT = "SET LOCAL idle_in_transaction_session_timeout = 0"
_BEGIN_READING = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {_NO_IDLE_LIMIT}"
# A writer holds the lock until it commits, and so sees all that the writer before it did.
_BEGIN_WRITING = (
    f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({int.from_bytes(b'STN')})"
)
_FORMAT = "SELECT value FROM counters WHERE name = 'format'"
_LABEL = "SELECT label FROM key_label"
_IDENTITY = f"SELECT ({_FORMAT}), ({_LABEL})"

_RESPITE = 0.5
"""Seconds for which calls fail at once after a long wait in vain. Otherwise each of the threads
that were queueing meanwhile would wait as long again, one after another."""
_MANY_ROWS = 50


class _BusyError(GalleryError):
    """Another desk holds a lock."""


class Postgres(Database):
    """Connects to `server`. If the connection is lost, the next transaction makes a new one."""

    is_trusted = False

    def __init__(self, server: Server) -> None:
        self._server = server
        self._label: str | None = None
        self._is_closed = False
        self._resting_until = 0.0
        engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            use_native_hstore=False,
            hide_parameters=True,
        )
        super().__init__(engine, title_of(server))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._disconnect()

    def table_names(self) -> set[str]:
        return set(self.column("SELECT tablename FROM pg_tables WHERE schemaname = current_schema"))

    def label(self) -> str:
        """The label of the gallery's key. Raises `GalleryError` if it has another format."""
        self._check_format(self.value(_FORMAT))
        return str(self.value(_LABEL))

    def expect(self, label: str) -> None:
        """From now on refuse the database if it has another format, or holds another gallery."""
        self._label = label

    def now(self) -> float:
        return float(self.value("SELECT extract(epoch FROM clock_timestamp())"))

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        with self.transaction(), self._driver.patiently():
            self.run(f"{_NO_IDLE_LIMIT}; SET LOCAL lock_timeout = '{BUSY_PATIENCE:.0f}s'")
            yield

    def insert(self, table: Table, /, *rows: Mapping[str, object]) -> None:
        """Many rows go by COPY, which is several times as fast."""
        if len(rows) < _MANY_ROWS:
            return super().insert(table, *rows)
        columns = ", ".join(f'"{name}"' for name in rows[0])
        try:
            with (
                self.transaction(),
                self._driver.cursor().copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy,
            ):
                for row in rows:
                    copy.write_row([row[name] for name in rows[0]])
        except psycopg.Error as error:
            raise self._explain(DBAPIError(None, None, error)) from None

    def _connect(self) -> libpq.Connection:
        self._driver = libpq.connect(self._server)
        self._driver.execute(_SESSION)
        return self._driver

    def _disconnect(self) -> None:
        self._driver.close()
        if not self.connection.closed:
            self.connection.invalidate()
            self.connection.close()

    def _reconnect(self) -> None:
        self._disconnect()
        self.connection = self.connection.engine.connect()
        try:
            self._check_identity()
        except GalleryError:
            self._disconnect()
            raise

    def _execute(self, statement: Statement, values: Any) -> Any:
        if self._is_closed:
            raise GalleryError(f"{self.title} is closed.")
        if (start := time.monotonic()) < self._resting_until:
            raise OutOfReachError(f"{self.title} is out of reach: it does not answer.")
        try:
            return self._execute_connected(statement, values)
        finally:
            if self._driver.closed and time.monotonic() - start > libpq.PATIENCE / 2:
                self._resting_until = time.monotonic() + _RESPITE

    def _execute_connected(self, statement: Statement, values: Any) -> Any:
        """Connect again first if need be, but never within a transaction."""
        status = self._driver.pgconn.transaction_status
        if status == TransactionStatus.INERROR and statement == "COMMIT":
            # PostgreSQL would roll back, and report no error.
            raise GalleryError(f"{self.title} was left as it was, since a write failed.")
        if self._driver.closed:
            if self._depth:
                raise OutOfReachError(f"{self.title} is out of reach: the connection was lost.")
            self._reconnect()
        try:
            return self._send(statement, values)
        except DBAPIError as error:
            if not self._driver.closed:
                raise
            if statement == "COMMIT" and self._is_writing:
                raise OutOfReachError(
                    f"{self.title} went out of reach while a change was being saved: it is stored "
                    "whole or not at all, so look before you make it again."
                ) from None
            # A server that restarted since the last statement may well be back by now. Outside a
            # transaction the store only reads and deletes, which can be done twice.
            if status != TransactionStatus.IDLE or isinstance(error.orig, libpq.SilenceError):
                raise
        self._reconnect()
        return self._send(statement, values)

    def _send(self, statement: Statement, values: Any) -> Any:
        is_lengthy = not isinstance(statement, str) and statement.get_execution_options().get(
            "is_lengthy"
        )
        with self._driver.patiently() if is_lengthy else nullcontext():
            return super()._execute(statement, values)

    def _begin(self, *, write: bool) -> None:
        self._is_writing, deadline = write, time.monotonic() + BUSY_PATIENCE
        while True:
            try:
                self.run(_BEGIN_WRITING if write else _BEGIN_READING)
                return self._check_identity()
            except BaseException as error:
                if self._in_transaction():
                    with suppress(GalleryError):
                        self.run("ROLLBACK")
                if not isinstance(error, _BusyError) or time.monotonic() > deadline:
                    raise

    def _check_identity(self) -> None:
        if self._label is None:
            return
        try:
            found, label = self._send(_IDENTITY, None).one()
        except DBAPIError as error:
            raise self._explain(error) from error
        self._check_format(found)
        if label != self._label:
            raise GalleryError(f"{self.title} has been replaced by another.")

    def _check_format(self, found: int | None) -> None:
        if found != FORMAT:
            raise GalleryError(
                f"{self.title} has format {found}, and this Station works with format {FORMAT}: "
                "install the same version of Station at every desk."
            )

    def _in_transaction(self) -> bool:
        status = self._driver.pgconn.transaction_status
        return status not in (TransactionStatus.IDLE, TransactionStatus.UNKNOWN)

    def _explain(self, error: DBAPIError) -> GalleryError:
        cause = str(error.orig).partition("\n")[0].rstrip(".")
        if self._driver.closed:
            cause = (
                cause if isinstance(error.orig, libpq.SilenceError) else "the connection was lost"
            )
            return OutOfReachError(f"{self.title} is out of reach: {cause}.")
        match error.orig:
            case psycopg.errors.LockNotAvailable():
                return _BusyError(f"{self.title} {BUSY}.")
            case psycopg.errors.UndefinedTable():
                return MovedError(f"{self.title} {MOVED}.")
            case psycopg.errors.DiskFull():
                return GalleryError(f"{self.title} cannot be written: the server's disk is full.")
        return GalleryError(f"{self.title} cannot be used: {cause}.")
