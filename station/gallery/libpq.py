"""Connecting to PostgreSQL: with TLS beyond this computer, and never waiting for ever."""

import ipaddress
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psycopg
from psycopg import pq
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from station.errors import GalleryError, OutOfReachError
from station.gallery.location import MALFORMED, Server, title_of

T = TypeVar("T")

PATIENCE = 5.0
"""Seconds that a server may stay silent before it counts as out of reach."""

# libpq gives no code for a failure to connect. These words mean that waiting will not help.
_REFUSED = re.compile(
    "password|authentication|pg_hba|does not exist|permission denied for|not permitted"
    "|does not support SSL|certificate|invalid .*(value|port|option)|could not match"
)


class SilenceError(psycopg.OperationalError):
    """The server did not answer in time."""


class Connection(psycopg.Connection[Any]):
    """Closes when the server falls silent. TCP would not notice a server that has only frozen."""

    patience = PATIENCE

    @contextmanager
    def patiently(self) -> Iterator[None]:
        """Allow a longer silence, for work on whole tables."""
        usual, self.patience = self.patience, 6 * PATIENCE
        try:
            yield
        finally:
            self.patience = usual

    def wait(self, gen: PQGen[T], *more: Any, **named: Any) -> T:
        try:
            return super().wait(self._watched(gen), *more, **named)
        except TimeoutError:
            self.pgconn.finish()
            raise SilenceError(f"no answer in {self.patience:g} seconds") from None

    def _watched(self, gen: PQGen[T]) -> PQGen[T]:
        """psycopg resumes this when the socket is ready, and otherwise several times a second."""
        try:
            wanted, heard = next(gen), time.monotonic()
            while True:
                ready = yield wanted
                if not ready and time.monotonic() - heard > self.patience:
                    raise TimeoutError
                wanted = gen.send(ready)
                heard = time.monotonic() if ready else heard
        except StopIteration as end:
            result: T = end.value
            return result


def connect(server: Server) -> Connection:
    """A connection in autocommit mode. Raises `OutOfReachError` if trying later may help."""
    try:
        return Connection.connect(make_conninfo("", **options(server)), autocommit=True)
    except psycopg.Error as error:
        # The first line names the host and the cause. The driver's error is not chained, since it
        # holds the connection, and with that the password.
        cause = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:")
    cause = cause.strip(" .")
    if "does not support SSL" in cause:
        cause = (
            "the server does not offer TLS, which is required beyond this computer; "
            "turn it on there, or add ?sslmode=disable to do without"
        )
    if "no password supplied" in cause:
        cause = "the server asks for a password, and none was given"
    if "offer TLS" in cause or _REFUSED.search(cause):
        raise GalleryError(f"{title_of(server)} cannot be opened: {cause}.")
    raise OutOfReachError(f"{title_of(server)} is out of reach: {cause}.")


def options(server: Server) -> dict[str, str]:
    """The options to connect with: those of the address, and safer defaults than libpq's."""
    given, effective = _read_options(server)
    # psycopg looks up host names itself, and would not see those of a service.
    chosen = given | {
        key: effective[key] for key in ("host", "hostaddr", "port") if key in effective
    }
    # "prefer" is libpq's default. Like "allow", it lets the network choose to do without TLS.
    if effective.get("sslmode", "prefer") in ("prefer", "allow") and not _is_local(effective):
        chosen["sslmode"] = "require"
    defaults = {"connect_timeout": f"{PATIENCE:.0f}", "application_name": "station"}
    chosen |= {key: effective.get(key, value) for key, value in defaults.items()}
    return chosen | {"client_encoding": "UTF8"}


def _read_options(server: Server) -> tuple[dict[str, str], dict[str, str]]:
    """Those of the address; and all that hold, once libpq has read its variables and services."""
    given = None
    with suppress(psycopg.Error, UnicodeError):  # Its message would quote the address.
        given = {k: str(v) for k, v in conninfo_to_dict(server.shown, **server.secrets).items()}
    # libpq would stop reading the options at a null, before the one that requires TLS.
    if given is None or "\0" in "".join(server.secrets.values()):
        raise GalleryError(MALFORMED)
    # An impossible value stops libpq after it has gathered the options, and before it connects.
    unusable = make_conninfo("", **given | {"channel_binding": "?"})
    trial = pq.PGconn.connect_start(unusable.encode())
    try:
        if b"channel_binding" not in trial.error_message:
            cause = trial.error_message.decode(errors="replace").strip()
            raise GalleryError(f"{title_of(server)} cannot be opened: {cause}.")
        return given, {
            o.keyword.decode(): o.val.decode(errors="replace") for o in trial.info if o.val
        }
    finally:
        trial.finish()


def _is_local(effective: dict[str, str]) -> bool:
    """Whether every host is a socket file or a loopback address. `hostaddr` outranks `host`."""
    hosts, addresses = (effective.get(key, "").split(",") for key in ("host", "hostaddr"))
    return all(map(_is_local_host, addresses if all(addresses) else [*hosts, *addresses]))


def _is_local_host(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() in ("", "localhost") or host.startswith(("/", "@"))
