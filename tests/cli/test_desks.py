"""The commands on a gallery that is on a server."""

import io

import pytest

from station.core.folders import gallery_folder
from station.gallery.store import Gallery
from tests.postgres import PASSWORD


@pytest.fixture
def typed(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))


def test_a_gallery_moves_to_a_server_is_joined_and_moves_back(
    run, folders, server_url, typed, tmp_path, monkeypatch
):
    url, photo = server_url.replace("station@", "guarded@"), folders / "enroll/ash/01.jpg"
    with_password = url.replace("@", f":{PASSWORD}@")
    said = []

    def ok(*arguments):
        said.append(ran := run(*arguments))
        assert ran.status == 0, ran
        return ran

    ok("enroll", "ash", photo)
    key = ok("key").out.strip()
    assert ok("move", with_password, "--json").json == [{"moved": 1, "gallery": url}]
    assert ok("desk", "Office", "--json").json == [{"desk": "Office", "gallery": url}]
    ok("identify", photo)

    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("STATION_HOME", str(tmp_path / "door"))
        said.append(refused := run("people", "--gallery", with_password))
        assert "recovery key" in refused.err
        assert "password" in run("connect", url).err
        typed(PASSWORD, key)
        ok("connect", url, "--password")
        ok("desk", "Door")
        ok("identify", photo)
        ok("enroll", "birch", folders / "enroll/birch/01.jpg")
        ok("backup", tmp_path / "drive")
        ok("history", "--csv", tmp_path / "history.csv")
        assert '"Office"' in (tmp_path / "history.csv").read_text("utf-8")

    assert [line["desk"] for line in ok("history", "--json").json] == ["Office", "Door"]
    assert ok("move", "--back", "--json").json[0]["moved"] == 2
    assert "birch" in ok("people").out
    assert "postgresql" not in ok("desk").out
    said.append(gone := run("people", f"--gallery={with_password}"))
    assert "has been moved" in gone.err
    stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert PASSWORD not in repr((said, stored))


@pytest.mark.parametrize(
    "arguments",
    [
        ["people", "postgresql://desk:hunter2@127.0.0.1/gallery"],
        ["postgresql://127.0.0.1/gallery?password=hunter2"],
        ["people", "--method", "postgresql://desk:hunter2@127.0.0.1/gallery"],
        ["settings", "fpir=0.1", "--gallery", "mysql://desk:hunter2@127.0.0.1/gallery"],
        ["connect", "desk:hunter2@127.0.0.1"],
        *(
            [command, "postgresql://desk:hunter2@127.0.0.1/gallery"]
            for command in ("desk", "restore", "identify", "backup")
        ),
        ["people", "--export=postgres://desk:hunter2@127.0.0.1/gallery"],
    ],
)
def test_an_address_that_is_out_of_place_is_not_quoted(run, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = run(*arguments)
    assert (ran.status, "hunter2" in repr([ran, *tmp_path.rglob("*")])) == (2, False)


def test_a_server_with_no_gallery_is_not_joined(run, server_url):
    assert "move one there first" in run("connect", server_url).err
    assert "There is no gallery at" in run("people", "--gallery", server_url).err
    assert "postgresql" not in run("desk").out


def test_the_first_desk_can_leave_the_server_and_still_take_the_gallery_back(run, server_url):
    with Gallery.open(gallery_folder()) as own:
        own.add_person("ash", [])
    assert run("move", server_url).status == run("connect", "--off").status == 0
    assert (run("people").status, run("settings", "fpir=0.1").status) == (0, 0)
    run("connect", server_url)
    assert run("move", "--back").status == 0  # In place of its own, which has never held anyone.
    assert "ash" in run("people").out

    run("move", server_url), run("connect", "--off")
    with Gallery.open(gallery_folder()) as own:
        own.add_person("birch", [])
    run("connect", server_url)
    assert "holds another gallery" in run("move", "--back").err
    run("connect", "--off")
    assert "birch" in run("people").out
