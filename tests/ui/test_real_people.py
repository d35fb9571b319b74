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
from station.engine.methods import load_method
from station.engine.search import Engine
from station.gallery.store import Gallery
from station.live.walkup import Phase
from station.media.takes import find_subjects
from tests.enrolling import enroll


def test_a_queue_of_thirty_names_nobody_wrongly(start, replay, corpora, models, tmp_path):
    visitors = find_subjects(corpora / "desk" / "probe")
    enrolled = {folder.name for folder in (corpora / "desk" / "enroll").iterdir()}
    known, strangers = sorted(enrolled)[:20], sorted(set(visitors) - enrolled)[:10]
    with Gallery.open(tmp_path / "gallery") as gallery:
        engine = Engine(gallery, load_method("standard", models))
        for name, takes in find_subjects(corpora / "desk" / "enroll").items():
            if name in known:
                found = [engine.method.acquire(take.read(), enrolling=True) for take in takes[:2]]
                enroll(engine, name, found)
    replay.speed = 3
    driver = start(models=models)
    page, results = driver.page, []
    # The corpus has still pictures, which the liveness check is there to refuse.
    page.walk_up.check_liveness = False
    driver.until(lambda: replay.camera.is_on and not driver.session.recognizers.is_busy)
    driver.session.results.added.connect(results.append)

    named = []
    for name in [
        name for three in zip(known[::2], strangers, known[1::2], strict=True) for name in three
    ]:
        results.clear()
        replay.play(visitors[name][0].read(), lead=0.6, tail=1.2)
        driver.until(lambda: replay.idle or results)
        replay.clear()
        driver.until(lambda: page.walk_up.state.phase is Phase.WAITING)
        named += [(name, result.subject.name) for result in results if result.subject]
    assert [pair for pair in named if pair[0] != pair[1]] == []
    assert len(named) >= 16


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
