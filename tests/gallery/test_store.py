from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays

from station.core.biometrics import Modality
from station.errors import GalleryError
from station.gallery.records import Consent
from station.gallery.settings import Settings
from station.gallery.store import Gallery
from tests.gallery.drawn import CONSENT, NOON, assert_same_samples, attempt, face, take, voice

ONES = np.ones(4, np.float16)


@pytest.fixture
def first(where):
    with Gallery.open(where) as opened:
        yield opened


def test_a_person_comes_back_whole_after_reopening(where):
    with Gallery.open(where) as gallery:
        ada = gallery.add_person("Ada", take(1), consent=CONSENT, reference="B-7", notes="a\nb ")
        gallery.configure(fpir=0.001)
    with Gallery.open(where) as gallery:
        assert gallery.people() == [ada]
        assert (ada.name, ada.reference, ada.notes) == ("Ada", "B-7", "a\nb ")
        assert abs(datetime.now(UTC) - ada.enrolled_at) < timedelta(minutes=10)
        assert gallery.consent(ada.id) == CONSENT
        assert_same_samples(gallery.samples(ada.id), take(1))
        assert gallery.sample_counts() == {ada.id: dict.fromkeys(Modality, 1)}
        assert (gallery.owner_of_take("take 1"), gallery.owner_of_take("take 2")) == ([ada.id], [])
        assert gallery.settings() == Settings(fpir=0.001)


def test_a_temporary_gallery_writes_nothing(temporary, home):
    temporary.add_person("Ada", take(1))
    assert temporary.folder is None
    assert not home.exists()
    with pytest.raises(GalleryError, match="no recovery key"):
        temporary.recovery_key()


def test_very_quiet_speech_keeps_its_shape(temporary):
    whisper = voice(1, level=1e-4)
    [stored] = temporary.samples(temporary.add_person("Ada", [whisper]).id)
    assert np.linalg.norm(stored.data - whisper.data) < np.linalg.norm(whisper.data) / 500


@pytest.mark.parametrize(
    "bad",
    [
        replace(face(1), data=np.zeros((0, 4, 3), np.uint8)),
        replace(face(1), data=np.zeros((4, 4, 3))),
        replace(voice(1), data=np.array([np.nan], np.float32)),
        replace(voice(1), quality=float("nan")),
    ],
)
def test_a_bad_sample_enrolls_nobody(temporary, bad):
    with pytest.raises(GalleryError, match="sample"):
        temporary.add_person("Ada", [face(1), bad])
    assert (temporary.people(), temporary.revision()) == ([], 0)


def test_the_portrait_is_the_best_face(other):
    ada = other.add_person("Ada", [face(1, 0.2), face(2, 0.6), face(3, 0.4), voice(1)])
    assert np.array_equal(other.portrait(ada.id), other.samples(ada.id)[1].data)
    assert other.portrait(other.add_person("Voice only", [voice(2)]).id) is None


def test_an_id_is_never_used_again(other):
    first = other.add_person("Ada", [])
    other.remove(first.id)
    second = other.add_person("Ada", [])
    assert second.id > first.id
    assert other.sample_counts() == other.sample_counts(second.id) == {second.id: {}}
    assert other.person(np.int64(second.id)) == second


@pytest.mark.parametrize("absent", [0, 70_000])
def test_chosen_people_are_read_however_many_are_asked_for(other, absent):
    ada, _, cy = (other.add_person(name, []) for name in ("Ada", "Bo", "Cy"))
    assert other.people([np.int64(3), 1, *range(4, absent)]) == [ada, cy]
    assert other.people([]) == []


def test_names_match_in_any_case_and_composition(other):
    person = other.add_person("  Rene\u0301e Strauß ", [])
    assert person.name == "Ren\u00e9e Strauß"
    assert other.find("RENE\u0301E STRAUSS") == person


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", "../x", "'; --", "007", "李", "علی\u200cرضا"])
def test_odd_names_stay_text(other, name):
    other.add_person(name, [])
    assert other.find(name).name == name


@pytest.mark.parametrize(
    "name", ["", " ", "\u200b", "a\nb", "a\0b", "\x1b[0m", "a\u202eb", "x" * 201, "\udcff", "#7"]
)
def test_bad_names_are_refused(temporary, name):
    ada = temporary.add_person("Ada", [])
    with pytest.raises(GalleryError, match="A name"):
        temporary.add_person(name, [])
    with pytest.raises(GalleryError, match="A name"):
        temporary.update(ada.id, name=name)
    with pytest.raises(GalleryError, match="Nobody"):
        temporary.find(name)


def test_find_never_guesses(other):
    ada, twin, one, four = (other.add_person(name, []) for name in ("Ada", "ada", "1", "4"))
    assert [other.find(text) for text in ("#1", "2", "#3", "4")] == [ada, twin, one, four]
    with pytest.raises(GalleryError, match=r"#1 \(Ada\), #2 \(ada\)"):
        other.find("Ada")
    with pytest.raises(GalleryError, match=r"#3 \(1\), #1 \(Ada\)"):
        other.find("1")
    with pytest.raises(GalleryError, match="Nobody"):
        other.find("9" * 30)


