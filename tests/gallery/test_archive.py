import io
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from station.core.biometrics import Modality
from station.errors import CancelledError, GalleryError
from station.gallery import export_file
from station.gallery.archive import Restored, export, restore
from station.gallery.records import Consent
from station.gallery.settings import Settings
from station.gallery.sqlcipher import SqlCipher
from station.gallery.store import Gallery
from tests.gallery.drawn import (
    CONSENT,
    NOON,
    RAW_PASSPHRASE,
    assert_same_samples,
    attempt,
    face,
    take,
    voice,
)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "desk.station"


@pytest.fixture
def desk(gallery):
    ada = gallery.add_person("Ada", take(1), consent=CONSENT, reference="7", notes="n")
    gallery.add_person("Bo", take(2))
    gallery.history.dispute(attempt(gallery, ada.id))
    attempt(gallery, None)
    gallery.configure(fpir=0.001, recovery_key_offered=True)
    return gallery


@pytest.fixture
def carry(path):
    def carry(source, target, **options):
        export(source, path, RAW_PASSPHRASE, overwrite=True)
        return restore(target, path, RAW_PASSPHRASE, **options)

    return carry


def cancel_at(moment):
    def progress(stage, done, total):
        if (stage, done) == moment:
            raise CancelledError

    return progress


def test_a_gallery_moves_whole_and_only_once(desk, other, carry):
    assert carry(desk, other) == Restored(added=2)
    revision = other.revision()
    assert carry(desk, other) == carry(other, desk) == Restored(unchanged=2)
    assert other.revision() == revision
    assert other.people() == desk.people()
    assert (other.consent(1), other.settings()) == (CONSENT, Settings(fpir=0.001))
    assert [(a.at, a.name, a.disputed) for a in other.history.recent(9)] == [
        (a.at, a.name, a.disputed) for a in desk.history.recent(9)
    ]
    for got, sent in zip(other.samples(1), desk.samples(1), strict=True):
        assert np.array_equal(got.data, sent.data)


def test_only_the_passphrase_opens_it(desk, temporary, path):
    assert export(desk, path, "cafe\u0301 d'or") == 2
    with pytest.raises(GalleryError, match="passphrase is wrong"):
        restore(temporary, path, "cafe d'or")
    assert temporary.revision() == 0
    assert restore(temporary, path, "caf\u00e9 d'or").added == 2
    with pytest.raises(GalleryError, match="cannot be empty"):
        export(desk, path, "", overwrite=True)


def test_two_desks_merge(desk, other, carry):
    other.add_person("Ada", take(3))
    differences = {"renumbered": {1: 3}, "settings_not_taken": ("fpir",)}
    assert carry(desk, other) == Restored(added=2, **differences)
    assert (other.settings(), other.person(2).name) == (Settings(), "Bo")
    later = Consent("Again.", NOON + timedelta(days=9), None, CONSENT.modalities)
    desk.update(1, name="Ada King")
    desk.add_samples(1, take(4))
    other.renew(3, later)
    other.store_templates(3, {"a": np.ones(2)})
    assert carry(desk, other) == Restored(updated=1, unchanged=1, **differences)
    assert 3 in other.lacking(["a"])
    assert carry(other, desk) == Restored(added=1, updated=1, unchanged=1, renumbered={1: 4, 3: 1})
    for gallery in (desk, other):
        ada = gallery.find("Ada King")
        assert gallery.consent(ada.id) == later
        assert_same_samples(gallery.samples(ada.id), take(1) + take(4))


def test_an_empty_gallery_keeps_every_id_and_reuses_no_retired_one(desk, other, carry, monkeypatch):
    for name in ("Cy", "Di", "Ed"):
        desk.add_person(name, [])
    desk.remove(2)
    desk.remove(5)
    monkeypatch.setattr("station.gallery.turns.TURN_SECONDS", 0)
    with pytest.raises(CancelledError):
        carry(desk, other, progress=cancel_at(("Restoring", 1)))
    assert other.add_person("Meanwhile", []).id == 6
    assert carry(desk, other) == Restored(added=2, unchanged=1)
    assert other.people()[:3] == desk.people()
    with Gallery.temporary() as third:
        for name in "XY":
            third.add_person(name, [])
        assert carry(third, other).renumbered == {1: 7, 2: 8}


def test_edits_of_different_fields_at_two_desks_all_hold(desk, other, carry):
    carry(desk, other)
    other.update(1, reference="8", notes="")
    other.update(2, name="Bo Early", notes="tall")
    desk.update(1, name="Ada King")
    desk.update(2, name="Bo Late")
    carry(desk, other)
    carry(other, desk)
    assert other.people() == desk.people()
    details = [(person.name, person.reference, person.notes) for person in desk.people()]
    assert details == [("Ada King", "8", ""), ("Bo Late", "", "tall")]


