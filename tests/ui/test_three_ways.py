"""Every use case through the window, the command line and Python, with the same outcome.

Each class does the use cases in its own way, on a gallery of its own. The command line has no
command to edit, renew or change a setting, so there it inherits Python's.
"""

import json
import os
import sys
from unittest.mock import patch

import pytest

import station
from station.app.consent import consent_words
from station.cli import main
from station.demo.people import CAST, STRANGERS
from station.errors import UnconfirmedError
from tests.ui.driver import write_takes

PASSPHRASE = "walnut tram lantern fog"


class InPython:
    def __init__(self, desk):
        self.desk = desk

    def enroll(self, name, files, reference):
        self.desk.enroll(name, files, reference=reference, consent=True)

    def add(self, name, files):
        self.desk.add(name, files)

    def fail_to_add(self, name, files):
        with pytest.raises(UnconfirmedError, match="matches Grace"):
            self.desk.add(name, files)

    def vouch_for(self, name, files):
        self.desk.add(name, files, confirm=True)

    def import_folder(self, folder):
        list(self.desk.import_people(self.desk.plan_import(folder, consent=True)))

    def rename(self, name, new):
        self.desk.people.edit(name, name=new)

    def renew_for_a_week(self, name):
        self.desk.people.renew(name, station.give_consent(consent_words(self.desk.settings), 7))

    def be_strict_and_keep_for_30_days(self):
        self.desk.configure(fpir=0.001, retention_days=30)

    def merge(self, name, other):
        self.desk.merge(name, other)

    def remove(self, name):
        self.desk.people.remove(name)

    def identify(self, files):
        return self.desk.identify(files).to_dict()

    def verify(self, name, files):
        return self.desk.verify(name, files).to_dict()

    def export(self, file):
        self.desk.storage.export(file, PASSPHRASE)

    def restore(self, file):
        self.desk.storage.restore(file, PASSPHRASE, bring_back_removed=True)


class OnTheCommandLine(InPython):
    def __init__(self, desk, capsys):
        super().__init__(desk)
        self.capsys = capsys

    def run(self, *arguments, statuses=(0,)):
        where = ["--gallery", self.desk.storage.folder, "--json"]
        with (
            patch.object(sys, "argv", ["station", *map(str, [*arguments, *where])]),
            patch.dict(os.environ, STATION_PASSPHRASE=PASSPHRASE),
            pytest.raises(SystemExit) as stop,
        ):
            main()
        printed = self.capsys.readouterr()
        assert (stop.value.code or 0) in statuses, printed.err
        return printed

    def enroll(self, name, files, reference):
        self.run("enroll", name, *files, "--reference", reference, "--consent")

    def add(self, name, files):
        self.run("enroll", name, *files, "--add")

    def fail_to_add(self, name, files):
        assert "matches Grace" in self.run("enroll", name, *files, "--add", statuses=[2]).err

    def vouch_for(self, name, files):
        self.run("enroll", name, *files, "--add", "--confirm")

    def import_folder(self, folder):
        self.run("import", folder, "--consent")

    def merge(self, name, other):
        self.run("merge", name, other)

    def remove(self, name):
        self.run("remove", name, "--yes")

    def identify(self, files):
        return json.loads(self.run("identify", *files, statuses=[0, 1]).out)

    def verify(self, name, files):
        return json.loads(self.run("verify", name, *files, statuses=[0, 1]).out)

    def export(self, file):
        self.run("export", file)

    def restore(self, file):
        self.run("restore", file, "--bring-back-removed")


