"""What the bytes on disk give away, without the key and with it."""

import random
import tempfile

import numpy as np
import pytest

from station.gallery.archive import export
from station.gallery.codec import encode_sample
from station.gallery.samples import EncodedSample, add
from tests.gallery.drawn import CONSENT, RAW_PASSPHRASE, face, take
from tests.gallery.pages import decrypted


def excerpts(samples):
    return [encode_sample(sample.modality, sample.data)[-60:-20] for sample in samples]


def sealed(gallery):
    """The start of every value on the shelf, which is random and so tells it apart."""
    return set(gallery.database.column("SELECT substr(content, 1, 16) FROM slots")) - {bytes(16)}


def found(starts, gallery):
    content = decrypted(gallery)
    return {start for start in starts if start in content}


@pytest.mark.parametrize(
    ("erase", "count"),
    [
        (lambda gallery: gallery.remove(2), 6),  # Details, consent, three samples and a template.
        (lambda gallery: gallery.delete_sample(5), 2),  # The sample, and the template.
        (lambda gallery: gallery.update(2, name="Ada Lovelace"), 1),
        (lambda gallery: gallery.renew(2, CONSENT), 1),
        (lambda gallery: gallery.merge(1, 2), 7),  # The kept person's details gain an expiry.
    ],
)
def test_erasure_leaves_nothing_even_for_the_keys_holder(gallery, erase, count):
    gallery.add_person("Grace Hopper", take(2))
    ada = gallery.add_person("Ada Byron", take(1), consent=CONSENT, notes="left-handed")
    gallery.store_templates(ada.id, {"a": np.random.default_rng(0).random(16)})
    before = sealed(gallery)
    assert found(before, gallery) == before
    erase(gallery)
    assert len(before - found(before, gallery)) == count


def test_no_stale_copy_survives_many_removals(gallery):
    """With these bytes in ordinary rows, SQLite's rebalancing of pages leaves copies behind."""
    chance, sample = random.Random(1), EncodedSample.of(face(0))
    with gallery.transaction():
        for _ in range(1000):
            name, content, template = (chance.randint(1, 1200) for _ in range(3))
            person = gallery.add_person("x", [], notes="n" * name)
            add(gallery.database, person.id, [sample._replace(content=bytes(content))])
            gallery.store_templates(
                person.id, {"a": np.frombuffer(chance.randbytes(16 + template), np.uint8)}
            )
        before = sealed(gallery)
        for person_id in chance.sample(range(1, 1001), 800):
            gallery.remove(person_id)
    erased = before - sealed(gallery)
    assert len(erased) == 3 * 800
    assert not found(erased, gallery)


def test_erased_room_is_used_again(other):
    sizes = set()
    for _ in range(20):
        person = other.add_person("Ada", take(1))
        other.store_templates(person.id, {"a": np.ones(50_000)})
        other.remove(person.id)
        sizes.add(other.database.value("SELECT count(*) FROM slots"))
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