def test_a_restore_brings_no_voice_to_someone_who_has_since_declined_it(gallery, other, carry):
    gallery.add_person("Ada", [face(1)], consent=CONSENT)
    carry(gallery, other)
    gallery.add_samples(1, [face(2), voice(2)])
    narrower = Consent("No voice.", NOON + timedelta(1), None, frozenset([Modality.FACE]))
    other.renew(1, narrower)
    assert carry(gallery, other) == Restored(updated=1, samples_not_taken=1)
    assert (other.consent(1), other.sample_counts()) == (narrower, {1: {Modality.FACE: 2}})


@pytest.mark.parametrize("value", ["1e9", '"abc"', "NaN", "[]"])
def test_an_impossible_setting_is_named_and_not_taken(desk, temporary, path, value):
    desk.configure(retention_days=7)
    export(desk, path, RAW_PASSPHRASE)
    with closing(SqlCipher(path, RAW_PASSPHRASE, title="")) as file:
        file.run("UPDATE setting SET value = ? WHERE name = 'fpir'", (value,))
    assert restore(temporary, path, RAW_PASSPHRASE).settings_not_taken == ("fpir",)
    assert temporary.settings() == Settings(retention_days=7)


def test_a_wrong_passphrase_opens_no_gallery(desk, temporary, path):
    export(desk, path, RAW_PASSPHRASE)
    with pytest.raises(GalleryError, match="passphrase is wrong"):
        restore(lambda: pytest.fail("opened"), path, RAW_PASSPHRASE.replace("a", "c"))
    assert restore(lambda: temporary, path, RAW_PASSPHRASE).added == 2


def test_the_next_export_clears_a_killed_ones_draft_but_not_a_running_ones(desk, path):
    killed = f"""if True:
        import os, pathlib
        from station.gallery.files import replacing
        with replacing(pathlib.Path({str(path)!r})):
            os._exit(0)"""
    subprocess.run([sys.executable, "-c", killed], check=True, cwd=Path(__file__).parents[2])
    assert list(path.parent.glob("*.part"))

    def export_meanwhile(stage, done, total):
        export(desk, path.with_name("second"), RAW_PASSPHRASE, overwrite=True)

    export(desk, path, RAW_PASSPHRASE, progress=export_meanwhile)
    assert {file.name for file in path.parent.iterdir()} == {path.name, "second"}


def test_an_edit_outlasts_an_export_from_a_clock_that_runs_ahead(desk, other, carry):
    desk.database.run("UPDATE edits SET name = name + 86400")
    carry(desk, other)
    other.update(1, name="Ada King")
    carry(desk, other)
    assert other.person(1).name == "Ada King"


@pytest.mark.parametrize("lose", [lambda g: g.remove(1), lambda g: g.merge(2, 1)])
def test_the_removed_come_back_only_when_asked_for(desk, other, carry, lose):
    carry(desk, other)
    lose(other)
    assert carry(desk, other) == Restored(unchanged=1, skipped=1)
    assert "Ada" not in [a.name for a in other.history.recent(9)]
    taken = (1,) * len(other.with_reference("7"))  # A merge hands the reference on.
    asked = carry(desk, other, bring_back_removed=True)
    assert asked == Restored(added=1, unchanged=1, references_not_taken=taken)
    assert_same_samples(other.samples(other.find("Ada").id), take(1))
    other.merge(2, other.find("Ada").id)
    assert len(other.samples(2)) == 6


def test_removed_samples_stay_away_under_any_name(desk, other, carry):
    carry(desk, other)
    other.remove(1)
    other.delete_sample(other.samples(2)[0].id)
    desk.merge(2, 1)
    carry(desk, other)
    assert_same_samples(other.samples(2), take(2)[1:])


def test_a_removal_moves_with_the_gallery_but_removes_nobody(desk, other, carry, tmp_path):
    export(desk, tmp_path / "old", RAW_PASSPHRASE)
    desk.remove(1)
    carry(desk, other)
    assert restore(other, tmp_path / "old", RAW_PASSPHRASE) == Restored(unchanged=1, skipped=1)
    restore(other, tmp_path / "old", RAW_PASSPHRASE, bring_back_removed=True)
    carry(desk, other)
    assert len(other.people()) == 2


def test_a_merge_during_the_export_loses_no_sample(desk, other, path):
    def meddle(stage, done, total):
        if done == 1 and len(desk.people()) == 2:
            desk.merge(1, 2)

    assert export(desk, path, RAW_PASSPHRASE, progress=meddle) == 1
    restore(other, path, RAW_PASSPHRASE)
    assert_same_samples(other.samples(1), take(1) + take(2))


