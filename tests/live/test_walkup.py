from dataclasses import replace

import cv2
import numpy as np
import pytest

from station.app.desk import Desk
from station.core import wording
from station.core.biometrics import RATE, Modality, Take
from station.core.reasons import Code
from station.demo.people import CAST, STRANGERS
from station.engine.method import Method
from station.engine.methods import load_method
from station.engine.result import Decision
from station.errors import GalleryError
from station.gallery.records import Source
from station.live import answers
from station.live.guidance import Cue
from station.live.searchers import Claim
from station.live.walkup import Phase, WalkUp
from station.live.wording import say
from station.voice.spectrum import HOP
from station.voice.speech import find_speech
from tests.live.photos import held
from tests.live.stage import Stage, decisions

ONE, TWO, THREE, VOICELESS = CAST[:4]


def named(states):
    return [result.subject.name if result.subject else None for result in decisions(states)]


def recorded(engine, **options):
    history = Desk(engine.gallery).history
    options = {"record": lambda result: history.record(result, Source.WALK_UP)} | options
    return WalkUp(engine, mark_disputed=history.dispute, **options)


def without_liveness(engine, **options):
    return Stage(engine, recorded(engine, check_liveness=False, **options), rate=10)


def test_a_visitor_is_prompted_matched_before_finishing_and_forgotten(engine, film):
    stage = Stage(engine, recorded(engine))
    states = stage.play(film(ONE), lead=0.6)
    listening = [state for state in states if state.phase is Phase.LISTENING]
    assert len({state.digits for state in listening}) == 1
    assert len(listening[0].digits) == 4
    assert listening[-1].result.candidates[0].person.name == ONE.name
    assert not any(state.result and state.result.subject for state in listening)
    assert named(states) == [ONE.name]
    assert states[-1].result.presentation.live is True
    assert stage.states[-1][0] < 0.6 + len(film(ONE).audio) / RATE
    assert [a.id for a in engine.gallery.history.recent(5)] == [states[-1].result.attempt_id]
    [gone] = stage.pause(1)
    assert (gone.phase, gone.result, gone.digits) == (Phase.WAITING, None, "")


