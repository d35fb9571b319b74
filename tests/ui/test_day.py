"""A whole day at the desk: from a staff list to the evening's summary, and a new machine."""

import csv
from datetime import UTC, date, datetime, timedelta

import pytest
from PySide6.QtWidgets import QAbstractButton

from station.app.preferences import desk_name
from station.core.biometrics import Modality
from station.demo.people import CAST, STRANGERS
from station.engine.result import Decision
from station.gallery.records import Consent
from station.live.walkup import Phase
from tests.ui.driver import write_takes

ADA, PASSPHRASE = "<b>Ada</b> & =1+1", "walnut tram lantern"
STAFF = [ADA, "Grace Hopper", "Zoë Núñez", "Émile Borel", *(f"Clerk {n}" for n in range(5, 31))]
"""Their badges are 0001 to 0030."""


def keep_playing(driver, replay, takes, done):
    """A loaded machine drops frames, and the station then rightly asks for another take."""
    for take in takes:
        replay.play(take, lead=0.6, tail=1.2)
        driver.until(lambda: done() or replay.idle)
        if done():
            replay.clear()
            return
    raise AssertionError(f"No take was enough. On show: {driver.texts()}")


def import_the_list(driver, folder):
    """As an office saves it. Only Grace has a photo and a recording."""
    for path in write_takes(CAST[1], folder / "photos", [0]):
        path.rename(path.with_stem("0002"))
    lines = ["Staff;", "", "Name;Badge", *(f"{name};{n:04}" for n, name in enumerate(STAFF, 1))]
    (folder / "staff.csv").write_text("\n".join(lines), encoding="cp1252")
    driver.go("People")
    driver.click("Import a list")
    driver.pick(folder / "staff.csv")
    driver.click("Add photos")
    driver.pick(folder / "photos")
    driver.find(QAbstractButton, "Other photos")
    driver.see("30 to add")
    assert driver.gallery.people() == []
    driver.click("I hold the consent of everyone in this list")
    driver.click("Import")
    driver.see("Imported 30 people")
    driver.click("Done")
    driver.see(driver.gallery.recovery_key()[:34])
    driver.click("Done")


def enroll_ada(driver, replay):
    """Consent comes first, then guided takes and a retake."""
    driver.type("Search people", "0001")
    driver.click("Capture")
    driver.see(f"The takes go to {ADA}")
    driver.click("Start")
    driver.see("Nobody is enrolled without consent")
    driver.write("Consent", "Only for the open day.")
    driver.choose("Keep for", "1 week")
    driver.click("This person has read or heard this, and agrees")
    driver.click("Start")
    draft, takes = driver.page.capture.draft, (CAST[0].take(i, video=True) for i in range(20))
    keep_playing(driver, replay, takes, lambda: not draft.is_capturing)
    driver.until(lambda: not replay.camera.is_on)
    first = draft.takes[0].samples[Modality.VOICE][0]
    driver.click("Retake")
    keep_playing(driver, replay, takes, lambda: not draft.is_capturing)
    assert len(draft.takes) == 4
    assert all(take.samples[Modality.VOICE][0] is not first for take in draft.takes)
    assert driver.gallery.samples(1) == []
    driver.click("Save")
    driver.see("is enrolled")
    consent = driver.gallery.consent(1)
    assert consent.text == "Only for the open day."
    assert consent.expires_at - consent.given_at == timedelta(days=7)


def ada_walks_up(driver, replay, first_take):
    page = driver.go("Identify")
    driver.until(lambda: page.walk_up.state.phase is Phase.WAITING)
    before = page.shown.attempt_id
    videos = (CAST[0].take(first_take + i, video=True) for i in range(10))

    def is_named():
        return page.shown.attempt_id not in (None, before) and page.shown.decided.subject

    keep_playing(driver, replay, videos, is_named)
    assert page.decision.headline.text() == ADA


def name_someone(driver, button, letters, verb):
    driver.click(button)
    driver.type("Search people", letters)
    driver.click(verb)


def exported(driver, path):
    driver.click("Export as CSV")
    driver.pick(path)
    driver.see(f"was written to {path.name}")
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def evening_summary(driver, path):
    driver.go("History").tabs.setCurrentIndex(1)
    driver.see("3 of 30 came")
    return exported(driver, path)


