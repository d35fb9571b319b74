import pytest

from station.errors import CancelledError, GalleryError, MovedError, OutOfReachError
from station.gallery import moving
from station.gallery.moving import move
from station.gallery.names import Details
from station.gallery.store import Gallery
from tests.gallery.drawn import CONSENT, attempt
from tests.gallery.filled import contents, fill
from tests.postgres import Relay


def test_a_gallery_moves_there_and_back_whole(gallery, folder, server_url, postgres, monkeypatch):
    monkeypatch.setattr(moving, "_ROWS_AT_ONCE", 55)
    fill(gallery).add_people([Details(f"Listed {n}", "", "") for n in range(60)], CONSENT)
    before = contents(gallery)
    with Gallery.open(folder) as running:
        assert move(gallery, server_url) == 62
        with pytest.raises(MovedError):
            running.add_person("Too late", [])
    with pytest.raises(MovedError, match=server_url):
        Gallery.open(folder)
    assert (folder / "gallery.db").stat().st_size < 20_000

    with Gallery.open(server_url) as there, Gallery.open(server_url) as running:
        assert contents(there) == before
        assert (there.add_person("New", []).id, attempt(there, 1)) == (64, 4)
        before = contents(there)
        assert move(there, folder) == 63
        with pytest.raises(MovedError):
            running.revision()
    with pytest.raises(MovedError):
        Gallery.open(server_url)
    assert postgres.dump(server_url).count(b"CREATE TABLE") == 1

    with Gallery.open(folder) as back:
        assert contents(back) == before
        back.remove(1)
        assert move(back, server_url) == 62


def test_a_move_replaces_nothing(gallery, folder, remote, served, server_url, postgres, tmp_path):
    postgres.sql(server_url, "CREATE TABLE payroll (id int)")
    before = contents(fill(gallery)), contents(remote)
    for source, to in [(gallery, served), (gallery, server_url), (remote, folder)]:
        with pytest.raises(GalleryError, match="holds another gallery or other data"):
            move(source, to)
    for source, to in [(gallery, folder), (gallery, tmp_path), (remote, served)]:
        with pytest.raises(GalleryError, match="from its folder to a server"):
            move(source, to)
    assert (contents(gallery), contents(remote)) == before


def cancel(stage, done, total):
    if done > total / 2:
        raise CancelledError


def test_a_cancelled_move_loses_nothing_and_can_be_made_again(gallery, server_url, tmp_path):
    before = contents(fill(gallery))
    with pytest.raises(CancelledError):
        move(gallery, server_url, progress=cancel)
    assert (contents(gallery), Gallery.exists(server_url)) == (before, False)
    move(gallery, server_url)
    with Gallery.open(server_url) as there:
        with pytest.raises(CancelledError):
            move(there, tmp_path / "new", progress=cancel)
        with pytest.raises(MovedError, match=server_url):
            Gallery.open(tmp_path / "new")
        move(there, tmp_path / "new")
    with Gallery.open(tmp_path / "new") as back:
        assert contents(back) == before


@pytest.mark.parametrize("is_used_meanwhile", [False, True])
def test_a_move_that_loses_the_server_at_its_end(gallery, server_url, is_used_meanwhile):
    before = contents(fill(gallery))
    with Relay(server_url) as relay:

        def cut_at_the_end(stage, done, total):
            if done == total:
                relay.cut(after=b"COMMIT\0")

        with pytest.raises(OutOfReachError):
            move(gallery, relay.url, progress=cut_at_the_end)
    with Gallery.open(server_url) as there:
        assert contents(gallery) == contents(there) == before
        if is_used_meanwhile:
            attempt(gallery, 1)
            attempt(there, 1)
            with pytest.raises(GalleryError, match="they differ"):
                move(gallery, server_url)
            assert len(gallery.history.recent(-1)) == 4
        else:
            assert move(gallery, server_url) == 2
            assert contents(there) == before


@pytest.mark.parametrize("edit", ["people SET consent_slot = NULL", "attempts SET person = 1"])
def test_what_a_server_altered_is_not_moved_into_a_file(remote, folder, edit):
    fill(remote).database.run(f"UPDATE {edit}")
    with pytest.raises(GalleryError, match="altered"):
        move(remote, folder)
    assert len(remote.people()) == 2
