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
from station.ui import opening
from station.ui.identify.candidates import CandidateTable
from station.ui.live.camera import CameraView
from tests.ui.driver import write_takes


def test_dropped_files_show_the_decision_and_its_grounds(desk, ada, replay):
    assert desk.identify(ada).subject.name == "Ada"
    page = desk.page
    desk.see("Recognized by face and voice")
    assert page.decision.bars.accessibleDescription().endswith("iris absent")
    assert page.candidates.table.candidates[0].person.name == "Ada"
    desk.until(lambda: not replay.camera.is_on)
    desk.click("Back to the camera")
    desk.until(lambda: replay.camera.is_on and replay.microphone.is_on)


def test_a_refusal_stays_on_show_while_the_stranger_waits(desk, replay, monkeypatch):
    monkeypatch.setattr(walkup, "REFUSAL_SECONDS", 0.3)
    page = desk.go("Identify")
    page.walk_up.check_liveness = False
    replay.play(STRANGERS[0].take(), lead=1, tail=90)
    refusal = desk.until(lambda: page.shown.decided)
    desk.until(lambda: page.live.camera.words.digits and page.walk_up.state.result)
    assert page.shown.decided is refusal
    assert page.decision.enroll.isVisible()


def test_a_face_found_in_a_picture_already_on_show_gets_its_box(qtbot):
    view, photo = CameraView(), CAST[0].photo()
    qtbot.addWidget(view)
    view.show_frame(photo)
    bare = view.grab().toImage()
    view.show_frame(photo, load_method("standard", None).finder(photo)[0])
    assert view.grab().toImage() != bare


def test_a_rule_reorders_the_list_and_never_the_decision(desk, ada, tmp_path):
    result = desk.identify([ada[0], write_takes(CAST[1], tmp_path / "grace", [5])[1]])
    page = desk.page
    assert result.subject is None
    headline = page.decision.headline.text()
    for rule in Rule:
        page.candidates.rule.select(rule)
        page.candidates.rule.activated.emit(0)
        shown = [(c.person, c.fused_rank) for c in page.candidates.table.candidates]
        assert shown == [(c.person, c.fused_rank) for c in result.ranking.candidates(rule)]
        assert page.decision.headline.text() == headline
    # Ada leads by face and Grace by voice, which the highest rank cannot tell apart.
    desk.choose("Order by", "Highest rank")
    assert desk.visible(CandidateTable)[0].places == ["=1", "=1", "3"]


def test_a_recent_attempt_opens_in_the_lab_which_forgets_it_after_a_removal(desk, ada):
    result, opened = desk.identify(ada), []
    desk.context.lab_requested.connect(opened.append)
    desk.go("History")
    desk.click("Open in the lab")
    lab = desk.page
    assert (opened, desk.window.workspace.current) == ([result], "Fusion lab")
    desk.gallery.remove(2)
    desk.until(lambda: desk.page is not lab)


def test_a_result_is_shown_even_if_the_history_cannot_be_written(desk, ada, monkeypatch):
    def refuse(**attempt):
        raise GalleryError("The disk is full.")

    monkeypatch.setattr(desk.gallery.history, "record", refuse)
    desk.drop(ada)
    desk.see("The attempt is not in the history. The disk is full.")
    desk.see("Recognized by face and voice")


def test_verification_compares_with_the_chosen_person_only(desk, ada):
    desk.click("Verify")
    desk.type("Search people", "grac")
    desk.click("Verify")
    desk.see("Verifying Grace")
    result = desk.identify(ada)
    assert [c.person.name for c in result.candidates] == ["Grace"]
    desk.see("Not verified")
    desk.click("Stop verifying")
    assert desk.identify(ada).subject.name == "Ada"


def test_bad_files_get_one_line(desk, tmp_path):
    (tmp_path / "x.jpg").write_bytes(b"not a photo")
    desk.drop([tmp_path / "x.jpg"])
    assert "\n" not in desk.see("x.jpg")
    assert desk.gallery.history.recent(5) == []
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((480, 640), 128, np.uint8))
    assert desk.identify([tmp_path / "wall.png"]).decision is Decision.RETRY
    desk.see("No face was found")


def test_without_devices_it_says_so_and_offers_files_and_the_demo(start, monkeypatch):
    monkeypatch.setattr(camera, "_cameras", dict)
    monkeypatch.setattr(opening, "OpenCvCamera", camera.OpenCvCamera)
    monkeypatch.setattr(opening, "PortAudioMicrophone", lambda _: PortAudioMicrophone("Gone"))
    desk = start()
    desk.see("No camera was found. Plug one in.")
    desk.until(desk.page.live.sound.problem.isVisible)
    offers = desk.page.live.no_picture.findChildren(QAbstractButton)
    assert [b.text() for b in offers if b.isVisible()] == ["Open files…", "Watch the demo"]


@pytest.mark.parametrize("method", ["alam2014", "agrawal2007"])
def test_the_papers_methods_work_in_the_window(enrolled, start, ada, method):
    desk = start(method=method)
    result = desk.identify(ada)
    assert (result.ranking.method.name, result.candidates[0].person.name) == (method, "Ada")
    assert desk.page.candidates.rule.value is result.ranking.method.rule
    assert not desk.window.grab().isNull()


def test_irises_are_enrolled_and_identified_from_files_and_from_the_second_camera(
    desk, corpora, tmp_path, monkeypatch
):
    subject = min((corpora / "iris" / "enroll").iterdir())
    *eyes, later = sorted(subject.glob("*.iris.*"))
    desk.go("Enroll")
    desk.drop(eyes[:1])
    desk.consent("Iris")
    desk.click("Continue")
    desk.click("Add an iris")
    desk.click("Open a file")
    desk.pick(next(path for path in subject.iterdir() if ".iris." not in path.name))
    desk.until(lambda: "iris" in desk.front.status.label.text() and desk.front.sample is None)
    desk.click("Open a file")
    desk.pick(eyes[1])
    desk.click("Add")
    desk.see("2 irises")
    desk.click("Save")
    desk.click("Done")

    eye = cv2.imread(str(later))
    film = cv2.VideoWriter(
        str(tmp_path / "eye.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, eye.shape[1::-1]
    )
    film.write(eye)
    film.write(eye)
    film.release()
    monkeypatch.setattr(
        "station.ui.live.iris.OpenCvCamera", lambda name: camera.OpenCvCamera(tmp_path / name)
    )
    desk.context.prefer(iris_camera="eye.avi")
    page = desk.go("Identify")
    desk.click("Iris")
    desk.click("Identify")
    result = desk.until(lambda: page.shown.decided)
    assert result.subject.name == "Iris"
    assert page.stills.iris.strip.isVisible()
    assert Modality.IRIS in page.map.pair.value
