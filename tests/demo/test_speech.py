from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import welch

from station.core.biometrics import RATE
from station.demo.speech import Voice, utter, with_noise

PLAIN = Voice(
    pitch=110,
    tract=17.5,
    breath=0.2,
    brightness=0.5,
    damping=1,
    melody=0,
    rasp=0,
    pace=1,
    accent=0,
    timbre=0,
)


def say(digits, **changes):
    return utter(replace(PLAIN, **changes), digits, np.random.default_rng(0)).audio


def share(audio, low, high):
    hertz, power = welch(audio, RATE, nperseg=512)
    return power[(low < hertz) & (hertz < high)].sum() / power.sum()


@pytest.mark.parametrize("pitch", [80, 150, 280])
def test_the_voice_has_its_pitch(pitch):
    audio = say("9", pitch=pitch)
    vowel = audio[len(audio) // 2 - 800 :][:1600]
    likeness = np.correlate(vowel, vowel, "full")[len(vowel) - 1 :]
    assert RATE / (40 + likeness[40:260].argmax()) == pytest.approx(pitch, rel=0.06)


def test_digits_sound_as_their_phones_do():
    three, four, six = say("3"), say("4"), say("6")
    assert share(three, 2000, 3500) > 5 * share(four, 2000, 3500)
    assert share(six, 4500, 8000) > 5 * share(four, 4500, 8000)


def test_a_shorter_tract_raises_the_formants():
    assert share(say("4", tract=13), 1000, 1300) > 2 * share(say("4", tract=19), 1000, 1300)


def test_pace_shortens_the_speech():
    assert len(say("4902")) / len(say("4902", pace=1.25)) == pytest.approx(1.25, rel=0.04)


@pytest.mark.parametrize("digits", ["", "49 02", "four", "٤"])
def test_anything_but_digits_is_refused(digits):
    with pytest.raises(ValueError, match=repr(digits)):
        say(digits)


@pytest.mark.parametrize("snr", [0, 10, 30])
def test_noise_comes_at_the_ratio_asked_for(snr):
    clean = say("4902")
    noise = with_noise(clean, snr, np.random.default_rng(0)) - clean
    assert 20 * np.log10(clean.std() / noise.std()) == pytest.approx(snr, abs=0.1)
