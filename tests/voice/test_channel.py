import numpy as np
import pytest

from station.core.biometrics import RATE
from station.core.reasons import Flaw
from station.demo.people import CAST
from station.media.files import read_audio
from station.voice.campplus import CamPlusPlus
from station.voice.rooms import noisy
from station.voice.sample import acquire_voice
from station.voice.supervector import SupervectorLrc
from station.voice.telephone import CODECS, WIDE_CODECS, Codec, band_passed, coded

SPEECH = CAST[0].speak("490217", 20)


def call(audio):
    """A line that no training script draws."""
    return coded(band_passed(audio), Codec("g726", 24_000))


def recordings(corpora, take, count):
    people = sorted((corpora / "wild/enroll").iterdir())[:count]
    return [read_audio(person / f"{take:02}.ogg") for person in people]


@pytest.mark.parametrize("codec", CODECS + WIDE_CODECS, ids=str)
def test_a_codec_keeps_the_length_and_the_level(codec):
    heard = coded(SPEECH, codec)
    assert (heard.shape, heard.dtype) == (SPEECH.shape, np.float32)
    assert heard.std() == pytest.approx(SPEECH.std(), rel=0.3)
    assert not np.allclose(heard, SPEECH, atol=1e-3)


@pytest.mark.parametrize(("hz", "gain"), [(100, 0), (300, 1), (3400, 1), (3700, 0)])
def test_a_landline_passes_300_to_3400_hz(hz, gain):
    tone = np.sin(2 * np.pi * hz * np.arange(RATE) / RATE)
    assert band_passed(tone).std() / tone.std() == pytest.approx(gain, abs=0.05)


@pytest.mark.parametrize("snr", [25, 90])
@pytest.mark.parametrize("codec", CODECS, ids=str)
def test_a_call_counts_for_less_and_is_named_even_under_noise(codec, snr):
    heard = noisy(coded(band_passed(SPEECH), codec), snr, np.random.default_rng(0))
    assert acquire_voice(heard).quality.flaw is Flaw.NARROW_BAND


def test_a_call_makes_no_built_in_template():
    assert SupervectorLrc().template([acquire_voice(call(SPEECH))]).size == 0


def test_real_speech_is_told_from_calls_and_compressed_speech(corpora):
    plain = recordings(corpora, 1, 20)

    def flaws(change):
        return [acquire_voice(change(audio)).quality.flaw for audio in plain]

    assert flaws(lambda audio: audio).count(None) >= 19
    assert set(flaws(call)) == {Flaw.NARROW_BAND}
    mp3 = Codec("libmp3lame", 16_000, 22_050)
    assert flaws(lambda audio: coded(audio, mp3)).count(Flaw.COMPRESSED) >= 18


def test_sharing_a_line_does_not_make_strangers_alike(corpora, models):
    network, enrolled, probes = CamPlusPlus(models), *(recordings(corpora, t, 12) for t in (1, 2))

    def scores(change):
        match = network.matcher([network.template([acquire_voice(change(a))]) for a in enrolled])
        return np.array([match(network.feature([acquire_voice(change(a))])) for a in probes])

    plain, calls, strangers = scores(lambda audio: audio), scores(call), ~np.eye(12, dtype=bool)
    assert calls[strangers].mean() <= plain[strangers].mean()
    assert calls[strangers].max() <= plain[strangers].max()
    assert np.count_nonzero(calls.argmax(axis=1) == np.arange(12)) >= 10
