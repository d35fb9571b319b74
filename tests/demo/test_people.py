import hashlib
import subprocess
import sys

import numpy as np
import pytest

from station.core.biometrics import RATE
from station.demo.people import CAST, STRANGERS
from station.demo.portrait import SCALE
from station.demo.studio import EYE_LEVEL
from station.face.cascade import CascadeFinder
from station.face.pixels import PixelLrc
from station.face.sample import acquire_faces
from station.face.sface import SFace
from station.face.yunet import YuNet
from station.voice.campplus import CamPlusPlus
from station.voice.sample import acquire_voice
from station.voice.supervector import SupervectorLrc

EVERYONE = CAST + STRANGERS
everyone = pytest.mark.parametrize("person", EVERYONE, ids=lambda person: person.name.split()[0])


@pytest.fixture(scope="module")
def takes():
    return [[person.take(number) for number in range(4)] for person in EVERYONE]


@pytest.fixture(scope="module")
def voices(takes):
    return [[acquire_voice(take.audio) for take in own] for own in takes]


def faces(takes, finder):
    return [[acquire_faces(take.frames, finder)[0] for take in own] for own in takes]


def scores(recognizer, samples):
    """The genuine and the impostor scores of each last sample, with the others enrolled."""
    matcher = recognizer.matcher([recognizer.template(own[:-1]) for own in samples])
    matrix = np.array([matcher(recognizer.feature(own[-1:])) for own in samples])
    return matrix.diagonal(), matrix[~np.eye(len(matrix), dtype=bool)]


def test_every_name_is_its_own_and_says_synthetic():
    assert (len(CAST), len(STRANGERS)) == (12, 3)
    assert len({person.name for person in EVERYONE}) == 15
    assert all(person.name.endswith(" (synthetic)") for person in EVERYONE)


def test_another_process_makes_the_same_take_without_heavy_imports():
    script = (
        "import hashlib, sys; from station.demo.people import CAST; take = CAST[3].take(2);"
        "print(hashlib.sha256(take.frames[0].tobytes() + take.audio.tobytes()).hexdigest(),"
        " *{'scipy', 'sklearn', 'PySide6', 'matplotlib'} & set(sys.modules))"
    )
    take = CAST[3].take(2)
    digest = hashlib.sha256(take.frames[0].tobytes() + take.audio.tobytes()).hexdigest()
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [digest]


def test_takes_differ_and_a_caller_may_draw_on_them():
    person = CAST[0]
    first = person.photo().copy()
    person.photo()[:] = 0
    assert (first.shape, first.dtype) == ((480, 640, 3), np.uint8)
    assert np.array_equal(person.photo(), first)
    assert not np.array_equal(person.photo(1), first)
    assert not np.array_equal(person.speak(take=1), person.speak())


def test_a_take_holds_the_photo_and_the_speech():
    take = CAST[1].take(5, digits="1234")
    assert np.array_equal(take.frames, [CAST[1].photo(5)])
    assert np.array_equal(take.audio, CAST[1].speak("1234", 5))
    assert take.times == ()


def test_a_noisy_take_is_judged_noisy():
    assert acquire_voice(CAST[2].take(snr=3).audio).quality.flaw == "noisy"


@everyone
def test_speech_is_one_clean_phrase(person):
    audio = person.speak("6804")
    sample = acquire_voice(audio)
    assert audio.dtype == np.float32
    assert np.abs(audio).max() < 1
    assert 1.5 < len(audio) / RATE < 2.7
    assert not sample.quality.flaw
    assert sample.speech.mean() > 0.7
    assert np.diff(np.flatnonzero(sample.speech)).max() < 20


@everyone
def test_the_cascades_find_the_face_with_its_mouth_shut_or_open(person):
    finder = CascadeFinder()
    found = [finder(frame) for frame in person.take(digits="5", video=True).frames[::5]]
    assert {len(faces) for faces in found} == {1}
    # In the blink there are no eyes to find.
    left, right = np.median([faces[0].eyes for faces in found], axis=0)
    assert right - left == pytest.approx([2 * SCALE * person.looks.eye, 0], abs=12)
    assert (left[1] + right[1]) / 2 == pytest.approx(EYE_LEVEL, abs=18)


@pytest.mark.parametrize("person", CAST[:4], ids=lambda person: person.name.split()[0])
def test_the_mouth_opens_in_time_with_the_sound(person):
    take = person.take(video=True)
    assert np.diff(take.times) == pytest.approx(1 / 25)
    assert len(take.frames) == len(take.times) == len(take.audio) * 25 // RATE
    # The mouth's inside is the only dark red in the lower face.
    lower = np.array(take.frames)[:, 266:331, 270:370].astype(int)
    inside = (np.abs(lower - (25, 21, 61)).max(axis=-1) < 9).sum(axis=(1, 2))
    starts = (np.array(take.times) * RATE - 320).astype(int).clip(0)
    loudness = np.array([take.audio[start:][:640].std() for start in starts])
    fits = {lag: np.corrcoef(np.roll(inside, lag), loudness)[0, 1] for lag in range(-4, 5)}
    assert max(fits, key=fits.get) == 0
    assert fits[0] > 0.6


def test_the_eyes_blink_once_before_a_backdrop_that_stays_still():
    frames = np.array(CAST[1].take(video=True).frames)
    whites = (frames[:, 191:231, 265:375].min(axis=-1) > 170).sum(axis=(1, 2))
    shut = np.flatnonzero(whites < np.median(whites) / 10)
    assert 1 <= len(shut) == np.ptp(shut) + 1 <= 5
    assert not np.ptp(frames[:, :300, :100], axis=0).any()


def test_the_built_in_recognizers_tell_everyone_apart(takes, voices):
    for recognizer, samples in (
        (PixelLrc(), faces(takes, CascadeFinder())),
        (SupervectorLrc(), voices),
    ):
        genuine, impostor = scores(recognizer, samples)
        assert genuine.max() < impostor.min(), recognizer.name


def test_the_networks_tell_everyone_apart(takes, voices, models):
    for recognizer, samples in (
        (SFace(models), faces(takes, YuNet(models))),
        (CamPlusPlus(models), voices),
    ):
        genuine, impostor = scores(recognizer, samples)
        assert genuine.min() > 0.7, recognizer.name
        assert impostor.max() < 0.47, recognizer.name
