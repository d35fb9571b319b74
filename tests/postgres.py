"""A PostgreSQL server of the tests' own, on loopback, and a relay that can cut desks off."""

import itertools
import os
import select
import shutil
import socket
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

PASSWORD = "s3cret-w0rd"
"""Of the user `guarded`. The user `station` needs none."""

_SETTINGS = """
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
shared_buffers = 32MB
"""
_QUICK = """
fsync = off
full_page_writes = off
autovacuum = off
"""


def programs():
    """The folder of PostgreSQL's programs: on the path, as conda-forge's are, or Debian's."""
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    return next((initdb.parent for initdb in [*on_path, *debian]), None)


class Postgres:
    """Runs within a `with` block. With `quick`, it does not wait for the disk."""

    def __init__(self, *, quick=True):
        # Not `mkdtemp`: on Windows, initdb gives up an administrator's rights and is then shut out.
        self.folder = Path(tempfile.gettempdir(), f"station-postgres-{uuid4().hex}")
        self.folder.mkdir()
        self._numbers = itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._run(
            "initdb",
            "-D",
            ".",
            "-U",
            "station",
            "-A",
            "trust",
            "--no-sync",
            "--no-locale",
            "-E",
            "UTF8",
        )
        with (self.folder / "postgresql.conf").open("a") as settings:
            settings.write(f"port = {self.port}{_SETTINGS}{_QUICK if quick else ''}")
        (self.folder / "pg_hba.conf").write_text(
            "host all guarded 127.0.0.1/32 scram-sha-256\nhost all station 127.0.0.1/32 trust\n"
        )

    def __enter__(self):
        self.start()
        self.sql("postgres", f"CREATE USER guarded SUPERUSER PASSWORD '{PASSWORD}'")
        return self

    def __exit__(self, *exception):
        with suppress(subprocess.CalledProcessError):
            self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        self._run("pg_ctl", "start", "-D", ".", "-l", "log", "-w")

    def stop(self, mode="immediate"):
        """By default as in a crash."""
        self._run("pg_ctl", "stop", "-D", ".", "-m", mode, "-w")

    def restart(self, mode="immediate"):
        self.stop(mode)
        self.start()

    def url(self, database):
        return f"postgresql://station@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The address of an empty database."""
        name = f"gallery{next(self._numbers)}"
        self.sql("postgres", f"CREATE DATABASE {name}")
        return self.url(name)

    def sql(self, database, statement):
        """Run a statement in the database of this name or address, and return any rows."""
        import psycopg

        url = database if "://" in database else self.url(database)
        with psycopg.connect(url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def dump(self, url):
        command = [programs() / "pg_dump", url]
        return subprocess.run(command, capture_output=True, check=True).stdout

    def _run(self, program, *arguments):
        command = [programs() / program, *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self._user, stdout=subprocess.DEVNULL, check=True
        )


class Relay:
    """Passes connections on to the server at `url`, within a `with` block. Desks use `self.url`."""

    def __init__(self, url):
        self._target = ("127.0.0.1", urlsplit(url).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self._target[1]}/", f":{self._listener.getsockname()[1]}/")
        self._state, self._last_words, self._peers = "open", None, {}
        self._lock = threading.RLock()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._enter("closed")
        self._thread.join()
        self._listener.close()

    def cut(self, after=None):
        """Close every connection, and each new one: now, or once a desk has sent `after`."""
        if after:
            self._last_words = after
        else:
            self._enter("cut")

    def silence(self):
        """Keep connections open, but pass nothing on."""
        self._state = "silent"

    def mend(self):
        self._enter("open")

    def _enter(self, state):
        with self._lock:
            self._state, self._last_words = state, None
            while self._peers:
                self._peers.popitem()[0].close()

    def _serve(self):
        while self._state != "closed":
            with suppress(OSError, ValueError, KeyError):  # Another thread closed a socket.
                for ready in select.select([self._listener, *self._peers], [], [], 0.05)[0]:
                    with self._lock:
                        self._accept() if ready is self._listener else self._pass_on(ready)

    def _accept(self):
        near = self._listener.accept()[0]
        if self._state == "cut":
            near.close()
            return
        far = socket.create_connection(self._target)
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._peers |= {near: far, far: near}

    def _pass_on(self, source):
        peer, data = self._peers[source], b""
        with suppress(ConnectionError):
            data = source.recv(65536)
        if not data:
            for end in (source, peer):
                self._peers.pop(end).close()
        elif self._state == "open":
            peer.sendall(data)
            if self._last_words and self._last_words in data:
                peer.recv(65536)  # The server has acted, and its answer is lost.
                self.cut()
