import os
import subprocess
import sys
from threading import Event

import keyring
import pytest
from keyring.errors import KeyringLocked

from station.errors import GalleryError
from station.gallery import keys
from station.gallery.keys import Key, KeyMissingError, describe_key_storage, recover
from station.gallery.store import Gallery


class Ring:
    name, priority = "Test ring", 5

    def __init__(self):
        self.entries = {}

    def admit(self):
        pass

    def get_password(self, service, label):
        self.admit()
        return self.entries.get((service, label))

    def set_password(self, service, label, secret):
        self.admit()
        self.entries[service, label] = secret


@pytest.fixture
def ring(monkeypatch):
    backend = Ring()
    monkeypatch.setattr(keyring, "get_keyring", lambda: backend)
    return backend


@pytest.fixture(params=["locked", "prompting"])
def lock(request, ring, monkeypatch):
    answered = Event()

    def refuse():
        if request.param == "prompting":
            answered.wait()
        raise KeyringLocked

    def shut():
        monkeypatch.setattr(keys, "KEYRING_PATIENCE", 0.05)
        ring.admit = refuse

    yield shut
    answered.set()


def enroll(folder):
    with Gallery.open(folder) as gallery:
        gallery.add_person("Ada", [])
        return gallery.recovery_key()


def names(folder):
    with Gallery.open(folder) as gallery:
        return [person.name for person in gallery.people()]


def test_the_key_does_not_roam_with_a_windows_profile(folder, ring):
    ring.persist = "enterprise"
    enroll(folder)
    assert (ring.persist, len(ring.entries)) == ("local machine", 1)


def test_the_key_is_private_and_follows_a_moved_gallery(folder, home, tmp_path):
    enroll(folder)
    [file] = (home / "keys").iterdir()
    if os.name == "posix":
        assert {p.stat().st_mode & 0o77 for p in (file, folder, folder / "gallery.db")} == {0}
    assert names(folder.rename(tmp_path / "moved")) == ["Ada"]
    assert "no system keyring" in describe_key_storage()


def test_a_key_in_a_file_needs_no_keyring_module(folder):
    enroll(folder)
    code = """import sys, pathlib; from station.gallery.store import Gallery
Gallery.open(pathlib.Path(sys.argv[1])); sys.exit('keyring' in sys.modules)"""
    subprocess.run([sys.executable, "-c", code, folder], check=True)


def test_a_keyring_is_preferred(folder, home, ring):
    assert [enroll(folder)] == list(ring.entries.values())
    assert not home.exists()
    assert names(folder) == ["Ada"]
    assert "Test ring" in describe_key_storage()


def test_a_keyring_that_forgets_is_not_relied_on(folder, ring):
    ring.set_password = lambda *entry: None
    enroll(folder)
    assert names(folder) == ["Ada"]


def test_a_locked_keyring_never_leads_to_a_new_key(folder, home, ring, lock):
    recovery_key = enroll(folder)
    before = (folder / "gallery.db").read_bytes(), dict(ring.entries)
    lock()
    with pytest.raises(KeyMissingError, match="locked"):
        Gallery.open(folder)
    assert ((folder / "gallery.db").read_bytes(), ring.entries) == before
    assert not home.exists()
    assert "locked" in describe_key_storage()
    recover(folder, recovery_key)
    assert names(folder) == ["Ada"]


@pytest.mark.parametrize("lose", [os.remove, lambda file: file.write_bytes(b"\xff")])
def test_only_the_recovery_key_replaces_a_lost_key(folder, home, lose):
    recovery_key = enroll(folder)
    lose(*(home / "keys").iterdir())
    before = (folder / "gallery.db").read_bytes()
    with pytest.raises(GalleryError, match="another gallery"):
        recover(folder, Key.random().spelled)
    with pytest.raises(KeyMissingError, match="recovery key"):
        Gallery.open(folder)
    assert (folder / "gallery.db").read_bytes() == before
    recover(folder, recovery_key.lower().replace("-", " ").replace("o", "0") + "\n")
    assert names(folder) == ["Ada"]


def test_recovering_creates_no_gallery(tmp_path):
    with pytest.raises(GalleryError, match="no gallery"):
        recover(tmp_path, Key.random().spelled)
    assert not list(tmp_path.iterdir())


def test_any_mistyped_character_is_noticed():
    spelled = Key(bytes(range(32))).spelled
    typos = [
        spelled[:i] + ("A" if c != "A" else "B") + spelled[i + 1 :] for i, c in enumerate(spelled)
    ]
    for typed in [*typos, "", spelled[:-5], "ключ"]:
        with pytest.raises(GalleryError, match="mistyped"):
            Key.parse(typed)


def test_no_gallery_appears_if_its_key_cannot_be_kept(folder, home):
    home.write_text("a file where the folder should be")
    with pytest.raises(GalleryError, match="Cannot keep a key"):
        Gallery.open(folder)
    assert [path.name for path in folder.iterdir()] == ["gallery.lock"]
