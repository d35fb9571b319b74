import cv2
import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

from station.core.biometrics import Modality
from station.demo.people import CAST, STRANGERS
from station.engine.methods import load_method
from station.engine.result import Decision
from station.errors import GalleryError
from station.fusion.ranks import Rule
from station.live import walkup
from station.media import camera
from station.media.microphone import PortAudioMicrophone
from station.ui.pages.identify.candidates import CandidateTable
from station.ui.session import opening
from station.ui.widgets.camera import CameraView
from tests.enrolling import enroll
from tests.ui.driver import write_takes


def test_dropped_files_show_the_decision_and_its_grounds(driver, ada, replay):
    assert driver.identify(ada).subject.name == "Ada"
    page = driver.page
    driver.see("Recognized by face and voice")
    assert page.decision.bars.accessibleDescription().endswith("iris absent")
    assert page.candidates.table.candidates[0].person.name == "Ada"
    driver.until(lambda: not replay.camera.is_on)
    driver.click("Back to the camera")
    driver.until(lambda: replay.camera.is_on and replay.microphone.is_on)


def test_a_refusal_stays_on_show_while_the_stranger_waits(driver, replay, monkeypatch):
    monkeypatch.setattr(walkup, "REFUSAL_SECONDS", 0.3)
    page = driver.go("Identify")
    page.walk_up.check_liveness = False
    replay.play(STRANGERS[0].take(), lead=1, tail=90)
    refusal = driver.until(lambda: page.shown.decided)
    driver.until(lambda: page.live.camera.words.digits and page.walk_up.state.result)
    assert page.shown.decided is refusal
    assert page.decision.enroll.isVisible()


def test_a_face_found_in_a_picture_already_on_show_gets_its_box(qtbot):
    view, photo = CameraView(), CAST[0].photo()
    qtbot.addWidget(view)
    view.show_frame(photo)
    bare = view.grab().toImage()
    view.show_frame(photo, load_method("standard", None).finder(photo)[0])
    assert view.grab().toImage() != bare


def test_a_rule_reorders_the_list_and_never_the_decision(driver, ada, tmp_path):
    result = driver.identify([ada[0], write_takes(CAST[1], tmp_path / "grace", [5])[1]])
    page = driver.page
    assert result.subject is None
    headline = page.decision.headline.text()
    for rule in Rule:
        page.candidates.rule.select(rule)
        page.candidates.rule.activated.emit(0)
        shown = [(c.person, c.fused_rank) for c in page.candidates.table.candidates]
        assert shown == [(c.person, c.fused_rank) for c in result.ranking.candidates(rule)]
        assert page.decision.headline.text() == headline
    # Ada leads by face and Grace by voice, which the highest rank cannot tell apart.
    driver.choose("Order by", "Highest rank")
    assert driver.visible(CandidateTable)[0].places == ["=1", "=1", "3"]


def test_a_recent_attempt_opens_in_the_lab_which_forgets_it_after_a_removal(driver, ada):
    result, opened = driver.identify(ada), []
    driver.session.navigation.lab_requested.connect(opened.append)
    driver.go("History")
    driver.click("Open in the lab")
    lab = driver.page
    assert (opened, driver.window.workspace.current) == ([result], "Fusion lab")
    driver.gallery.remove(2)
    driver.until(lambda: driver.page is not lab)


def test_a_result_is_shown_even_if_the_history_cannot_be_written(driver, ada, monkeypatch):
    def refuse(**attempt):
        raise GalleryError("The disk is full.")

    monkeypatch.setattr(driver.gallery.history, "record", refuse)
    driver.drop(ada)
    driver.see("The attempt was not added to the history. The disk is full.")
    driver.see("Recognized by face and voice")


