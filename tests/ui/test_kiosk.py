from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from station.engine.result import Decision
from station.live.view import LiveView
from station.live.walkup import Phase, WalkUpState
from station.ui.kiosk import window
from station.ui.kiosk.board import sign_for


@pytest.fixture
def kiosk(desk, monkeypatch):
    monkeypatch.setattr(window, "PAUSE_SECONDS", 0)
    desk.click("Kiosk")
    desk.type("Passphrase", "café")
    desk.type("Passphrase again", "café")
    desk.click("Start")
    return desk.window.kiosk


def test_the_picture_keeps_the_cameras_shape(desk, kiosk):
    desk.until(kiosk.isFullScreen)
    desk.settle()
    assert kiosk.camera.width() / kiosk.camera.height() == pytest.approx(4 / 3, abs=0.02)


def test_only_the_passphrase_leaves(desk, kiosk, ada, replay):
    desk.until(lambda: "Step up" in kiosk.board.sign.headline and replay.camera.is_on)
    assert kiosk.isFullScreen()
    assert not desk.window.isVisible()
    control = Qt.KeyboardModifier.ControlModifier
    for key in (Qt.Key.Key_3, Qt.Key.Key_O, Qt.Key.Key_Q):
        QTest.keyClick(kiosk, key, control)
    desk.drop(ada)
    desk.settle()
    assert (desk.front, desk.window.workspace.current) == (kiosk, "Identify")
    assert desk.gallery.history.recent(1) == []
    kiosk.showNormal()
    desk.until(kiosk.isFullScreen)

    escape = lambda: QTest.keyClick(kiosk, Qt.Key.Key_Escape)  # noqa: E731
    for way_out in (escape, kiosk.close, QApplication.closeAllWindows):
        way_out()
        desk.type("Passphrase", "cafe")
        desk.click("Leave")
        desk.see("That is not the passphrase")
        QTest.keyClick(desk.front, Qt.Key.Key_Escape)
        assert kiosk.isVisible()
        assert not desk.window.isVisible()

    desk.click("Operator")
    desk.type("Passphrase", "cafe\u0301")
    desk.click("Leave")
    assert desk.window.isVisible()
    desk.until(lambda: desk.context.feed.holder is desk.page.live)


def test_a_visitor_sees_a_name_only_when_it_is_their_match(desk, ada):
    result = desk.identify(ada)

    def words(phase, decision):
        state = WalkUpState(phase, result=replace(result, decision=decision))
        return repr(sign_for(state, LiveView()))

    assert "Ada" in words(Phase.DECIDED, Decision.MATCH)
    assert "Grace" not in words(Phase.DECIDED, Decision.MATCH)
    assert "Ada" not in words(Phase.LISTENING, Decision.MATCH)
    for refusal in set(Decision) - {Decision.MATCH}:
        assert "Ada" not in words(Phase.DECIDED, refusal)