def test_a_whole_day(start, replay, tmp_path):
    if (datetime.now() + timedelta(minutes=5)).date() != date.today():
        pytest.skip("The day would end before the test does.")
    driver, events = start(), []
    driver.see("Nobody is enrolled yet")
    driver.session.desk.events.subscribe(events.append)
    import_the_list(driver, tmp_path)
    enroll_ada(driver, replay)

    # Ada arrives. The operator takes a second match for Zoë's, and checks Émile in by hand.
    ada_walks_up(driver, replay, 20)
    ada_walks_up(driver, replay, 30)
    driver.click("Not this person")
    name_someone(driver, "Someone else", "zoe nunez", "Correct")
    driver.see("The history now says that it was Zoë Núñez")
    name_someone(driver, "Check in", "emile", "Check in")
    latest = driver.page.arrivals.entries
    arrived = ["Émile Borel (by hand)", "Zoë Núñez (by hand)", ADA]
    driver.until(lambda: [e.accessibleName()[7:] for e in latest if e.isVisible()] == arrived)

    # A test from files recognizes Grace, who has not come for all that.
    grace = write_takes(CAST[1], tmp_path / "grace", [5])
    assert driver.identify(grace).subject.reference == "0002"
    driver.go("History")
    named = [row for row in exported(driver, tmp_path / "history.csv") if row["name"]]
    assert [(row["reference"], row["source"], row["disputed"]) for row in named] == [
        ("0001", "walk_up", "no"),
        ("0001", "walk_up", "yes"),
        ("0003", "by_hand", "no"),
        ("0004", "by_hand", "no"),
        ("0002", "file", "no"),
    ]
    assert {row["desk"] for row in named} == {desk_name()}
    driver.session.desk.events.flush()
    assert [(event.decision, event.reference) for event in events if event.person] == [
        *[("match", "0001"), ("match", "0001"), ("disputed", "0001")],
        *[("corrected", "0003"), ("checked_in", "0004"), ("match", "0002")],
    ]

    summary = evening_summary(driver, tmp_path / "summary.csv")
    assert sorted(row["name"] for row in summary) == sorted(STAFF)
    came = [(r["name"], r["arrivals"], r["by hand"]) for r in summary if r["came"] == "yes"]
    assert came == [(ADA, "1", "0"), ("Émile Borel", "1", "1"), ("Zoë Núñez", "1", "1")]

    driver.go("People")
    driver.click("Export")
    driver.pick(tmp_path / "all.station")
    driver.type("Passphrase", PASSPHRASE)
    driver.type("Passphrase again", PASSPHRASE[:-1])
    driver.click("Export")
    driver.see("The two passphrases differ")
    driver.type("Passphrase again", PASSPHRASE)
    driver.click("Export")
    driver.see("Exported 30 people")
    old_key = driver.gallery.recovery_key()
    driver.window.shut_down()

    # A new machine has only the export. It knows the same day, and the same people.
    driver = start(gallery=tmp_path / "new machine")
    driver.go("People")
    restore(driver, tmp_path / "all.station")
    driver.until(lambda: len(driver.session.records.people) == 30)
    assert driver.gallery.recovery_key() != old_key
    assert evening_summary(driver, tmp_path / "again.csv") == summary
    assert driver.identify(write_takes(CAST[0], tmp_path / "ada", [45])).subject.name == ADA


def restore(driver, path, *ticks):
    driver.click("Restore")
    driver.pick(path)
    driver.type("Passphrase", PASSPHRASE)
    for tick in ticks:
        driver.click(tick)
    driver.click("Restore")


def test_a_stranger_goes_straight_to_enrollment_with_the_same_files(driver, tmp_path):
    driver.gallery.configure(recovery_key_offered=True)
    driver.until(lambda: driver.session.records.settings.recovery_key_offered)
    stranger = write_takes(STRANGERS[0], tmp_path / "stranger", [0])
    assert driver.identify(stranger).decision is Decision.UNKNOWN
    driver.page.decision.enroll.click()
    driver.see("2 files will be read once consent is recorded")
    driver.consent("Sam")
    driver.click("Continue")
    driver.click("Save")
    driver.see("Sam is enrolled")
    assert driver.front is driver.window  # The recovery key is offered once.
    assert driver.identify(stranger).subject.name == "Sam"


def test_a_restore_brings_back_an_expired_person_only_when_asked_to(driver, tmp_path):
    path, records = tmp_path / "all.station", driver.session.records
    driver.session.desk.storage.export(path, PASSPHRASE)
    past = datetime.now(UTC) - timedelta(days=1)
    driver.gallery.renew(1, Consent("Only for the open day.", past, past, frozenset(Modality)))
    driver.see("1 person is past their retention")
    driver.click("Review")
    driver.click("Erase all")
    driver.click("Erase")
    driver.until(lambda: [person.name for person in records.people] == ["Edith", "Grace"])
    driver.click("Restore")
    driver.pick(path)
    driver.type("Passphrase", "wrong")
    driver.click("Restore")
    driver.see("The passphrase is wrong")
    driver.type("Passphrase", PASSPHRASE)
    driver.click("Restore")
    driver.see("1 removed here stayed out")
    restore(driver, path, "Also bring back people who were removed here")
    driver.until(lambda: [person.name for person in records.people] == ["Ada", "Edith", "Grace"])
