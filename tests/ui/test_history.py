import csv
import time

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from station.gallery.records import Source
from station.ui.pages.history.attempts import PAGE
from tests.gallery.drawn import past

DAY = 86_400


def cells(view, *titles):
    columns = [[column.title for column in view.rows.columns].index(title) for title in titles]
    rows = range(view.rows.rowCount())
    return [tuple(view.rows.index(row, column).data() for column in columns) for row in rows]


def click_heading(view, title):
    header = view.table.horizontalHeader()
    section = [column.title for column in view.rows.columns].index(title)
    spot = QPoint(header.sectionViewportPosition(section) + 20, 10)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def test_the_list_is_read_as_it_scrolls_and_is_searched_sorted_and_exported(driver, tmp_path):
    gallery, now = driver.gallery, time.time()
    gallery.update(2, name="Grâce", reference="007")
    with gallery.transaction():
        past(gallery, 2, now - 20 * DAY)
        for number in range(PAGE + 5):
            past(gallery, 1, now - 10 * DAY + number)
        past(gallery, 3, now, Source.FILE)
    view = driver.go("History").attempts
    driver.see(f"{PAGE} attempts so far")
    view.table.scrollToBottom()
    driver.see(f"{PAGE + 7} attempts")
    click_heading(view, "Person")
    driver.until(lambda: cells(view, "Person")[0] == ("Ada",))
    click_heading(view, "Person")
    driver.until(lambda: cells(view, "Person")[:2] == [("Grâce",), ("Edith",)])
    driver.choose("Period", "Last 7 days")
    driver.until(lambda: cells(view, "Person", "Source") == [("Edith", "File")])
    driver.click("Arrivals only")
    driver.see("No attempt fits")
    driver.choose("Period", "Any time")
    driver.type("Search the history", "grace")
    driver.until(lambda: cells(view, "Person", "Reference") == [("Grâce", "007")])
    driver.click("Export as CSV")
    driver.pick(tmp_path / "some.csv")
    driver.see("The history was written")
    rows = csv.DictReader((tmp_path / "some.csv").read_text("utf-8-sig").splitlines())
    assert [row["reference"] for row in rows] == ["007"]


def test_a_correction_shows_on_both_pages_whichever_made_it(driver, ada):
    driver.identify(ada)
    driver.click("Not this person")
    driver.click("Someone else")
    driver.type("Search people", "grace")
    driver.click("Correct")
    driver.see("The history counts it for this person instead")
    assert driver.page.decision.headline.text() == "Grace"
    driver.see("Nobody has arrived yet")  # It came from files.
    view = driver.go("History").attempts
    rows = [("Corrected", "Grace"), ("Disputed", "Ada")]
    driver.until(lambda: cells(view, "Outcome", "Person") == rows)
    walk_up = driver.go("Identify").walk_up
    driver.see("The history counts it for this person instead")
    walk_up._disputed.add(1)  # As if she were still in front of the camera.
    driver.go("History")
    view.table.selectRow(1)
    driver.click("Undo")
    driver.until(lambda: cells(view, "Outcome") == [("Disputed",), ("Match",)])
    driver.go("Identify")
    driver.see("Recognized by face and voice")
    driver.until(lambda: not walk_up._disputed)


def test_an_arrival_is_corrected_from_the_latest_arrivals(driver):
    def use(entry, action):
        card = driver.page.arrivals
        driver.until(lambda: card.entries[0].accessibleName().endswith(entry))
        card.entries[0].click()
        menu = driver.until(QApplication.activePopupWidget)
        next(one for one in menu.actions() if one.text() == action).trigger()
        menu.close()

    for person in (1, 2, 3):
        driver.gallery.update(person, name="W" * 200)
        driver.session.desk.history.check_in(person)
    driver.gallery.update(3, name="Edith")
    driver.session.desk.history.check_in(3)
    use("Edith (by hand)", "Not this person")
    use("not Edith", "Undo")
    use("Edith (by hand)", "Someone else…")
    driver.see("Who was it?")
    assert driver.window.size().toTuple() == (1366, 728)


def test_a_shorter_retention_says_how_many_attempts_will_go(driver):
    for days in (100, 40, 1):
        past(driver.gallery, 1, time.time() - days * DAY)
    driver.go("Settings")
    for answer, left, days in (("Cancel", 3, 365), ("Erase", 1, 30)):
        driver.choose("Keep attempts for", "30 days")
        driver.see("Erase 2 attempts?")
        driver.click(answer)
        driver.settle()
        assert len(driver.gallery.history.recent(9)) == left
        assert driver.gallery.settings().history_days == days
