"""`station doctor` with the real capture code on fake drivers."""

import shutil
import sys
import threading

import numpy as np
import pytest

from station.cli import checks
from station.media import capture
from station.networks.catalogue import MOONSHINE_DECODER
from tests.media.fakes import FakeSounddevice, plug_in_cameras
from tests.media.makers import chirp

SILENCE = np.zeros(4410)


@pytest.fixture
def doctor(run, monkeypatch):
    """Runs it with cameras given as {name: fault}, and a microphone that repeats `sound`."""
    bench, library, done = plug_in_cameras(monkeypatch), FakeSounddevice(), threading.Event()
    monkeypatch.setitem(sys.modules, "sounddevice", library)
    monkeypatch.setattr(checks, "_qt", lambda: "not tried")

    def speak(sound):
        while not done.wait(0.01):
            for stream in list(library.streams):
                stream.hear(sound)

    def doctor(*options, cameras=None, sound=None):
        bench.plugged = dict(enumerate(cameras or {}))
        bench.faults = dict(enumerate((cameras or {}).values()))
        library.plugged = [] if sound is None else ["Lid"]
        threading.Thread(target=speak, args=(sound,)).start()
        ran = run("doctor", "--json", *options)
        return ran, {finding["what"].split()[0]: finding for finding in ran.json}

    yield doctor
    done.set()
    capture.release_all()


@pytest.mark.parametrize(
    ("cameras", "health", "words"),
    [
        ({}, "missing", "No camera"),
        ({"Lid": "busy"}, "missing", "other programs"),
        ({"Lid": ""}, "ok", "Lid"),
        ({"Lid": "black"}, "broken", "shutter"),
        ({"Lid": "frozen"}, "broken", "frozen"),
        ({"Lid": "black", "Desk": ""}, "ok", "Desk, in place of Lid"),
        ({"OBS Virtual Camera": "", "Lid": "black"}, "broken", "shutter"),
    ],
)
def test_cameras(doctor, cameras, health, words):
    ran, found = doctor(cameras=cameras)
    assert (found["camera"]["health"], ran.status) == (health, 2 if health == "broken" else 0)
    assert words in found["camera"]["detail"]
    assert (found["microphone"]["health"], ran.err) == ("missing", "")


def test_a_microphone_that_is_silent_between_words_is_fine(doctor):
    ran, found = doctor(sound=np.r_[SILENCE, chirp(44100, 0.1)])
    assert (found["microphone"]["health"], ran.status) == ("ok", 0)


def test_a_microphone_that_stays_silent_when_asked_to_speak_fails(doctor, monkeypatch):
    monkeypatch.setattr(checks, "SPEAK_SECONDS", 0.3)
    ran, found = doctor(sound=SILENCE)
    assert (found["microphone"]["health"], ran.status) == ("broken", 2)
    assert "Unmute" in found["microphone"]["detail"]
    assert "Say a few words" in ran.err


def test_the_digit_model_is_tried_too(doctor, all_models, tmp_path):
    folder = shutil.copytree(all_models, tmp_path / "models")
    assert doctor("--models", folder)[1]["models"]["health"] == "ok"
    (folder / MOONSHINE_DECODER.file).write_bytes(b"not a network")
    ran, found = doctor("--models", folder)
    assert (found["models"]["health"], ran.status) == ("broken", 2)
    (folder / MOONSHINE_DECODER.file).unlink()
    ran, found = doctor("--models", folder)
    assert (found["models"]["health"], ran.status) == ("missing", 0)
    assert "digits are not checked" in found["models"]["detail"]
