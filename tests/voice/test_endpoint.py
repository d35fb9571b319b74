import numpy as np
import pytest

from station.core.biometrics import RATE
from station.voice.endpoint import Endpointer
from station.voice.spectrum import HOP
from tests.voice.sounds import hum, join, knocks, noisy, silence, slam, voice

# Speech from 1 to 2.24 s and from 3.24 to 4.48 s.
STREAM = noisy(join(silence(1), voice(), silence(1), voice(seed=1), silence(1)), 30)


def listen(audio, chunk=HOP):
    """Each utterance, with the second at which it was returned."""
    endpointer = Endpointer()
    return [
        (utterance, (start + chunk) / RATE)
        for start in range(0, len(audio), chunk)
        if (utterance := endpointer.feed(audio[start : start + chunk]))
    ]


def test_utterances_come_whole_and_soon():
    for (utterance, when), begins in zip(listen(STREAM), (1, 3.24), strict=True):
        assert 0.1 < begins - utterance.start / RATE < 0.4
        assert 0.2 < when - (begins + 1.24) <= 0.35
        assert np.array_equal(utterance.audio, STREAM[utterance.start : round(when * RATE)])


@pytest.mark.parametrize("chunk", [37, 1024, 9000])
def test_chunk_size_does_not_matter(chunk):
    spans = [[(u.start, len(u.audio)) for u, _ in listen(STREAM, size)] for size in (chunk, HOP)]
    assert spans[0] == spans[1]


def test_a_second_utterance_in_one_chunk_is_not_lost():
    endpointer = Endpointer()
    first, second, third = (endpointer.feed(chunk) for chunk in (STREAM, STREAM[:0], STREAM[:0]))
    assert first.start < 2 * RATE < second.start
    assert third is None


def test_endless_speech_is_cut_and_positions_stay_true():
    audio = join(voice(60), silence(1))
    utterances = [utterance for utterance, _ in listen(audio, 1600)]
    assert len(utterances) == 3
    for utterance in utterances:
        assert len(utterance.audio) <= 8.5 * RATE
        assert np.array_equal(utterance.audio, audio[utterance.start :][: len(utterance.audio)])


@pytest.mark.parametrize("sound", [hum(3), hum(3, 120), slam(), knocks()])
def test_other_sounds_make_no_utterance(sound):
    assert listen(noisy(join(silence(1), sound, silence(1)), 35), 1600) == []


def test_speech_shows_while_it_lasts():
    endpointer = Endpointer()
    endpointer.feed(STREAM[:RATE])
    assert not endpointer.speaking
    assert endpointer.current() is None

    endpointer.feed(STREAM[RATE : 2 * RATE])
    assert endpointer.speaking
    assert len(endpointer.current().audio) > RATE
    audio, speech = endpointer.recent(1.5)
    assert np.array_equal(audio, STREAM[RATE // 2 : 2 * RATE])
    assert len(speech) == 150
    assert not speech[:40].any()
    assert speech[55:].mean() > 0.9

    endpointer.reset()
    assert not endpointer.speaking
    assert [len(part) for part in endpointer.recent(1)] == [0, 0]
