"""Opening, failing to open, the modes, the settings, and closing."""

import shutil
import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLabel,
    QLineEdit,
    QWidget,
)

from station.app.models import WITHOUT_MODELS
from station.app.preferences import Preferences
from station.core.folders import keys_folder, settings_folder
from station.demo import script
from station.demo.people import CAST
from station.errors import ModelError
from station.gallery.keys import load_key
from station.gallery.store import Gallery
from station.networks.catalogue import MODELS
from station.ui.pages.settings import devices
from station.ui.session import opening
from station.ui.session.launch import Mode
from station.ui.shell.pages import PAGES
from station.ui.theme.colours import DARK
from station.ui.theme.current import colours
from tests.gallery.test_keys import Ring
from tests.ui.driver import write_takes


def test_the_window_needs_none_of_the_engine_to_show():
    code = "import sys, station.ui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cv2", "pyqtgraph", "scipy", "openvino", "station.engine.search"} & set(loaded)


def test_a_page_shows_only_when_whole_and_is_built_once_though_it_is_left_meanwhile(driver):
    workspace = driver.until(lambda: driver.window.workspace)
    workspace.go("Settings")
    card = driver.until(lambda: workspace.findChild(devices.DevicesCard))
    assert not card.isVisible()
    assert driver.go("People").isVisible()
    assert "Settings" not in workspace.pages
    assert driver.go("Settings").findChildren(devices.DevicesCard) == [card]
    assert card.isVisible()
    assert {"Devices", "Appearance", "Gallery"} <= set(driver.texts())


def test_files_that_are_dropped_on_a_page_not_yet_whole_are_for_that_page(driver, ada):
    driver.until(lambda: driver.window.workspace).go("Enroll")
    driver.drop(ada)
    assert driver.window.workspace.current == "Enroll"
    driver.see("2 files")
    driver.window.workspace.go("History")  # It takes none.
    driver.drop(ada)
    driver.see("Recognized by face and voice")


