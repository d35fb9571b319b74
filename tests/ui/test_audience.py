from dataclasses import replace

import cv2
import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QWidget

from station.core.biometrics import Take
from station.core.languages import ENGLISH, LANGUAGES
from station.demo import reel
from station.demo.people import CAST, STRANGERS
from station.engine.methods import load_method
from station.engine.result import Decision
from station.face.geometry import Face
from station.live.view import SECONDS, LiveView
from station.live.walkup import Phase, WalkUpState
from station.ui.pages.audience import director
from station.ui.pages.audience.moment import Moment, only_the_visitor
from station.ui.pages.audience.stage import Stage
from station.ui.pages.audience.window import STAGE
from station.ui.session.launch import Mode
from tests.ui.conftest import NAMES
from tests.ui.driver import spin
from tests.ui.test_guest_kiosk import chimes, open_day  # noqa: F401


@pytest.fixture(scope="module")
def filmed():
    """A smaller cast, and a scene of one of them and one of a stranger."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reel, "ENROLLED", CAST[3:6])
        watchlist, faces = reel.enroll(load_method("standard", None))
    return watchlist, faces, [reel.film(watchlist, one) for one in (CAST[3], STRANGERS[0])]


@pytest.fixture
def open_view(filmed, monkeypatch):
    watchlist, faces, scenes = filmed
    monkeypatch.setattr(reel, "enroll", lambda method, progress: (watchlist, faces))
    monkeypatch.setattr(reel, "film", lambda watchlist, person: scenes[0])

    def open_view(driver):
        driver.settle()
        assert driver.window.audience.view is None
        driver.click("Audience")
        return driver.window.audience.view

    return open_view


def all_words(stage):
    """All that the stage draws, tells a screen reader, or could save."""
    widgets = [stage, *stage.findChildren(QWidget)]
    getters = ("text", "toolTip", "accessibleName", "accessibleDescription")
    words = [getattr(widget, name, str)() for widget in widgets for name in getters]
    names = [name for series in stage.map.plot.chart.series for name in series.names]
    return str([words, names, stage.table.cells.rows, stage.table.chart()])


def portraits(stage):
    return [row.cells[1].portrait[0] is not None for row in stage.table.cells.rows]


def test_the_reel_names_its_regular_only_once_she_has_spoken_and_never_its_stranger(filmed):
    regular, stranger = filmed[2]
    assert (regular.by_face.subject, regular.result.subject.name) == (None, CAST[3].name)
    assert stranger.result.decision is Decision.UNKNOWN
    assert regular.view(0).face is not None
    assert not regular.view(reel.LEAD_SECONDS / 2).speech.any()
    assert regular.view(SECONDS).speech.sum() > 100


def test_only_a_recognized_visitor_is_named_at_the_real_gallery(driver, open_view, ada):
    result = driver.identify(ada)
    driver.click("Back to the camera")
    view = open_view(driver)
    assert not any(name in all_words(view.stage) for name in NAMES)
    walk_up = driver.page.walk_up
    walk_up._step = lambda: None  # So that it stays in the state that it is given.
    spin(0.1)

    def show(phase, shown):
        walk_up.state = WalkUpState(phase, result=shown)
        driver.until(lambda: view.stage.moment.result is shown)
        return [name for name in NAMES if name in all_words(view.stage)]

    assert show(Phase.LISTENING, replace(result, decision=Decision.RETRY)) == []
    assert portraits(view.stage) == [False] * 3
    assert show(Phase.DECIDED, replace(result, decision=Decision.CONFLICT)) == []
    assert view.stage.headline.text() == "Not recognized"
    assert show(Phase.DECIDED, result) == ["Ada"]
    driver.until(lambda: portraits(view.stage) == [True, False, False])
    assert show(Phase.WAITING, None) == []


def test_all_but_the_visitors_face_is_blurred():
    frame = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    visitor, behind = (Face(np.array([x, 100.0, 200, 200]), np.zeros((2, 2))) for x in (100, 280))
    shown = only_the_visitor(frame, visitor, [behind])
    assert (shown[150:250, 150:250] == frame[150:250, 150:250]).all()
    detail = np.abs(cv2.Laplacian(shown, cv2.CV_32F))
    assert detail[150:250, 280:480].max() < 8
    assert detail[350:].max() < 8
    assert np.abs(cv2.Laplacian(only_the_visitor(frame, None, []), cv2.CV_32F)).max() < 8


def test_the_demo_plays_to_an_empty_room_and_yields_to_a_visitor(
    driver, open_view, replay, monkeypatch
):
    revision, view = driver.gallery.revision(), open_view(driver)
    driver.until(lambda: view.stage.moment.is_generated)
    assert view.stage.notice.text() == "Demo with generated people"
    clock = director.monotonic
    monkeypatch.setattr(director, "monotonic", lambda: clock() + SECONDS)
    driver.until(lambda: CAST[3].name in view.stage.headline.text())
    assert portraits(view.stage) == [True] * 3
    assert driver.gallery.history.recent(1) == []
    assert (driver.gallery.revision(), driver.session.results.last) == (revision, None)

    shown_with_a_face = []
    driver.session.feed.ticked.connect(
        lambda seen: seen.face and shown_with_a_face.append(view.stage.moment)
    )
    replay.play(Take(frames=(CAST[0].photo(5),)), lead=0, tail=60)
    first = driver.until(lambda: shown_with_a_face)[0]
    assert (first.is_generated, first.is_private) == (False, True)
    replay.clear()
    driver.go("People")
    driver.until(lambda: view.stage.moment.view.frame is None or view.stage.moment.is_generated)


def test_beside_the_guest_kiosk_it_names_a_guest_until_they_erase_themselves(
    start,
    open_view,
    open_day,  # noqa: F811
):
    driver = start(Mode.GUEST)
    view, guests = open_view(driver), open_day(driver)
    guests.pause(2)
    guests.sign_up(CAST[0], "Robin")
    guests.answer(CAST[0], sitting=1)
    assert guests.sign.headline == "Robin"
    assert view.isVisible()
    assert "Robin" in view.stage.headline.text()
    guests.touch("Erase me now")
    guests.read(CAST[0])
    guests.touch("Yes, erase me")
    assert guests.sign.headline == "You have been erased"
    assert "Robin" not in all_words(view.stage)


def test_it_outlasts_a_change_of_mode_and_of_screens(driver, open_view, monkeypatch):
    view, app = open_view(driver), QGuiApplication.instance()
    assert (view.isVisible(), view.isFullScreen()) == (True, False)
    driver.click("Guest mode")
    driver.until(lambda: driver.session.mode is Mode.GUEST)
    assert driver.window.audience.view is view
    driver.session.feed.ticked.emit(LiveView())
    assert not view.stage.moment.is_private
    driver.session.language.choose(LANGUAGES["de"])
    assert "Rangliste" in all_words(view.stage)

    monkeypatch.setattr(view, "other_screen", app.primaryScreen)
    app.screenAdded.emit(app.primaryScreen())
    driver.until(lambda: view.isVisible() and view.isFullScreen())
    monkeypatch.setattr(view, "other_screen", lambda: None)
    view._follow_screens()
    spin()
    assert (view.isVisible(), driver.window.isVisible()) == (False, True)

    view.close()
    assert driver.window.audience.view is None
    assert not driver.window.sidebar.audience.isChecked()


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_stage_fits_and_is_translated(code, filmed, qtbot):
    watchlist, _, (scene, _) = filmed
    stages = [Stage(watchlist.method, language) for language in (ENGLISH, LANGUAGES[code])]
    for stage in stages:
        qtbot.addWidget(stage)
        stage.show_moment(Moment(scene.view(SECONDS), scene.result, is_decided=True))
    english, own = ({label.text() for label in stage.findChildren(QLabel)} for stage in stages)
    if code != "en":
        assert english & own <= {"", "MFCC"}
    assert stages[1].layout().minimumSize().width() <= STAGE.width()
    assert stages[1].layout().minimumHeightForWidth(STAGE.width()) <= STAGE.height()
