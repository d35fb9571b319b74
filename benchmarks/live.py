"""The live path without a window: the wait for a decision, and the cost of a frame."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from statistics import mean, median

import cv2
import numpy as np

from benchmarks.bench import Bench, Figure
from station.core.biometrics import RATE, Take
from station.engine.methods import load_method
from station.engine.search import Engine
from station.gallery.store import Gallery
from station.live.threads import CaptureThreads
from station.live.video import VideoObservation
from station.live.walkup import Phase, WalkUp
from station.media.files import read_take
from station.media.replay import Replay
from station.media.scenes import Scene, stage
from station.media.takes import find_takes
from station.voice.spectrum import HOP
from station.voice.speech import find_speech
from tests.live.stage import Stage

LEAD = 0.6


class TimedStage(Stage):
    """Adds up the CPU spent on frames, and notes how long the deciding step took."""

    def __init__(self, engine: Engine, walk_up: WalkUp, *, rate: int = 25) -> None:
        super().__init__(engine, walk_up, rate=rate)
        self.frames, self.frame_seconds, self.deciding_seconds = 0, 0.0, 0.0
        self._observe, walk_up.observe = walk_up.observe, self._timed_observe

    def see(self, frame):
        start = time.process_time()
        seen = super().see(frame)
        self.frames += 1
        self.frame_seconds += time.process_time() - start
        return seen

    def _timed_observe(self, observation):
        was, wall, cpu = self.activity.state.phase, time.perf_counter(), time.process_time()
        self._observe(observation)
        if isinstance(observation, VideoObservation):
            self.frame_seconds += time.process_time() - cpu
        if was is not Phase.DECIDED and self.activity.state.phase is Phase.DECIDED:
            self.deciding_seconds = time.perf_counter() - wall


def live(bench: Bench) -> Iterator[Figure]:
    with Gallery.open(bench.gallery("desk")) as gallery:
        engine = Engine(gallery, load_method("standard", bench.models))
        if engine.method.digits:
            yield from digits(bench, engine)
        yield from _latency(bench, engine)
        for size in ((640, 480), (1280, 720)):
            yield from _frames(bench, engine, size)


def digits(bench: Bench, engine: Engine, count: int = 20) -> Iterator[Figure]:
    """In real time, through the capture threads: real people's digits under a talking face."""
    engine.method.digits.warm_up()
    film = read_take([min((bench.corpora / "clips").iterdir())])
    engine.method.probe(film)
    replay, waits, gaps = Replay(), [], []
    threads = CaptureThreads(engine, replay.camera, replay.microphone, on_error=print)
    threads.start()
    for files in find_takes(bench.corpora / "digits/adults")[::3][:count]:
        spoken = files.read()
        times = np.arange(0, len(spoken.audio) / RATE + 1.5, 1 / 30)
        frames = tuple(film.frames[i % len(film.frames)] for i in range(len(times)))
        threads.activity = walk_up = WalkUp(engine, recorded_prompt=spoken.prompt)
        replay.play(Take("", frames, spoken.audio, times=tuple(times)), lead=LEAD, tail=0)
        last_digit = (
            replay.now() + LEAD + np.flatnonzero(find_speech(spoken.audio))[-1] * HOP / RATE
        )
        shown, shown_at = None, 0.0
        while not replay.idle and walk_up.state.phase is not Phase.DECIDED:
            time.sleep(0.004)
            if (view := threads.view()).face and view.frame is not shown:
                if walk_up.state.heard or view.speech[-50:].any():
                    gaps.append(1000 * (replay.now() - shown_at))
                shown, shown_at = view.frame, replay.now()
        if (result := walk_up.state.result) and walk_up.state.phase is Phase.DECIDED:
            waits += [1000 * (replay.now() - last_digit)] * bool(result.presentation.digits)
        replay.clear()
        time.sleep(0.7)
    threads.stop()
    yield Figure(
        f"last digit to decision, median of {len(waits)}", median(waits), "ms", at_most=400
    )
    yield Figure("  the same, longest", max(waits), "ms")
    slowest = np.percentile(gaps, 99)
    yield Figure("  between preview frames meanwhile, 99th percentile", slowest, "ms", at_most=100)


def _latency(bench: Bench, engine: Engine) -> Iterator[Figure]:
    """On strangers, since an enrolled person is mostly named before they finish."""
    desk = bench.corpora / "desk"
    strangers = [
        t for t in find_takes(desk / "dev") if not (desk / "enroll" / t.name).parent.exists()
    ]
    latencies, waits = [], []
    for number, files in enumerate(strangers[::2]):
        # A new walk-up each time, since one would make a stranger who keeps failing wait.
        walk_up = WalkUp(engine, check_liveness=False, check_digits=False)
        played = TimedStage(engine, walk_up, rate=30)
        take, began = files.read(), played.now
        played.play(take, lead=LEAD, tail=2.5)
        played.pause(1.5)
        decided = next(at for at, state in played.states if state.phase is Phase.DECIDED)
        last_word = began + LEAD + np.flatnonzero(find_speech(take.audio))[-1] * HOP / RATE
        if decided > last_word:
            latencies.append(1000 * played.deciding_seconds)
            waits.append(1000 * (decided - last_word))
            visit = bench.scratch / f"visit-{number}.jpg"
            cv2.imwrite(str(visit), stage(take, lead=LEAD, tail=0).frame(LEAD).image)
            shutil.copy(files.paths[1], visit.with_suffix(".ogg"))
    bench.peer("enroll", "glued", desk)
    ours, theirs = (
        median(latencies),
        median(map(float, bench.peer("latency", "glued", desk)[1].split())),
    )
    yield Figure(f"detected end of speech to decision, median of {len(latencies)}", ours, "ms")
    yield Figure("  glued, on that frame and utterance", theirs, "ms")
    yield Figure("  the engine's speed over glued", theirs / ours, "x", at_least=5)
    yield Figure("  wait to detect the end of speech, median", median(waits), "ms", at_most=400)
    yield Figure("  the same, longest", max(waits), "ms")


def _frames(bench: Bench, engine: Engine, size: tuple[int, int]) -> Iterator[Figure]:
    clips = [
        _resized(read_take([path]), size) for path in sorted((bench.corpora / "clips").iterdir())
    ]
    ours = []
    for clip in clips:
        played = TimedStage(engine, WalkUp(engine, check_digits=False))
        # Not `play`, which would fit the frames to its own canvas.
        played._show(Scene(clip.times[-1], 0, clip.times, clip.frames.__getitem__, clip.audio, 0))
        ours.append(1000 * played.frame_seconds / played.frames)
    np.save(video := bench.scratch / "frames.npy", [f for clip in clips for f in clip.frames[::4]])
    theirs = float(bench.peer("frames", "opencv", video)[1])
    yield Figure(
        f"a {size[0]}x{size[1]} frame with a face, embeddings included", mean(ours), "ms CPU"
    )
    yield Figure("  OpenCV detecting and embedding", theirs, "ms CPU")
    yield Figure("  OpenCV's CPU over the engine's", theirs / mean(ours), "x", at_least=10)


def _resized(clip: Take, size: tuple[int, int]) -> Take:
    """As high as `size`, with its edges drawn out to the width."""

    def fitted(frame: np.ndarray) -> np.ndarray:
        tall = cv2.resize(frame, (frame.shape[1] * size[1] // frame.shape[0], size[1]))
        spare = size[0] - tall.shape[1]
        return np.pad(tall, ((0, 0), (spare // 2, spare - spare // 2), (0, 0)), "edge")

    return replace(clip, frames=tuple(map(fitted, clip.frames)))
