import gc
import threading
import weakref
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

import station
from station.app import guests, nicknames, self_service
from station.app.guard import hash_passphrase
from station.app.guests import GuestDesk
from station.app.self_service import News, SelfService, Step
from station.core.biometrics import Modality
from station.core.languages import ENGLISH, LANGUAGES
from station.demo.people import CAST
from station.engine.result import Decision
from station.errors import LockedError
from station.gallery.names import clean_name
from station.live import enrollment
from station.live.source import CaptureSource
from station.live.walkup import Phase
from tests.visitors import Floor, prepare_visitors

ADA, BEN = CAST[:2]
SOURCE = CaptureSource(None, None, check_liveness=False)
still = cache(lambda person, sitting, digits: person.take(sitting, digits=digits))


class StillFloor(Floor):
    """Photos are far quicker than films, and these tests are not about the lips."""

    speaking_rate = 5

    def film(self, person, digits, sitting):
        return still(person, sitting, digits)

    def agree(self, person):
        self.stand(person, 1)
        self.activity.accept_invitation()
        self.stand(person, 0.5)
        self.activity.agree(ENGLISH)
        self.stand(person, 0.5)

    def enroll(self, person, nickname=""):
        self.agree(person)
        self.activity.enroll_as(nickname)
        for _ in range(self_service.TAKES):
            self.answer(person)


@pytest.fixture
def desk(tmp_path):
    passphrase = hash_passphrase("operator")
    with GuestDesk(models=tmp_path, method="standard", warn=print, passphrase_hash=passphrase) as d:
        yield d


@pytest.fixture
def service(desk):
    return SelfService(desk, SOURCE, minutes=10)


@pytest.fixture
def floor(desk, service, monkeypatch):
    prepare_visitors(monkeypatch)
    return StillFloor(desk.engine(), service)


def add(desk, person, name):
    takes = [person.take(number) for number in range(3)]
    return desk.enroll(name, [*(t.frames[0] for t in takes), *((t.audio, 16000) for t in takes)])


def names(desk):
    return [person.name for person in desk.people]


def test_a_guest_enrolls_is_recognized_and_erases_themself(desk, service, floor):
    floor.stand(ADA, 1)
    assert service.state.step is Step.INVITATION
    floor.enroll(ADA, " <b>Ada</b> ")
    assert (service.state.news, names(desk)) == (News.ENROLLED, ["<b>Ada</b>"])
    consent = desk.people.consent(service.state.guest)
    assert "erased after 10 min" in consent.text
    assert consent.text.endswith("I am 18 or older, and I agree")
    assert consent.expires_at - consent.given_at == timedelta(minutes=10)
    assert consent.modalities == {Modality.FACE, Modality.VOICE}
    floor.answer(ADA)
    assert service.state.walk_up.result.subject.name == "<b>Ada</b>"

    with pytest.raises(LockedError):
        desk.people.remove(service.state.guest)
    service.ask_to_erase()
    service.erase()
    assert names(desk), "a double tap is no answer"
    floor.stand(ADA, 1)
    service.erase()
    assert (service.state.news, names(desk)) == (News.ERASED, [])
    assert desk.engine().gallery.history.recent(10) == []


def test_two_takes_do_with_the_pretrained_models(models, monkeypatch):
    prepare_visitors(monkeypatch)
    with GuestDesk(models=models, method="standard", warn=print) as desk:
        service = SelfService(desk, SOURCE, check_digits=False)
        floor = StillFloor(desk.engine(), service)
        floor.agree(ADA)
        service.enroll_as("Ada")
        for _ in range(2):
            floor.answer(ADA)
        assert service.state.news is News.ENROLLED
        floor.answer(ADA, sitting=1)
        assert service.state.walk_up.result.subject.name == "Ada"


