from datetime import UTC, datetime, timedelta

from PySide6.QtWidgets import QPlainTextEdit

from station.core.biometrics import Modality
from station.demo.people import CAST
from station.engine.methods import load_method
from station.gallery.records import Consent
from station.gallery.store import Gallery
from station.media import speaker
from station.ui.portraits import BATCH
from tests.ui.driver import write_takes


def names(page):
    return [person.name for person in page.list.shown]


def test_details_are_saved_to_the_person_they_were_typed_for(desk):
    page = desk.go("People")
    assert names(page) == ["Ada", "Edith", "Grace"]
    desk.type("ID", "B-17")
    desk.write("Notes", "Night shift")
    desk.type("Search people", "grace")  # Before the pause that saves.
    desk.type("Name", "#7")
    desk.see("Nothing was saved")
    desk.type("Name", "Grace H")
    desk.until(lambda: desk.gallery.person(2).name == "Grace H")
    ada, grace = desk.gallery.person(1), desk.gallery.person(2)
    assert (ada.reference, ada.notes) == ("B-17", "Night shift")
    assert (grace.reference, grace.notes) == ("", "")
    desk.type("Search people", "NIGHT b-17")
    desk.until(lambda: names(page) == ["Ada"])


def test_samples_are_viewed_played_added_and_deleted(desk, ada, monkeypatch):
    played = []
    monkeypatch.setattr(speaker, "play", played.append)
    grid = desk.go("People").card.grid
    desk.see("3 face · 3 voice")
    desk.click("View")
    desk.see("Face sample")
    desk.click("Close")
    grid.setCurrentRow(5)
    desk.click("Play")
    assert desk.until(lambda: played)[0] is grid.sample.data
    desk.click("Delete")
    desk.click("Delete")
    desk.see("3 face · 2 voice")
    desk.drop(ada)
    desk.click("Add")
    desk.see("4 face · 3 voice")


def test_merging(desk):
    page = desk.go("People")
    desk.click("Merge")
    desk.type("Search people", "edith")
    desk.click("Continue")
    desk.see("Merge Edith into Ada?")
    desk.click("Merge")
    desk.until(lambda: names(page) == ["Ada", "Grace"])
    assert desk.gallery.sample_counts(1)[1][Modality.FACE] == 6


def test_removal_also_purges_the_results_in_memory(desk, ada):
    desk.identify(ada)
    identify, context = desk.page, desk.context
    attempt = identify.shown.attempt_id
    assert context.result_of(attempt) is context.last_result is identify.shown.result
    desk.go("People")
    desk.type("Search people", "grace")
    desk.click("Remove")
    desk.click("Remove")
    desk.until(lambda: len(context.people) == 2)
    assert (context.last_result, context.result_of(attempt)) == (None, None)
    assert (identify.shown.result, identify.candidates.table.candidates) == (None, ())


def test_changes_by_another_connection_show_up(desk, enrolled):
    page = desk.go("People")
    with Gallery.open(enrolled) as other:
        other.remove(2)
        other.update(1, name="Augusta")
    desk.until(lambda: names(page) == ["Augusta", "Edith"])
    assert page.card.form.name.text() == "Augusta"
    desk.see("2 people")


def test_an_expired_person_is_renewed(desk):
    past = datetime.now(UTC) - timedelta(days=1)
    desk.gallery.renew(2, Consent("For a day.", past, past, frozenset(Modality)))
    desk.click("Review")
    desk.until(lambda: names(desk.page) == ["Grace"])
    desk.click("Renew")
    desk.click("They agree")
    desk.until(lambda: len(names(desk.page)) == 3)
    assert not desk.gallery.person(2).is_expired()


def test_a_dropped_folder_is_imported_with_a_report(desk, tmp_path):
    write_takes(CAST[0], tmp_path / "batch" / "Augusta", [6])
    write_takes(CAST[5], tmp_path / "batch" / "Noor", [0])
    (tmp_path / "batch" / "Noor" / "broken.jpg").touch()
    desk.go("People")
    desk.drop([tmp_path / "batch"])
    desk.click("Import")
    desk.see("Imported 2 people")
    report = desk.find(QPlainTextEdit, "What needs a look").toPlainText()
    assert "Augusta looks or sounds like Ada" in report
    assert "broken.jpg" in report


def test_of_ten_thousand_only_those_in_view_are_read(start, tmp_path, monkeypatch):
    with Gallery.open(tmp_path / "gallery") as gallery, gallery.transaction():
        nothing = load_method("standard", None).templates([])
        for number in range(10_000):
            gallery.store_templates(gallery.add_person(f"Person {number:05}", []).id, nothing)
    asked = []
    monkeypatch.setattr(Gallery, "portrait", lambda self, id: asked.append(id))
    desk = start()
    page = desk.go("People")
    desk.until(lambda: 1 in asked)
    page.list.view.scrollToBottom()
    desk.until(lambda: 10_000 in asked)
    assert len(asked) < 3 * BATCH
    desk.type("Search people", "person 0999")
    assert names(page)[-1] == "Person 09999"
