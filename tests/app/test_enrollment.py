from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import permutations

import pytest

import station
from station.app import enrollment
from station.app.guests import GuestDesk
from station.core.biometrics import RATE, Modality, Take
from station.core.reasons import Code
from station.demo.eyes import draw_eye
from station.demo.people import CAST
from station.errors import EnrollmentError, GalleryError, NameTakenError, UnconfirmedError

FACE, VOICE, IRIS = Modality


def photos(takes):
    return [take.frames[0] for take in takes]


def eyes(*seeds, first=0):
    return [draw_eye(seed, take) for take, seed in enumerate(seeds, first)]


def counts(desk):
    return [one.samples for one in desk.people.listing()]


def test_a_taken_name_or_id_is_refused_before_anything_is_read(desk, takes):
    desk.enroll("Ash", takes[0][:1])
    for name in ("ash", "1"):
        with pytest.raises(NameTakenError, match=r"Ash \(ID 1\) is enrolled"):
            desk.enroll(name, "absent.jpg")
    assert desk.enroll("Ash", takes[1][:1], new=True).person.id == 2


def test_everyone_gets_the_gallerys_retention(desk, takes):
    desk.configure(retention_days=30)
    person = desk.enroll("Ash", takes[0][:1]).person
    assert (person.expires_at - datetime.now(UTC)).days == 29
    desk.configure(retention_days=0)
    assert desk.enroll("Birch", takes[1][:1]).person.expires_at is None


def test_a_declined_modality_is_never_stored(desk, takes):
    faces_only = station.give_consent("Yes to my face.", 30, [FACE])
    desk.enroll("Ash", photos(takes[0][:2]), consent=faces_only)
    with pytest.raises(EnrollmentError, match="did not agree to have their voice kept"):
        desk.add("Ash", (takes[0][2].audio, RATE), confirm=True)
    enrolled = desk.add("Ash", takes[0][2], confirm=True)
    assert [reason.code for _, reason in enrolled.skipped] == [Code.NOT_CONSENTED]
    assert counts(desk) == [{FACE: 3}]


def test_an_expired_person_is_a_lookalike_and_can_consent_again(desk, takes, lapsed):
    ash = desk.enroll("Ash", takes[0][:2], consent=lapsed).person
    assert desk.identify(takes[0][3]).subject is None
    steps = desk.enrollment()
    found = steps.acquire(takes[0][2])
    assert steps.review(found).lookalike == ash
    with pytest.raises(EnrollmentError, match="expired"):
        desk.add(ash, takes[0][2])
    consent = station.give_consent("Again.", 30, [FACE])
    with pytest.raises(GalleryError, match="leaves out the voice"):
        steps.save_addition(steps.review(found, person=ash, consent=consent), consent)
    consent = station.give_consent("Again.", 30, [FACE, VOICE])
    steps.save_addition(steps.review(found, person=ash, consent=consent), consent)
    assert desk.identify(takes[0][3]).subject.id == ash.id
    assert counts(desk) == [{FACE: 3, VOICE: 3}]


def test_a_reference_typed_with_an_addition_is_kept_and_so_is_the_former(desk, takes):
    desk.enroll("Ash", takes[0][:2])
    assert desk.add("Ash", takes[0][2], reference="E1").person.reference == "E1"
    person = desk.add("Ash", takes[0][3], reference="E2").person
    assert (person.reference, person.notes) == ("E2", "Also E1")


def test_a_take_is_stored_once_however_many_add_it_at_once(desk, takes):
    desk.enroll("Ash", takes[0][:2])
    with ThreadPoolExecutor(3) as pool:
        added = list(pool.map(lambda _: desk.add("Ash", takes[0][2]).added, range(3)))
    assert (sorted(added), counts(desk)) == ([0, 0, 2], [{FACE: 3, VOICE: 3}])


def test_an_addition_that_lands_during_a_review_raises_no_doubt(desk, takes, monkeypatch):
    ash, steps = desk.enroll("Ash", takes[0][:2]).person, desk.enrollment()
    pending = [steps.review(steps.acquire(takes[0][2]), person=ash).new_samples()]
    check = enrollment.check_addition

    def interrupted(*arguments):
        while pending:
            desk._gallery.add_samples(ash.id, pending.pop())
        return check(*arguments)

    monkeypatch.setattr(enrollment, "check_addition", interrupted)
    assert desk.add(ash, takes[0][3]).added == 2