def test_the_window_keeps_no_source_code_of_what_it_imports():
    code = (
        "import linecache, station.ui.app; station.ui.app._stop_keeping_sources();"
        "import wave, PySide6.QtSvg; print(wave.__file__ in linecache.cache)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_window_waits_for_a_keyring_to_be_unlocked(start, monkeypatch):
    ring = Ring()
    ring.admit = lambda: time.sleep(0.05)
    monkeypatch.setattr("keyring.get_keyring", lambda: ring)
    monkeypatch.setattr("station.gallery.keys.KEYRING_PATIENCE", 0.001)
    assert start().session.desk.storage.is_saved
    [(_, label)] = ring.entries
    assert not (keys_folder() / f"{label}.key").exists()


def test_a_missing_key_asks_for_the_recovery_key(start, tmp_path):
    with Gallery.open(tmp_path / "gallery") as gallery:
        gallery.add_person("Ada", [])
    key = load_key(tmp_path / "gallery")
    (keys_folder() / f"{key.label}.key").unlink()
    driver = start()
    driver.type("Recovery key", "AAAA")
    driver.click("Unlock")
    driver.see("The recovery key is mistyped")
    driver.type("Recovery key", key.spelled.lower())
    driver.click("Unlock")
    assert [person.name for person in driver.session.records.people] == ["Ada"]


def test_a_damaged_gallery_gets_a_page_and_is_left_as_it_is(start, tmp_path):
    (tmp_path / "gallery").mkdir()
    (tmp_path / "gallery" / "gallery.db").write_bytes(b"junk" * 2000)
    driver = start()
    driver.see("is damaged")
    driver.click("Guest mode")
    driver.see("Guest mode: everyone enrolled now is erased")
    assert (tmp_path / "gallery" / "gallery.db").read_bytes() == b"junk" * 2000


@pytest.mark.parametrize("is_empty", [False, True])
def test_a_damaged_model_falls_back_and_says_so(request, start, tmp_path, is_empty):
    if not is_empty:
        request.getfixturevalue("enrolled")
    (tmp_path / "models").mkdir()
    for model in MODELS:
        (tmp_path / "models" / model.file).write_bytes(b"junk")
    driver = start()
    assert "damaged" in driver.see("The built-in recognizers are in use meanwhile")
    driver.see("standard: built-in")


def test_the_focus_rests_on_the_pages_and_rings_no_button(driver):
    driver.settle()
    assert driver.window.focusWidget() is driver.window.workspace


def test_the_download_is_offered_and_then_used(driver, models, ada, monkeypatch):
    driver.see(WITHOUT_MODELS)

    def unreachable(folder, *, progress):
        raise ModelError("The hub is out of reach.")

    monkeypatch.setattr("station.app.models.download", unreachable)
    driver.click(f"Download ({driver.session.recognizers.megabytes_missing} MB)")
    driver.see("The hub is out of reach. The station goes on as it is")
    monkeypatch.setattr(
        "station.app.models.download", lambda to, progress: shutil.copytree(models, to)
    )
    driver.click(f"Download ({driver.session.recognizers.megabytes_missing} MB)")
    driver.see("standard: pretrained")
    assert driver.identify(ada).subject.name == "Ada"
    driver.see("One more model")
    driver.see("Digits not checked: no model")


def test_the_digit_model_is_offered_to_those_with_the_others_and_can_be_turned_off(
    start, models, digit_model, tmp_path, monkeypatch
):
    def fetch(to, progress):
        shutil.copytree(digit_model, to, dirs_exist_ok=True)

    monkeypatch.setattr("station.app.models.download", fetch)
    shutil.copytree(models, tmp_path / "models")
    driver = start()
    driver.go("Settings")
    driver.see("Without the digit model")
    driver.click(f"Download ({driver.session.recognizers.megabytes_missing} MB)")
    driver.see("Digits checked")
    assert driver.window.workspace.banners.models.isHidden()
    driver.choose("Spoken digits", "Not checked")
    driver.see("Digits not checked: turned off")
    assert not driver.go("Identify").walk_up.checks_digits


def test_settings_take_effect_and_are_remembered(driver, start, replay, monkeypatch):
    asked = []
    monkeypatch.setattr(devices, "list_cameras", lambda: ["Lid", "<b>Desk</b>"])
    monkeypatch.setattr(devices, "list_microphones", list)
    monkeypatch.setattr(opening, "OpenCvCamera", lambda name: asked.append(name) or replay.camera)
    driver.click("Not now")
    driver.go("Settings")
    driver.choose("Camera", "<b>Desk</b>")
    driver.choose("Theme", "Dark")
    driver.choose("Caution with strangers", "1 stranger in 1,000")
    driver.choose("Keep people for", "30 days")
    driver.write("What each person agrees to", "For the door only.")
    driver.choose("Method", "Alam")
    driver.see("alam2014:")
    driver.until(lambda: driver.session.records.settings.consent_text == "For the door only.")
    assert colours() is DARK
    assert asked[-1] == "<b>Desk</b>"
    driver.window.shut_down()

    again = start()
    assert (again.session.recognizers.method.name, again.session.desk.settings.fpir) == (
        "alam2014",
        0.001,
    )
    assert again.session.preferences.current.camera == "<b>Desk</b>"
    assert again.window.workspace.banners.models.isHidden()
    form = again.go("Enroll").form
    assert (form.text.toPlainText(), form.retention.value) == ("For the door only.", 30)


@pytest.mark.parametrize("content", [b"", b"[1]", b"7", b"\xff\xfe\x00", b'{"other": 1}'])
def test_damaged_preferences_give_the_defaults(no_leaks, content):
    settings_folder().mkdir(parents=True, exist_ok=True)
    (settings_folder() / "window.json").write_bytes(content)
    assert Preferences.load() == Preferences()


def test_guests_are_erased_and_never_meet_the_real_gallery(driver, ada):
    driver.click("Guest mode")
    driver.see("Guest mode: everyone")
    assert driver.identify(ada).candidates == ()
    driver.go("Enroll")
    driver.see("Nothing is saved")
    assert not driver.page.form.retention.isVisible()
    driver.drop(ada)
    driver.consent("Guest")
    driver.click("Continue")
    driver.click("Save")
    driver.see("1 person")
    driver.click("Leave guest mode")
    driver.click("Erase and leave")
    assert [person.name for person in driver.session.records.people] == ["Ada", "Edith", "Grace"]
    assert driver.gallery.history.recent(1) == []


def test_the_demo_is_labelled_and_touches_nothing_real(start, tmp_path, monkeypatch):
    monkeypatch.setattr(script, "CAST", CAST[:2])
    driver = start(Mode.DEMO)
    assert "liveness" not in driver.see("Demo with synthetic people")
    page = driver.page
    assert driver.until(lambda: page.shown.decided and page.shown.decided.subject)
    driver.go("Settings")
    driver.choose("Theme", "Dark")
    assert not (tmp_path / "gallery").exists()
    assert not settings_folder().exists()


def test_a_demo_of_still_pictures_says_that_it_skips_the_liveness_check(start, tmp_path):
    write_takes(CAST[0], tmp_path / "corpus" / "Ada", [0, 1])
    start(Mode.DEMO, corpus=tmp_path / "corpus").see("The liveness check is skipped")


def test_every_page_fits_is_named_shows_plain_text_and_frees_the_devices(driver, replay):
    driver.gallery.update(1, name="<h1>" + "W" * 190)
    driver.until(lambda: driver.session.records.people[0].name.startswith("<h1>"))
    for title in PAGES:
        page = driver.go(title)
        driver.settle()
        driver.until(lambda uses=title == "Identify": replay.camera.is_on == uses)
        needed = driver.window.centralWidget().minimumSizeHint()
        assert (needed.width() <= 1366, needed.height() <= 728) == (True, True), (title, needed)
        for label in page.findChildren(QLabel):
            assert "<h1>" not in label.text() or label.textFormat() is Qt.TextFormat.PlainText
        for control in page.findChildren(QWidget):
            if isinstance(control, QAbstractButton | QComboBox | QLineEdit | QAbstractItemView):
                is_reached = control.isVisible() and control.focusPolicy() & Qt.FocusPolicy.TabFocus
                text = control.text() if isinstance(control, QAbstractButton) else ""
                named = control.focusProxy() or control  # As in a spin box.
                assert not is_reached or named.accessibleName() or text, (title, control)


def test_long_work_shows_progress_and_stops_on_cancel_and_on_closing(driver):
    def endless(progress):
        while True:
            progress("Counting", 1, 4)
            threading.Event().wait(0.01)

    outcomes = []
    task = driver.session.tasks.run(
        endless, done=outcomes.append, failed=outcomes.append, title="Work"
    )
    driver.see("Counting · 25%")
    driver.click("Cancel")
    driver.until(lambda: not task.is_running)
    driver.session.tasks.run(endless, done=outcomes.append, failed=outcomes.append, title="Work")
    driver.window.shut_down()
    assert outcomes == []
    assert "task" not in [thread.name for thread in threading.enumerate()]


def test_closing_while_it_opens_leaves_nothing_running(start):
    driver = start(Mode.DEMO)
    driver.see("Enrolling")
    driver.window.shut_down()
    assert not {"task", "show_0"} & {thread.name for thread in threading.enumerate()}


def test_a_workers_fault_is_a_sentence_on_screen_and_a_traceback_in_the_log(driver, caplog):
    driver.session.tasks.run(lambda progress: 1 / 0)
    driver.see("Something went wrong inside the station (ZeroDivisionError)")
    assert "Traceback" in caplog.text
    caplog.clear()