def test_verification_compares_with_the_chosen_person_only(driver, ada):
    driver.click("Verify")
    driver.type("Search people", "grac")
    driver.click("Verify")
    driver.see("Verifying Grace")
    result = driver.identify(ada)
    assert [c.person.name for c in result.candidates] == ["Grace"]
    driver.see("Not verified")
    driver.click("Stop verifying")
    assert driver.identify(ada).subject.name == "Ada"


def test_bad_files_get_one_line(driver, tmp_path):
    (tmp_path / "x.jpg").write_bytes(b"not a photo")
    driver.drop([tmp_path / "x.jpg"])
    assert "\n" not in driver.see("x.jpg")
    assert driver.gallery.history.recent(5) == []
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((480, 640), 128, np.uint8))
    assert driver.identify([tmp_path / "wall.png"]).decision is Decision.RETRY
    driver.see("No face was found")


def test_without_devices_it_says_so_and_offers_files_and_the_demo(start, monkeypatch):
    monkeypatch.setattr(camera, "find_cameras", dict)
    monkeypatch.setattr(opening, "OpenCvCamera", camera.OpenCvCamera)
    monkeypatch.setattr(opening, "PortAudioMicrophone", lambda _: PortAudioMicrophone("Gone"))
    driver = start()
    driver.see("No camera was found. Plug one in.")
    driver.until(driver.page.live.sound.problem.isVisible)
    offers = driver.page.live.no_picture.findChildren(QAbstractButton)
    assert [b.text() for b in offers if b.isVisible()] == ["Open files…", "Watch the demo"]


@pytest.mark.parametrize("method", ["alam2014", "agrawal2007"])
def test_the_papers_methods_work_in_the_window(enrolled, start, ada, method):
    driver = start(method=method)
    result = driver.identify(ada)
    assert (result.ranking.method.name, result.candidates[0].person.name) == (method, "Ada")
    assert driver.page.candidates.rule.value is result.ranking.method.rule
    assert not driver.window.grab().isNull()


def test_irises_are_enrolled_and_identified_from_files_and_from_the_second_camera(
    driver, corpora, tmp_path, monkeypatch
):
    subject = min((corpora / "iris" / "enroll").iterdir())
    *eyes, later = sorted(subject.glob("*.iris.*"))
    driver.go("Enroll")
    driver.drop(eyes[:1])
    driver.consent("Iris")
    driver.click("Continue")
    driver.click("Add an iris")
    driver.click("Open a file")
    driver.pick(next(path for path in subject.iterdir() if ".iris." not in path.name))
    driver.until(lambda: "iris" in driver.front.status.label.text() and driver.front.sample is None)
    driver.click("Open a file")
    driver.pick(eyes[1])
    driver.click("Add")
    driver.see("2 irises")
    driver.click("Save")
    driver.click("Done")

    eye = cv2.imread(str(later))
    film = cv2.VideoWriter(
        str(tmp_path / "eye.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, eye.shape[1::-1]
    )
    film.write(eye)
    film.write(eye)
    film.release()
    monkeypatch.setattr(
        "station.ui.panels.iris.OpenCvCamera", lambda name: camera.OpenCvCamera(tmp_path / name)
    )
    driver.session.preferences.change(iris_camera="eye.avi")
    page = driver.go("Identify")
    driver.click("Iris")
    driver.click("Identify")
    result = driver.until(lambda: page.shown.decided)
    assert result.subject.name == "Iris"
    assert page.stills.iris.strip.isVisible()
    driver.until(lambda: Modality.IRIS in page.map.pair.value)


def test_a_stranger_who_spoke_is_not_shown_as_silent(start, tmp_path):
    driver = start()
    engine = driver.session.recognizers.engine
    for person in CAST[:2]:
        faces = [engine.method.acquire(person.take(take)).only(Modality.FACE) for take in range(2)]
        enroll(engine, person.name, faces)
    driver.identify(write_takes(STRANGERS[0], tmp_path / "stranger", [5]))
    said = driver.page.decision.bars.accessibleDescription()
    assert said.endswith("voice found, but not enrolled, iris absent")
