import numpy as np
import pytest

from station.media.files import read_audio
from station.voice.spectrum import filter_banks
from station.voice.speech import find_speech, widen
from tests.voice import sounds
from tests.voice.sounds import join, noisy, silence, voice

OTHER_SOUNDS = {
    "silence": [silence(2), silence(2) + 0.2],
    "hum": [sounds.hum(seconds, hz) for seconds in (0.4, 0.5, 3) for hz in (50, 60, 100, 120)],
    "tone": [sounds.tone(seconds, hz) for seconds in (0.2, 2) for hz in (200, 440, 1000)],
    "slam": [sounds.slam(seed=seed) for seed in range(10)],
    "knocks": [sounds.knocks(seed=seed) for seed in range(10)],
    "white noise": [sounds.white(0.4), sounds.white(10)],
    "wind": [sounds.wind(5, seed=seed) for seed in range(3)],
}


@pytest.mark.parametrize("pitch", [80, 120, 200, 320])
@pytest.mark.parametrize("snr", [60, 10])
def test_speech_is_found_where_it_is(pitch, snr):
    speech = find_speech(noisy(join(silence(1), voice(pitch=pitch), silence(1)), snr))
    assert speech[100:222].mean() > 0.8
    assert not speech[:90].any()
    assert not speech[232:].any()


@pytest.mark.parametrize("kind", OTHER_SOUNDS)
def test_other_sounds_are_not_speech(kind):
    for sound in OTHER_SOUNDS[kind]:
        event = join(silence(1), sound, silence(1))
        for audio in (join(sound), event, noisy(event, 40), noisy(event, 15)):
            assert not find_speech(audio).any()


def test_speech_is_found_over_a_hum():
    speech = find_speech(join(silence(1), voice(), silence(1)) + 0.3 * sounds.hum(3.24))
    assert speech[100:222].mean() > 0.8
    assert not speech[:75].any()


def test_speech_needs_no_pause_around_it():
    assert find_speech(voice(12, gap=0)).mean() > 0.9


@pytest.mark.parametrize(("gain", "offset"), [(1e-4, 0), (3, 0), (0.05, 0.4)])
def test_level_and_offset_do_not_matter(gain, offset):
    audio = noisy(join(silence(1), voice(), silence(1)), 20)
    assert np.array_equal(find_speech(audio * gain + offset), find_speech(audio))


@pytest.mark.parametrize("samples", [0, 1, 400, 1359, 1360, 1361, 1519, 1520, 5003])
def test_there_is_a_verdict_for_each_frame(samples):
    audio = voice()[:samples]
    assert find_speech(audio).shape == (len(filter_banks(audio)),)


def test_widen():
    assert widen(np.arange(7) == 1, 2).tolist() == [True] * 4 + [False] * 3


@pytest.mark.parametrize(("corpus", "allowed"), [("desk", 0), ("wild", 1)])
def test_real_speech_is_found(corpora, corpus, allowed):
    found = [find_speech(read_audio(path)).any() for path in corpora.glob(f"{corpus}/dev/*/*.ogg")]
    assert len(found) > 100
    assert found.count(False) <= allowed


@pytest.mark.parametrize("noise", ["wind", "birds"])
def test_real_noise_is_not_speech(corpora, noise):
    assert find_speech(read_audio(corpora / f"background/noise/{noise}.ogg")).mean() < 0.01