def test_a_right_voice_does_not_let_a_wrong_face_in(desk, takes):
    desk.enroll("Ash", takes[0][:3])
    mixed = Take(frames=takes[1][0].frames, audio=takes[0][3].audio)
    with pytest.raises(UnconfirmedError, match="face could not be confirmed as that of Ash"):
        desk.add("Ash", mixed)
    desk.enroll("Birch", takes[1][1:])
    with pytest.raises(UnconfirmedError, match=r"face matches Birch \(ID 2\)"):
        desk.add("Ash", mixed)
    assert counts(desk)[0] == {FACE: 3, VOICE: 3}


def test_a_first_voice_needs_the_operators_word_and_that_is_recorded(desk, takes):
    desk.enroll("Ash", photos(takes[0][:2]))
    with pytest.raises(UnconfirmedError, match="no voice enrolled"):
        desk.add("Ash", takes[0][2])
    assert desk.add("Ash", takes[0][2], confirm=True).added == 2
    marks = [(s.modality, s.confirmed_by_operator) for s in desk.people.samples("Ash")]
    assert marks == [(FACE, False)] * 3 + [(VOICE, True)]


def test_two_people_in_equal_numbers_are_not_enrolled_as_either(desk, takes):
    steps = desk.enrollment()
    review = steps.review(steps.acquire(photos([*takes[0][:2], *takes[1][:2]])))
    assert not review.kept


def test_the_only_voice_is_not_kept_from_a_take_with_a_strangers_face(desk, takes):
    steps = desk.enrollment()
    review = steps.review(steps.acquire([*photos(takes[0][:3]), takes[1][0]]))
    assert review.doubts[3, VOICE].code is Code.FROM_DOUBTFUL_TAKE
    assert [set(take.samples) for take in review.kept] == [{FACE}] * 3
    review = steps.review(steps.acquire([*photos(takes[0][:3]), takes[0][3]]))
    assert not review.doubts


def test_first_samples_do_not_join_others_that_came_meanwhile(desk, takes):
    listed, steps = desk._gallery.add_person("Ash", []), desk.enrollment()
    own, other = (steps.review(steps.acquire(takes[who][:2]), person=listed) for who in (0, 1))
    assert [steps.save_addition(own).added for _ in range(2)] == [4, 0]
    with pytest.raises(EnrollmentError, match="meanwhile"):
        steps.save_addition(other)


def test_a_second_eye_needs_the_operators_word_and_a_third_is_refused(desk):
    with pytest.raises(UnconfirmedError, match="another eye"):
        desk.enroll("Ash", irises=eyes(1, 1, 2))
    with pytest.raises(EnrollmentError, match="neither of the person's two eyes"):
        desk.enroll("Ash", irises=eyes(1, 1, 2, 2, 3), confirm=True)
    desk.enroll("Ash", irises=eyes(1, 1))
    with pytest.raises(UnconfirmedError, match="another eye"):
        desk.add("Ash", irises=eyes(2))
    assert desk.add("Ash", irises=eyes(2), confirm=True).added == 1
    assert desk.add("Ash", irises=eyes(2, first=4)).added == 1
    with pytest.raises(EnrollmentError, match="neither of the person's two eyes"):
        desk.add("Ash", irises=eyes(3), confirm=True)
    named = [desk.identify(irises=draw_eye(seed, 6)).subject for seed in (1, 2, 3)]
    assert [person and person.name for person in named] == ["Ash", "Ash", None]


def test_the_same_person_under_another_name_is_noticed(desk, takes):
    ash = desk.enroll("Ash", takes[0][:3]).person
    assert desk.enroll("Birch", takes[1][:3]).lookalike is None
    assert desk.enroll("Ash again", takes[0][3]).lookalike == ash


def test_guests_are_told_that_nothing_is_saved(tmp_path):
    with GuestDesk(models=tmp_path, method="standard", warn=print) as desk:
        assert desk.storage.folder is None
        assert (desk.settings.retention_days, "never saved" in desk.settings.consent_text) == (
            1,
            True,
        )


def test_the_models_may_arrive_at_any_step_of_an_enrollment(desk, takes, models):
    steps = desk.enrollment()
    reviewed, acquired = steps.review(steps.acquire(takes[0][:3])), steps.acquire(takes[1][:3])
    desk.models.folder = models
    desk.models.use("standard")
    people = [steps.save_new("Ash", reviewed), steps.save_new("Birch", steps.review(acquired))]
    named = [desk.identify(person.photo(7)).subject for person in CAST[:2]]
    assert named == [enrolled.person for enrolled in people]


def test_without_models_no_stray_photo_from_the_same_camera_is_kept(desk, corpora):
    steps, folders = desk.enrollment(), sorted((corpora / "webcam/enroll").iterdir())
    people = [steps.acquire(sorted(folder.glob("*.jpg"))[:3]) for folder in folders]
    for own, other in permutations(people, 2):
        assert not steps.review([*own, other[0]]).outcome[-1].samples
