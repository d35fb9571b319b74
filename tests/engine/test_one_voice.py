import numpy as np
import pytest

from station.core.biometrics import RATE, Modality, Take
from station.core.reasons import Code, Reason
from station.demo.people import CAST
from station.engine.one_voice import acquire_one_voice
from station.media.files import read_audio

TWO_VOICES = Reason.of(Code.TWO_PEOPLE, modality=Modality.VOICE)


@pytest.fixture(params=["built_in", "pretrained"])
def method(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def speech(corpora):
    people = sorted((corpora / "desk/enroll").iterdir())
    return lambda person, *takes: [read_audio(people[person] / f"{t:02}.ogg") for t in takes]


def is_refused(method, parts, *, enrolling=True):
    found = method.acquire(Take(audio=np.concatenate(parts)), enrolling=enrolling)
    assert (Modality.VOICE in found.samples) != (found.problem == TWO_VOICES)
    return found.problem == TWO_VOICES


@pytest.mark.parametrize("enrolling", [True, False])
def test_two_generated_voices_are_refused_and_one_is_not(built_in, enrolling):
    first, again, other = (
        CAST[who].speak("49021753", take) for who, take in [(0, 0), (0, 1), (1, 0)]
    )
    assert is_refused(built_in, [first, other], enrolling=enrolling)
    assert not is_refused(built_in, [first, again], enrolling=enrolling)


def test_one_real_voice_after_another_is_refused(method, speech):
    refused = [is_refused(method, speech(who, 1) + speech(who + 20, 2)) for who in range(20, 26)]
    # Without the network, voices that are much alike can pass.
    assert sum(refused) >= (6 if method.pretrained else 5)
    assert not any(is_refused(method, speech(who, 1, 2)) for who in range(20, 26))


def test_a_second_voice_after_the_first_half_minute_is_found(method, speech):
    own = speech(30, 1, 2, 3, 4, 5, 6) * 3
    assert sum(map(len, own)) > 35 * RATE
    assert not is_refused(method, own)
    assert is_refused(method, own + speech(31, 1))


def test_a_short_probe_costs_no_pass_of_the_network():
    class Network:
        calls = 0

        def voiceprint(self, audio, quality):
            self.calls += 1
            return np.ones(1)

    network = Network()
    both = np.concatenate([person.speak("49021753") for person in CAST[:2]])
    acquire_one_voice(both[len(both) // 2 - 3 * RATE // 2 :][: 3 * RATE], [network])
    assert network.calls == 0
    acquire_one_voice(both, [network])
    assert network.calls == 2


@pytest.mark.parametrize("take", ["s002/01.avi", "s014/02.avi"])
def test_the_brief_halves_of_one_sentence_are_one_voice(pretrained, corpora, take):
    assert not is_refused(pretrained, [read_audio(corpora / "walk-up/enroll" / take)])
