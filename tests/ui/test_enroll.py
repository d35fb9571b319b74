from station.core.biometrics import Modality
from station.demo.people import CAST, STRANGERS
from tests.ui.driver import write_takes


def offer(desk, name, paths):
    page = desk.go("Enroll")
    desk.drop(paths)
    desk.consent(name)
    return page


def test_cancelling_leaves_nothing(desk, tmp_path):
    revision = desk.gallery.revision()
    page = offer(desk, "Sam", write_takes(STRANGERS[0], tmp_path / "sam", [0]))
    desk.click("Continue")
    desk.see("1 picture")
    desk.click("Cancel")
    desk.click("Discard")
    assert (page.capture, page.form.name.text(), page.form.agreed.isChecked()) == (None, "", False)
    assert desk.gallery.revision() == revision


def test_a_lookalike_is_offered_the_samples(desk, ada):
    offer(desk, "Augusta", ada)
    desk.click("Continue")
    desk.see("This looks or sounds like Ada (#1)")
    desk.click("Add to them")
    desk.click("Done")
    desk.see("Added 2 samples to Ada")
    assert len(desk.gallery.people()) == 3
    assert desk.gallery.consent(1) is not None


def test_a_namesake_is_not_given_someone_elses_samples_but_may_share_the_name(desk, tmp_path):
    offer(desk, "ada", write_takes(STRANGERS[0], tmp_path / "other", [0]))
    desk.click("Continue")
    desk.see("1 person has this name already")
    desk.click("Add to them")
    desk.see("nothing was added")
    desk.click("Save as a new person")
    desk.click("Done")
    assert len(desk.gallery.named("Ada")) == 2


def test_a_waived_modality_is_not_kept_and_a_bad_file_does_not_stop_the_rest(desk, tmp_path):
    (tmp_path / "empty.wav").touch()
    offer(desk, "Sam", [tmp_path / "empty.wav", *write_takes(CAST[4], tmp_path / "sam", [0])])
    desk.click("Voice")
    desk.click("Continue")
    desk.see("empty.wav")
    desk.click("Save")
    desk.click("Done")
    assert desk.gallery.sample_counts(4) == {4: {Modality.FACE: 1}}


def test_someone_who_gives_no_face_is_prompted_without_a_camera(desk, replay):
    page = desk.go("Enroll")
    desk.consent("Sam")
    desk.click("Face")
    desk.click("Start")
    view = page.capture.live.camera
    desk.until(lambda: view.isVisible() and len(view.words.digits) == 4)
    assert (replay.camera.is_on, replay.microphone.is_on) == (False, True)
    desk.see("Camera off")
    assert "camera is off" in view.words.hint
    replay.play(CAST[4].take(0))
    desk.click("Finish now")
    desk.click("Save")
    desk.click("Done")
    assert desk.gallery.sample_counts(4) == {4: {Modality.VOICE: 1}}


def test_someone_who_gives_no_voice_is_not_listened_to(desk, replay):
    page = desk.go("Enroll")
    desk.consent("Sam")
    desk.click("Voice")
    desk.click("Start")
    desk.until(lambda: replay.camera.is_on and not replay.microphone.is_on)
    assert not page.capture.live.sound.isVisible()
    assert page.capture.live.camera.height() <= page.capture.live.width() * 3 / 4
    replay.play(CAST[4].take(0), tail=30)
    desk.click("Finish now")
    desk.until(lambda: not replay.camera.is_on)


def test_changing_the_words_withdraws_the_agreement(desk):
    page = desk.go("Enroll")
    desk.consent("Sam")
    desk.write("Consent", "Something else.")
    desk.click("Start")
    desk.see("Nobody is enrolled without consent")
    assert page.capture is None