def test_an_export_replaces_nothing_unasked(desk, path):
    path.write_text("precious")
    with pytest.raises(GalleryError, match="already exists"):
        export(desk, path, RAW_PASSPHRASE)
    with pytest.raises(CancelledError):
        export(desk, path, RAW_PASSPHRASE, overwrite=True, progress=cancel_at(("Exporting", 1)))
    assert [file.read_text() for file in path.parent.iterdir()] == ["precious"]
    with pytest.raises(GalleryError, match="the gallery itself"):
        export(desk, desk.folder / "gallery.db", RAW_PASSPHRASE, overwrite=True)


def test_a_cancelled_restore_can_be_finished(desk, other, carry, monkeypatch):
    monkeypatch.setattr("station.gallery.turns.TURN_SECONDS", 0)
    with pytest.raises(CancelledError):
        carry(desk, other, progress=cancel_at(("Restoring", 1)))
    assert carry(desk, other) == Restored(added=1, unchanged=1)


def huge_png():
    stream = io.BytesIO()
    PIL.Image.new("1", (5000, 5000)).save(stream, "PNG")
    return stream.getvalue().hex()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("PRAGMA user_version = 3", "newer Station"),
        ("PRAGMA application_id = 0", "not written by Station"),
        ("DROP TABLE setting; CREATE VIEW setting AS SELECT 1, 2", "tables of an export"),
        ("UPDATE person SET name = 'a' || char(27) WHERE id = 2", "control characters"),
        ("UPDATE person SET notes = hex(zeroblob(50000))", "out of bounds"),
        ("UPDATE person SET expires_at = 1e300", "out of bounds"),
        ("UPDATE person SET given_at = NULL", "out of bounds"),
        ("UPDATE attempt SET at = -1e300", "out of bounds"),
        ("UPDATE attempt SET source = 'dream'", "out of bounds"),
        ("UPDATE attempt SET reason = '[]'", "unreadable reason"),
        (
            """UPDATE attempt SET reason = '{"code":"conflict","arguments":{},"details":[]}'""",
            "unreadable reason",
        ),
        ("UPDATE setting SET value = '{'", "unreadable"),
        ("UPDATE gallery SET last_id = 9000000000000000000", "out of bounds"),
        ("UPDATE sample SET modality = 'gait'", "out of bounds"),
        ("UPDATE attempt SET reason = CAST(x'ff' AS TEXT) WHERE person = 1", "export"),
        ("UPDATE sample SET content = x''", "sample is damaged"),
        *[
            (
                f"UPDATE sample SET content = substr(content, 1, 150) WHERE rowid = {row}",
                "sample is damaged",
            )
            for row in (4, 5, 6)
        ],
        pytest.param(
            f"UPDATE sample SET content = x'{huge_png()}' WHERE rowid = 6", "damaged", id="huge"
        ),
    ],
)
def test_an_unsound_export_changes_nothing(desk, temporary, path, edit, message):
    export(desk, path, RAW_PASSPHRASE)
    with closing(SqlCipher(path, RAW_PASSPHRASE, title="")) as file:
        file.script(f"{edit};")
    with pytest.raises(GalleryError, match=message):
        restore(temporary, path, RAW_PASSPHRASE)
    assert (temporary.revision(), temporary.history.recent(1), temporary.settings()) == (
        0,
        [],
        Settings(),
    )


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: b"", "empty"),
        (lambda content: b"a letter", "not an export"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content[:-100] + bytes(100), "damaged"),
    ],
)
def test_a_spoiled_file_is_named(desk, temporary, path, spoil, message):
    export(desk, path, RAW_PASSPHRASE)
    path.write_bytes(spoiled := spoil(path.read_bytes()))
    with pytest.raises(GalleryError, match=rf"desk\.station.*{message}"):
        restore(temporary, path, RAW_PASSPHRASE)
    assert (temporary.revision(), path.read_bytes()) == (0, spoiled)


def test_a_missing_file_is_not_created(temporary, path):
    with pytest.raises(GalleryError, match="Cannot read"):
        restore(temporary, path, RAW_PASSPHRASE)
    assert not path.exists()


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_PERSON_BYTES"])
def test_size_limits_hold(desk, temporary, path, monkeypatch, limit):
    export(desk, path, RAW_PASSPHRASE)
    monkeypatch.setattr(export_file, limit, 10_000)
    with pytest.raises(GalleryError, match="past the limit"):
        restore(temporary, path, RAW_PASSPHRASE)
