"""Addresses, passwords, TLS, and a server that goes away."""

import logging
import os
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

from station.errors import GalleryError, OutOfReachError
from station.gallery.location import Server, locate
from station.gallery.store import Gallery
from tests.gallery.drawn import take
from tests.postgres import PASSWORD, Relay

libpq = pytest.importorskip("station.gallery.libpq", reason="needs psycopg", exc_type=ImportError)


@pytest.fixture(autouse=True)
def no_variables(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)


def refusal(where, kind=GalleryError):
    """All that a log would hold of the failure to open a gallery."""
    with pytest.raises(GalleryError) as caught:
        Gallery.open(where)
    assert caught.type is kind
    return "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("url", "shown", "password"),
    [
        ("postgresql://", "postgresql://", ""),
        (" postgres://u:p%40s:s?@h:5/d ", "postgresql://u@h:5/d", "p@s:s?"),
        (
            "postgresql://:pw@[::1]:5,h/d?sslmode=disable",
            "postgresql://[::1]:5,h/d?sslmode=disable",
            "pw",
        ),
        (
            "postgresql:///d?host=/run&pass%77ord=a@b&sslpassword=c",
            "postgresql:///d?host=/run",
            "a@b",
        ),
    ],
)
def test_an_address_prints_without_its_password(url, shown, password):
    server = locate(url)
    assert (str(server), server.password, locate(shown)) == (shown, password, server)
    assert repr(server) == f"Server(shown={shown!r})"
    assert libpq.options(server).get("password", "") == password


@pytest.mark.parametrize(
    "mistyped",
    [
        "postgresql://u:hush@hush@localhost/d",
        "postgresql://u:hush/hush@localhost/d",
        "postgresql://u:12/hush@localhost/d",
        "postgresql://u:hush/d",
        "postgresql:///d?password=a&hush",
        "postgresql://u:hush@localhost/d?colour=blue",
        "postgresql://u:hush@localhost/%zz",
        "postgresql+psycopg://u:hush@localhost/d",
        "postgresql://u:hush%00@localhost/d",
        "postgress://u:hush@localhost/d",
        "host=localhost password=hush",
        Path("mysql://u:hush@localhost/d"),
        Path("postgresql://u:hush@localhost/d"),
    ],
)
def test_a_mistyped_address_is_not_quoted_and_becomes_no_folder(mistyped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    logged = refusal(mistyped)
    assert "is written postgresql://" in logged
    assert "hush" not in logged
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("rest", "variables", "mode"),
    [
        ("/d", {}, None),
        ("localhost,127.0.0.2,[::1]/d", {}, None),
        ("/d?host=/run/postgresql", {}, None),
        ("far.example/d?hostaddr=127.0.0.1", {}, None),
        ("localhost/d", {"PGHOST": "far.example"}, None),
        ("/d?service=near", {"PGHOST": "far.example"}, None),
        ("far.example/d", {}, "require"),
        ("localhost.far.example/d", {}, "require"),
        ("localhost,far.example/d", {}, "require"),
        ("localhost/d?host=far.example", {}, "require"),
        ("localhost/d?hostaddr=192.0.2.1", {}, "require"),
        ("localhost,far.example/d?hostaddr=127.0.0.1,", {}, "require"),
        ("/d", {"PGHOST": "far.example"}, "require"),
        ("localhost/d", {"PGHOSTADDR": "192.0.2.1"}, "require"),
        ("/d?service=far", {}, "require"),
        ("/d", {"PGSERVICE": "far"}, "require"),
        ("far.example/d?sslmode=allow", {}, "require"),
        # What the operator chose is left to libpq.
        ("/d?service=strict", {}, None),
        ("far.example/d", {"PGSSLMODE": "verify-full"}, None),
        ("far.example/d?sslmode=disable", {}, "disable"),
    ],
)
def test_tls_is_required_beyond_loopback(rest, variables, mode, tmp_path, monkeypatch):
    """Only the options are worked out: nothing is looked up, and nothing is connected to."""
    services = "[near]\nhost=::1\n[far]\nhost=far.example\n[strict]\nhost=x\nsslmode=verify-full\n"
    (tmp_path / "services").write_text(services)
    for name, value in {"PGSERVICEFILE": str(tmp_path / "services"), **variables}.items():
        monkeypatch.setenv(name, value)
    assert libpq.options(Server.parse(f"postgresql://{rest}")).get("sslmode") == mode


