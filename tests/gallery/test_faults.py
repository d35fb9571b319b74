import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from station.errors import GalleryError
from station.gallery.keys import KeyMissingError
from station.gallery.store import Gallery
from tests.gallery.drawn import take

PAGE = 4096
with Gallery.temporary() as model:
    _page = model.database.value("SELECT rootpage FROM sqlite_schema WHERE name = 'people'")
    PEOPLE = (_page - 1) * PAGE


@pytest.mark.skipif(os.name != "posix", reason="forks")
@pytest.mark.parametrize(
    "trial",
    [
        "kills",
        "race",
        "locks",
        "read_only",
        "full_disk",
        "upgrade_kills",
        "upgrade_race",
        "upgrade_read_only",
        "upgrade_full_disk",
    ],
)
def test_with_processes(trial, tmp_path):
    command = [sys.executable, "-m", "tests.gallery.forking", trial, tmp_path]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2])


def read_everything(folder):
    with Gallery.open(folder) as gallery:
        return [gallery.samples(person.id) for person in gallery.people()]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"",
        lambda content: content[:10],
        lambda content: content[: len(content) // 2],
        lambda content: bytes(len(content)),
        lambda content: content[:100] + bytes(8) + content[108:],
        lambda content: content[:PAGE] + bytes(reversed(content[PAGE:])),
        lambda content: content[: PEOPLE + 100] + bytes(8) + content[PEOPLE + 108 :],
    ],
)
def test_a_damaged_gallery_is_called_so_and_left_alone(folder, spoil):
    with Gallery.open(folder) as gallery:
        gallery.add_person("Ada", take(1))
    path = folder / "gallery.db"
    path.write_bytes(spoiled := spoil(path.read_bytes()))
    with pytest.raises(GalleryError, match="is damaged") as caught:
        read_everything(folder)
    assert not isinstance(caught.value, KeyMissingError)
    assert path.read_bytes() == spoiled


def test_a_newer_format_is_left_alone(folder):
    with Gallery.open(folder) as gallery:
        gallery.database.run("PRAGMA user_version = 3")
        gallery.database.run("PRAGMA journal_mode = WAL")
    before = (folder / "gallery.db").read_bytes()
    with pytest.raises(GalleryError, match=r"format 3.*newer Station"):
        Gallery.open(folder)
    assert (folder / "gallery.db").read_bytes() == before


def test_a_deleted_gallerys_journal_does_not_spoil_the_next(gallery, folder, tmp_path):
    gallery.database.run("PRAGMA synchronous = OFF")  # The journal is then valid from the start.
    with gallery.transaction():
        gallery.add_person("Ada", take(1))
        shutil.copy(folder / "gallery.db-journal", tmp_path)
    assert read_everything(tmp_path) == []


def test_a_file_in_the_folders_place(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(GalleryError, match="cannot be created"):
        Gallery.open(tmp_path / "file")


def test_a_transaction_that_a_full_disk_ended_does_not_go_on(gallery):
    ada = gallery.add_person("Ada", take(1))
    gallery.database.run("PRAGMA max_page_count = 1")

    def carry_on():
        with gallery.transaction():
            gallery.update(ada.id, notes="first half")
            with pytest.raises(GalleryError, match="disk is full"):
                gallery.store_templates(ada.id, {"a": np.ones(100_000)})
            gallery.update(ada.id, reference="second half")

    with pytest.raises(GalleryError, match="left as it was"):
        carry_on()
    assert gallery.people() == [ada]
    gallery.remove(ada.id)


def test_a_closed_gallery_says_so(gallery):
    gallery.close()
    with pytest.raises(GalleryError, match="closed"):
        gallery.add_person("Ada", [])
