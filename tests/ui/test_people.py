from datetime import UTC, datetime, timedelta

import numpy as np
from PySide6.QtWidgets import QPlainTextEdit

from station.app.consent import give_consent
from station.app.desk import Desk
from station.core.biometrics import Modality
from station.demo.people import CAST
from station.engine.methods import load_method
from station.gallery.records import Consent
from station.gallery.store import Gallery
from station.media import speaker
from station.ui.session.portraits import BATCH
from station.ui.widgets.exhibit import Exhibit
from tests.ui.driver import write_takes


def names(page):
    return [person.name for person in page.list.shown]


def test_details_are_saved_to_the_person_they_were_typed_for(driver):
    page = driver.go("People")
    assert names(page) == ["Ada", "Edith", "Grace"]
    driver.type("Reference", "B-17")
    driver.write("Notes", "Night shift")
    driver.type("Search people", "grace")  # Before the pause that saves.
    driver.type("Name", "#7")
    driver.see("Nothing was saved")
    driver.type("Name", "Grace H")
    driver.until(lambda: driver.gallery.person(2).name == "Grace H")
    ada, grace = driver.gallery.person(1), driver.gallery.person(2)
    assert (ada.reference, ada.notes) == ("B-17", "Night shift")
    assert (grace.reference, grace.notes) == ("", "")
    driver.type("Search people", "NIGHT b-17")
    driver.until(lambda: names(page) == ["Ada"])


def test_samples_are_viewed_played_added_and_deleted(driver, ada, monkeypatch):
    played = []
    monkeypatch.setattr(speaker, "play", played.append)
    grid = driver.go("People").card.grid
    driver.see("3 face · 3 voice")
    driver.click("View")
    driver.see("Face sample")
    driver.click("Close")
    grid.setCurrentRow(5)
    driver.click("Play")
    assert driver.until(lambda: played)[0] is grid.sample.data
    driver.click("Delete")
    driver.click("Delete")
    driver.see("3 face · 2 voice")
    driver.drop(ada)
    driver.click("Add")
    driver.see("4 face · 3 voice")


def test_someone_elses_samples_are_named_and_go_in_only_when_ticked(driver, tmp_path, monkeypatch):
    played = []
    monkeypatch.setattr(speaker, "play", played.append)
    driver.go("People")
    driver.drop(write_takes(CAST[1], tmp_path, [5]))
    driver.click("Add")
    driver.see("The face matches Grace (ID 2)")
    sides = [exhibit.accessibleName() for exhibit in driver.visible(Exhibit)]
    assert sides == ["5.png, 5.wav", "Ada", "Grace"] * 2
    driver.click("Play Grace")
    driver.until(lambda: played)
    assert any(np.array_equal(played[0], sample.data) for sample in driver.gallery.samples(2))
    driver.click("I am sure that this is the face of Ada")
    driver.click("Store")
    driver.see("4 face · 3 voice · 1 on the operator's word")


def test_renewing_widens_a_consent(driver, tmp_path):
    photo, recording = write_takes(CAST[4], tmp_path, [0])
    consent = give_consent("Face only.", 30, [Modality.FACE])
    driver.session.desk.enroll("Abe", photo, consent=consent)
    driver.go("People")
    driver.type("Search people", "abe")
    driver.see("Agreed to face on")
    driver.drop([recording])
    driver.click("Add")
    driver.see("did not agree to have their voice kept")
    driver.click("Renew")
    driver.click("Voice")
    driver.click("They agree")
    driver.see("Agreed to face and voice on")
    driver.drop([recording])
    driver.click("Add")
    driver.see("Abe has no voice enrolled")
    driver.click("I am sure that this is the voice of Abe")
    driver.click("Store")
    driver.see("1 face · 1 voice · 1 on the operator's word")


def test_merging_offers_the_lookalike_first(driver, ada):
    driver.session.desk.enroll("Zoe", ada)
    page = driver.go("People")
    driver.until(lambda: "Zoe" in names(page))
    driver.click("Merge")
    driver.click("Compare")
    driver.see("Merge Zoe into Ada?")
    driver.see("They are one person by face and voice")
    driver.click("Merge")
    driver.until(lambda: names(page) == ["Ada", "Edith", "Grace"])


def test_merging_two_people_warns_and_needs_the_operators_word(driver):
    page = driver.go("People")
    driver.click("Merge")
    driver.see("Nobody else matches them")
    driver.type("Search people", "edith")
    driver.click("Compare")
    driver.see("Merge Edith into Ada?")
    assert [exhibit.accessibleName() for exhibit in driver.visible(Exhibit)] == ["Ada", "Edith"]
    assert not any("They are one person" in text for text in driver.texts())
    driver.click("Merge")
    driver.see("Tick the box if you are sure")
    driver.click("I am sure that both are one person")
    driver.click("Merge")
    driver.until(lambda: names(page) == ["Ada", "Grace"])
    assert driver.gallery.sample_counts(1)[1][Modality.FACE] == 6


