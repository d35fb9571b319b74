from dataclasses import replace

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from station.core.languages import ENGLISH
from station.engine.result import Decision
from station.live.view import LiveView
from station.live.walkup import Phase, WalkUpState
from station.ui.pages.kiosk.signs import sign_for


@pytest.fixture
def kiosk(driver, monkeypatch):
    monkeypatch.setattr("station.app.guard.PAUSE_SECONDS", 0)
    driver.click("Kiosk")
    driver.type("Passphrase", "café")
    driver.type("Passphrase again", "café")
    driver.click("Start")
    return driver.window.kiosk


def test_the_picture_keeps_the_cameras_shape(driver, kiosk):
    driver.until(kiosk.isFullScreen)
    driver.settle()
    assert kiosk.camera.width() / kiosk.camera.height() == pytest.approx(4 / 3, abs=0.02)


def test_only_the_passphrase_leaves(driver, kiosk, ada, replay):
    driver.until(lambda: "Step up" in kiosk.board.sign.headline and replay.camera.is_on)
    assert kiosk.isFullScreen()
    assert not driver.window.isVisible()
    control = Qt.KeyboardModifier.ControlModifier
    for key in (Qt.Key.Key_3, Qt.Key.Key_O, Qt.Key.Key_Q):
        QTest.keyClick(kiosk, key, control)
    driver.drop(ada)
    driver.settle()
    assert (driver.front, driver.window.workspace.current) == (kiosk, "Identify")
    assert driver.gallery.history.recent(1) == []
    kiosk.showNormal()
    driver.until(kiosk.isFullScreen)

    escape = lambda: QTest.keyClick(kiosk, Qt.Key.Key_Escape)  # noqa: E731
    for way_out in (escape, kiosk.close, QApplication.closeAllWindows):
        way_out()
        driver.type("Passphrase", "cafe")
        driver.click("Leave")
        driver.see("That is not the operator")
        QTest.keyClick(driver.front, Qt.Key.Key_Escape)
        assert kiosk.isVisible()
        assert not driver.window.isVisible()

    driver.click("Operator")
    driver.type("Passphrase", "cafe\u0301")
    driver.click("Leave")
    assert driver.window.isVisible()
    driver.until(lambda: driver.session.feed.holder is driver.page.live)


def test_a_visitor_sees_a_name_only_when_it_is_their_match(driver, ada):
    result = driver.identify(ada)

    def words(phase, decision):
        state = WalkUpState(phase, result=replace(result, decision=decision))
        return repr(sign_for(state, LiveView(), ENGLISH))

    assert "Ada" in words(Phase.DECIDED, Decision.MATCH)
    assert "Grace" not in words(Phase.DECIDED, Decision.MATCH)
    assert "Ada" not in words(Phase.LISTENING, Decision.MATCH)
    for refusal in set(Decision) - {Decision.MATCH}:
        assert "Ada" not in words(Phase.DECIDED, refusal)


def test_the_systems_language_is_that_of_prompts_and_consent_everywhere(start, monkeypatch):
    monkeypatch.setattr("station.ui.session.language.QLocale", lambda: QLocale("es_MX"))
    driver = start()
    driver.until(lambda: driver.page.live.camera.words.prompt == "Acércate y mira a la cámara")
    [consent] = driver.go("Enroll").findChildren(QPlainTextEdit)
    driver.until(lambda: consent.toPlainText().startswith("Acepto que esta estación"))
