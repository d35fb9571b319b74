"""What the bytes on disk give away, without the key and with it."""

import random
import re
import tempfile
from dataclasses import replace

import numpy as np
import pytest

from station.gallery.archive import export
from station.gallery.codec import encode_sample
from station.gallery.keys import Key
from station.gallery.samples import EncodedSample, add
from tests.gallery.drawn import RAW_PASSPHRASE, attempt, face, take

PAGE, RESERVED, SALT = 4096, 80, 16


def decrypted(gallery):
    """Every page, free ones too, decrypted without SQLCipher: AES-256-CBC, then IV and HMAC."""
    ciphers = pytest.importorskip("cryptography.hazmat.primitives.ciphers")
    aes = ciphers.algorithms.AES(Key.parse(gallery.recovery_key()).secret)
    assert {path.name for path in gallery.folder.iterdir()} == {"gallery.db", "gallery.lock"}
    content = (gallery.folder / "gallery.db").read_bytes()
    pages = [content[max(start, SALT) : start + PAGE] for start in range(0, len(content), PAGE)]
    return b"".join(
        ciphers.Cipher(aes, ciphers.modes.CBC(page[-RESERVED:][:16]))
        .decryptor()
        .update(page[:-RESERVED])
        for page in pages
    )


def excerpts(samples):
    return [encode_sample(sample.modality, sample.data)[-60:-20] for sample in samples]


def test_removal_leaves_nothing_even_for_the_keys_holder(gallery):
    gallery.add_person("Grace Hopper", take(2))
    ada = gallery.add_person("Ada Byron", take(1), reference="badge 4902", notes="left-handed")
    gallery.update(ada.id, name="Ada Lovelace")
    template = np.random.default_rng(0).random(16)
    gallery.store_templates(ada.id, {"a": template})
    attempt(gallery, ada.id, "came at dawn")
    traces = [b"Lovelace", b"badge 4902", b"left-handed", b"at dawn", b"take 1", template.tobytes()]
    traces += excerpts(take(1))
    before = decrypted(gallery)
    assert [trace for trace in traces if trace not in before] == []
    assert b"Byron" not in before
    gallery.remove(ada.id)
    after = decrypted(gallery)
    assert [trace for trace in traces if trace in after] == []
    assert b"Grace Hopper" in after


def test_no_stale_copy_survives_many_removals(gallery):
    """With these bytes in ordinary rows, SQLite's rebalancing of pages leaves copies behind."""
    chance, present = random.Random(1), []
    sample = EncodedSample.of(face(0))
    with gallery.transaction():
        for number in range(10_000, 13_000):
            name, content, template = (
                f"<{kind}{number}>" * chance.randint(1, 150) for kind in "nst"
            )
            person = gallery.add_person(name[:200], [])
            add(gallery.database, person.id, [replace(sample, content=content.encode())])
            gallery.store_templates(person.id, {"a": np.frombuffer(template.encode(), np.uint8)})
            present.append((person.id, number))
        while len(present) > 600:
            gallery.remove(present.pop(chance.randrange(len(present)))[0])
    found = set(re.findall(rb"<([nst]\d{5})>", decrypted(gallery)))
    assert found == {f"{kind}{number}".encode() for kind in "nst" for _, number in present}


def test_erased_room_is_used_again(gallery):
    sizes = set()
    for _ in range(20):
        person = gallery.add_person("Ada", take(1))
        gallery.store_templates(person.id, {"a": np.ones(50_000)})
        gallery.remove(person.id)
        sizes.add(gallery.database.value("SELECT count(*) FROM shelf"))
    assert len(sizes) == 1


def test_no_file_shows_a_name_or_a_sample(gallery, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("SQLITE_TMPDIR", str(tmp_path))
    traces = [b"Lovelace", b"JFIF", b"fLaC", b"\x89PNG\r\n", b"CREATE TABLE", *excerpts(take(1))]
    seen = set()

    def look(*progress):
        for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
            content = path.read_bytes()
            assert not any(trace in content for trace in traces), path
            seen.add(path.suffix)

    ada = gallery.add_person("Ada Lovelace", take(1))
    export(gallery, tmp_path / "all.station", RAW_PASSPHRASE, progress=look)
    with gallery.transaction():
        gallery.remove(ada.id)
        look()
    assert seen >= {".db", ".db-journal", ".part", ".station"}