class InTheWindow:
    def __init__(self, driver):
        self.driver, self.desk = driver, driver.session.desk
        self.desk.configure(recovery_key_offered=True)
        driver.until(lambda: driver.session.records.settings.recovery_key_offered)

    def click(self, *names):
        for name in names:
            self.driver.click(name)

    def open(self, name):
        page = self.driver.go("People")
        self.driver.type("Search people", name)
        self.driver.until(lambda: page.card.person and page.card.person.name == name)
        self.driver.settle()

    def enroll(self, name, files, reference):
        self.driver.go("Enroll")
        self.driver.drop(files)
        self.driver.consent(name)
        self.driver.type("Reference", reference)
        self.click("Continue", "Save")

    def add(self, name, files):
        self.open(name)
        self.driver.drop(files)
        self.click("Add")

    def fail_to_add(self, name, files):
        self.add(name, files)
        self.driver.see("matches Grace")
        self.click("Store", "Cancel")

    def vouch_for(self, name, files):
        self.add(name, files)
        self.click(f"I am sure that this is the face of {name}", "Store")

    def import_folder(self, folder):
        self.driver.go("People")
        self.driver.drop([folder])
        self.click("I hold the consent of everyone in this folder", "Import", "Done")

    def rename(self, name, new):
        self.open(name)
        self.driver.type("Name", new)
        self.driver.see(new)

    def renew_for_a_week(self, name):
        self.open(name)
        self.click("Renew")
        self.driver.choose("Keep for", "1 week")
        self.click("They agree")

    def be_strict_and_keep_for_30_days(self):
        self.driver.go("Settings")
        self.driver.choose("Caution with strangers", "1 stranger in 1,000")
        self.driver.choose("Keep people for", "30 days")

    def merge(self, name, other):
        self.open(name)
        self.click("Merge")
        self.driver.type("Search people", other)
        self.click("Compare")
        self.driver.see(f"Merge {other} into {name}?")
        self.click("Merge")

    def remove(self, name):
        self.open(name)
        self.click("Remove", "Remove")

    def identify(self, files):
        return self.driver.identify(files).to_dict()

    def verify(self, name, files):
        self.driver.go("Identify")
        self.click("Verify")
        self.driver.type("Search people", name)
        self.click("Verify")
        answer = self.identify(files)
        self.click("Stop verifying")
        return answer

    def export(self, file):
        self.driver.go("People")
        self.click("Export")
        self.driver.pick(file)
        self.driver.type("Passphrase", PASSPHRASE)
        self.driver.type("Passphrase again", PASSPHRASE)
        self.click("Export")

    def restore(self, file):
        self.driver.go("People")
        self.click("Restore")
        self.driver.pick(file)
        self.driver.type("Passphrase", PASSPHRASE)
        self.click("Also bring back people who were removed here", "Restore")


def contents(desk):
    """All that a gallery holds, but for times, and where a consent or an attempt was made."""
    people = {}
    for person in desk.people:
        consent = desk.people.consent(person)
        people[person.name] = {
            "details": (person.id, person.reference, person.notes),
            "has consent": bool(consent.text or consent.held_by_operator),
            "modalities": consent.modalities,
            "days": (consent.expires_at - consent.given_at).days,
            "samples": [
                (s.modality, s.take, hash(s.data.tobytes()), s.quality, s.confirmed_by_operator)
                for s in desk.people.samples(person)
            ],
        }
    history = [(a.decision, a.reason, a.person_id, a.score) for a in desk.history.recent()]
    return people, history, (desk.settings.fpir, desk.settings.retention_days)


def roughly(value):
    """Scores are float32 sums, whose last digit follows the order of the rows."""
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(roughly, value))
    return pytest.approx(value, abs=2e-4) if isinstance(value, float) else value


def test_the_three_ways_give_the_same_answers_and_the_same_gallery(start, tmp_path, capsys):
    def files(person, *takes, folder=None):
        return write_takes(person, tmp_path / (folder or f"files/{id(person)}"), takes)

    ada, grace, edith = CAST[:3]
    files(grace, 0, 1, folder="staff/Grace")
    files(edith, 0, folder="staff/Edith")
    files(ada, 3, folder="staff/Augusta")
    driver = start()
    with station.open(tmp_path / "python") as one, station.open(tmp_path / "commands") as other:
        ways = [InPython(one), OnTheCommandLine(other, capsys), InTheWindow(driver)]

        def do(use_case, *arguments, own=lambda way: ()):
            """Returns the answer, or where there is none, the people in the gallery."""
            answers = [getattr(way, use_case)(*arguments, *own(way)) for way in ways]
            driver.settle()
            found = [contents(way.desk) for way in ways]
            assert answers[1:] == roughly([answers[0]] * 2), use_case
            assert found[1:] == roughly([found[0]] * 2), use_case
            return answers[0] or found[0][0]

        def export_of(way):
            return [tmp_path / f"{type(way).__name__}.station"]

        assert do("enroll", "Ada", files(ada, 0, 1), "E1")["Ada"]["details"] == (1, "E1", "")
        assert len(do("add", "Ada", files(ada, 2))["Ada"]["samples"]) == 6
        do("be_strict_and_keep_for_30_days")
        assert do("import_folder", tmp_path / "staff")["Grace"]["days"] == 30
        assert len(do("fail_to_add", "Ada", files(grace, 0))["Ada"]["samples"]) == 6
        assert do("vouch_for", "Edith", files(CAST[3], 0)[:1])["Edith"]["samples"][-1][-1]
        assert "Hopper" in do("rename", "Grace", "Hopper")
        assert do("renew_for_a_week", "Hopper")["Hopper"]["days"] == 7
        assert len(do("merge", "Ada", "Augusta")["Ada"]["samples"]) == 8
        assert do("identify", files(ada, 5))["subject"] == "Ada"
        assert do("identify", files(STRANGERS[0], 0))["subject"] is None
        assert do("verify", "Hopper", files(grace, 5))["subject"] == "Hopper"
        assert do("verify", "Hopper", files(ada, 5))["subject"] is None
        before = do("export", own=export_of)
        assert "Hopper" not in do("remove", "Hopper")
        assert do("restore", own=export_of)["Hopper"]["samples"] == before["Hopper"]["samples"]
