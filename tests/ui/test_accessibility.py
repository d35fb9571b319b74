"""What a screen reader, or an eye that sees no colour, makes of the real window."""

from PySide6.QtWidgets import QLineEdit

from station.ui.shell.pages import PAGES
from station.ui.widgets.outcomes import DISPUTED, OUTCOMES
from tests.ui.accessibility import controls, unnamed


def test_every_control_on_every_page_has_a_name(driver, ada):
    result = driver.identify(ada)
    driver.session.navigation.lab_requested.emit(result)
    driver.settle()
    for title in PAGES:
        driver.go(title)
        driver.settle()
    assert len(list(controls(driver.window))) > 100
    assert unnamed(driver.window) == []
    QLineEdit(driver.page).show()
    assert len(unnamed(driver.window)) == 1


def test_each_outcome_has_its_own_word_and_icon():
    outcomes = [*OUTCOMES.values(), DISPUTED]
    assert len({one.word for one in outcomes}) == len({one.icon for one in outcomes}) == 5
