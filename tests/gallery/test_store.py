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
from station.gallery.store import Gallery
from tests.gallery.drawn import CONSENT, NOON, assert_same_samples, attempt, face, take, voice

ONES = np.ones(4, np.float16)


def test_a_person_comes_back_whole_after_reopening(folder):
    with Gallery.open(folder) as gallery:
        ada = gallery.add_person("Ada", take(1), consent=CONSENT, reference="B-7", notes="a\nb ")
        gallery.set_setting("fpir", "0.001")
    with Gallery.open(folder) as gallery:
        assert gallery.people() == [ada]
        assert (ada.name, ada.reference, ada.notes) == ("Ada", "B-7", "a\nb ")
        assert abs(datetime.now(UTC) - ada.enrolled_at) < timedelta(minutes=10)
        assert gallery.consent(ada.id) == CONSENT
        assert_same_samples(gallery.samples(ada.id), take(1))
        assert gallery.sample_counts() == {ada.id: dict.fromkeys(Modality, 1)}
        assert (gallery.owner_of_take("take 1"), gallery.owner_of_take("take 2")) == ([ada.id], [])
        assert (gallery.setting("fpir", "1"), gallery.setting("other", "1")) == ("0.001", "1")


def test_a_temporary_gallery_writes_nothing(other, home):
    other.add_person("Ada", take(1))
    assert other.folder is None
    assert not home.exists()
    with pytest.raises(GalleryError, match="no recovery key"):
        other.recovery_key()


def test_very_quiet_speech_keeps_its_shape(other):
    whisper = voice(1, level=1e-4)
    [stored] = other.samples(other.add_person("Ada", [whisper]).id)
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
def test_a_bad_sample_enrolls_nobody(other, bad):
    with pytest.raises(GalleryError, match="sample"):
        other.add_person("Ada", [face(1), bad])
    assert (other.people(), other.revision()) == ([], 0)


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
def test_bad_names_are_refused(other, name):
    ada = other.add_person("Ada", [])
    with pytest.raises(GalleryError, match="A name"):
        other.add_person(name, [])
    with pytest.raises(GalleryError, match="A name"):
        other.update(ada.id, name=name)
    with pytest.raises(GalleryError, match="Nobody"):
        other.find(name)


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
    other.renew(ada.id, Consent("For good.", NOON, None))
    assert not other.person(ada.id).is_expired(CONSENT.expires_at)


def test_merge_loses_nothing(other):
    later = Consent("Later.", NOON + timedelta(days=1), None)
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


def test_lacking_choosing_and_pruning(other):
    for name in "AB":
        other.add_person(name, [])
    other.store_templates(1, {"sface/1/a": ONES, "sface/2/b": np.empty(0), "sfacex/1": ONES})
    other.store_templates(2, {"sface/1/a": ONES})
    other.store_templates(2, {"sface/1/a": 2 * ONES})
    assert other.lacking(["sface/1/a", "sface/2/b"]) == [2]
    assert {k: v[0] for k, v in other.templates("sface/1/a", {2, 5}).items()} == {2: 2}
    assert other.templates("sface/1/a", []) == {}
    other.prune_templates(["sface/2/b"])
    kept = [list(other.templates(name)) for name in ("sface/1/a", "sface/2/b", "sfacex/1")]
    assert kept == [[], [1], [1]]


def test_changes_by_another_connection_are_seen(gallery, folder):
    acts = [
        (lambda g: g.add_person("Ada", take(1)), {1}),
        (lambda g: g.add_person("Bo", take(2)), {2}),
        (lambda g: g.store_templates(2, {"a/1": ONES}), {2}),
        (lambda g: g.prune_templates(["a/2"]), {2}),
        (lambda g: g.update(1, notes="x"), {1}),
        (lambda g: g.renew(1, CONSENT), {1}),
        (lambda g: g.delete_sample(1), {1}),
        (lambda g: attempt(g, 1), set()),
        (lambda g: g.merge(1, 2), {1, 2}),
        (lambda g: g.remove(1), {1}),
    ]
    revision = gallery.revision()
    with Gallery.open(folder) as elsewhere:
        for act, expected in acts:
            act(elsewhere)
            revision, changed = gallery.changes(revision)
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
