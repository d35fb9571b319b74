"""Opening, failing to open, the modes, the settings, and closing."""

import shutil
import subprocess
import sys
import threading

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

from station.app.preferences import Preferences
from station.core.folders import keys_folder, settings_folder
from station.demo import script
from station.demo.people import CAST
from station.errors import ModelError
from station.gallery.keys import load_key
from station.gallery.store import Gallery
from station.networks.catalogue import MODELS
from station.ui import opening, recognizers
from station.ui.pages import PAGES
from station.ui.session import Mode
from station.ui.settings import devices
from station.ui.theme.colours import DARK
from station.ui.theme.current import colours
from tests.ui.driver import write_takes


def test_the_window_needs_none_of_the_engine_to_show():
    code = "import sys, station.ui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cv2", "pyqtgraph", "scipy", "openvino", "station.engine.station"} & set(loaded)


def test_a_missing_key_asks_for_the_recovery_key(start, tmp_path):
    with Gallery.open(tmp_path / "gallery") as gallery:
        gallery.add_person("Ada", [])
    key = load_key(tmp_path / "gallery")
    (keys_folder() / f"{key.label}.key").unlink()
    desk = start()
    desk.type("Recovery key", "AAAA")
    desk.click("Unlock")
    desk.see("The recovery key is mistyped")
    desk.type("Recovery key", key.spelled.lower())
    desk.click("Unlock")
    assert [person.name for person in desk.context.people] == ["Ada"]


def test_a_damaged_gallery_gets_a_page_and_is_left_as_it_is(start, tmp_path):
    (tmp_path / "gallery").mkdir()
    (tmp_path / "gallery" / "gallery.db").write_bytes(b"junk" * 2000)
    desk = start()
    desk.see("is damaged")
    desk.click("Guest mode")
    desk.see("Guest mode: everyone enrolled now is erased")
    assert (tmp_path / "gallery" / "gallery.db").read_bytes() == b"junk" * 2000


@pytest.mark.parametrize("is_empty", [False, True])
def test_a_damaged_model_falls_back_and_says_so(request, start, tmp_path, is_empty):
    if not is_empty:
        request.getfixturevalue("enrolled")
    (tmp_path / "models").mkdir()
    for model in MODELS:
        (tmp_path / "models" / model.file).write_bytes(b"junk")
    desk = start()
    assert "damaged" in desk.see("The built-in recognizers are in use meanwhile")
    desk.see("standard: built-in")


def test_the_focus_rests_on_the_pages_and_rings_no_button(desk):
    desk.settle()
    assert desk.window.focusWidget() is desk.window.workspace


def test_the_download_is_offered_and_then_used(desk, models, ada, monkeypatch):
    def unreachable(folder, *, progress):
        raise ModelError("The hub is out of reach.")

    monkeypatch.setattr(recognizers, "download", unreachable)
    desk.click(f"Download ({desk.context.recognizers.missing_megabytes} MB)")
    desk.see("The hub is out of reach. The built-in recognizers are in use")
    monkeypatch.setattr(recognizers, "download", lambda to, progress: shutil.copytree(models, to))
    desk.click(f"Download ({desk.context.recognizers.missing_megabytes} MB)")
    desk.see("standard: pretrained")
    assert desk.identify(ada).subject.name == "Ada"
    desk.see("One more model")
    desk.see("Digits not checked: no model")


def test_the_digit_model_is_offered_to_those_with_the_others_and_can_be_turned_off(
    start, models, digit_model, tmp_path, monkeypatch
):
    def fetch(to, progress):
        shutil.copytree(digit_model, to, dirs_exist_ok=True)

    monkeypatch.setattr(recognizers, "download", fetch)
    shutil.copytree(models, tmp_path / "models")
    desk = start()
    desk.go("Settings")
    desk.see("Without the digit model")
    desk.click(f"Download ({desk.context.recognizers.missing_megabytes} MB)")
    desk.see("Digits checked")
    assert desk.window.workspace.banners.models.isHidden()
    desk.choose("Spoken digits", "Not checked")
    desk.see("Digits not checked: turned off")
    assert not desk.go("Identify").walk_up.checks_digits


