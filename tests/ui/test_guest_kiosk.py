"""The guest kiosk in the real window. Visitors are played on the media's own clock."""

from functools import partial

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import station
from station.app.self_service import TAKES, Step
from station.core.languages import LANGUAGES
from station.demo.people import CAST
from station.gallery.location import locate
from station.live.threads import CaptureThreads
from station.live.view import LiveView
from station.media import speaker
from station.media.chimes import Chime
from station.ui.session import language
from station.ui.session.launch import Mode
from tests.receivers import WebServer
from tests.ui.accessibility import unnamed
from tests.ui.driver import spin
from tests.visitors import Floor, prepare_visitors

WORDS_A_SECOND = 3
KEY_SECONDS = 0.7


class Guests(Floor):
    """People who use the kiosk by the words on its buttons."""

    def __init__(self, driver):
        self.driver, self.kiosk = driver, driver.until(lambda: driver.window.kiosk)
        driver.session.feed._timer.stop()  # The screen is redrawn when a guest looks at it.
        super().__init__(driver.session.recognizers.engine, self.kiosk.panel.activity)

    @property
    def sign(self):
        self.driver.session.feed.ticked.emit(LiveView())
        spin(0)
        return self.kiosk.board.sign

    def touch(self, name):
        assert self.sign
        self.driver.click(name)

    def read(self, person):
        words = f"{self.sign.headline} {self.sign.detail}".split()
        self.stand(person, len(words) / WORDS_A_SECOND)

    def sign_up(self, person, nickname="", *, answers_first=False):
        """Returns their nickname. Some first say the digits that are meant for earlier guests."""
        self.stand(person, 0.4)
        if answers_first:
            self.answer(person)
        self.read(person)
        self.touch("New here? Try it" if self.sign.digits else "Try it")
        self.read(person)
        self.touch("I am 18 or older, and I agree")
        self.stand(person, 2)
        for letter in nickname.upper():
            self.touch(letter)
            self.stand(person, KEY_SECONDS)
        assert self.sign
        self.touch("Continue")
        nickname = self.activity.nickname
        for _ in range(TAKES + 1):  # One take may be asked for again.
            if self.activity.state.step is Step.ENROLLING:
                self.answer(person)
        return nickname


@pytest.fixture
def chimes(monkeypatch):
    played = []

    def play(audio, *, is_speech):
        played.extend(chime for chime in Chime if chime.audio().tobytes() == audio.tobytes())

    monkeypatch.setattr(speaker, "play", play)
    return played


@pytest.fixture
def open_day(monkeypatch, chimes):
    """Starts the guest kiosk from a window, as the operator does."""
    monkeypatch.setattr(
        CaptureThreads, "start", lambda self, wanted: setattr(self, "modalities", wanted)
    )
    prepare_visitors(monkeypatch)

    def open_day(driver):
        driver.click("Guest kiosk")
        driver.type("Passphrase", "open")
        driver.type("Passphrase again", "open")
        driver.click("Start")
        return Guests(driver)

    return open_day


def test_ten_guests_enroll_and_are_recognized_with_no_operator(start, open_day, chimes):
    driver = start(Mode.GUEST)
    guests = open_day(driver)
    seconds, nicknames = [], []
    for number, person in enumerate(CAST[:10]):
        guests.pause(2)
        arrived = guests.now
        typed = {1: "Robin", 2: "Robin", 9: "Alexandra"}.get(number, "")
        nicknames.append(guests.sign_up(person, typed, answers_first=number in (5, 9)))
        assert guests.sign
        driver.settle()  # Chimes play on threads, and on this clock the next would come at once.
        guests.answer(person, sitting=1)
        assert (guests.sign.headline, guests.sign.detail) == (nicknames[-1], "Welcome")
        assert guests.activity.state.walk_up.result.subject.id == number + 1
        seconds.append(round(guests.now - arrived, 1))
    print("Seconds from stepping up to being welcomed:", seconds)
    assert max(seconds) <= 45
    assert (*nicknames[1:3], nicknames[9]) == ("Robin", "Robin 2", "Alexandra")

    guests.touch("Erase me now")
    guests.read(person)
    driver.settle()
    guests.touch("Yes, erase me")
    assert guests.sign.headline == "You have been erased"
    assert [guest.name for guest in driver.session.desk.people] == nicknames[:9]
    driver.settle()
    assert chimes[-4:] == [Chime.UNKNOWN, Chime.ENROLLED, Chime.MATCH, Chime.ERASED]


