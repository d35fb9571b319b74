import cv2
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QPlainTextEdit, QTableView

from station.demo.people import CAST
from station.gallery import people
from station.gallery.records import Source
from tests.ui.driver import write_takes


def names(page):
    return [person.name for person in page.list.shown]


@pytest.fixture
def listed(driver):
    driver.gallery.add_person("Zoë Núñez", [], reference="E7")
    driver.gallery.add_person("Yusuf", [], reference="E8")
    driver.until(lambda: len(driver.session.records.people) == 5)


def test_a_list_is_previewed_and_then_imported(driver, tmp_path):
    driver.gallery.update(1, name="ada")
    (tmp_path / "staff.csv").write_text("Name;Badge;Team\nAda;E1;\nNoor;E2;\nBo;E3;\nCy;E3;")
    (tmp_path / "photos").mkdir()
    cv2.imwrite(str(tmp_path / "photos/E2.png"), CAST[5].photo(0))
    driver.go("People")
    driver.click("Import a list")
    driver.pick(tmp_path / "staff.csv")
    driver.click("Add photos")
    driver.pick(tmp_path / "photos")
    driver.find(QAbstractButton, "Other photos")
    driver.see("1 to add, 1 to change and 2 to skip")
    model = driver.find(QTableView, "Preview").model()
    rows = [[model.index(row, column).data() for column in range(4)] for row in range(4)]
    assert rows[1:] == [
        ["Skip", "Cy", "E3", "Lines 4 and 5 have the same reference."],
        ["Change", "Ada", "E1", "Name was ada and new reference."],
        ["Add", "Noor", "E2", "1 sample."],
    ]
    assert "not used: Team" in driver.find(QPlainTextEdit, "Notes").toPlainText()
    assert [person.reference for person in driver.gallery.people()] == [""] * 3
    driver.click("I hold the consent of everyone in this list")
    driver.click("Import")
    driver.see("Imported 2 people")
    assert driver.gallery.consent(driver.gallery.find("e2").id).held_by_operator


@pytest.mark.usefixtures("listed")
def test_people_are_filtered_changed_together_and_exported(driver, tmp_path):
    page = driver.go("People")
    driver.type("Search people", "zoe nunez")
    assert names(page) == ["Zoë Núñez"]
    driver.type("Search people", "")
    driver.choose("Show", "Not enrolled")
    driver.until(lambda: names(page) == ["Yusuf", "Zoë Núñez"])
    driver.click("Export as a list")
    driver.pick(tmp_path / "out.csv")
    driver.see("Listed 2 people")
    driver.click("Select all")
    driver.click("Make inactive")
    driver.until(lambda: len(names(page)) == 5)
    assert [person.active for person in driver.gallery.people()] == [True] * 3 + [False] * 2
    driver.see("2 people selected")
    driver.click("Remove")
    driver.click("Remove")
    driver.until(lambda: names(page) == ["Ada", "Edith", "Grace"])


@pytest.mark.usefixtures("listed")
def test_enroll_offers_listed_people(driver, tmp_path):
    form = driver.go("Enroll").form
    driver.consent("")
    QTest.keyClicks(form.name, "nun")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(form.completer.popup(), key)
    driver.see("The takes go to Zoë Núñez")
    driver.drop(write_takes(CAST[5], tmp_path / "zoe", [0]))
    driver.click("Continue")
    driver.click("Save")
    driver.see("Zoë Núñez is enrolled")
    assert (driver.gallery.without_samples(), len(driver.gallery.people())) == ({5}, 5)


@pytest.mark.usefixtures("listed")
def test_a_listed_person_is_not_given_an_enrolled_face_unasked(driver, ada):
    driver.go("People")
    driver.type("Search people", "yusuf")
    driver.drop(ada)
    driver.click("Add")
    driver.see("This matches Ada (ID 1)")
    driver.click("Cancel")
    driver.click("Capture")
    driver.see("The takes go to Yusuf")
    driver.click("This person has read or heard this, and agrees")
    driver.drop(ada)
    driver.click("Continue")
    driver.click("Add to them")
    driver.see("samples to Ada")
    assert (driver.gallery.find("E8").name, driver.gallery.without_samples()) == ("Yusuf", {4, 5})


def test_a_persons_page_says_when_they_were_seen_and_captures_again(driver, ada):
    driver.go("People")
    driver.see("Not seen at the desk yet")
    driver.click("Capture")
    driver.see("The takes go to Ada")
    desk = driver.session.desk
    desk.search(desk.engine().method.probe(CAST[0].take(6)), Source.WALK_UP)
    driver.click("This person has read or heard this, and agrees")
    driver.drop(ada)
    driver.click("Continue")
    driver.click("Save")
    driver.see("Added 2 samples to Ada")
    driver.click("Done")
    driver.go("People")
    driver.see("Last seen on")


def test_duplicate_references_are_shown_until_they_are_settled(driver):
    gallery = driver.gallery
    with gallery.transaction():
        for id, reference in ((1, "E1"), (2, "e1"), (3, "E3")):
            people.edit(gallery.database, gallery.person(id), {"reference": reference})
    page = driver.go("People")
    driver.click("Show them")
    driver.until(lambda: names(page) == ["Ada", "Grace"])
    driver.type("Reference", "e3")
    driver.see("Edith (ID 3) has that reference")
    driver.type("Reference", "E4")
    driver.until(lambda: len(names(page)) == 3)
    assert not any("share a reference" in text for text in driver.texts())
