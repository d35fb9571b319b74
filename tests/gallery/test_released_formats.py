from contextlib import closing

import numpy as np
import pytest

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.errors import GalleryError
from station.gallery.archive import Restored, export, restore
from station.gallery.keys import load_key
from station.gallery.records import Consent, Source
from station.gallery.settings import Settings
from station.gallery.sqlcipher import SqlCipher
from station.gallery.store import Gallery
from tests.gallery.drawn import CONSENT, NOON, RAW_PASSPHRASE, assert_same_samples, take, voice
from tests.gallery.pages import decrypted
from tests.gallery.released import HERE, assert_busy, install

FILES = HERE / "format1"
BUSY_EXPORT = FILES / "busy" / "export.station"
PASSPHRASE = "format one"


@pytest.fixture
def old(folder):
    with Gallery.open(install("format1", folder)) as gallery:
        yield gallery


@pytest.fixture
def busy(folder):
    with Gallery.open(install("format1/busy", folder)) as gallery:
        yield gallery


def assert_whole(gallery):
    assert [(p.id, p.name, p.reference, p.notes) for p in gallery.people()] == [
        (1, "Pattern Ä", "B-1", "Drawn.\nNobody real."),
        (2, "Tone 二", "", ""),
    ]
    assert gallery.find("pattern ä").id == 1
    assert (gallery.consent(1), gallery.consent(2)) == (CONSENT, None)
    assert_same_samples(gallery.samples(1), take(1))
    assert_same_samples(gallery.samples(2), [voice(2)])
    history = [(a.decision, a.name, a.score, a.disputed) for a in gallery.history.recent(9)]
    assert history == [("unknown", "", -1.5, False), ("match", "Pattern Ä", -1.5, True)]
    assert gallery.settings().fpir == 0.001


def test_the_gallery_opens_whole(old):
    assert_whole(old)
    assert np.array_equal(old.templates("drawn/1")[1], np.eye(3, dtype=np.float16))
    assert old.add_person("New", take(4)).id == 4  # The third was removed.


def test_the_export_restores_whole(old, other):
    assert restore(other, FILES / "export.station", PASSPHRASE) == Restored(added=2)
    assert_whole(other)
    assert restore(old, FILES / "export.station", PASSPHRASE) == Restored(unchanged=2)


def test_a_busy_gallery_upgrades_whole(busy):
    assert_busy(busy)
    assert {id: t[0] for id, t in busy.templates("drawn/1").items()} == {1: 1.25, 3: 3.25}
    assert busy.lacking(["drawn/1", "drawn/2"]) == [4]  # ID 6 has no samples.
    assert busy.changes(0)[1] == set(range(1, 8))
    assert busy.revision() >= 25  # Where format 1 had come to.
    assert busy.add_person("New", []).id == 8
    with pytest.raises(GalleryError, match="does not cover their voice"):
        busy.add_samples(3, [voice(3)])
    busy.update(3, notes="A duplicate reference does not stop an edit.")


@pytest.mark.parametrize(("chosen", "days"), [({}, 0), ({"history_days": 365}, 365)])
def test_an_old_export_keeps_its_history_unless_a_retention_was_chosen(other, chosen, days):
    other.add_person("Here first", [])
    other.configure(**chosen)
    restored = restore(other, BUSY_EXPORT, RAW_PASSPHRASE)
    assert other.settings().history_days == days
    assert ("history_days" in restored.settings_not_taken) == bool(days)


def test_a_busy_export_restores_whole_and_moves_on(busy, other, tmp_path):
    not_taken = ("colour", "fpir")
    assert restore(other, BUSY_EXPORT, RAW_PASSPHRASE) == Restored(4, settings_not_taken=not_taken)
    assert_busy(other, offered=False)
    export(other, tmp_path / "new", RAW_PASSPHRASE)
    assert restore(busy, tmp_path / "new", RAW_PASSPHRASE) == Restored(unchanged=4)
    assert_busy(busy)
    assert other.add_person("New", []).id > 7


def test_a_rename_in_format_1_wipes_no_notes_from_another_desk(busy):
    busy.update(6, notes="From here.")
    # Just before the rename in the export.
    busy.database.run("UPDATE edits SET notes = name - 1e-6 WHERE person = 6")
    restore(busy, BUSY_EXPORT, RAW_PASSPHRASE)
    assert busy.person(6).notes == "From here."


def test_an_upgrade_leaves_nothing_of_format_1(busy):
    busy.delete_sample(
        busy.samples(1)[0].id
    )  # And with it the template, of which no copy may stay.
    content = decrypted(busy)
    traces = [b"Pattern", b"Drawn.", b"No voice", b"is dim", b"take 1", b"JFIF", b"fLaC"]
    traces.append(np.full(16, 1.25, np.float16).tobytes())
    assert [trace for trace in traces if trace in content] == []
    assert not busy.database.rows("PRAGMA foreign_key_check")


def test_a_program_of_format_1_that_still_runs_cannot_spoil_the_upgrade(folder):
    key = load_key(install("format1/busy", folder))
    with closing(SqlCipher(folder / "gallery.db", key.raw, title="Old")) as running:
        assert running.value("SELECT count(*) FROM person") == 4
        Gallery.open(folder).close()
        with pytest.raises(GalleryError, match="no such table"):
            running.run("REPLACE INTO setting VALUES ('fpir', '1')")


def test_format_2_opens_and_restores_whole(folder, other):
    assert restore(other, HERE / "format2" / "export.station", "format two") == Restored(added=2)
    with Gallery.open(install("format2", folder)) as opened:
        assert np.array_equal(opened.templates("drawn/1")[1], np.eye(3, dtype=np.float16))
        for gallery in (opened, other):
            assert [(p.id, p.name, p.reference, p.notes) for p in gallery.people()] == [
                (1, "Pattern Ä", "B-1", "Drawn.\nNobody real."),
                (2, "Tone 二", "", ""),
            ]
            assert gallery.find("pattern ä").id == 1
            held = Consent("", NOON, None, {Modality.VOICE}, held_by_operator=True)
            assert (gallery.consent(1), gallery.consent(2)) == (CONSENT, held)
            assert_same_samples(gallery.samples(1), take(1))
            assert [sample.confirmed_by_operator for sample in gallery.samples(2)] == [True]
            unknown, match = gallery.history.recent(9)
            short = Reason.of(Code.SHORT_SPEECH, seconds=0.25)
            assert (unknown.reason, unknown.live, unknown.digits) == (short, None, False)
            assert (match.person_id, match.disputed, match.live) == (1, True, True)
            assert (match.source, match.desk) == (Source.WALK_UP, "front")
            assert gallery.settings() == Settings(fpir=0.001, check_digits=False)
            assert gallery.was_erased("take 3")
            assert gallery.add_person("New", []).id == 4