@pytest.mark.parametrize("kind", ["folder", "server"])
def test_nothing_of_a_guest_reaches_the_real_gallery(kind, request, start, open_day, tmp_path):
    where = tmp_path / "real" if kind == "folder" else locate(request.getfixturevalue("server_url"))
    (backups := tmp_path / "backups").mkdir()

    def stored():
        with station.open(where, models=tmp_path) as desk:
            attempts = desk.engine().gallery.history.recent(10)
            return list(desk.people), attempts, desk.audit(), desk.engine().gallery.revision()

    with WebServer() as receiver:
        with station.open(where, models=tmp_path) as desk:
            desk.configure(webhook=receiver.url, backup_folder=backups)
            desk.set_passphrase("operator")
        driver = start(gallery=where)
        driver.click("Guest kiosk")
        driver.type("Passphrase", "operator")
        driver.click("Unlock")
        driver.see("Start the guest kiosk")
        before = stored()
        driver.click("Start")
        guests = Guests(driver)
        guests.sign_up(CAST[0], "Ada")
        guests.answer(CAST[0])
        assert guests.sign.headline == "Ada"
        driver.session.desk.backups.make_if_due()
        assert stored() == before
        assert before[:2] == ([], [])
        assert (receiver.events, list(backups.iterdir())) == ([], [])


def test_the_switch_changes_every_step_and_each_control_has_a_name(start, open_day):
    guests = open_day(driver := start(Mode.GUEST))
    kiosk, line = guests.kiosk, guests.kiosk.panel.form.line
    assert unnamed(kiosk) == []
    guests.stand(CAST[0], 1)
    guests.touch("Deutsch")
    assert guests.sign.headline == "Kann diese Station Sie erkennen?"
    QTest.keyClick(kiosk, Qt.Key.Key_Tab)
    assert kiosk.focusWidget().text() == "Ich war schon hier"
    for button in ("Ausprobieren", "Ich bin unter 18", "Ich bin sorgeberechtigt und stimme zu"):
        assert unnamed(kiosk) == []
        guests.touch(button)
        guests.stand(CAST[0], 0.5)
    assert guests.sign
    assert unnamed(kiosk) == []
    assert "Maschinelle Übersetzung" in driver.texts()

    QApplication.clipboard().setText("the recovery key")
    QTest.keyClick(line, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(line, "<i>Jo")
    guests.touch("Ö")
    assert line.text() == "<i>Joö"
    QTest.keyClick(line, Qt.Key.Key_Return)
    guests.stand(CAST[0], 0.5)
    assert (guests.sign.detail, guests.activity.nickname) == ("Aufnahme 1 von 3", "<i>Joö")
    line.undo()
    assert not line.text()

    # Mirrored, but the tiles are drawn as before.
    def tiles():
        board = kiosk.board
        return board.grab(
            board.rect().adjusted(0, board.height() * 2 // 5, 0, -board.height() * 2 // 5)
        ).toImage()

    before = tiles()
    assert kiosk.camera.x() < kiosk.panel.x()
    driver.session.language.choose(LANGUAGES["ar"])
    assert guests.sign.headline == "قل هذه الأرقام"
    driver.until(lambda: kiosk.camera.x() > kiosk.panel.x())
    assert tiles() == before

    kiosk._deserted.start(0)
    driver.until(lambda: guests.sign.headline == "Say these digits")


def test_a_language_whose_script_has_no_font_is_not_offered(qapp, monkeypatch):
    scripts = QFontDatabase.WritingSystem
    families = lambda script: [] if script == scripts.Devanagari else ["Some"]  # noqa: E731
    monkeypatch.setattr(QFontDatabase, "families", families)
    monkeypatch.setattr(language, "legible_languages", language.legible_languages.__wrapped__)
    assert [one.code for one in language.legible_languages()] == [
        "en",
        "es",
        "fr",
        "de",
        "pt",
        "zh",
        "ar",
    ]
    assert language.scripts_without_font() == ["Devanagari"]
    for locale, code in (("hi_IN", "en"), ("pt_BR", "pt")):
        monkeypatch.setattr(language, "QLocale", partial(QLocale, locale))
        assert language.system_language().code == code
