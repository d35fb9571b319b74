import numpy as np
import pytest
import soxr

from station.core.biometrics import RATE
from station.core.reasons import Flaw
from station.demo.people import CAST
from station.errors import AcquisitionError
from station.voice.sample import acquire_voice
from station.voice.spectrum import filter_banks
from tests.voice.sounds import hum, join, noisy, silence, voice

SPACED = join(silence(2), voice(), silence(3), voice(seed=1), silence(2))


def test_silence_is_trimmed_and_speech_is_kept():
    sample = acquire_voice(noisy(SPACED, 40))
    assert len(sample.data) / RATE == pytest.approx(2 * (1.24 + 0.6), abs=0.2)
    assert len(sample.speech) == len(filter_banks(sample.data))
    assert sample.quality.measures["seconds"] == pytest.approx(2 * 1.24, abs=0.15)
    assert sample.quality.value > 0.95
    assert not sample.quality.flaw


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


def test_a_long_recording_is_cut_short():
    assert len(acquire_voice(voice(150)).data) == 30 * RATE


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
    [(voice(2), "short"), (noisy(voice(8), 5), "noisy"), (np.clip(voice(8), -0.1, 0.1), "clipped")],
)
def test_the_worst_flaw_is_named(audio, flaw):
    quality = acquire_voice(audio).quality
    assert (quality.flaw, quality.value < 0.7) == (flaw, True)


def test_telephone_speech_is_called_so():
    audio = CAST[0].speak()
    narrow = soxr.resample(soxr.resample(audio, RATE, 8000), 8000, RATE)
    assert [acquire_voice(a).quality.flaw for a in (audio, narrow)] == [None, Flaw.NARROW_BAND]
