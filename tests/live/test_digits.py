"""The walk-up with the digit check in force."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from station.core.biometrics import RATE, Take
from station.core.reasons import Code
from station.demo.people import CAST, STRANGERS
from station.engine.methods import load_method
from station.engine.result import Decision
from station.live.guidance import Cue
from station.live.walkup import Phase, WalkUp
from station.voice.spectrum import HOP
from station.voice.speech import find_speech
from tests.live.stage import Stage, decisions

ONE, TWO, _, VOICELESS = CAST[:4]
PROMPT = "4821"


@pytest.fixture(scope="session")
def listening(digit_model):
    return load_method("standard", digit_model)


@pytest.fixture
def engine(engine, listening):
    engine.use(listening)
    return engine


@pytest.fixture
def stage(engine):
    """It always asks for `PROMPT`, and takes still pictures for live."""
    return Stage(engine, WalkUp(engine, check_liveness=False, recorded_prompt=PROMPT), rate=10)


def says(person, *parts, gap=0.0):
    """`person`'s picture, over digits in their voice or over given sound, `gap` seconds apart."""
    sounds = [person.speak(part, 3) if isinstance(part, str) else part for part in parts]
    audio = np.concatenate([np.pad(sound, (0, round(gap * RATE))) for sound in sounds])
    return Take(frames=(person.photo(3),), audio=audio)


def test_the_digits_light_up_and_the_name_comes_only_after_the_last(stage):
    take = says(ONE, PROMPT)
    states = stage.play(take, lead=0.6)
    assert {1, 2, 3} & {state.heard for state in states}
    assert {state.prompt.in_english for state in states if state.digits} == {True}
    [result] = decisions(states)
    assert (result.subject.name, result.presentation.digits) == (ONE.name, True)
    last_digit = 0.6 + np.flatnonzero(find_speech(take.audio))[-1] * HOP / RATE
    assert 0 < stage.states[-1][0] - last_digit <= 0.3


def test_digits_that_are_missed_at_the_pause_are_heard_once_the_speech_has_ended(
    stage, listening, monkeypatch
):
    def check(audio, prompt):
        """As with about one real answer in thirty, it needs silence after the last word."""
        [found] = listening.digits.check_each(audio, [prompt])
        return replace(found, said=found.said and not find_speech(audio)[-22:].any())

    monkeypatch.setattr(listening.digits, "check", check)
    [result] = decisions(stage.play(says(ONE, PROMPT), tail=1.5))
    assert (result.subject.name, result.presentation.digits) == (ONE.name, True)


def test_people_may_pause_between_the_digits_for_longer_than_the_patience(stage):
    states = stage.play(says(ONE, *PROMPT, gap=1.8), lead=2)
    assert [result.subject.name for result in decisions(states)] == [ONE.name]
    assert {0, 1, 2, 3} <= {state.heard for state in states}


@pytest.mark.parametrize("digits", ["9370", "48"])
def test_other_digits_or_too_few_are_a_retry_that_says_so(stage, digits):
    [result] = decisions(stage.play(says(ONE, digits), tail=3.5))
    assert (result.decision, result.reason.code) == (Decision.RETRY, Code.WRONG_DIGITS)


def test_each_try_has_new_digits_and_unanswered_ones_are_replaced(engine):
    stage = Stage(engine, WalkUp(engine), rate=10)
    states = stage.play(says(ONE, PROMPT), lead=80, until=75)
    prompts = {state.visit: state.digits for state in states if state.digits}
    assert len(prompts) == 4
    assert len(set(prompts.values())) > 2
    assert len(decisions(states)) == 1


def test_a_recording_around_someone_elses_digits_is_not_the_voice_that_is_matched(stage):
    recording = ONE.speak("937093", 4)
    for parts in ((recording, TWO.speak(PROMPT)), (TWO.speak(PROMPT), recording)):
        results = decisions(stage.play(says(ONE, *parts), tail=3.5) + stage.pause(1))
        assert [result.subject for result in results[:1]] == [None]


