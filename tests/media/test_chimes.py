"""The chimes, as the real speech detector and endpointer hear them."""

from itertools import product

import numpy as np
import pytest
import soundfile
import soxr

from station.core.biometrics import RATE
from station.demo.people import CAST
from station.live.audio import AudioAnalyzer
from station.media.chimes import Chime
from station.media.devices import Sound
from station.voice.rooms import in_some_room, noisy, reverberant


def spoken(audio):
    """Every moment that the live analysis ever calls speech, to a hundredth of a second."""
    analyzer, times = AudioAnalyzer(), set()
    for start in range(0, len(audio), RATE // 10):
        for heard in analyzer.analyze(Sound(audio[start : start + RATE // 10], start / RATE)):
            times.update(heard.speech.times.round(2) if heard.speech else ())
    return times


def alone(sound):
    return np.pad(sound, (RATE // 2, RATE))


def overdrive(sound):
    """As a microphone right beside the speaker hears it: clipped, at the device's own rate."""
    return soxr.resample(np.clip(20 * soxr.resample(sound, RATE, 48_000), -1, 1), 48_000, RATE)


@pytest.mark.parametrize("chime", Chime)
def test_a_chime_is_not_speech(chime):
    rng, sound = np.random.default_rng(0), alone(chime.audio())
    overdriven = overdrive(sound)
    rooms = [in_some_room(sound, rng) for _ in range(3)]
    for heard in [sound, noisy(sound, 50, rng), noisy(overdriven, 40, rng), *rooms]:
        assert not spoken(heard)


def test_nor_is_it_in_measured_rooms(corpora):
    rng = np.random.default_rng(0)
    paths = sorted((corpora / "background" / "rooms").iterdir())
    assert paths
    for path, chime in product(paths, Chime):
        sound = reverberant(alone(chime.audio()), soxr.resample(*soundfile.read(path), RATE))
        assert not spoken(noisy(sound, 30, rng)), (path, chime)


def test_an_answer_straight_after_a_chime_is_heard_without_it():
    rng, chime = np.random.default_rng(0), Chime.ENROLLED.audio()
    answer = np.pad(CAST[0].speak(), (round(1.8 * RATE), RATE))
    both = answer + np.pad(chime, (RATE, len(answer) - RATE - len(chime)))
    plain, mixed = spoken(noisy(answer, 30, rng)), spoken(noisy(both, 30, rng))
    assert len(plain & mixed) > 0.95 * len(plain) > 50
    assert min(mixed) > 1 + len(chime) / RATE


def test_each_outcome_has_its_own_tune():
    assert len(Chime) == len(Chime.__members__)
