"""A whole day at the desk, from an empty gallery to an empty one."""

import csv
import platform
from datetime import UTC, datetime, timedelta

from station.core.biometrics import Modality
from station.demo.people import CAST, STRANGERS
from station.engine.result import Decision
from station.gallery.records import Consent
from tests.ui.driver import write_takes


def keep_playing(driver, replay, takes, done):
    """A loaded machine drops frames, and the station then rightly asks for another take."""
    for take in takes:
        replay.play(take, lead=0.6, tail=1.2)
        driver.until(lambda: done() or replay.idle)
        if done():
            replay.clear()
            return
    raise AssertionError(f"No take was enough. On show: {driver.texts()}")


def test_a_whole_day(start, replay, tmp_path):
    driver, name = start(), "<b>Ada</b> & =1+1"
    driver.see("Nobody is enrolled yet")

    # Consent comes first, then guided takes, a retake, and the recovery key.
    page = driver.go("Enroll")
    driver.type("Name", name)
    driver.click("Start")
    driver.see("Nobody is enrolled without consent")
    driver.write("Consent", "Only for the open day.")
    driver.choose("Keep for", "1 week")
    driver.consent(name)
    driver.click("Start")
    draft, takes = page.capture.draft, (CAST[0].take(i, video=True) for i in range(20))
    keep_playing(driver, replay, takes, lambda: not draft.is_capturing)
    driver.until(lambda: not replay.camera.is_on)
    first = draft.takes[0].samples[Modality.VOICE][0]
    driver.click("Retake")
    keep_playing(driver, replay, takes, lambda: not draft.is_capturing)
    assert len(draft.takes) == 4
    assert all(take.samples[Modality.VOICE][0] is not first for take in draft.takes)
    assert driver.gallery.people() == []
    driver.click("Save")
    driver.see(driver.gallery.recovery_key()[:34])
    driver.click("Done")
    (person,) = driver.gallery.people()
    consent = driver.gallery.consent(person.id)
    assert (person.name, consent.text) == (name, "Only for the open day.")
    assert consent.expires_at - consent.given_at == timedelta(days=7)

    # She walks up, and the operator disputes the match.
    page = driver.go("Identify")
    videos = (CAST[0].take(i, video=True) for i in range(20, 30))
    keep_playing(driver, replay, videos, lambda: page.shown.decided and page.shown.decided.subject)
    assert page.decision.headline.text() == name
    driver.click("Not this person")
    driver.until(lambda: any(attempt.disputed for attempt in driver.gallery.history.recent(5)))

    # A stranger is unknown, and goes straight to enrollment with the same files.
    stranger = write_takes(STRANGERS[0], tmp_path / "stranger", [0])
    assert driver.identify(stranger).decision is Decision.UNKNOWN
    page.decision.enroll.click()
    driver.see("2 files will be read once consent is recorded")
    driver.consent("Sam")
    driver.click("Continue")
    driver.click("Save")
    driver.see("Sam is enrolled")
    assert driver.front is driver.window  # The recovery key is offered once.
    assert driver.identify(stranger).subject.name == "Sam"

    model = driver.go("History").attempts.rows
    driver.until(lambda: model.values)
    shown = [[model.index(row, column).data() for column in (5, 6)] for row in (0, 2)]
    assert shown == [["File", platform.node()], ["Walk-up", platform.node()]]
    driver.click("Export as CSV")
    driver.pick(tmp_path / "history.csv")
    driver.see("The history was written")
    rows = list(csv.DictReader((tmp_path / "history.csv").read_text("utf-8-sig").splitlines()))
    assert [row["decision"] for row in rows[-2:]] == ["unknown", "match"]
    assert [row["name"] for row in rows if row["disputed"] == "yes"] == [name]

    driver.go("People")
    driver.click("Export")
    driver.pick(tmp_path / "all.station")
    driver.type("Passphrase", "walnut tram lantern")
    driver.type("Passphrase again", "walnut tram lanter")
    driver.click("Export")
    driver.see("The two passphrases differ")
    driver.type("Passphrase again", "walnut tram lantern")
    driver.click("Export")
    driver.see("Exported 2 people")

    # Her retention ends, and she is erased. A restore brings her back only when asked to.
    past = datetime.now(UTC) - timedelta(days=1)
    driver.gallery.renew(
        person.id, Consent("Only for the open day.", past, past, frozenset(Modality))
    )
    driver.see("1 person is past their retention")
    driver.click("Review")
    driver.click("Erase all")
    driver.click("Erase")
    driver.until(lambda: [p.name for p in driver.session.records.people] == ["Sam"])
    driver.click("Restore")
    driver.pick(tmp_path / "all.station")
    driver.type("Passphrase", "wrong")
    driver.click("Restore")
    driver.see("The passphrase is wrong")
    driver.type("Passphrase", "walnut tram lantern")
    driver.click("Restore")
    driver.see("1 removed here stayed out")
    driver.click("Restore")
    driver.pick(tmp_path / "all.station")
    driver.type("Passphrase", "walnut tram lantern")
    driver.click("Also bring back people who were removed here")
    driver.click("Restore")
    driver.until(lambda: [p.name for p in driver.session.records.people] == [name, "Sam"])
