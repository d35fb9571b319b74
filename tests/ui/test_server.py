"""The window on a gallery that is on a server."""

import shutil
import threading

import pytest
from PySide6.QtWidgets import QLineEdit

import station
from station.app import connection
from station.core.folders import gallery_folder, keys_folder, settings_folder
from station.demo.people import STRANGERS
from station.gallery.location import locate
from station.ui.session.launch import Mode
from tests.postgres import PASSWORD, Relay
from tests.ui.driver import write_takes


def reopened(driver, action):
    before = driver.session
    action()
    driver.until(lambda: driver.window.workspace and driver.session is not before)


def threads_that_ask(database):
    """A set that gains each thread that sends a statement."""
    threads, stream = set(), database.stream
    database.stream = lambda *query: threads.add(threading.current_thread()) or stream(*query)
    return threads


@pytest.fixture
def shared(enrolled, server_url):
    """A desk on a server that holds Ada, Grace and Edith."""
    with station.open(enrolled) as desk:
        desk.configure(recovery_key_offered=True)
        desk.storage.move(server_url)
    with station.open(server_url) as desk:
        yield desk


def test_settings_move_the_gallery_to_a_server_and_back(
    enrolled, start, server_url, monkeypatch, tmp_path
):
    shutil.copytree(keys_folder(), tmp_path / "keys")
    monkeypatch.setenv("STATION_HOME", str(tmp_path))  # `enrolled` is now the user's own gallery.
    driver, url = start(gallery=None), server_url.replace("station@", "guarded@")
    driver.go("Settings")
    driver.click("Use a server")
    driver.type("Address", url.replace("@", f":{PASSWORD}@"))
    assert driver.find(QLineEdit, "Address").text() == url
    driver.click("Connect")
    driver.see("with 3 people")
    reopened(driver, lambda: driver.click("Move"))
    assert (str(connection.usual_gallery()), connection.usual_gallery().password) == (url, PASSWORD)
    assert not [path for path in settings_folder().iterdir() if PASSWORD in path.read_text("utf-8")]

    driver.go("Settings")
    assert not any("has been moved" in text for text in driver.texts())
    driver.choose("Without the server, go on recognizing for", "15 minutes")
    driver.until(lambda: driver.session.records.settings.offline_minutes == 15)
    driver.click("Move the gallery back here")
    reopened(driver, lambda: driver.click("Move"))
    assert driver.session.desk.storage.folder == connection.usual_gallery() == gallery_folder()
    assert len(driver.session.records.people) == 3


def test_a_second_desk_joins_and_follows(shared, server_url, start, monkeypatch, tmp_path):
    key = shared.storage.recovery_key()
    monkeypatch.setenv("STATION_HOME", str(tmp_path / "second"))
    driver = start(gallery=None)
    driver.go("Settings")
    driver.click("Use a server")
    driver.type("Address", server_url)
    driver.click("Connect")
    driver.type("Recovery key", "ABCD")
    driver.click("Connect")
    driver.see("mistyped")
    driver.type("Recovery key", key)
    reopened(driver, lambda: driver.click("Connect"))
    driver.see("3 people")
    shared.people.remove("Edith")
    driver.see("2 people")
    rows = driver.go("History").attempts.rows
    shared.history.check_in("Ada")
    driver.until(lambda: [one.name for one in rows.values] == ["Ada"])


def test_in_an_outage_it_recognizes_and_keeps_the_takes(shared, server_url, start, ada, tmp_path):
    with Relay(server_url) as relay:
        driver = start(gallery=locate(relay.url))
        driver.see("3 people")
        asking = threads_that_ask(driver.gallery.database)
        relay.cut()
        driver.see("goes on recognizing until")
        driver.drop(ada)
        assert driver.until(lambda: driver.page.shown.result).subject.name == "Ada"

        driver.go("Enroll")
        driver.drop(write_takes(STRANGERS[0], tmp_path / "sam", [0]))
        driver.consent("Sam")
        driver.click("Continue")
        driver.see("The takes are kept here.")
        driver.go("People")
        driver.see("Ada")
        driver.settle()
        relay.mend()
        driver.see("server is back")
        driver.see("3 face")
        driver.go("Enroll")
        driver.click("Try again")
        driver.click("Save")
        driver.see("Sam is enrolled.")
        assert driver.until(shared.history.recent)[0].name == "Ada"
        assert len(asking) > 1
        assert threading.main_thread() not in asking

        relay.cut()
        driver.window.enter(Mode.OWN)
        driver.see("The station is not open")
        driver.click("Change the server")
        driver.type("Address", server_url)
        driver.click("Connect")
        driver.see("4 people")