def test_update_changes_only_what_is_given(other):
    ada = other.add_person("Ada", [], reference="7", notes="n")
    other.update(ada.id, name="Grace", notes="")
    assert other.named("grace") == [replace(ada, name="Grace", notes="")]
    assert other.named("Ada") == []


def test_expiry_and_renewal(other):
    ada = other.add_person("Ada", [], consent=CONSENT)
    assert not ada.is_expired(NOON)
    assert ada.is_expired(CONSENT.expires_at)
    other.renew(ada.id, Consent("For good.", NOON, None, CONSENT.modalities))
    assert not other.person(ada.id).is_expired(CONSENT.expires_at)


FACE_ONLY = replace(CONSENT, modalities=frozenset([Modality.FACE]), held_by_operator=True)


def test_no_route_stores_a_modality_that_was_declined(other):
    with pytest.raises(GalleryError, match="does not cover their iris and voice"):
        other.add_person("Ada", take(1), consent=FACE_ONLY)
    ada = other.add_person("Ada", [face(1)], consent=FACE_ONLY)
    speaker = other.add_person("Speaker", [voice(2)])
    for act in (
        lambda: other.add_samples(ada.id, [face(3), voice(3)]),
        lambda: other.merge(ada.id, speaker.id),
        lambda: other.merge(speaker.id, ada.id),
        lambda: other.renew(speaker.id, FACE_ONLY),
    ):
        with pytest.raises(GalleryError, match=r"consent.*voice"):
            act()
    assert other.sample_counts() == {ada.id: {Modality.FACE: 1}, speaker.id: {Modality.VOICE: 1}}
    assert (other.consent(ada.id), other.consent(speaker.id)) == (FACE_ONLY, None)
    other.renew(ada.id, CONSENT)
    assert other.add_samples(ada.id, [voice(3)]) == 1


def test_a_merged_consent_covers_what_was_given_and_outranks_a_bare_expiry(other):
    bare = Consent("", NOON + timedelta(days=1), None, frozenset(Modality))
    ada = other.add_person("Ada", [face(1)], consent=FACE_ONLY)
    other.merge(ada.id, other.add_person("A.", [voice(2)], consent=bare).id)
    assert other.consent(ada.id) == replace(FACE_ONLY, modalities={Modality.FACE, Modality.VOICE})


def test_simultaneous_adds_store_a_take_once(first, where):
    ada = first.add_person("Ada", [voice(1)])
    samples = [face(1), replace(face(2), take="take 1", confirmed_by_operator=True), voice(1)]

    def add(_):
        with Gallery.open(where) as own:
            return own.add_samples(ada.id, samples)

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(add, range(4))) == [0, 0, 0, 2]
    assert [s.confirmed_by_operator for s in first.samples(ada.id)] == [False, False, True]


def test_only_deleted_takes_and_those_of_a_removed_person_count_as_erased(other):
    for number in (1, 2, 3):
        other.add_person("X", [face(number)])
    other.merge(1, 2)
    other.delete_sample(1)
    other.remove(3)
    assert [other.was_erased(f"take {number}") for number in (1, 2, 3, 4)] == [1, 0, 1, 0]
    other.add_person("Back", [face(3)])
    assert not other.was_erased("take 3")


@pytest.mark.parametrize(
    "bad",
    [
        *({"fpir": value} for value in (1e9, 0, float("nan"), "abc", "0.01", None, True)),
        *({"retention_days": value} for value in (-1, 10**9, 1.5, True)),
        {"consent_text": "a\0"},
        {"consent_text": 7},
        {"check_digits": 1},
        {"colour": "blue"},
    ],
)
def test_a_bad_setting_changes_none(temporary, bad):
    with pytest.raises(GalleryError, match=f"setting '?{next(iter(bad))}"):
        temporary.configure(recovery_key_offered=True, **bad)
    assert temporary.settings() == Settings()


def test_asking_whether_a_gallery_exists_creates_none(folder):
    assert not Gallery.exists(folder)
    assert not folder.exists()
    Gallery.open(folder).close()
    assert Gallery.exists(folder)


def test_merge_loses_nothing(other):
    later = Consent("Later.", NOON + timedelta(days=1), None, CONSENT.modalities)
    ada = other.add_person("Ada", take(1), consent=CONSENT, reference="7", notes="first")
    twin = other.add_person("A.", take(2), consent=later, reference="8", notes="second")
    attempt(other, twin.id)
    other.merge(ada.id, twin.id)
    assert other.people() == [replace(ada, notes="first\nsecond\nAlso 8", expires_at=None)]
    assert other.consent(ada.id) == later
    assert_same_samples(other.samples(ada.id), take(1) + take(2))
    assert [past.name for past in other.history.recent(9)] == ["Ada"]


