import json
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
import soxr

from station.core.biometrics import RATE
from station.errors import DeviceError
from station.media import speaker
from station.media.microphone import PortAudioMicrophone, list_microphones
from tests.media.fakes import BLOCK, FakeSounddevice
from tests.media.makers import chirp, until


@pytest.fixture
def library(monkeypatch, start):
    library = FakeSounddevice()
    monkeypatch.setitem(sys.modules, "sounddevice", library)
    monkeypatch.setattr(speaker, "ECHO_SECONDS", 0.05)
    return library


def gather(microphone, length):
    parts = []
    until(lambda: parts.append(microphone.read().audio) or sum(map(len, parts)) >= length)
    return np.concatenate(parts)[:length]


@pytest.mark.parametrize("gains", [(1, 1), (0, 1), (1, -1)])
def test_blocks_are_resampled_as_one_stream(library, start, gains):
    microphone = start(PortAudioMicrophone())
    library.hear(np.pad(chirp(44100), (0, 9000)), gains)
    assert library.streams[0].settings["samplerate"] == 44100
    assert gather(microphone, RATE) == pytest.approx(chirp(), abs=1e-3)


@pytest.mark.parametrize(("name", "index"), [(None, 1), ("Lid", 0), ("USB", 1)])
def test_choosing(library, start, name, index):
    assert list_microphones() == ["Lid", "USB"]
    microphone = start(PortAudioMicrophone(name))
    until(lambda: library.streams)
    assert list_microphones() == ["Lid", "USB"]
    assert (library.streams[0].settings["device"], microphone.name) == (index, name or "USB")


def test_stopping_releases_it_and_keeps_nothing_for_the_next_start(library, start):
    microphone = start(PortAudioMicrophone())
    library.hear(chirp(44100))
    microphone.stop()
    until(lambda: not library.streams)
    start(microphone)
    library.hear(np.zeros(44100))
    assert not gather(microphone, 8000).any()


@pytest.mark.parametrize("notices", [True, False])
def test_unplugged_and_replugged_under_another_number(library, start, notices):
    microphone = start(PortAudioMicrophone("USB"))
    library.hear(chirp(44100))
    library.plugged = ["Lid"]
    library.streams[0].active = not notices
    until(lambda: "USB is not connected" in microphone.problem)
    library.plugged = ["USB (hw:2,0)", "Lid"]
    library.hear(chirp(44100))
    until(lambda: not microphone.problem)
    assert library.streams[0].settings["device"] == 0


def test_busy(library, start):
    library.is_busy = True
    microphone = start(PortAudioMicrophone())
    assert "Device unavailable" in until(lambda: microphone.problem)


@pytest.mark.parametrize("level", [0, -1 / 32768])
def test_silence_is_no_problem_and_shows_in_the_sound(library, start, level):
    microphone = start(PortAudioMicrophone())
    library.hear(np.full(44100 * 10, level))
    assert not gather(microphone, 9 * RATE).any()
    assert microphone.read().is_silent
    assert microphone.problem == ""
    library.hear(chirp(44100))
    until(lambda: not microphone.read().is_silent)


def test_long_silence_reopens_it_and_so_shows_that_it_was_unplugged(library, start):
    microphone = start(PortAudioMicrophone("USB"))
    until(lambda: library.streams)
    library.plugged = ["Lid"]
    library.hear(np.zeros(44100 * 31))
    until(lambda: "USB is not connected" in microphone.problem)


@pytest.mark.parametrize(
    ("times", "age"),
    [
        (lambda now: (now + 1.7e9, now + 1.7e9 - 0.15), 0.15),
        (lambda now: (now, now - (0.9 if now == 100.2 else 0.15)), 0.15),
        (lambda now: (0, 0), 0.02),
        (lambda now: (now - 99.5, 0), 0.02),
        (lambda now: (now, now + 0.15), 0.02),
        (lambda now: (now, now - 50), 0.02),
        (lambda now: (now, np.nan), 0.02),
    ],
    ids=["other clock", "one outlier", "zeros", "no capture time", "future", "long ago", "nan"],
)
def test_sound_is_dated_by_portaudios_capture_time_if_that_is_sane(
    library, start, monkeypatch, times, age
):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr("station.media.microphone.time", clock)
    microphone = start(PortAudioMicrophone())
    for count, block in enumerate(chirp(44100).reshape(-1, BLOCK)):
        now = 100 + count / 50
        library.hear(block, times=times(now))
    given = 0
    while given < 0.9 * RATE:
        sound = microphone.read()
        if len(sound.audio):
            assert sound.time == pytest.approx(100 - age + given / RATE, abs=1e-4)
        given += len(sound.audio)


def test_no_portaudio(tmp_path, monkeypatch, start):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    microphone = start(PortAudioMicrophone())
    assert "libportaudio2" in until(lambda: microphone.problem)
    assert len(microphone.read().audio) == 0
    assert list_microphones() == []
    with pytest.raises(DeviceError, match="PortAudio"):
        speaker.play(chirp())


def test_the_speaker_plays_it_all_and_says_so_until_it_is_over(library):
    speaker.play(chirp())
    assert speaker.is_playing()
    until(lambda: not speaker.is_playing())
    assert np.concatenate(library.played)[:44100] == pytest.approx(chirp(44100), abs=1e-3)
    assert not library.streams


def test_the_speaker_is_stopped_but_its_echo_is_not(library):
    speaker.play(np.zeros(60 * RATE, np.float32))
    speaker.stop()
    stopped = time.monotonic()
    until(lambda: not speaker.is_playing())
    assert time.monotonic() - stopped >= speaker.ECHO_SECONDS
    assert sum(map(len, library.played)) < 30 * 44100


def test_the_station_goes_on_listening_through_a_chime(library):
    until(lambda: not speaker.is_playing())
    speaker.play(chirp(), is_speech=False)
    assert not speaker.is_playing()
    until(lambda: not speaker._playing)
    assert not speaker.is_playing()


def test_no_speaker(library):
    library.default.device[1] = -1
    with pytest.raises(DeviceError, match="No speaker"):
        speaker.play(chirp())
    assert not speaker.is_playing()


LISTEN = """
import json, sys, time
import numpy as np
from station.media.microphone import PortAudioMicrophone

microphone = PortAudioMicrophone()
microphone.start()
sounds, deadline = [], time.monotonic() + 40
while sum(len(s.audio) for s in sounds) < 64_000 and time.monotonic() < deadline:
    time.sleep(0.1)
    sounds.append(microphone.read())
np.save(sys.argv[1], np.concatenate([s.audio for s in sounds]))
print(json.dumps([microphone.problem, time.monotonic() - sounds[-1].time]))
"""


@pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")
def test_a_recording_arrives_whole_through_portaudio_and_python_exits_cleanly(shared, tmp_path):
    noise = soxr.resample(np.random.default_rng(0).normal(0, 0.1, 20 * 8000), 8000, RATE)
    soundfile.write(tmp_path / "a.wav", noise, RATE)
    command = [sys.executable, "-c", LISTEN, tmp_path / "heard.npy"]
    output = subprocess.check_output([shared / "virtual-mic", tmp_path / "a.wav", *command])
    problem, age = json.loads(output)
    assert problem == ""
    assert 0 <= age < 5
    heard = np.load(tmp_path / "heard.npy")[-2 * RATE :]
    size = len(noise)
    likeness = np.fft.irfft(np.fft.rfft(noise) * np.fft.rfft(heard, size).conj(), size)
    # One dropped block would split the peak in two.
    assert likeness.max() / (heard @ heard) > 0.85