def test_a_server_without_tls_is_refused_beyond_loopback(served, monkeypatch):
    monkeypatch.setattr(libpq, "_is_local_host", lambda host: False)
    assert "does not offer TLS" in refusal(served)
    Gallery.open(f"{served}?sslmode=disable").close()


@pytest.mark.parametrize("text", ["postgres", "postgresql/a@b", r"C:\Users\a@b", "C://x", "10:30"])
def test_any_other_text_is_a_folder(text):
    assert locate(text) == Path(text)


def test_a_password_comes_from_libpqs_places_and_is_never_shown(
    served, tmp_path, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG, "psycopg")
    url, wrong = served.replace("station@", "guarded@"), PASSWORD[::-1]
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))
    assert "asks for a password" in refusal(url)
    logged = refusal(url.replace("@", f":{wrong}@"))
    assert "password authentication failed" in logged
    logged += refusal(url.replace("@", f":{PASSWORD}@") + "x")
    assert "does not exist" in logged
    with Gallery.open(f"{url}?password={PASSWORD}") as gallery:
        logged += f"{gallery.location!r} {gallery.database.title} {caplog.text}"
    assert PASSWORD not in logged
    assert wrong not in logged
    with monkeypatch.context() as patch:
        patch.setenv("PGPASSWORD", PASSWORD)
        Gallery.open(url).close()
    (tmp_path / "pgpass").touch(0o600)
    (tmp_path / "pgpass").write_text(f"127.0.0.1:*:*:guarded:{PASSWORD}\n")
    Gallery.open(url).close()


def test_a_local_gallery_needs_no_driver_and_a_server_says_that_it_does(folder):
    program = """if True:
        import sys
        sys.modules["psycopg"] = None
        from station.gallery.moving import Gallery
        Gallery.open(sys.argv[1]).add_person("Ada", [])
        Gallery.open("postgresql:///station")
    """
    ran = subprocess.run([sys.executable, "-c", program, folder], capture_output=True, text=True)
    assert "needs the PostgreSQL driver" in ran.stderr.splitlines()[-1]


@pytest.fixture
def relay(served):
    with Relay(served) as running:
        yield running


@pytest.mark.parametrize("fail", [Relay.cut, Relay.silence])
def test_a_write_that_loses_the_server_leaves_nothing(relay, fail, monkeypatch):
    def enroll():
        with gallery.transaction(), monkeypatch.context() as patch:
            gallery.add_person("Ada", take(1))
            patch.setattr(libpq.Connection, "patience", 0.1)
            fail(relay)
            with pytest.raises(OutOfReachError):
                gallery.update(1, notes="caught")
            relay.mend()
            gallery.add_person("Half", [])

    with Gallery.open(relay.url) as gallery:
        with pytest.raises(OutOfReachError):
            enroll()
        assert (gallery.people(), gallery.add_person("Bo", []).id) == ([], 1)


def test_a_server_that_is_down_or_silent_is_out_of_reach(relay):
    with Gallery.open(relay.url) as gallery:
        relay.cut()
        for act in (gallery.revision, gallery.people, lambda: gallery.add_person("Ada", [])):
            with pytest.raises(OutOfReachError):
                act()
    with pytest.raises(GalleryError, match="closed"):
        gallery.revision()
    relay.silence()
    assert "timeout" in refusal(f"{relay.url}?connect_timeout=2", OutOfReachError)


def test_threads_do_not_each_wait_for_a_silent_server(relay, monkeypatch):
    with Gallery.open(relay.url) as gallery:
        monkeypatch.setattr(libpq, "PATIENCE", 0.1)
        monkeypatch.setattr(libpq.Connection, "patience", 0.1)
        monkeypatch.setattr("station.gallery.postgres._RESPITE", 60)
        monkeypatch.setattr(libpq, "connect", lambda server: pytest.fail("it waits again"))
        relay.silence()
        for _ in range(2):
            with pytest.raises(OutOfReachError, match="answer"):
                gallery.revision()


def test_a_commit_whose_answer_is_lost_is_reported_as_unsure(relay):
    with Gallery.open(relay.url) as gallery:
        relay.cut(after=b"COMMIT\0")
        with pytest.raises(OutOfReachError, match="whole or not at all"):
            gallery.add_person("Ada", take(1))
        relay.mend()
        assert len(gallery.samples(1)) == 3


def test_a_restart_between_two_calls_goes_unnoticed(remote, postgres):
    remote.add_person("Ada", [])
    postgres.restart()
    assert remote.add_person("Bo", []).id == 2
