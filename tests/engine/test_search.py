from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from station.core import wording
from station.core.biometrics import RATE, Modality, Take
from station.core.reasons import Code, Reason
from station.demo.eyes import draw_eye
from station.demo.people import CAST, STRANGERS
from station.engine.enrollment import check_enrollment
from station.engine.methods import NAMES, load_method
from station.engine.result import Decision
from station.engine.search import Engine
from station.errors import CancelledError, GalleryError
from station.fusion.ranks import Rule
from station.gallery.records import Consent
from station.gallery.store import Gallery
from tests.enrolling import enroll

FACE, VOICE, IRIS = Modality


def enroll_all(station, presented):
    return [enroll(station, f"person {i}", own) for i, own in enumerate(presented)]


def identify(station, take):
    return station.identify(station.method.probe(take))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("size", [1, 4])
def test_enrolled_people_are_named_and_a_stranger_is_not(station, presented, name, size):
    people = enroll_all(station, presented[:size])
    station.use(load_method(name, None))
    for person, generated in zip(people, CAST, strict=False):
        assert identify(station, generated.take(7)).subject == person
    stranger = identify(station, STRANGERS[0].take(7))
    assert stranger.decision is Decision.UNKNOWN
    assert len(stranger.candidates) == size


def test_an_empty_gallery_names_nobody(station):
    result = identify(station, CAST[0].take())
    assert (result.decision, result.reason) == (Decision.UNKNOWN, Reason(Code.NOBODY_ENROLLED))


def test_nothing_usable_is_a_retry_with_both_reasons(station, presented):
    enroll_all(station, presented[:1])
    blank = Take(frames=(np.full((240, 320, 3), 90, np.uint8),), audio=np.zeros(RATE, np.float32))
    result = identify(station, blank)
    assert result.decision is Decision.RETRY
    assert wording.sentence(result.reason) == "No face was found; no speech was heard."


def test_a_take_that_is_not_live_is_a_retry(station, presented):
    enroll_all(station, presented[:1])
    probe = station.method.extract(replace(presented[0][0], live=False))
    assert station.identify(probe).decision is Decision.RETRY


def test_verification_judges_only_the_claim(station, presented):
    first, second, *_ = enroll_all(station, presented)
    probe = station.method.probe(CAST[0].take(7))
    assert station.verify(first, probe).subject == first
    refused = station.verify(second, probe)
    assert refused.subject is None
    assert [candidate.person for candidate in refused.candidates] == [second]


def test_a_person_without_a_voice_is_neither_favoured_nor_buried(station, presented):
    mute = [take.only(FACE) for take in presented[0]]
    first, second, *_ = enroll_all(station, [mute, *presented[1:]])
    own = identify(station, CAST[0].take(7))
    assert own.subject == first
    assert list(own.confidence) == [FACE]
    assert identify(station, CAST[1].take(7)).subject == second
    assert identify(station, Take(audio=CAST[0].speak())).subject != first


def test_every_rule_orders_the_same_result(station, presented):
    people = enroll_all(station, presented)
    ranking = identify(station, CAST[2].take(7)).ranking
    for rule in Rule:
        candidates = ranking.candidates(rule)
        assert candidates[0].person == people[2]
        assert [c.fused_rank for c in candidates] == sorted(c.fused_rank for c in candidates)


def test_a_tie_is_shown_and_settled_by_the_svm(station, presented):
    enroll_all(station, presented)
    mixed = Take(frames=(CAST[3].photo(7),), audio=CAST[0].speak())
    first, second, third, _ = identify(station, mixed).ranking.candidates(Rule.HIGHEST)
    assert (first.tied, second.tied, first.fused_rank) == (True, True, 1)
    assert third.fused_rank > 1
    assert first.score > second.score


@pytest.mark.parametrize("name", ["standard", "agrawal2007"])
def test_either_enrolled_eye_names_its_owner(station, name):
    station.use(load_method(name, None))

    def eyes(*seeds):
        takes = [Take(irises=(draw_eye(seed, take),)) for seed in seeds for take in range(2)]
        return [station.method.acquire(take, enrolling=True) for take in takes]

    first = enroll(station, "two-eyed", check_enrollment(station.method, eyes(1, 2)).confirm())
    enroll(station, "other", eyes(3))
    named = [identify(station, Take(irises=(draw_eye(seed, 5),))).subject for seed in (1, 2, 4)]
    assert named == [first, first, None]