def test_settings_take_effect_and_are_remembered(desk, start, replay, monkeypatch):
    asked = []
    monkeypatch.setattr(devices, "list_cameras", lambda: ["Lid", "<b>Desk</b>"])
    monkeypatch.setattr(devices, "list_microphones", list)
    monkeypatch.setattr(opening, "OpenCvCamera", lambda name: asked.append(name) or replay.camera)
    desk.click("Not now")
    desk.go("Settings")
    desk.choose("Camera", "<b>Desk</b>")
    desk.choose("Theme", "Dark")
    desk.choose("Caution with strangers", "1 stranger in 1,000")
    desk.choose("Keep people for", "30 days")
    desk.write("What each person agrees to", "For the door only.")
    desk.choose("Method", "Alam")
    desk.see("alam2014:")
    desk.until(lambda: desk.context.roster.settings.consent_text == "For the door only.")
    assert colours() is DARK
    assert asked[-1] == "<b>Desk</b>"
    desk.window.shut_down()

    again = start()
    assert (again.context.station.method.name, again.context.desk.settings.fpir) == (
        "alam2014",
        0.001,
    )
    assert again.context.preferences.camera == "<b>Desk</b>"
    assert again.window.workspace.banners.models.isHidden()
    form = again.go("Enroll").form
    assert (form.text.toPlainText(), form.retention.value) == ("For the door only.", 30)


@pytest.mark.parametrize("content", [b"", b"[1]", b"7", b"\xff\xfe\x00", b'{"other": 1}'])
def test_damaged_preferences_give_the_defaults(no_leaks, content):
    settings_folder().mkdir(parents=True, exist_ok=True)
    (settings_folder() / "window.json").write_bytes(content)
    assert Preferences.load() == Preferences()


def test_guests_are_erased_and_never_meet_the_real_gallery(desk, ada):
    desk.click("Guest mode")
    desk.see("Guest mode: everyone")
    assert desk.identify(ada).candidates == ()
    desk.go("Enroll")
    desk.drop(ada)
    desk.consent("Guest")
    desk.click("Continue")
    desk.click("Save")
    desk.see("1 person")
    desk.click("Leave guest mode")
    desk.click("Erase and leave")
    assert [person.name for person in desk.context.people] == ["Ada", "Edith", "Grace"]
    assert desk.gallery.history.recent(1) == []


def test_the_demo_is_labelled_and_touches_nothing_real(start, tmp_path, monkeypatch):
    monkeypatch.setattr(script, "CAST", CAST[:2])
    desk = start(Mode.DEMO)
    assert "liveness" not in desk.see("Demo with synthetic people")
    page = desk.page
    assert desk.until(lambda: page.shown.decided and page.shown.decided.subject)
    desk.go("Settings")
    desk.choose("Theme", "Dark")
    assert not (tmp_path / "gallery").exists()
    assert not settings_folder().exists()


def test_a_demo_of_still_pictures_says_that_it_skips_the_liveness_check(start, tmp_path):
    write_takes(CAST[0], tmp_path / "corpus" / "Ada", [0, 1])
    start(Mode.DEMO, corpus=tmp_path / "corpus").see("The liveness check is skipped")


def test_every_page_fits_is_named_shows_plain_text_and_frees_the_devices(desk, replay):
    desk.gallery.update(1, name="<h1>" + "W" * 190)
    desk.until(lambda: desk.context.people[0].name.startswith("<h1>"))
    for title in PAGES:
        page = desk.go(title)
        desk.settle()
        desk.until(lambda uses=title == "Identify": replay.camera.is_on == uses)
        needed = desk.window.centralWidget().minimumSizeHint()
        assert (needed.width() <= 1366, needed.height() <= 728) == (True, True), (title, needed)
        for label in page.findChildren(QLabel):
            assert "<h1>" not in label.text() or label.textFormat() is Qt.TextFormat.PlainText
        for control in page.findChildren(QWidget):
            if isinstance(control, QAbstractButton | QComboBox | QLineEdit | QAbstractItemView):
                is_reached = control.isVisible() and control.focusPolicy() & Qt.FocusPolicy.TabFocus
                text = control.text() if isinstance(control, QAbstractButton) else ""
                named = control.focusProxy() or control  # As in a spin box.
                assert not is_reached or named.accessibleName() or text, (title, control)


def test_long_work_shows_progress_and_stops_on_cancel_and_on_closing(desk):
    def endless(progress):
        while True:
            progress("Counting", 1, 4)
            threading.Event().wait(0.01)

    outcomes = []
    task = desk.context.run(endless, done=outcomes.append, failed=outcomes.append, title="Work")
    desk.see("Counting · 25%")
    desk.click("Cancel")
    desk.until(lambda: not task.is_running)
    desk.context.run(endless, done=outcomes.append, failed=outcomes.append, title="Work")
    desk.window.shut_down()
    assert outcomes == []
    assert "task" not in [thread.name for thread in threading.enumerate()]


def test_closing_while_it_opens_leaves_nothing_running(start):
    desk = start(Mode.DEMO)
    desk.see("Enrolling")
    desk.window.shut_down()
    assert not {"task", "show_0"} & {thread.name for thread in threading.enumerate()}


def test_a_workers_fault_is_a_sentence_on_screen_and_a_traceback_in_the_log(desk, caplog):
    desk.context.run(lambda progress: 1 / 0)
    desk.see("Something went wrong inside the station (ZeroDivisionError)")
    assert "Traceback" in caplog.text
    caplog.clear()