def test_someone_who_stays_and_talks_after_a_match_is_matched_once(engine, still):
    take = still(ONE)
    stage = without_liveness(engine)
    talk = np.tile(np.pad(take.audio, (0, RATE // 2)), 8)
    assert named(stage.play(replace(take, audio=talk))) == [ONE.name]
    assert len(engine.gallery.history.recent(5)) == 1
    assert stage.activity._visit.seconds < 12


def test_a_queue_with_no_gaps(engine, still):
    stage = without_liveness(engine)
    for person in (ONE, STRANGERS[0], TWO, THREE):
        states = stage.play(still(person), lead=0.3)
        assert states[0].result is None or states[0].result.presentation.qualities.keys() == {
            Modality.FACE
        }
        assert named(states) == [person.name if person in CAST else None]
    assert stage.activity.state.visit == 4


def test_speech_under_way_when_faces_change_reaches_nobody(engine, still):
    stage = without_liveness(engine)
    speech = still(TWO).audio
    states = stage.play(Take(frames=still(ONE).frames, audio=speech), lead=0.5, until=1.0)
    states += stage.play(
        Take(frames=still(TWO).frames, audio=speech[RATE // 2 :]), lead=0, tail=2.5
    )
    assert states[-1].visit == 2
    assert not decisions(states)
    assert Modality.VOICE not in states[-1].result.presentation.samples


def test_another_persons_voice_is_never_outrun_by_the_face(engine, still):
    take = replace(still(ONE), audio=still(TWO).audio)
    assert named(without_liveness(engine).play(take, lead=3)) == [None]


def test_the_decisions_of_one_try_share_one_budget(engine, still, monkeypatch):
    shares, identify = [], engine.identify
    monkeypatch.setattr(
        engine,
        "identify",
        lambda probe, share: shares.append(share) or identify(probe, share=share),
    )
    long = replace(still(STRANGERS[0]), audio=STRANGERS[0].speak("49021857"))
    assert named(without_liveness(engine).play(long)) == [None]
    spent = [share for share in shares if share < 1]
    assert len(spent) == 4
    assert sum(spent) == pytest.approx(1)


def test_silence_gets_one_reason_after_eight_seconds_and_then_another_try(engine, still):
    stage = without_liveness(engine)
    states = stage.play(still(ONE), lead=22)
    assert named(states) == [None, ONE.name]
    assert decisions(states)[0].reason.code is Code.NO_SPEECH
    when = next(time for time, state in stage.states if state.phase is Phase.DECIDED)
    assert when == pytest.approx(8, abs=0.2)


def briefly(take, frames):
    """The take's sound, cut after that many frames of speech."""
    return take.audio[: np.flatnonzero(find_speech(take.audio))[frames] * HOP]


def wait_after(stage, take, audio):
    stage.play(replace(take, audio=audio), lead=0.6, tail=2)
    decided = next(time for time, state in stage.states if state.phase is Phase.DECIDED)
    return decided - 0.6 - len(audio) / RATE


def test_a_stranger_who_says_the_digits_quickly_is_answered_at_once(engine, still):
    take = still(STRANGERS[0])
    assert 0 < wait_after(without_liveness(engine), take, briefly(take, 115)) <= 0.4


def test_someone_who_has_paused_between_digits_is_waited_for(engine, still):
    take = still(STRANGERS[0])
    half = briefly(take, 58)
    audio = np.concatenate([half, np.zeros(RATE // 2, np.float32), half])
    assert wait_after(without_liveness(engine), take, audio) > 0.7


def test_someone_who_is_nearly_matched_is_waited_for(engine, still, monkeypatch):
    monkeypatch.setattr(answers, "EARLY_DECISIONS", ())
    take = still(ONE)
    assert wait_after(without_liveness(engine), take, briefly(take, 115)) > 0.7


def test_digits_said_slowly_are_gathered(engine, still):
    gap = np.zeros(RATE // 3, np.float32)
    audio = np.concatenate([piece for digit in "4902" for piece in (ONE.speak(digit), gap)])
    assert named(without_liveness(engine).play(replace(still(ONE), audio=audio))) == [ONE.name]


@pytest.mark.parametrize("person", [ONE, VOICELESS], ids=["with a voice", "without"])
def test_a_photo_waved_about_with_the_right_voice_is_refused(engine, still, person):
    audio = np.pad(still(person).audio, (RATE // 2, 6 * RATE))
    take = held(still(person).frames[0][::2, ::2], audio, "tipped", rate=15)
    [result] = decisions(Stage(engine, WalkUp(engine), rate=15).play(take, lead=0, tail=0))
    assert result.decision is Decision.RETRY
    assert "mouth in view did not move" in wording.sentence(result.reason)


def test_two_voices_are_refused_as_such_and_not_as_silence(engine, still, two_voices):
    [result] = decisions(without_liveness(engine).play(still(ONE)))
    assert (result.decision, result.reason.code) == (Decision.RETRY, Code.TWO_PEOPLE)


def test_talk_in_the_queue_does_not_cost_the_visitor_their_turn(engine, film, still):
    own, talk = film(ONE), np.pad(still(STRANGERS[0]).audio, (0, RATE))
    times = tuple(time + len(talk) / RATE for time in own.times)
    take = replace(own, audio=np.r_[talk, own.audio], times=times)
    assert named(Stage(engine, WalkUp(engine)).play(take)) == [ONE.name]


def test_someone_without_a_voice_moves_their_mouth_and_needs_no_microphone(engine, film):
    stage = Stage(engine, WalkUp(engine))
    stage.microphone_problem = "No microphone was found."
    states = stage.play(film(VOICELESS))
    assert (states[-2].prompt.cue, states[-2].digits) == (Cue.MOVE_MOUTH, "")
    assert named(states) == [VOICELESS.name]


def test_without_a_microphone_a_face_is_not_enough_for_someone_with_a_voice(engine, film):
    stage = Stage(engine, WalkUp(engine), rate=15)
    stage.microphone_problem = "No microphone was found."
    states = stage.play(film(ONE), tail=6)
    assert say(states[-2].prompt) == stage.microphone_problem
    assert [(r.decision, wording.sentence(r.reason)) for r in decisions(states)] == [
        (Decision.RETRY, stage.microphone_problem)
    ]


@pytest.mark.parametrize("device", ["camera_problem", "microphone_problem"])
def test_a_device_that_fails_in_mid_take_is_the_reason(engine, still, device):
    stage = without_liveness(engine)
    stage.play(still(ONE), lead=0.5, until=1.1)
    setattr(stage, device, "It has stopped answering.")
    states = stage.play(still(ONE), lead=3)
    assert [wording.sentence(result.reason) for result in decisions(states)] == [
        "It has stopped answering."
    ]
    assert say(states[-1].prompt) == "It has stopped answering."
    setattr(stage, device, "")
    assert named(stage.play(still(TWO))) == [TWO.name]


def test_verification(engine, still):
    claim = Claim(engine, engine.gallery.find(TWO.name))
    stage = Stage(engine, WalkUp(claim, check_liveness=False), rate=10)
    assert named(stage.play(still(ONE)) + stage.play(still(TWO))) == [None, TWO.name]


def test_a_disputed_name_is_withdrawn_for_as_long_as_that_visitor_stays(engine, still):
    stage = without_liveness(engine)
    stage.play(still(ONE))
    stage.activity.dispute()
    assert stage.activity.state.result.decision is Decision.UNKNOWN
    assert engine.gallery.history.recent(1)[0].disputed
    assert set(named(stage.play(still(ONE), lead=3.5))) == {None}
    stage.pause(1)
    assert named(stage.play(still(ONE))) == [ONE.name]


def test_a_name_is_given_again_once_its_dispute_is_undone(engine, still):
    stage = without_liveness(engine)
    stage.play(still(ONE))
    stage.activity.dispute()
    stage.activity.undo_dispute()
    assert ONE.name in named(stage.play(still(ONE), lead=3.5))


def test_reset_starts_the_visitor_afresh(engine, still):
    stage = without_liveness(engine)
    stage.play(still(ONE))
    stage.activity.reset()
    assert stage.activity.state.result is None
    assert named(stage.play(still(ONE))) == [ONE.name]


def test_a_change_of_method_begins_a_new_visit(engine, still):
    stage = without_liveness(engine)
    stage.play(still(ONE), until=0.5)
    engine.use(load_method("standard", None))
    states = stage.play(still(ONE))
    assert (named(states), states[-1].visit) == ([ONE.name], 2)


def test_the_decision_shows_even_if_it_cannot_be_recorded(engine, still):
    def full(result):
        raise GalleryError("The disk is full.")

    stage = without_liveness(engine, record=full)
    with pytest.raises(GalleryError):
        stage.play(still(ONE))
    assert stage.activity.state.result.subject.name == ONE.name


def test_the_end_of_speech_needs_no_recognizer(engine, still, monkeypatch):
    stage, calls = without_liveness(engine), []
    for recognizer in engine.method.recognizers:
        spy = lambda samples, f=recognizer.feature: calls.append(stage.now) or f(samples)  # noqa: E731
        monkeypatch.setattr(recognizer, "feature", spy)
    assert named(stage.play(replace(still(STRANGERS[0]), audio=STRANGERS[0].speak("49021")))) == [
        None
    ]
    assert max(calls) < stage.states[-1][0] - 0.15


def test_among_two_faces_the_one_that_speaks_is_named(engine, film, still):
    bystander, own = still(TWO).frames[0][:, 160:480], film(ONE)
    smaller = (
        cv2.resize(frame[:, 160:480], None, fx=0.9, fy=0.9, interpolation=cv2.INTER_AREA)
        for frame in own.frames
    )
    frames = [
        np.hstack([bystander, np.pad(f, ((24, 24), (16, 16), (0, 0)), "edge")]) for f in smaller
    ]
    states = Stage(engine, WalkUp(engine)).play(replace(own, frames=tuple(frames)), lead=1)
    assert next(s.result for s in states if s.result).candidates[0].person.name == TWO.name
    assert named(states) == [ONE.name]


def test_a_camera_too_slow_for_the_lips_asks_for_more_light(engine, still):
    [result] = decisions(Stage(engine, WalkUp(engine), rate=5).play(still(ONE), tail=6))
    assert result.reason.code is Code.LOW_FRAME_RATE


def test_a_refusal_does_not_wait_for_the_template_that_counts_failures(engine, still, monkeypatch):
    stage, templates, made_in = without_liveness(engine), Method.templates, []

    def spy(*arguments):
        made_in.append(stage.states[-1][1].phase)  # As the step before this one left it.
        return templates(*arguments)

    monkeypatch.setattr(Method, "templates", spy)
    assert named(stage.play(still(STRANGERS[0]), tail=3)) == [None]
    assert made_in == [Phase.DECIDED]