def test_an_eye_in_a_webcam_frame_is_never_scored(station, presented):
    enroll_all(station, presented[:1])
    result = identify(station, Take(irises=(CAST[0].photo()[..., 1],)))
    assert result.decision is Decision.RETRY
    assert result.reason.code is Code.NO_IRIS


def test_changes_by_another_process_are_seen(tmp_path, built_in, presented):
    with Gallery.open(tmp_path) as one, Gallery.open(tmp_path) as other:
        window, command = Engine(one, built_in), Engine(other, built_in)
        [person] = enroll_all(command, presented[:1])
        assert identify(window, CAST[0].take(7)).subject == person
        other.update(person.id, name="renamed")
        assert identify(window, CAST[0].take(7)).subject.name == "renamed"
        other.remove(person.id)
        assert identify(window, CAST[0].take(7)).candidates == ()


def test_an_expired_person_is_not_matched_until_renewed(station, presented):
    now = datetime.now(UTC)
    lapsed = Consent("text", now - timedelta(2), now - timedelta(1), frozenset(Modality))
    person = enroll(station, "lapsed", presented[0], lapsed)
    probe = station.method.probe(CAST[0].take(7))
    assert station.identify(probe).candidates == ()
    with pytest.raises(GalleryError, match="expired"):
        station.verify(person, probe)
    station.gallery.renew(person.id, Consent("text", now, None, frozenset(Modality)))
    assert station.identify(probe).subject.id == person.id


def test_a_cancelled_rebuild_leaves_the_old_method_at_work(station, presented):
    people = enroll_all(station, presented)

    def cancel(stage, done, total):
        if done == 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        station.use(load_method("agrawal2007", None), progress=cancel)
    assert identify(station, CAST[3].take(7)).subject == people[3]


def test_a_rebuild_keeps_nothing_that_was_erased_after_it_had_been_read(station, presented):
    *kept, edited, erased = enroll_all(station, presented)
    gallery = station.gallery

    def meanwhile(stage, done, total):
        if (done, total) == (1, len(presented)):
            gallery.remove(erased.id)
            for sample in gallery.samples(edited.id):
                if sample.modality is FACE:
                    gallery.delete_sample(sample.id)

    station.use(load_method("alam2014", None), progress=meanwhile)
    assert station.watchlist().people == [*kept, edited]
    found = station.watchlist().compare(station.method.probe(CAST[len(kept)].take(7)))
    for modality, scores in found.scores.items():
        for own in scores.values():
            assert np.isnan(own).tolist() == [False] * len(kept) + [modality is FACE]


def test_nobody_enrolls_again_when_the_models_arrive(station, presented, pretrained):
    people = enroll_all(station, presented)
    earlier = station.method.probe(CAST[1].take(7))
    station.use(pretrained)
    assert identify(station, CAST[2].take(7)).subject == people[2]
    assert station.identify(earlier).subject == people[1]


def test_a_voiceless_persons_face_with_someone_elses_voice_is_a_conflict(
    station, presented, pretrained
):
    mute, *_ = enroll_all(station, [[take.only(FACE) for take in presented[0]], *presented[1:]])
    station.use(pretrained)
    mixed = Take(frames=(CAST[0].photo(7),), audio=CAST[1].speak())
    assert identify(station, mixed).decision is Decision.CONFLICT
    assert identify(station, Take(audio=STRANGERS[0].speak())).candidates[-1].person == mute


def test_a_search_builds_no_templates(tmp_path, built_in, presented, monkeypatch):
    with Gallery.open(tmp_path) as one, Gallery.open(tmp_path) as other:
        door = Engine(one, built_in)
        person = enroll(Engine(other, load_method("alam2014", None)), "ash", presented[0])
        with monkeypatch.context() as patch:
            patch.setattr(one, "store_templates", lambda *_: pytest.fail("a template was built"))
            assert identify(door, CAST[0].take(7)).candidates == ()
        door.build_templates()
        assert identify(door, CAST[0].take(7)).subject == person


def test_templates_that_cannot_be_stored_serve_from_memory_until_the_person_changes(
    station, presented
):
    first, second = enroll_all(station, presented[:2])
    gallery = station.gallery
    gallery.delete_sample(gallery.samples(first.id)[0].id)
    gallery.database.run("PRAGMA query_only = ON")
    station.build_templates()
    assert identify(station, CAST[0].take(7)).subject == first
    station.use(load_method("alam2014", None))
    assert identify(station, CAST[1].take(7)).subject == second
    gallery.database.run("PRAGMA query_only = OFF")
    gallery.remove(second.id)
    assert station.watchlist().people == [first]
