from datetime import UTC, datetime, timedelta

from PySide6.QtWidgets import QPlainTextEdit

from station.core.biometrics import Modality
from station.demo.people import CAST
from station.engine.methods import load_method
from station.gallery.records import Consent
from station.gallery.store import Gallery
from station.media import speaker
from station.ui.session.portraits import BATCH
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


def test_merging(driver):
    page = driver.go("People")
    driver.click("Merge")
    driver.type("Search people", "edith")
    driver.click("Continue")
    driver.see("Merge Edith into Ada?")
    driver.click("Merge")
    driver.until(lambda: names(page) == ["Ada", "Grace"])
    assert driver.gallery.sample_counts(1)[1][Modality.FACE] == 6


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
    report = driver.find(QPlainTextEdit, "What needs a look").toPlainText()
    assert "Augusta looks or sounds like Ada" in report
    assert "broken.jpg" in report


def test_of_ten_thousand_only_those_in_view_are_read(start, tmp_path, monkeypatch):
    with Gallery.open(tmp_path / "gallery") as gallery, gallery.transaction():
        nothing = load_method("standard", None).templates([])
        for number in range(10_000):
            gallery.store_templates(gallery.add_person(f"Person {number:05}", []).id, nothing)
    asked = []
    monkeypatch.setattr(Gallery, "portrait", lambda self, id: asked.append(id))
    driver = start()
    page = driver.go("People")
    driver.until(lambda: 1 in asked)
    page.list.view.scrollToBottom()
    driver.until(lambda: 10_000 in asked)
    assert len(asked) < 3 * BATCH
    driver.type("Search people", "person 0999")
    assert names(page)[-1] == "Person 09999"
