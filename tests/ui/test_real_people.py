"""Real faces and voices through the window."""

import json
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path
from statistics import median

import cv2
import numpy as np
import pytest
import soundfile

import station
from station.core.biometrics import RATE, Take
from station.live.walkup import Phase
from station.media.takes import find_subjects


def test_a_queue_of_thirty_names_nobody_wrongly(start, replay, corpora, models, tmp_path):
    visitors, enrolled = (find_subjects(corpora / "desk" / part) for part in ("probe", "enroll"))
    known, strangers = list(enrolled)[:20], sorted(visitors.keys() - enrolled.keys())[:10]
    with station.open(tmp_path / "gallery", models=models) as desk:
        for name in known:
            desk.enroll(name, enrolled[name][0].read())
    replay.speed = 3
    driver = start(models=models)
    walk_up, results = driver.page.walk_up, {}
    # The corpus has still pictures, which the liveness check is there to refuse.
    walk_up.check_liveness = False
    driver.until(lambda: replay.camera.is_on and not driver.session.recognizers.is_busy)
    for name in chain(*zip(known[::2], strangers, known[1::2], strict=True)):
        # Each waits to be prompted and to be answered, so that a busy machine is no obstacle.
        take = visitors[name][0].read()
        replay.play(Take(frames=take.frames), tail=60)
        driver.until(lambda: walk_up.state.phase is Phase.LISTENING)
        replay.play(take, lead=0.3, tail=60, at_once=True)
        results[name] = driver.until(
            lambda: (s := walk_up.state).phase is Phase.DECIDED and s
        ).result
        replay.clear()
        driver.until(lambda: walk_up.state.phase is Phase.WAITING)
    named = {name: result for name, result in results.items() if result.subject}
    assert [name for name, result in named.items() if result.subject.name != name] == []
    assert len(named) >= 16
    voices = [result.presentation.qualities["voice"] for result in named.values()]
    assert median(voice.measures["seconds"] for voice in voices) <= 1.5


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
