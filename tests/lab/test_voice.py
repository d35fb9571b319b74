import numpy as np
import pytest

from station.core.biometrics import RATE
from station.evaluation.charts.saving import numbers
from station.lab.degradation import Degradation
from station.lab.voice import DEPTH, disguised, pitch, spectrogram
from station.lab.voice_charts import voice_charts


def hum(hertz=150, seconds=1.0, harmonics=20):
    time = np.arange(round(RATE * seconds)) / RATE
    waves = [np.sin(2 * np.pi * hertz * k * time) / k for k in range(1, harmonics + 1)]
    return (0.1 * np.sum(waves, axis=0)).astype(np.float32)


def strongest(audio):
    return np.fft.rfftfreq(len(audio), 1 / RATE)[np.abs(np.fft.rfft(audio)).argmax()]


@pytest.mark.parametrize(("semitones", "speed"), [(7, 1), (-10, 2), (0, 0.5), (10, 0.5)])
def test_pitch_and_tempo_change_independently_and_the_level_stays(semitones, speed):
    changed = disguised(hum(), semitones=semitones, speed=speed)
    assert len(changed) == pytest.approx(RATE / speed, abs=3)
    assert strongest(changed) == pytest.approx(150 * 2 ** (semitones / 12), rel=0.02)
    assert changed.std() == pytest.approx(hum().std(), rel=0.01)


def test_speech_of_any_length_takes_any_disguise():
    rng = np.random.default_rng(0)
    for samples, semitones, octaves in rng.uniform((3200, -10, -1), (5000, 10, 1), (60, 3)):
        audio = hum(seconds=samples / RATE, harmonics=2)
        changed = disguised(audio, semitones=semitones, speed=2**octaves)
        assert len(changed) == pytest.approx(len(audio) / 2**octaves, abs=3)


def test_only_voiced_sound_has_a_pitch():
    noise = np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)
    found = pitch(np.concatenate([hum(110), noise, 0 * noise, hum(260)]))
    np.testing.assert_allclose(found[5:95], 110, rtol=0.01)
    assert np.isnan(found[105:295]).all()
    np.testing.assert_allclose(found[305:395], 260, rtol=0.01)


def test_a_pitch_between_two_whole_periods_is_found():
    between = RATE / 36.5
    np.testing.assert_allclose(pitch(hum(between, harmonics=3))[5:95], between, rtol=0.002)


def test_a_tone_is_at_its_height_in_the_spectrogram():
    levels = spectrogram(hum(1000, harmonics=1))
    assert set(levels.argmax(axis=0)) == {32}
    assert (levels.min(), levels.max()) == pytest.approx((-DEPTH, 0), abs=1e-3)


def test_the_charts_set_the_disguise_against_the_clean_speech():
    clean = hum(200)
    picture, contours = voice_charts(clean, Degradation(pitch=-0.5, tempo=-1).speech(clean))
    assert contours.note == "Median: 150 Hz; clean, 200 Hz"
    assert picture.x.limits == pytest.approx((0, 2), abs=0.01)
    assert [line.x[-1] for line in contours.series] == pytest.approx([2, 2], abs=0.02)


def test_the_saved_spectrogram_has_a_tone_at_its_own_frequency_and_time():
    tone = hum(1000, 0.1, harmonics=1)
    _, *rows = numbers(voice_charts(tone, tone)[0])
    assert max(rows, key=lambda row: row[3])[2] == 1000
    assert sorted({row[1] for row in rows}) == pytest.approx(np.arange(11) / 100)


def test_the_telephone_line_keeps_only_its_band():
    noise = np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)
    before, after = (
        np.abs(np.fft.rfft(audio)) ** 2
        for audio in (noise, Degradation(telephone=True).speech(noise))
    )

    def gain(low, high):
        return 10 * np.log10(after[low:high].sum() / before[low:high].sum())

    assert gain(400, 3200) == pytest.approx(0, abs=0.5)
    assert max(gain(0, 120), gain(4200, 8000)) < -30
