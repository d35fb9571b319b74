"""Real faces and voices through the window."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import soundfile

from station.core.biometrics import RATE
from station.media.takes import find_subjects


@pytest.mark.skipif(not shutil.which("pulseaudio"), reason="needs PulseAudio")
def test_enrolled_and_identified_through_portaudio_and_opencv(shared, corpora, models, tmp_path):
    """The child gets its sound from a real input device, and its frames from a video file."""
    takes = [
        take.read() for take in next(iter(find_subjects(corpora / "desk" / "enroll").values()))
    ]
    pause = np.zeros(2 * RATE, np.float32)
    speech = np.concatenate([part for take in takes for part in (take.audio, pause)])
    hiss = np.random.default_rng(0).normal(0, 1e-4, len(speech))
    soundfile.write(tmp_path / "voice.wav", speech + hiss, RATE)
    frames = [takes[0].frames[0]] * 30
    film = cv2.VideoWriter(
        str(tmp_path / "face.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 15, frames[0].shape[1::-1]
    )
    for frame in frames:
        film.write(frame)
    film.release()
    child = [sys.executable, "-m", "tests.ui.through_devices", tmp_path, models]
    output = subprocess.check_output(
        [shared / "virtual-mic", tmp_path / "voice.wav", *child],
        cwd=Path(__file__).parents[2],
        timeout=400,
    )
    assert json.loads(output.splitlines()[-1]) == {
        "enrolled": ["face", "voice"],
        "still picture": "retry",
        "unchecked": ["Visitor", ["face", "voice"]],
    }
