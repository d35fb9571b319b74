"""A whole day at the desk, from an empty gallery to an empty one."""

import csv
from datetime import UTC, datetime, timedelta

from station.core.biometrics import Modality
from station.demo.people import CAST, STRANGERS
from station.engine.result import Decision
from station.gallery.records import Consent
from tests.ui.driver import write_takes


def keep_playing(desk, replay, takes, done):
    """A loaded machine drops frames, and the station then rightly asks for another take."""
    for take in takes:
        replay.play(take, lead=0.6, tail=1.2)
        desk.until(lambda: done() or replay.idle)
        if done():
            replay.clear()
            return
    raise AssertionError(f"No take was enough. On show: {desk.texts()}")


def test_a_whole_day(start, replay, tmp_path):
    desk, name = start(), "<b>Ada</b> & =1+1"
    desk.see("Nobody is enrolled yet")

    # Consent comes first, then guided takes, a retake, and the recovery key.
    page = desk.go("Enroll")
    desk.type("Name", name)
    desk.click("Start")
    desk.see("Nobody is enrolled without consent")
    desk.write("Consent", "Only for the open day.")
    desk.choose("Keep for", "1 week")
    desk.consent(name)
    desk.click("Start")
    draft, takes = page.capture.draft, (CAST[0].take(i) for i in range(20))
    keep_playing(desk, replay, takes, lambda: not draft.is_capturing)
    desk.until(lambda: not replay.camera.is_on)
    first = draft.takes[0].samples[Modality.VOICE][0]
    desk.click("Retake")
    keep_playing(desk, replay, takes, lambda: not draft.is_capturing)
    assert len(draft.takes) == 4
    assert all(take.samples[Modality.VOICE][0] is not first for take in draft.takes)
    assert desk.gallery.people() == []
    desk.click("Save")
    desk.see(desk.gallery.recovery_key()[:34])
    desk.click("Done")
    (person,) = desk.gallery.people()
    consent = desk.gallery.consent(person.id)
    assert (person.name, consent.text) == (name, "Only for the open day.")
    assert consent.expires_at - consent.given_at == timedelta(days=7)

    # She walks up, and the operator disputes the match.
    page = desk.go("Identify")
    videos = (CAST[0].take(i, video=True) for i in range(20, 30))
    keep_playing(desk, replay, videos, lambda: page.shown.decided and page.shown.decided.subject)
    assert page.decision.headline.text() == name
    desk.click("Not this person")
    desk.until(lambda: any(attempt.disputed for attempt in desk.gallery.history.recent(5)))

    # A stranger is unknown, and goes straight to enrollment with the same files.
    stranger = write_takes(STRANGERS[0], tmp_path / "stranger", [0])
    assert desk.identify(stranger).decision is Decision.UNKNOWN
    page.decision.enroll.click()
    desk.see("2 files will be read once consent is recorded")
    desk.consent("Sam")
    desk.click("Continue")
    desk.click("Save")
    desk.see("Sam is enrolled")
    assert desk.front is desk.window  # The recovery key is offered once.
    assert desk.identify(stranger).subject.name == "Sam"

    desk.go("History")
    desk.click("Export as CSV")
    desk.pick(tmp_path / "history.csv")
    desk.see("The history was written")
    rows = list(csv.DictReader((tmp_path / "history.csv").read_text("utf-8-sig").splitlines()))
    assert [row["decision"] for row in rows[-2:]] == ["unknown", "match"]
    assert [row["name"] for row in rows if row["disputed"] == "yes"] == [name]

    desk.go("People")
    desk.click("Export")
    desk.pick(tmp_path / "all.station")
    desk.type("Passphrase", "open sesame")
    desk.type("Passphrase again", "open sesam")
    desk.click("Export")
    desk.see("The two passphrases differ")
    desk.type("Passphrase again", "open sesame")
    desk.click("Export")
    desk.see("Exported 2 people")

    # Her retention ends, and she is erased. A restore brings her back only when asked to.
    past = datetime.now(UTC) - timedelta(days=1)
    desk.gallery.renew(
        person.id, Consent("Only for the open day.", past, past, frozenset(Modality))
    )
    desk.see("1 person is past their retention")
    desk.click("Review")
    desk.click("Erase all")
    desk.click("Erase")
    desk.until(lambda: [p.name for p in desk.context.people] == ["Sam"])
    desk.click("Restore")
    desk.pick(tmp_path / "all.station")
    desk.type("Passphrase", "wrong")
    desk.click("Restore")
    desk.see("The passphrase is wrong")
    desk.type("Passphrase", "open sesame")
    desk.click("Restore")
    desk.see("1 removed here stayed out")
    desk.click("Restore")
    desk.pick(tmp_path / "all.station")
    desk.type("Passphrase", "open sesame")
    desk.click("Also bring back people who were removed here")
    desk.click("Restore")
    desk.until(lambda: [p.name for p in desk.context.people] == [name, "Sam"])
