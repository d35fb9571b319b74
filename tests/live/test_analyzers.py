import cv2
import numpy as np
import pytest

from station.core.biometrics import RATE
from station.demo.people import CAST
from station.demo.speech import with_noise
from station.live.audio import AudioAnalyzer
from station.live.video import VideoAnalyzer
from station.live.view import SteadyHint
from station.live.wording import say
from station.media.devices import Frame, Sound
from station.media.scenes import empty_room, room_noise
from station.voice.mfcc import mfcc


def hear(audio, chunk, *, start=100.0):
    analyzer = AudioAnalyzer()
    sounds = (Sound(audio[i : i + chunk], start + i / RATE) for i in range(0, len(audio), chunk))
    return analyzer, [one for sound in sounds for one in analyzer.analyze(sound)]


@pytest.mark.parametrize("chunk", [533, 1601, 30 * RATE])
def test_speech_keeps_its_time_and_the_view_its_mfccs_however_the_sound_is_cut(chunk):
    said = CAST[0].speak()
    audio = room_noise(0, 20 * RATE)
    for second in (1, 17):
        audio[second * RATE :][: len(said)] += said
    analyzer, heard = hear(audio, chunk)
    ended = [h.speech for h in heard if h.speech and h.speech.ended]
    assert [speech.times[0] for speech in ended] == pytest.approx([101.15, 117.15], abs=0.15)
    view = analyzer.view
    np.testing.assert_array_equal(view.waveform, audio[-4 * RATE :])
    np.testing.assert_allclose(view.mfcc[2:], mfcc(view.waveform), atol=0.01)
    assert view.speech[100:300].mean() > 0.6
    assert not view.speech[:95].any()


def test_the_level_is_in_decibels_of_full_scale():
    tone = np.float32(0.1 * np.sin(np.arange(RATE) * 2 * np.pi * 400 / RATE))
    assert hear(tone, 533)[0].view.level == pytest.approx(-23, abs=0.1)


def test_sound_after_a_break_does_not_join_the_speech_before():
    analyzer, heard = hear(CAST[0].speak()[:RATE], 800)
    assert heard[-1].speech
    assert not any(h.speech for h in analyzer.analyze(Sound(room_noise(0, RATE), 105.0)))


@pytest.mark.parametrize(("snr", "noisy"), [(3, True), (25, False)])
def test_advice_on_noise(snr, noisy):
    audio = with_noise(CAST[0].speak(), snr, np.random.default_rng(0))
    assert ("noisy" in say(hear(audio, 533)[0].hint)) is noisy


def test_advice_on_the_picture(engine):
    photo = CAST[0].photo()
    far = empty_room().copy()
    far[176:305, 234:406] = cv2.resize(photo, (172, 129), interpolation=cv2.INTER_AREA)
    pictures = [photo, empty_room(), far, photo // 6, np.tile(photo[:, 160:480], (1, 2, 1))]
    assert [say(VideoAnalyzer(engine.method).analyze(Frame(p, 0)).hint) for p in pictures] == [
        "",
        "",
        "Move closer",
        "More light, please",
        "One person at a time, please",
    ]


@pytest.mark.parametrize(
    ("gaps", "hint"), [([1 / 7], "More light, please"), ([1 / 15], ""), ([0.3, 0.3, 1 / 30], "")]
)
def test_a_slow_camera_asks_for_light_and_a_busy_computer_does_not(engine, gaps, hint):
    analyzer, photo = VideoAnalyzer(engine.method), CAST[0].photo()
    seen = [analyzer.analyze(Frame(photo, time)) for time in np.cumsum(gaps * 10)]
    assert say(seen[-1].hint) == hint


def test_a_hint_changes_only_to_advice_that_lasts():
    hint = SteadyHint()
    wanted = ["a"] * 10 + ["b", "a", "", "b"] * 5 + [""] * 10
    shown = [hint.update(advice, tick / 10) for tick, advice in enumerate(wanted)]
    assert set(shown[8:35]) == {"a"}
    assert (shown[0], shown[-1]) == (None, "")
