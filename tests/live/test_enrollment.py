from dataclasses import replace

import numpy as np
import pytest

from station.app.enrollment import Enrollment
from station.core.biometrics import RATE, Modality, Take
from station.core.reasons import Code
from station.demo.people import CAST, STRANGERS
from station.engine.methods import load_method
from station.live.enrollment import GuidedEnrollment
from station.live.walkup import WalkUp
from station.live.wording import say
from tests.enrolling import enroll
from tests.live.stage import Stage, decisions

NEW = STRANGERS[0]


def guide(engine, **options):
    return Stage(engine, GuidedEnrollment(engine, check_liveness=False, **options), rate=10)


def test_four_takes_enroll_someone_who_is_then_recognized(engine, still):
    stage = guide(engine)
    for take in range(5):
        stage.play(still(NEW, take))
    done_at, state = next(pair for pair in stage.states if pair[1].done)
    assert done_at < 40
    assert state is stage.activity.state
    assert [set(take.samples) for take in state.takes] == [{Modality.FACE, Modality.VOICE}] * 4
    assert len(engine.gallery.people()) == 4
    person = enroll(engine, "New", state.takes)
    later = Stage(engine, WalkUp(engine, check_liveness=False), rate=10).play(still(NEW, 5))
    assert decisions(later)[0].subject == person


def test_retake_drops_that_take_at_once(engine, still):
    stage = guide(engine, takes=2)
    stage.play(still(NEW, 0))
    stage.play(still(NEW, 1))
    kept = stage.activity.state.takes[1]
    stage.activity.retake(0)
    assert stage.activity.state.takes == (kept,)
    assert stage.play(still(NEW, 2))[-1].done


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda take: CAST[1].take(0), "not the same person"),
        (lambda take: replace(take, audio=take.audio[: RATE // 2]), "too short"),
        (lambda take: replace(take, frames=(take.frames[0] // 16,)), "More light"),
        (
            lambda take: replace(take, frames=(np.tile(take.frames[0][:, 160:480], (1, 2, 1)),)),
            "One person at a time",
        ),
    ],
    ids=["another person", "short", "dim", "crowded"],
)
def test_a_bad_take_is_rejected_with_its_reason(engine, still, spoil, why):
    stage = guide(engine)
    stage.play(still(NEW, 0))
    state = stage.play(spoil(still(NEW, 1)), tail=2)[-1]
    assert (len(state.takes), state.rejected) == (1, True)
    assert why in say(state.message)
    assert len(stage.play(still(NEW, 2))[-1].takes) == 2


def test_a_take_with_two_voices_is_not_called_too_short(engine, still, two_voices):
    state = guide(engine).play(still(NEW))[-1]
    assert (state.takes, say(state.message)) == ((), "One person at a time, please")


def test_a_silent_person_is_not_enrolled_with_a_bystanders_voice(engine, still, film):
    stage = Stage(engine, GuidedEnrollment(engine))
    state = stage.play(replace(still(NEW), audio=still(CAST[1]).audio))[-1]
    assert (state.takes, state.message.reason.code) == ((), Code.NOT_SPEAKING)
    assert len(stage.play(film(NEW))[-1].takes) == 1


def test_zeros_are_called_muted_only_once_the_prompt_has_gone_unanswered(engine, still):
    stage = guide(engine)
    stage.suppresses_noise = True
    assert stage.play(still(NEW), lead=30, until=7)[-1].message is None
    state = stage.play(still(NEW), lead=30, until=2)[-1]
    assert (state.message.reason.code, len(state.digits)) == (Code.MUTED, 4)


def test_a_take_needs_the_face_throughout(engine, still):
    stage = guide(engine)
    stage.play(still(NEW, 0), until=1.5)
    state = stage.play(Take(audio=still(NEW, 0).audio[RATE:]), lead=0)[-1]
    assert not state.takes
    assert "left the picture" in say(state.message)


def test_the_face_alone_needs_no_microphone(engine, still):
    stage = guide(engine, modalities=[Modality.FACE], takes=2)
    stage.microphone_problem = "No microphone was found."
    states = stage.play(Take(frames=still(NEW, 0).frames), tail=2)
    assert not any(state.digits for state in states)
    assert [set(take.samples) for take in states[-1].takes] == [{Modality.FACE}] * 2


def test_the_voice_alone_needs_no_camera(engine, still):
    stage = guide(engine, modalities=[Modality.VOICE], takes=1)
    stage.camera_problem = "No camera was found."
    [take] = stage.play(still(NEW, 0))[-1].takes
    assert set(take.samples) == {Modality.VOICE}


def test_a_microphone_that_fails_in_mid_take_says_so(engine, still):
    stage = guide(engine)
    stage.play(still(NEW, 0), until=1.5)
    stage.microphone_problem = "Unplugged."
    state = stage.play(still(NEW, 0))[-1]
    assert (state.takes, say(state.message), say(state.prompt)) == ((), "Unplugged.", "Unplugged.")


def test_models_that_arrive_in_mid_enrollment_lose_no_take(engine, still, models):
    stage = guide(engine, takes=2)
    stage.play(still(NEW, 0))
    for person in engine.gallery.people():
        engine.gallery.remove(person.id)
    engine.use(load_method("standard", models))
    assert len(Enrollment(engine).review(stage.play(still(NEW, 1))[-1].takes).kept) == 2