def test_a_restore_lists_every_id_that_changed(driver, tmp_path):
    with Desk(Gallery.temporary()) as other:
        for number in range(5):
            other.engine().gallery.add_person(f"Visitor {number}", [])
        other.storage.export(tmp_path / "other.station", "walnut tram lantern")
    driver.go("People")
    driver.click("Restore")
    driver.pick(tmp_path / "other.station")
    driver.type("Passphrase", "walnut tram lantern")
    driver.click("Restore")
    driver.see("5 added")
    moved = [(n + 1, driver.gallery.find(f"Visitor {n}").id) for n in range(5)]
    lines = [f"ID {old} of the export is ID {new} here." for old, new in moved if old != new]
    assert len(lines) >= 3
    assert driver.find(QPlainTextEdit, "Notes").toPlainText().splitlines() == lines


def test_removal_also_purges_the_results_in_memory(driver, ada):
    driver.identify(ada)
    identify, session = driver.page, driver.session
    attempt = identify.shown.attempt_id
    assert session.results.of_attempt(attempt) is session.results.last is identify.shown.result
    driver.go("People")
    driver.type("Search people", "grace")
    driver.click("Remove")
    driver.click("Remove")
    driver.until(lambda: len(session.records.people) == 2)
    assert (session.results.last, session.results.of_attempt(attempt)) == (None, None)
    assert (identify.shown.result, identify.candidates.table.candidates) == (None, ())


def test_changes_by_another_connection_show_up(driver, enrolled):
    page = driver.go("People")
    with Gallery.open(enrolled) as other:
        other.remove(2)
        other.update(1, name="Augusta")
    driver.until(lambda: names(page) == ["Augusta", "Edith"])
    assert page.card.form.name.text() == "Augusta"
    driver.see("2 people")


def test_an_expired_person_is_renewed(driver):
    past = datetime.now(UTC) - timedelta(days=1)
    driver.gallery.renew(2, Consent("For a day.", past, past, frozenset(Modality)))
    driver.click("Review")
    driver.until(lambda: names(driver.page) == ["Grace"])
    driver.click("Renew")
    driver.click("They agree")
    driver.until(lambda: len(names(driver.page)) == 3)
    assert not driver.gallery.person(2).is_expired()


def test_a_dropped_folder_is_imported_with_a_report(driver, tmp_path):
    write_takes(CAST[0], tmp_path / "batch" / "Augusta", [6])
    write_takes(CAST[5], tmp_path / "batch" / "Noor", [0])
    (tmp_path / "batch" / "Noor" / "broken.jpg").touch()
    driver.go("People")
    driver.drop([tmp_path / "batch"])
    driver.click("Import")
    driver.see("Imported 2 people")
    report = driver.find(QPlainTextEdit, "Notes").toPlainText()
    assert "Augusta matches Ada" in report
    assert "broken.jpg" in report
    driver.click("Done")
    driver.click("Done")
    driver.type("Search people", "noor")
    driver.see("No consent recorded")

    driver.click("Remove")
    driver.click("Remove")
    driver.see("Noor was erased")
    driver.drop([tmp_path / "batch"])
    driver.click("Import")
    driver.see("Imported 0 people")
    driver.click("Done")
    driver.drop([tmp_path / "batch"])
    driver.click("I hold the consent of everyone in this folder")
    driver.click("Also bring back people and samples that were erased here")
    driver.click("Import")
    driver.see("1 added and 1 changed")  # Augusta's consent is recorded too.
    driver.click("Done")
    driver.see("Consent held by the operator")


def test_of_a_thousand_only_those_in_view_are_read(start, tmp_path, monkeypatch):
    with Gallery.open(tmp_path / "gallery") as gallery, gallery.transaction():
        nothing = load_method("standard", None).templates([])
        for number in range(1000):
            gallery.store_templates(gallery.add_person(f"Person {number:05}", []).id, nothing)
    asked = []
    monkeypatch.setattr(Gallery, "portrait", lambda self, id: asked.append(id))
    driver = start()
    page = driver.go("People")
    driver.until(lambda: 1 in asked)
    page.list.view.scrollToBottom()
    driver.until(lambda: 1000 in asked)
    assert len(asked) < 3 * BATCH
    driver.type("Search people", "person 0099")
    assert names(page)[-1] == "Person 00999"
