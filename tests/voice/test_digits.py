import shutil
import subprocess

import numpy as np
import pytest

from station.core.biometrics import RATE
from station.demo.cast import VOICES
from station.demo.speech import utter, with_noise
from station.errors import ModelError
from station.media.files import read_audio
from station.media.takes import find_takes
from station.networks.catalogue import MOONSHINE
from station.voice.digits import DigitRecognizer


@pytest.fixture(scope="module")
def recognizer(digit_model):
    return DigitRecognizer(digit_model)


def say(digits):
    return utter(VOICES["Flint"], digits, np.random.default_rng(0)).audio


def test_only_the_digits_that_were_said_pass(recognizer):
    right, *wrong = recognizer.check_each(say("4821"), ["4821", "4861", "8421", "7305"])
    assert (right.said, right.heard, right.complete) == (True, 4, True)
    assert [(c.said, c.complete) for c in wrong] == [(False, True)] * 3
    assert [c.heard for c in wrong] == [2, 0, 0]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_digits_are_counted_as_they_come(recognizer, count):
    check = recognizer.check(say("4821"[:count]), "4821")
    assert (check.heard, check.said, check.complete) == (count, False, False)


def test_long_pauses_and_a_faint_voice_make_no_difference(recognizer):
    pause = np.random.default_rng(0).normal(0, 3e-4, 3 * RATE).astype(np.float32)
    assert recognizer.check(np.r_[pause, say("48"), pause, say("21"), pause] / 50, "4821").said


def test_a_recording_of_many_digits_passes_for_no_prompt_in_it(recognizer):
    every = "0123456789"
    prompts = [every[start : start + length] for length in (3, 4) for start in range(11 - length)]
    assert not any(check.said for check in recognizer.check_each(say(every), prompts))
    strings = ["4821", "7305", "9164"]
    audio = np.concatenate([np.pad(say(digits), RATE) for digits in strings])
    assert not any(check.said for check in recognizer.check_each(audio, strings))


@pytest.mark.parametrize("length", [0, 10, RATE])
def test_silence_needs_no_model(tmp_path, length):
    check = DigitRecognizer(tmp_path).check(np.zeros(length, np.float32), "4821")
    assert (check.heard, check.said, check.complete) == (0, False, False)


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
@pytest.mark.parametrize(
    ("words", "prompt"),
    [
        ("forty-eight twenty-one", "4821"),
        ("six oh three nine", "6039"),
        ("double five, nine, two", "5592"),
    ],
)
def test_digits_may_be_said_in_other_ways(recognizer, tmp_path, words, prompt):
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "140", "-w", tmp_path / "1.wav", words], check=True
    )
    assert recognizer.check(read_audio(tmp_path / "1.wav"), prompt).said


def test_the_generated_voices_are_understood_in_noise(recognizer):
    rng = np.random.default_rng(0)
    said = []
    for voice in VOICES.values():
        prompt = "".join(map(str, rng.permutation(10)[:4]))
        said.append(
            recognizer.check(with_noise(utter(voice, prompt, rng).audio, 10, rng), prompt).said
        )
    assert np.mean(said) >= 0.9


@pytest.mark.parametrize(
    ("group", "target"), [("adults", 0.98), ("adults-in-noise", 0.95), ("children", 0.9)]
)
def test_real_people_are_accepted_for_their_own_prompt_alone(recognizer, corpora, group, target):
    rng = np.random.default_rng(0)
    said = []
    for files in find_takes(corpora / "digits" / group):
        take = files.read()
        others = ["".join(map(str, rng.integers(10, size=4))) for _ in range(3)]
        said.append(
            [check.said for check in recognizer.check_each(take.audio, [take.prompt, *others])]
        )
    assert np.mean(said, axis=0)[0] >= target
    assert np.mean(said, axis=0)[1:].mean() <= 0.005


@pytest.mark.parametrize("model", MOONSHINE, ids=lambda model: model.file)
def test_one_wrong_byte_in_the_model_is_named(digit_model, tmp_path, model):
    shutil.copytree(digit_model, tmp_path, dirs_exist_ok=True)
    content = bytearray((tmp_path / model.file).read_bytes())
    content[len(content) // 2] ^= 1
    (tmp_path / model.file).write_bytes(content)
    with pytest.raises(ModelError, match=f"{model.file} is damaged"):
        DigitRecognizer(tmp_path).check(say("4821"), "4821")


def test_a_visitor_who_comes_in_time_keeps_the_model_loaded(recognizer):
    recognizer.rest()
    recognizer.wake()
    recognizer._unloading.join()
    assert not recognizer._is_unloaded