def test_a_stranger_is_invited_and_is_not_searched_for_meanwhile(desk, service, floor, monkeypatch):
    add(desk, BEN, "Ben")
    floor.stand(ADA, 1)
    floor.answer(ADA)
    floor.stand(ADA, 2)
    assert service.state.step is Step.INVITATION
    assert service.state.walk_up.result.candidates
    monkeypatch.setattr(self_service, "IDLE_SECONDS", 11)
    floor.stand(ADA, 12)
    assert (service.state.step, service.state.walk_up) == (Step.INVITATION, None)
    assert len(desk.engine().gallery.history.recent(10)) == 1
    floor.pause(2)
    assert service.state.step is Step.WALK_UP


def test_only_a_guardian_can_agree_for_a_child(desk, service, floor):
    floor.stand(ADA, 1)
    service.accept_invitation()
    floor.stand(ADA, 0.5)
    service.ask_guardian()
    floor.stand(ADA, 0.5)
    service.enroll_as("Ada")
    floor.pause(2 * self_service.AWAY_SECONDS)
    service.agree(ENGLISH)
    assert service.state.step is Step.GUARDIAN, "nobody was there to agree"
    floor.stand(BEN, 1)
    service.agree(LANGUAGES["de"])
    floor.stand(BEN, 0.5)
    service.enroll_as("")
    given = service.nickname
    floor.pause(1.5)
    floor.stand(ADA, 1)
    for _ in range(self_service.TAKES):
        floor.answer(ADA)
    assert names(desk) == [given]
    words = desk.people.consent(given).text
    assert "des Kindes" in words
    assert words.endswith("Ich bin sorgeberechtigt und stimme zu")


def test_the_next_in_line_is_not_enrolled_on_anothers_consent(desk, service, floor):
    floor.agree(ADA)
    service.enroll_as("Ada")
    floor.pause(1.5)
    floor.stand(BEN, 1)
    floor.answer(BEN)
    assert (service.state.news, names(desk)) == (News.NOT_WHO_AGREED, [])


def test_the_next_in_line_need_not_wait_out_an_enrollment_that_was_left(desk, service, floor):
    floor.agree(ADA)
    service.enroll_as("Ada")
    floor.answer(ADA)
    floor.stand(BEN, 1.5)
    floor.answer(BEN)
    assert (service.state.news, names(desk)) == (News.NOT_WHO_AGREED, [])


def test_whoever_agrees_for_a_child_is_not_enrolled_as_the_child(desk, service, floor):
    floor.stand(ADA, 1)
    service.accept_invitation()
    floor.stand(ADA, 0.5)
    service.ask_guardian()
    floor.stand(BEN, 2)
    service.agree(ENGLISH)
    floor.stand(BEN, 0.5)
    service.enroll_as("Ada")
    floor.answer(BEN)
    assert (service.state.news, names(desk)) == (News.NOT_WHO_AGREED, [])


def test_who_steps_in_as_the_last_take_ends_cannot_erase_that_guest(
    desk, service, floor, monkeypatch
):
    floor.agree(ADA)
    service.enroll_as("Ada")
    for _ in range(self_service.TAKES - 1):
        floor.answer(ADA)
    monkeypatch.setattr(enrollment, "GAP_SECONDS", 60)  # So that only her leaving ends the take.
    floor.answer(ADA)
    floor.rate = 10
    floor.stand(BEN, 1.5)
    assert (names(desk), service.state.guest) == (["Ada"], None)


@pytest.mark.parametrize("how", ["leaves", "cancels", "falls silent"])
def test_giving_up_leaves_nothing(desk, service, floor, how, monkeypatch):
    floor.agree(ADA)
    service.enroll_as("Ada")
    floor.answer(ADA)
    voice = weakref.ref(service.state.enrollment.takes[0].samples[Modality.VOICE][0].data)
    if how == "leaves":
        floor.pause(self_service.AWAY_SECONDS + 2)
    elif how == "cancels":
        service.cancel()
    else:
        monkeypatch.setattr(self_service, "IDLE_SECONDS", 2)
        floor.stand(ADA, 2.5)
    assert (service.state.news, service.nickname, names(desk)) == (News.ABANDONED, "", [])
    floor.pause(self_service.FAREWELL_SECONDS + 1)
    assert service.state.step is Step.WALK_UP
    floor.states.clear()
    gc.collect()
    assert voice() is None


