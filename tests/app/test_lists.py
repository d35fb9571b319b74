import shutil

import cv2
import pytest

from station.app.consent import give_consent
from station.app.desk import Desk
from station.app.filters import Filter
from station.cli.people import FILTERS
from station.core.biometrics import Modality
from station.demo.people import CAST
from station.errors import GalleryError, LockedError, MediaError, NameTakenError
from station.gallery.records import Source
from station.gallery.store import Gallery


@pytest.fixture
def photo(tmp_path):
    def photo(name, person=0, take=0):
        path = tmp_path / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), CAST[person].photo(take))
        return path

    return photo


@pytest.fixture
def run(desk, tmp_path):
    """Imports a folder, with this list in it. The dry run must foretell it, and store nothing."""

    def run(text=None, **options):
        (tmp_path / "in").mkdir(exist_ok=True)
        if text:
            (tmp_path / "in/staff.csv").write_text(f"Name,ID,Notes\n{text}", encoding="utf-8")
        before = desk.people.listing(), desk.audit()
        plan = desk.plan_import(tmp_path / "in", **options)
        expected = list(desk.import_people(plan, dry_run=True))
        assert (desk.people.listing(), desk.audit()) == before
        done = list(desk.import_people(plan))
        told = [
            [(r.name, r.outcome, r.changes, r.added, r.skipped) for r in some]
            for some in (expected, done)
        ]
        assert told[0] == told[1]
        run.said = "\n".join([*plan.skipped, *(line for one in done for line in one.skipped)])
        return [one.outcome for one in done]

    return run


def everyone(desk):
    return [(p.name, p.reference, sum(own.values())) for p, own, _ in desk.people.listing()]


def test_a_list_with_photos_is_imported_once(desk, run, photo):
    photo("photos/lovelace_ada.png")
    photo("photos/Ada Lovelace_2.png", take=1)
    photo("photos/42.png", 1)
    photo("photos/visitor.png", 2)
    photo("photos/E3.png").write_bytes(b"broken")
    text = "Ada Lovelace,E1\nBo,0042\nCy,E3\nDi,"
    assert run(text) == ["added"] * 4
    assert everyone(desk) == [
        ("Ada Lovelace", "E1", 2),
        ("Bo", "0042", 1),
        ("Cy", "E3", 0),
        ("Di", "", 0),
    ]
    assert "visitor.png fits nobody" in run.said
    assert "E3.png" in run.said
    audit = desk.audit()
    assert (run(text), desk.audit()) == (["unchanged"] * 4, audit)
    result = desk.identify(CAST[1].photo(5))
    assert (result.subject.name, len(result.candidates)) == ("Bo", 2)
    assert desk.verify("e3", CAST[1].photo(5)).subject is None


def test_a_changed_list_updates_by_reference_then_by_name_and_blanks_nothing(desk, run):
    run("Ada Lovelace,E1,nights\nBo,,days\nCy,007,\nDi,E4,")
    assert run("Ada King,e1,\nBo,E2,late\nCy,7,\nDi,,") == ["changed"] * 2 + ["unchanged"] * 2
    details = [(p.name, p.reference, p.notes) for p in desk.people]
    assert details[:2] == [("Ada King", "E1", "nights"), ("Bo", "E2", "late")]
    assert details[2:] == [("Cy", "007", ""), ("Di", "E4", "")]
    assert run("Di,,", consent=True) == ["changed"]
    assert [p.name for p in desk.people.select("no-consent")] == ["Ada King", "Bo", "Cy"]


def test_ambiguity_is_named_and_the_rest_goes_on(desk, run, photo):
    photo("Jo.png")
    shutil.copy(photo("E2.png", 1), photo("E4.png"))
    run("Ada,E1\nBo,e1\nJo,E2\nJo,E3\nAl,\nAl,\nCy,E4\nCy,E4")
    assert everyone(desk) == [("Jo", "E2", 0), ("Jo", "E3", 0), ("Cy", "E4", 0)]
    for words in (
        "lines 2 and 3 have the same reference",
        "Jo.png fits line 4 (Jo, E2) and line 5 (Jo, E3)",
        "lines 6 and 7 have the same name",
        "it repeats line 8",
        "E4.png is the same file for line 4",
    ):
        assert words in run.said
    assert run("Jo,") == ["skipped"]
    assert "Jo (ID 1) and Jo (ID 2) have this name" in run.said


@pytest.mark.parametrize(
    "row", ["Grace Hopper,E1", "Ada Byron,E1", "Adam Lovelace,E1", "Ada Lovelace,E2"]
)
def test_an_enrolled_face_is_not_given_to_someone_else(desk, run, row):
    desk.enroll("Ada Lovelace", CAST[0].photo(0), reference="E1")
    assert (run(row), everyone(desk)) == (["skipped"], [("Ada Lovelace", "E1", 1)])


def test_arrivals_by_hand_do_not_pass_on_with_a_badge(desk, run):
    run("John Smith,E1")
    desk.history.check_in("E1")
    assert run("John Doe,E1") == ["skipped"]
    for same in ('"Smith, John"', "John A. Smith", "Jöhn Smith"):
        assert run(f"{same},E1") == ["changed"]


def test_the_photo_column_gives_nobody_a_file_of_another_folder(desk, run, photo, tmp_path):
    photo("a/front.png")
    photo("b/front.png", 1)
    photo("b/side.png", 2)
    (tmp_path / "in/staff.csv").write_text("Name,Photo\nAda,a/front.png\nCy,side.png")
    run()
    assert everyone(desk) == [("Ada", "", 1), ("Cy", "", 1)]
    assert "front.png fits nobody" in run.said


