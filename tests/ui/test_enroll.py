from datetime import UTC, datetime, timedelta

from PySide6.QtWidgets import QAbstractButton

from station.core.biometrics import Modality
from station.demo.people import CAST, STRANGERS
from station.gallery.records import Consent
from tests.ui.driver import write_takes


def offer(driver, name, paths):
    page = driver.go("Enroll")
    driver.drop(paths)
    driver.consent(name)
    return page


def test_cancelling_leaves_nothing(driver, tmp_path):
    revision = driver.gallery.revision()
    page = offer(driver, "Sam", write_takes(STRANGERS[0], tmp_path / "sam", [0]))
    driver.click("Continue")
    driver.see("1 picture")
    driver.click("Cancel")
    driver.click("Discard")
    assert (page.capture, page.form.name.text(), page.form.agreed.isChecked()) == (None, "", False)
    assert driver.gallery.revision() == revision


def test_a_lookalike_is_offered_the_samples(driver, ada):
    offer(driver, "Augusta", ada)
    driver.type("Reference", "E1009")
    driver.click("Continue")
    driver.see("This matches Ada (ID 1)")
    main = driver.find(QAbstractButton, "Add to them")
    assert (main.property("role"), driver.window.focusWidget()) == ("primary", main)
    driver.click("Add to them")
    driver.click("Done")
    driver.see("Added 2 samples to Ada")
    assert len(driver.gallery.people()) == 3
    assert driver.gallery.consent(1).text
    assert driver.gallery.person(1).reference == "E1009"


def test_an_expired_person_consents_again(driver, ada):
    past = datetime.now(UTC) - timedelta(days=1)
    driver.gallery.renew(1, Consent("For a day.", past, past, frozenset(Modality)))
    offer(driver, "Ada", ada)
    driver.click("Continue")
    driver.see("adding to them renews it")
    driver.click("Add to them")
    driver.see("Keep the recovery key safe")
    assert not driver.gallery.person(1).is_expired()


def test_a_take_that_the_others_do_not_confirm_is_stored_on_the_operators_word(driver, tmp_path):
    photos = [write_takes(CAST[n], tmp_path, [n])[0] for n in (4, 5)]
    offer(driver, "Sam", photos)
    driver.click("Continue")
    driver.see("could not confirm 1 sample")
    driver.click("Save")
    driver.see("Is this Sam?")
    driver.click("I am sure that this is the face of Sam")
    driver.click("Store")
    driver.click("Done")
    assert sum(sample.confirmed_by_operator for sample in driver.gallery.samples(4)) == 1


def test_a_namesake_is_not_given_someone_elses_samples_but_may_share_the_name(driver, tmp_path):
    offer(driver, "ada", write_takes(STRANGERS[0], tmp_path / "other", [0]))
    driver.see("Ada (ID 1) is enrolled already")
    driver.click("Continue")
    driver.see("was not recognized in these takes")
    driver.click("Add to them")
    driver.click("Store")
    driver.see("Nothing would be stored")
    driver.click("Cancel")
    driver.click("Save as a new person")
    driver.click("Done")
    assert len(driver.gallery.named("Ada")) == 2
    assert len(driver.gallery.samples(1)) == 6


def test_a_waived_modality_is_not_kept_and_a_bad_file_does_not_stop_the_rest(driver, tmp_path):
    (tmp_path / "empty.wav").touch()
    offer(driver, "Sam", [tmp_path / "empty.wav", *write_takes(CAST[4], tmp_path / "sam", [0])])
    driver.click("Voice")
    driver.click("Iris")
    driver.click("Continue")
    driver.see("empty.wav")
    driver.click("Save")
    driver.click("Done")
    assert driver.gallery.sample_counts(4) == {4: {Modality.FACE: 1}}
    assert driver.gallery.consent(4).modalities == {Modality.FACE}


def test_someone_who_gives_no_face_is_prompted_without_a_camera(driver, replay):
    page = driver.go("Enroll")
    driver.consent("Sam")
    driver.click("Face")
    driver.click("Start")
    view = page.capture.live.camera
    driver.until(lambda: view.isVisible() and len(view.words.digits) == 4)
    assert (replay.camera.is_on, replay.microphone.is_on) == (False, True)
    driver.see("Camera off")
    assert "camera is off" in view.words.hint
    replay.play(CAST[4].take(0))
    driver.click("Finish now")
    driver.click("Save")
    driver.click("Done")
    assert driver.gallery.sample_counts(4) == {4: {Modality.VOICE: 1}}


def test_someone_who_gives_no_voice_is_not_listened_to(driver, replay):
    page = driver.go("Enroll")
    driver.consent("Sam")
    driver.click("Voice")
    driver.click("Start")
    driver.until(lambda: replay.camera.is_on and not replay.microphone.is_on)
    assert not page.capture.live.sound.isVisible()
    assert page.capture.live.camera.height() <= page.capture.live.width() * 3 / 4
    replay.play(CAST[4].take(0), tail=30)
    driver.click("Finish now")
    driver.until(lambda: not replay.camera.is_on)


def test_changing_the_words_or_asking_for_more_withdraws_the_agreement(driver):
    page = driver.go("Enroll")
    driver.consent("Sam")
    driver.write("Consent", "Something else.")
    driver.click("Start")
    driver.see("Nobody is enrolled without consent")
    assert page.capture is None
    driver.click("Iris")
    driver.consent("Sam")
    driver.click("Iris")
    assert not page.form.agreed.isChecked()


def test_a_name_that_is_enrolled_elsewhere_meanwhile_is_not_enrolled_twice(driver, tmp_path):
    offer(driver, "Sam", write_takes(STRANGERS[0], tmp_path / "sam", [0]))
    driver.click("Continue")
    driver.until(lambda: driver.page.capture.draft.review)
    driver.gallery.add_person("Sam", [])
    driver.click("Save")
    driver.see("Sam was enrolled elsewhere a moment ago.")
    driver.click("Save")
    driver.click("Done")
    [sam] = driver.gallery.named("Sam")
    assert driver.gallery.samples(sam.id)
