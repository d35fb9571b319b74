"""One SQLAlchemy connection that threads share. The store reaches its tables only through it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from threading import RLock
from typing import Any, TypeVar

from sqlalchemy import Engine, Executable, Table, bindparam, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError

from station.errors import GalleryError
from station.gallery.sealing import Cipher

BUSY_PATIENCE = 20.0
"""Seconds to wait while another program writes."""
IDS_AT_ONCE = 10_000
"""The most IDs that one query lists."""
BUSY = "is busy in another program; try again when that has finished"
MOVED = "has been moved elsewhere, or deleted"

Query = TypeVar("Query", bound=Executable)
Statement = Executable | str
"""Plain SQL is only for what is particular to one kind of database."""


class Database(ABC):
    """Queries and transactions, whose failures are `GalleryError`s that start with `title`.

    A subclass connects to one kind of database. It must let in one writer at a time: the store
    relies on that to check a row and then change it, and to number changes in commit order.
    """

    path: Path | None = None
    """The database's file, if it has one."""
    cipher: Cipher
    """Set by whoever opens a gallery. An export has none."""
    is_trusted: bool
    """Whether it encrypts and authenticates its own pages under the gallery's key. Then templates
    and the columns of the history are not sealed again, which would slow the start and sorting."""

    def __init__(self, engine: Engine, title: str) -> None:
        """`engine` must be in autocommit mode, since transactions are begun explicitly."""
        self.title = title
        self._lock = RLock()
        self._depth = 0
        event.listen(engine, "handle_error", _stay_connected)
        try:
            self.connection = engine.connect()
        except DBAPIError as error:
            raise self._explain(error) from error

    @abstractmethod
    def _begin(self, *, write: bool) -> None:
        """Begin a transaction that sees one state. A writer first waits for any other writer."""

    @abstractmethod
    def _in_transaction(self) -> bool:
        """Whether the database itself has a transaction open."""

    @abstractmethod
    def _explain(self, error: DBAPIError) -> GalleryError:
        """The driver's failure in an operator's words."""

    @abstractmethod
    def table_names(self) -> set[str]:
        """The tables that it has now."""

    def now(self) -> float:
        """Seconds since 1970, by the one clock that all who use the database share."""
        return time.time()

    def unhurried(self) -> AbstractContextManager[None]:
        """A writing transaction that may take as long as it needs."""
        return self.transaction()

    def close(self) -> None:
        with self._lock:
            self.connection.close()
            self.connection.engine.dispose()

    def rows(self, statement: Statement, values: Any = None) -> list[Any]:
        """All rows of a query. `values` is a mapping, or a tuple for plain SQL."""
        with self.stream(statement, values) as rows:
            return list(rows.all())

    def tuples(self, statement: Statement, values: Any = None) -> list[tuple[Any, ...]]:
        """As `rows`, but straight from the driver, which is faster for very many."""
        with self.stream(statement, values) as result:
            try:
                return list(result.cursor.fetchall())
            except self.connection.dialect.loaded_dbapi.Error as error:
                raise DBAPIError(None, None, error) from error

    def column(self, statement: Statement, values: Any = None) -> list[Any]:
        """The first column of each row."""
        return [row[0] for row in self.rows(statement, values)]

    def value(self, statement: Statement, values: Any = None) -> Any:
        """The first column of the first row, or None."""
        with self.stream(statement, values) as rows:
            return rows.scalar()

    def run(self, statement: Statement, values: Any = None) -> int:
        """Run a statement, once for each item if `values` is a list. Returns the rows changed."""
        with self.stream(statement, values) as result:
            return int(result.rowcount)

    @contextmanager
    def stream(self, statement: Statement, values: Any = None) -> Iterator[Any]:
        """Yield SQLAlchemy's result, to read many rows one by one. Other threads wait meanwhile."""
        with self._lock:
            try:
                result = self._execute(statement, values)
                try:
                    yield result
                finally:
                    result.close()
            except DBAPIError as error:
                raise self._explain(error) from error

    def _execute(self, statement: Statement, values: Any) -> Any:
        if self.connection.closed:
            raise GalleryError(f"{self.title} is closed.")
        # After a disk failure SQLite drops the whole transaction by itself. A caller that
        # caught the failure must not go on to commit the rest piece by piece.
        if self._depth and not self._in_transaction():
            raise GalleryError(f"{self.title} was left as it was, since a write failed.")
        if isinstance(statement, str):
            return self.connection.exec_driver_sql(statement, values)
        return self.connection.execute(statement, values)

    def select(self, table: Table, /, **where: object) -> list[Any]:
        """The rows of `table` whose columns have the values in `where`."""
        return self.rows(_matching(table, "select", *where), _bound(where))

    def insert(self, table: Table, /, *rows: Mapping[str, object]) -> None:
        """Add rows, each given by column name."""
        if rows:
            self.run(_matching(table, "insert"), list(rows))

    def update(self, table: Table, where: Mapping[str, object], /, **values: object) -> int:
        """Set `values` in the rows that match `where`, and return how many those are."""
        return self.run(_matching(table, "update", *where), _bound(where) | values)

    def delete(self, table: Table, /, **where: object) -> int:
        """Delete the rows that match `where`, and return how many those were."""
        return self.run(_matching(table, "delete", *where), _bound(where))

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing, while other threads wait. An inner one that fails is undone alone."""
        with self._lock:
            if self._depth:
                self.run("SAVEPOINT part")
                commit, undo = "RELEASE part", ["ROLLBACK TO part", "RELEASE part"]
            else:
                self._begin(write=write)
                commit, undo = "COMMIT", ["ROLLBACK"]
            self._depth += 1
            try:
                yield
                self.run(commit)
            except BaseException:
                for statement in undo:
                    if self._in_transaction():
                        self.run(statement)
                raise
            finally:
                self._depth -= 1


def lengthy(query: Query) -> Query:
    """Mark a query over everyone, which a server may work on for a while before it answers."""
    return query.execution_options(is_lengthy=True)


@cache
def _matching(table: Table, verb: str, *columns: str) -> Executable:
    """Built once, since building a statement takes longer than running it."""
    statement = getattr(table, verb)()
    for name in columns:
        statement = statement.where(table.c[name] == bindparam(f"where_{name}"))
    built: Executable = statement
    return built


def _bound(where: Mapping[str, object]) -> dict[str, object]:
    return {f"where_{name}": value for name, value in where.items()}


def _stay_connected(context: ExceptionContext) -> None:
    """SQLAlchemy would drop the connection at Ctrl+C, and a temporary gallery with it."""
    if not isinstance(context.original_exception, Exception):
        context.is_disconnect = False
