import pytest
from PySide6.QtWidgets import QPushButton, QTableWidget

from station.ui.session.launch import Mode


def unlock(driver, verb="Unlock"):
    driver.type("Passphrase", "sesame")
    driver.click(verb)


@pytest.fixture
def locked(driver):
    driver.go("Settings")
    driver.click("Set a passphrase")
    driver.type("Passphrase", "sesame")
    driver.type("Passphrase again", "sesame")
    driver.click("Set")
    driver.see("Keep the recovery key safe")
    driver.click("Done")
    driver.see("The operator's passphrase is set")
    driver.go("People")
    driver.session.desk.guard.lock()
    return driver


def test_removal_and_settings_ask_for_the_passphrase(locked):
    locked.click("Remove")
    locked.click("Remove")
    locked.see("This is for the operator")
    assert len(locked.gallery.people()) == 3
    unlock(locked)
    locked.until(lambda: len(locked.gallery.people()) == 2)
    locked.session.desk.guard.lock()
    locked.go("Settings")
    locked.see("This is for the operator")
    assert locked.window.workspace.current == "People"
    unlock(locked)
    locked.click("Audit log")
    assert locked.find(QTableWidget, "Audit log").item(0, 2).text() == "erased ID 1"


def test_it_is_set_once_for_the_kiosk_and_for_guest_mode(locked):
    locked.click("Kiosk")
    locked.click("Operator")
    unlock(locked, "Leave")
    locked.click("Guest mode")
    unlock(locked)
    locked.until(lambda: locked.session.mode is Mode.GUEST)
    locked.click("Leave guest mode")
    locked.see("This is for the operator")
    assert locked.session.mode is Mode.GUEST
    unlock(locked)
    locked.until(lambda: locked.session.mode is Mode.OWN)


def test_choosing_a_folder_backs_up_at_once_and_shows_the_key(driver, tmp_path):
    (tmp_path / "drive").mkdir()
    driver.go("Settings")
    driver.see("Daily backups are off")
    driver.click("Choose a folder")
    driver.pick(tmp_path / "drive")
    driver.see("Keep the recovery key safe")
    driver.click("Done")
    driver.see("Last backup: ")
    assert len(list((tmp_path / "drive").iterdir())) == 1


def test_an_export_asks_the_operator_first_and_lets_them_mend_a_weak_passphrase(locked, tmp_path):
    locked.click("Export")
    unlock(locked)
    locked.pick(tmp_path / "out.station")
    for typed, answer in (("password", "too easy"), ("four quite unrelated words", "Exported 3")):
        locked.type("Passphrase", typed)
        locked.type("Passphrase again", typed)
        locked.click("Export")
        locked.see(answer)


def test_guests_cannot_be_exported(start):
    driver = start(Mode.GUEST)
    driver.go("People")
    driver.find(QPushButton, "Restore")
    assert "Export…" not in [button.text() for button in driver.visible(QPushButton)]