def test_nobody_can_erase_the_guest_before_them(desk, service, floor):
    add(desk, ADA, "Ada")
    floor.stand(ADA, 1)
    service.ask_to_erase()
    assert service.state.step is Step.WALK_UP, "a face alone shows nothing"
    floor.answer(ADA)
    service.ask_to_erase()
    floor.stand(ADA, 1)
    assert (service.state.step, service.state.guest.name) == (Step.ERASING, "Ada")
    floor.stand(BEN, 1.5)
    service.erase()
    service.ask_to_erase()
    assert (service.state.step, service.state.guest, names(desk)) == (Step.WALK_UP, None, ["Ada"])


def test_a_newcomer_who_is_mistaken_for_another_erases_only_themself(
    desk, service, floor, monkeypatch
):
    ben = add(desk, BEN, "Ben").person
    floor.enroll(ADA, "Ada")
    identify = desk.engine().identify

    def as_ben(*arguments, **options):
        result = identify(*arguments, **options)
        first = [candidate for candidate in result.candidates if candidate.person == ben]
        return replace(result, decision=Decision.MATCH, candidates=tuple(first))

    monkeypatch.setattr(desk.engine(), "identify", as_ben)
    floor.answer(ADA)
    assert service.state.walk_up.result.subject == ben
    service.ask_to_erase()
    floor.stand(ADA, 1)
    service.erase()
    assert names(desk) == ["Ben"]


def test_enrolling_again_makes_no_second_entry(desk, service, floor):
    add(desk, ADA, "Ada")
    floor.enroll(ADA, "Ada again")
    assert (service.state.news, names(desk)) == (News.ENROLLED_BEFORE, ["Ada"])
    assert (service.state.guest, service.state.walk_up.phase) == (None, Phase.LISTENING)


def test_a_guest_is_erased_when_their_time_is_up(tmp_path, monkeypatch):
    monkeypatch.setattr(guests, "SWEEP_SECONDS", 0.01)
    with GuestDesk(models=tmp_path, method="standard", warn=print) as desk:
        gallery, now = desk.engine().gallery, datetime.now(UTC)
        consent = station.give_consent("Yes", 1)
        gallery.add_person("Stays", [], consent=consent)
        gone = gallery.add_person("Goes", [], consent=replace(consent, expires_at=now))
        for _ in range(3000):
            if len(desk.people) == 2:
                threading.Event().wait(0.01)
        assert names(desk) == ["Stays"]
        desk.erase(gone)


def test_visitors_cannot_be_let_loose_on_any_other_desk(tmp_path):
    with station.open(tmp_path / "gallery", models=tmp_path) as real:
        with pytest.raises(TypeError, match="GuestDesk"):
            SelfService(real, SOURCE)
        with pytest.raises(TypeError):
            GuestDesk(real.engine().gallery, models=tmp_path, method="standard", warn=print)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Ada \n L. ", "Ada L."),
        ("#7", "7"),
        ("\u202eadA\0", "adA"),
        ("\u200d \u200b", ""),
        ("x" * 99, "x" * 20),
        ("مريم", "مريم"),
    ],
)
def test_a_nickname_is_one_short_line(typed, kept):
    assert nicknames.cleaned(typed) == kept
    assert not kept or clean_name(kept) == kept


def test_a_nickname_that_is_taken_gets_a_number():
    assert nicknames.numbered("Robin", ["Ada"]) == "Robin"
    assert nicknames.numbered("Robin", ["ROBIN", "Robin 2"]) == "Robin 3"


def test_a_given_nickname_is_free():
    taken = set()
    for _ in range(700):
        taken.add(nicknames.suggest(ENGLISH, taken))
    assert len(taken) == 700