def test_someone_erased_comes_back_only_when_asked_for(desk, run):
    text = "Ada,E1\nBo,\nJo,E2\nJo,E3"
    run(text)
    desk.people.edit("E1", name="Augusta")
    desk.people.remove_all(["E1", "Bo", "E2"])
    assert run(text) == ["skipped"] * 3 + ["unchanged"]
    assert run(text, bring_back_removed=True) == ["added"] * 3 + ["unchanged"]
    assert run(text) == ["unchanged"] * 4


def test_a_plan_that_is_out_of_date_adds_nobody_twice(desk, run, tmp_path):
    (tmp_path / "staff.csv").write_text("Name,ID\nAda,E1\nBo,")
    plan = desk.plan_import(tmp_path / "staff.csv")
    outcomes = [[one.outcome for one in desk.import_people(plan)] for _ in range(2)]
    assert outcomes == [["added"] * 2, ["skipped"] * 2]


def test_a_flat_folder_and_then_its_list(desk, run, photo):
    photo("Ada Lovelace.png")
    photo("Ada Lovelace_2.png", take=1)
    photo("E1009.png", 1)
    photo("IMG_0042.png", 2)
    assert (run(), run()) == (["added"] * 2, ["unchanged"] * 2)
    assert "IMG_0042.png is not named after a person" in run.said
    assert run("Ada Lovelace,E1\nBo,E1009") == ["changed"] * 2
    assert everyone(desk) == [("Ada Lovelace", "E1", 2), ("Bo", "E1009", 1)]


def test_a_numbered_photo_in_a_persons_folder_is_not_that_of_the_reference(desk, run, photo):
    photo("Ada/2.png")
    photo("stranger/02.png", 1)
    run("Ada,1\nBo,2")
    assert everyone(desk) == [("Ada", "1", 1), ("Bo", "2", 0)]


@pytest.mark.parametrize("folder", ["photos", "Badges 2027"])
def test_a_list_that_cannot_be_read_makes_no_person_of_its_photos(desk, photo, tmp_path, folder):
    photo(f"{folder}/E1.png")
    photo(f"{folder}/E2.png", 1)
    (tmp_path / "in/staff.csv").write_text("Ada,E1")
    with pytest.raises(MediaError, match="no column of names"):
        desk.plan_import(tmp_path / "in")


def test_enrolling_fills_in_a_listed_person_and_names_a_lookalike(desk, run, takes):
    run("Ada,E1\nBo,E2")
    assert desk.enroll("e1", takes[0][:2]).person.name == "Ada"
    with pytest.raises(NameTakenError):
        desk.enroll("E1", takes[1][0])
    assert desk.enroll("Bo", takes[0][2]).lookalike.name == "Ada"
    assert len(desk.people) == 2


def test_an_inactive_person_is_not_matched_but_is_a_lookalike(desk, takes):
    ada = desk.enroll("Ada", takes[0][:2]).person
    probe = desk.engine().method.probe(takes[0][2])
    desk.search(probe, Source.FILE)
    assert desk.people.last_seen(ada) is None
    desk.search(probe, Source.WALK_UP)
    seen = desk.history.recent()[0].at
    desk.history.dispute(desk.search(probe, Source.WALK_UP).attempt_id)
    desk.people.set_active(["Ada"], False)
    assert (desk.identify(takes[0][2]).subject, desk.people.last_seen(ada)) == (None, seen)
    with pytest.raises(GalleryError, match="inactive"):
        desk.verify(ada, takes[0][2])
    assert desk.enroll("Augusta", takes[0][3]).lookalike.id == ada.id
    assert desk.audit()[1].details == ("active",)


def test_filters_and_search(desk, run, takes, lapsed):
    run("Łukasz Núñez,E1\nLeaver,E2\nGone,E3")
    desk.people.set_active(["E2"], False)
    desk.people.renew("E3", lapsed)
    desk.enroll("Mute", CAST[0].photo(0), consent=give_consent("Yes.", 7, [Modality.FACE]))
    desk.enroll("Whole", takes[1][0], consent=True)
    found = {only: [p.id for p in desk.people.select(only)] for only in FILTERS}
    assert list(found) == list(Filter)
    assert list(found.values()) == [[1, 3], [4], [1, 2], [4], [3], [2], []]
    assert [p.id for p in desk.people.select(search="nunez LUK")] == [1]
    desk.people.hold_consent(["Mute", "Gone"])
    assert (desk.people.select("expired"), desk.people.consent("Mute").modalities) == ([], {"face"})


def test_an_exported_list_imports_back_the_same(desk, tmp_path):
    gallery, file = desk.engine().gallery, tmp_path / "people.csv"
    gallery.add_person("=Ada; +1", [], reference="007", notes='-one\n@two, "three"')
    gallery.update(gallery.add_person("'t Hooft", [], reference="-5").id, active=False)
    assert desk.people.write_list(file) == 2
    assert (desk.audit()[0].action, desk.audit()[0].details) == ("exported", ("people",))
    assert {one.outcome for one in desk.import_people(desk.plan_import(file))} == {"unchanged"}
    with Desk(Gallery.temporary()) as other:
        list(other.import_people(other.plan_import(file)))
        told = [[(p.name, p.reference, p.notes, p.active) for p in d.people] for d in (desk, other)]
    assert told[0] == told[1]
    desk.set_passphrase("words")
    desk.guard.lock()
    with pytest.raises(LockedError):
        desk.people.write_list(file)
