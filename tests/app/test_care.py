"""The operator's passphrase, the audit log and backups."""

import threading
import time
from datetime import date, timedelta

import pytest

import station
from station.app import backups, guard
from station.app.preferences import desk_name
from station.app.storage import restore_into
from station.errors import GalleryError, LockedError
from station.gallery import archive
from tests.gallery.drawn import take

STRONG = "four quite unrelated words"


@pytest.fixture
def desk(tmp_path, warnings, monkeypatch):
    monkeypatch.setattr(guard, "PAUSE_SECONDS", 0)
    with station.open(tmp_path / "gallery", warn=warnings.append) as desk:
        for seed, name in enumerate(["Ash Private", "Birch Private"], 1):
            desk._gallery.add_person(name, take(seed))
        yield desk


GUARDED = {
    "remove": lambda desk, folder: desk.people.remove(1),
    "remove expired": lambda desk, folder: desk.people.remove_expired(),
    "delete a sample": lambda desk, folder: desk.people.delete_sample(desk.people.samples(1)[0]),
    "merge": lambda desk, folder: desk.merge(1, 2, confirm=True),
    "export": lambda desk, folder: desk.storage.export(folder / "out", STRONG),
    "key": lambda desk, folder: desk.storage.recovery_key(),
    "settings": lambda desk, folder: desk.configure(fpir=0.05),
    "passphrase": lambda desk, folder: desk.set_passphrase(None),
}


@pytest.mark.parametrize("act", GUARDED.values(), ids=GUARDED)
def test_the_passphrase_guards(desk, tmp_path, act):
    desk.set_passphrase("sésame")
    desk.guard.lock()
    before = desk.audit()
    with pytest.raises(LockedError, match="needs the operator's"):
        act(desk, tmp_path)
    with pytest.raises(LockedError, match="not the operator's"):
        desk.guard.unlock("sesame")
    assert (desk.audit(), (tmp_path / "out").exists()) == (before, False)
    desk.guard.unlock("se\u0301same")
    act(desk, tmp_path)


def test_it_locks_again_by_itself_and_when_the_passphrase_changes_elsewhere(desk, monkeypatch):
    desk.set_passphrase("one")
    with station.open(desk.storage.folder, ask=lambda: "one") as other:
        other.set_passphrase("two")
    with pytest.raises(LockedError):
        desk.guard.require()
    desk.guard.unlock("two")
    monkeypatch.setattr(guard, "UNLOCKED_SECONDS", 0)
    with pytest.raises(LockedError):
        desk.guard.require()


def test_guessing_is_slowed(desk, monkeypatch):
    monkeypatch.setattr(guard, "PAUSE_SECONDS", 1000)
    desk.set_passphrase("right")
    for guess, answer in (("wrong", "not the operator's"), ("right", "Wait a moment")):
        with pytest.raises(LockedError, match=answer):
            desk.guard.unlock(guess)


def test_the_recovery_key_replaces_a_forgotten_passphrase(desk, tmp_path):
    key = desk.storage.recovery_key()
    desk.set_passphrase("forgotten")
    desk.guard.lock()
    with station.open(tmp_path / "other") as other, pytest.raises(LockedError, match="another"):
        desk.set_passphrase(None, recovery_key=other.storage.recovery_key())
    desk.set_passphrase(None, recovery_key=key.lower())
    assert desk.people.remove(1).id == 1


@pytest.mark.parametrize(
    "trivial", ["1234", "password123", "aaaaaaaaaaaa", "Station1", "qwertyuiop"]
)
def test_a_trivial_export_passphrase_is_refused(desk, tmp_path, trivial):
    with pytest.raises(GalleryError, match="too easy"):
        desk.storage.export(tmp_path / "out", trivial)
    assert not (tmp_path / "out").exists()


def test_the_audit_log_keeps_no_erased_name_and_moves_with_the_gallery(desk, tmp_path):
    desk.people.edit(1, name="Ash Renamed", notes="Private")
    assert desk.audit()[0].describe() == "edited Ash Renamed (ID 1): name, notes"
    desk.merge(1, 2, confirm=True)
    desk.people.remove(1)
    desk.storage.export(tmp_path / "out", STRONG)
    story = [entry.describe().partition(":")[0] for entry in reversed(desk.audit())]
    assert story == [
        *("enrolled ID 1", "enrolled ID 2", "edited ID 1", "merged ID 1 with ID 2"),
        *("overrode ID 1 with ID 2", "erased ID 1", "exported"),
    ]
    assert not any(word in repr(desk.audit()) for word in ("Private", "Renamed"))
    with station.open(tmp_path / "new") as new:
        for _ in range(2):
            new.storage.restore(tmp_path / "out", STRONG)
        assert new.audit()[2:] == desk.audit()[1:]


def test_a_backup_a_day_a_few_kept_and_the_recovery_key_opens_them(desk, tmp_path, monkeypatch):
    folder, first = tmp_path / "backups", date(2030, 1, 1)
    folder.mkdir()
    (folder / "station-00000000-2020-01-01.station").write_text("another gallery's")
    desk.configure(backup_folder=folder)
    monkeypatch.setattr(backups, "KEPT", 2)
    for day in (0, 0, 1, 2):
        today = type("date", (date,), {"today": lambda day=day: first + timedelta(day)})
        monkeypatch.setattr(backups, "date", today)
        desk.backups.make_if_due()
    files = desk.backups.files()
    assert list(files) == [first + timedelta(1), first + timedelta(2)]
    assert len(list(folder.iterdir())) == 3
    assert [entry.action for entry in desk.audit()].count("backed_up") == 3
    with station.open(tmp_path / "new") as new:
        typed = desk.storage.recovery_key().lower().replace("-", " ")
        assert new.storage.restore(files[first + timedelta(2)], typed).added == 2
        assert new.settings.backup_folder == ""


def test_a_background_backup_holds_nobody_up_and_is_cancelled_on_leaving(
    desk, tmp_path, monkeypatch
):
    begun, faults = threading.Event(), []

    def endless(gallery, file, progress):
        begun.set()
        while True:
            progress("Exporting", 0, 1)
            time.sleep(0.005)

    monkeypatch.setattr(archive, "_write_people", endless)
    (tmp_path / "backups").mkdir()
    desk.configure(backup_folder=tmp_path / "backups")
    with desk.backups.in_background(faults.append):
        assert begun.wait(60)
        desk.history.check_in(1)
    assert (faults, list((tmp_path / "backups").iterdir())) == ([], [])


def test_an_unplugged_drive_is_one_warning_and_no_new_folder(desk, tmp_path, warnings):
    desk.configure(backup_folder=tmp_path / "drive")
    for _ in range(3):
        desk.backups.make_if_due()
    assert (["is not there" in warning for warning in warnings], desk.backups.files()) == (
        [True],
        {},
    )
    assert not (tmp_path / "drive").exists()


def test_a_folder_that_fails_is_a_warning_and_stops_nothing(desk, tmp_path, warnings):
    desk.configure(backup_folder=tmp_path / ("too long" * 100))
    desk.backups.make_if_due()
    assert ["out of reach" in warning for warning in warnings] == [True]


def test_a_restore_from_the_command_line_is_logged_under_the_desks_name(desk, tmp_path):
    desk.storage.export(tmp_path / "out", STRONG)
    restore_into(tmp_path / "new", tmp_path / "out", STRONG, ask=str)
    with station.open(tmp_path / "new") as new:
        assert (new.audit()[0].action, new.audit()[0].desk) == ("restored", desk_name())