@pytest.mark.parametrize(
    "act",
    [
        lambda g: g.remove(9),
        lambda g: g.merge(1, 9),
        lambda g: g.merge(9, 1),
        lambda g: g.merge(1, 1),
        lambda g: g.renew(9, CONSENT),
        lambda g: g.add_samples(9, take(1)),
        lambda g: g.delete_sample(9),
        lambda g: g.store_templates(9, {"a": ONES}),
        lambda g: g.store_templates(1, {"a": ONES, "b": np.array([object()])}),
        lambda g: g.history.dispute(9),
    ],
)
def test_a_change_that_cannot_be_made_changes_nothing(other, act):
    ada = other.add_person("Ada", take(1))
    revision = other.revision()
    with pytest.raises(GalleryError):
        act(other)
    assert (other.people(), other.revision(), other.templates("a")) == ([ada], revision, {})


@given(
    arrays.arrays(
        arrays.floating_dtypes() | arrays.integer_dtypes() | arrays.boolean_dtypes(),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=9),
    )
)
def test_templates_of_any_type_and_shape_come_back(template):
    with Gallery.temporary() as gallery:
        gallery.store_templates(gallery.add_person("Ada", []).id, {"a": template.T})
        np.testing.assert_array_equal(gallery.templates("a")[1], template.T, strict=True)


@pytest.mark.parametrize(
    "change",
    [lambda g: g.add_samples(1, [face(9)]), lambda g: g.delete_sample(1), lambda g: g.merge(1, 3)],
)
def test_changing_samples_drops_that_persons_templates(other, change):
    for number in range(3):
        other.store_templates(other.add_person("X", take(number)).id, {"a": ONES, "b": ONES})
    change(other)
    assert other.lacking(["a"]) == other.lacking(["b"]) == [1]


def age_templates(gallery, days):
    gallery.database.run(f"UPDATE recognizers SET used_at = used_at - {days * 86_400}")


def test_programs_with_different_models_keep_each_others_templates(other):
    other.store_templates(other.add_person("Ada", []).id, {"sface/a": ONES, "sface/b": ONES})
    revision = other.revision()
    for model in "ababab":
        age_templates(other, 40)
        other.prune_templates([f"sface/{model}"])
    assert (other.lacking(["sface/a", "sface/b"]), other.revision()) == ([], revision)


def test_lacking_choosing_and_pruning(other):
    for name in "AB":
        other.add_person(name, [face(1)])
    other.store_templates(1, {"sface/1/a": ONES, "sface/2/b": np.empty(0), "sfacex/1": ONES})
    other.store_templates(2, {"sface/1/a": ONES})
    other.store_templates(2, {"sface/1/a": 2 * ONES})
    assert other.lacking(["sface/1/a", "sface/2/b"]) == [2]
    assert {k: v[0] for k, v in other.templates("sface/1/a", {2, 5}).items()} == {2: 2}
    assert other.templates("sface/1/a", []) == {}
    age_templates(other, 91)
    other.prune_templates(["sface/2/b", "sfacex/1"])
    kept = [list(other.templates(name)) for name in ("sface/1/a", "sface/2/b", "sfacex/1")]
    assert kept == [[], [1], [1]]


def test_changes_by_another_connection_are_seen(first, where):
    acts = [
        (lambda g: g.add_person("Ada", take(1)), {1}),
        (lambda g: g.add_person("Bo", take(2)), {2}),
        (lambda g: g.store_templates(2, {"a/1": ONES}), {2}),
        (lambda g: (age_templates(g, 91), g.prune_templates(["a/2"])), {2}),
        (lambda g: g.update(1, notes="x"), {1}),
        (lambda g: g.renew(1, CONSENT), {1}),
        (lambda g: g.delete_sample(1), {1}),
        (lambda g: attempt(g, 1), set()),
        (lambda g: g.merge(1, 2), {1, 2}),
        (lambda g: g.remove(1), {1}),
    ]
    revision = first.revision()
    with Gallery.open(where) as elsewhere:
        for act, expected in acts:
            act(elsewhere)
            revision, changed = first.changes(revision)
            assert (revision, changed) == (elsewhere.revision(), expected)


def test_a_failed_transaction_is_undone_alone(other):
    def fail(name):
        with other.transaction():
            other.add_person(name, take(1))
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail("Outer")
    with other.transaction():
        other.add_person("Kept", [])
        with pytest.raises(KeyboardInterrupt):
            fail("Inner")
    assert [person.name for person in other.people()] == ["Kept"]


def test_threads_share_a_gallery(other):
    def enroll(number):
        person = other.add_person(str(number), take(number))
        assert_same_samples(other.samples(person.id), take(number))
        assert all(len(counts) == 3 for counts in other.sample_counts().values())

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(enroll, range(40)))
    assert len(other.people()) == 40