def test_digits_said_before_the_prompt_appeared_do_not_count(stage):
    stage.play(Take(audio=ONE.speak(PROMPT, 3)), tail=0)
    [result] = decisions(stage.play(Take(frames=(ONE.photo(3),)), tail=6))
    assert result.reason.code is Code.NO_SPEECH


def test_someone_without_a_voice_says_the_digits_too(engine):
    stage = Stage(engine, WalkUp(engine, recorded_prompt="9370"))
    film = VOICELESS.take(3, digits="9370", video=True)
    states = stage.play(replace(film, audio=None), tail=0) + stage.pause(1)
    assert not decisions(states)
    assert Cue.MOVE_MOUTH not in {state.prompt.cue for state in states}
    assert decisions(stage.play(film))[0].subject.name == VOICELESS.name


def test_a_failed_microphone_excuses_only_someone_without_a_voice(engine, film):
    stage = Stage(engine, WalkUp(engine), rate=15)
    stage.microphone_problem = "Unplugged."
    [result] = decisions(stage.play(film(VOICELESS)))
    assert (result.subject.name, result.presentation.digits) == (VOICELESS.name, None)
    assert decisions(stage.play(film(ONE), tail=6))[0].subject is None


def test_turned_off_any_digits_will_do_and_the_result_says_so(stage):
    stage.activity.check_digits = False
    [result] = decisions(stage.play(says(ONE, "9370")))
    assert (result.subject.name, result.presentation.digits) == (ONE.name, None)


def test_zeros_keep_the_digits_on_show_and_are_called_muted_only_when_unanswered(stage):
    stage.suppresses_noise = True
    states = stage.play(says(ONE, PROMPT), lead=13)
    first, second = decisions(states)
    assert (first.reason.code, second.subject.name) == (Code.MUTED, ONE.name)
    assert all(state.digits for state in states if state.phase is Phase.LISTENING)


def test_repeated_failures_slow_that_face_even_if_it_comes_back_and_no_other(stage):
    for _ in range(3):
        assert decisions(stage.play(says(ONE, "9370"), tail=1.5) + stage.pause(0.8))
    states = stage.play(says(ONE, PROMPT)) + stage.pause(0.8)
    assert not decisions(states)
    assert not any(state.digits for state in states)
    assert 5 < next(s.prompt.number for s in states if s.phase is Phase.DELAYED) <= 10
    assert decisions(stage.play(says(TWO, PROMPT)))[0].subject.name == TWO.name
    assert decisions(stage.play(says(ONE, PROMPT), lead=4))[0].subject.name == ONE.name


def test_stepping_out_again_and_again_for_other_digits_is_slowed_too(stage):
    appearance, phases = Take(frames=(STRANGERS[0].photo(),)), []
    for _ in range(13):
        phases.append(stage.play(appearance, until=0.8)[-1].phase)
        stage.pause(0.8)
    assert phases == [Phase.LISTENING] * 12 + [Phase.DELAYED]


def test_the_model_is_unloaded_between_visitors_and_loaded_before_the_next_speaks(
    stage, listening, monkeypatch
):
    digits, reloaded = listening.digits, threading.Event()
    monkeypatch.setattr("station.voice.digits.UNLOAD_SECONDS", 0)
    [first] = decisions(stage.play(says(ONE, PROMPT)) + stage.pause(2))
    digits._unloading.join()
    assert digits._is_unloaded

    warm_up = digits.warm_up
    monkeypatch.setattr(digits, "warm_up", lambda: (warm_up(), reloaded.set()))
    stage.play(Take(frames=(ONE.photo(3),)), lead=0, tail=1)
    assert reloaded.wait(60)
    [second] = decisions(stage.play(says(ONE, PROMPT)))
    assert first.subject.name == second.subject.name == ONE.name
