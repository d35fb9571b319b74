import numpy as np
import pytest

from station.core.biometrics import RATE
from station.demo.people import CAST
from station.errors import AcquisitionError
from station.voice.sample import acquire_voice
from station.voice.spectrum import filter_banks
from tests.voice.sounds import hum, join, noisy, silence, voice

SPACED = join(silence(2), voice(), silence(3), voice(seed=1), silence(2))
SPEECH = CAST[0].speak("490217")


def test_silence_is_trimmed_and_speech_is_kept():
    sample = acquire_voice(noisy(SPACED, 40))
    assert len(sample.data) / RATE == pytest.approx(2 * (1.24 + 0.6), abs=0.2)
    assert len(sample.speech) == len(filter_banks(sample.data))
    assert sample.quality.measures["seconds"] == pytest.approx(2 * 1.24, abs=0.15)


def test_clean_speech_has_no_flaw():
    quality = acquire_voice(SPEECH).quality
    assert (quality.value > 0.95, quality.flaw) == (True, None)


def test_level_and_offset_are_removed():
    audio = noisy(SPACED, 30)
    quiet = acquire_voice(audio / 100 + 0.1)
    assert quiet.data.dtype == np.float32
    np.testing.assert_allclose(quiet.data, acquire_voice(audio).data, atol=1e-4)


@pytest.mark.parametrize("snr", [5, 20, 50])
def test_stored_data_gives_the_same_sample(snr):
    first = acquire_voice(noisy(SPACED, snr))
    again = acquire_voice(np.round(first.data * 32767) / 32767)
    np.testing.assert_allclose(again.data, first.data, atol=1e-3)
    assert again.quality.measures == pytest.approx(first.quality.measures, abs=0.1)


def test_a_long_recording_is_sampled_from_beginning_to_end():
    data = acquire_voice(join(voice(100), voice(100) / 4)).data
    assert len(data) == 30 * RATE
    assert data[: 15 * RATE].std() / data[15 * RATE :].std() == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize("audio", [join(silence(0)), join(silence(2)), hum(2)])
def test_no_speech_is_refused(audio):
    with pytest.raises(AcquisitionError, match="no speech was heard"):
        acquire_voice(audio)


def test_a_scrap_of_speech_is_refused():
    with pytest.raises(AcquisitionError, match="too little speech"):
        acquire_voice(join(silence(0.3), voice(1, pitch=200)[:1900], silence(0.3)))


@pytest.mark.parametrize("snr", [0, 5, 15, 25, 35])
def test_snr_follows_added_noise(snr):
    measured = acquire_voice(noisy(voice(8, pitch=180), snr)).quality.measures["snr"]
    assert measured == pytest.approx(snr, abs=3)


def test_padding_with_zeros_does_not_hide_noise():
    padded = join(silence(1), noisy(voice(8), 10), silence(1))
    assert acquire_voice(padded).quality.measures["snr"] == pytest.approx(10, abs=3)


@pytest.mark.parametrize(
    ("audio", "flaw"),
    [
        (CAST[0].speak("4"), "short"),
        (noisy(SPEECH, 5), "noisy"),
        (np.clip(SPEECH / SPEECH.max(), -0.1, 0.1), "clipped"),
    ],
)
def test_the_worst_flaw_is_named(audio, flaw):
    quality = acquire_voice(audio).quality
    assert (quality.flaw, quality.value < 0.7) == (flaw, True)
