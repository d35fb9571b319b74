"""The real window, each time in a process of its own. It needs a screen, such as Xvfb's."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import psutil

from benchmarks.bench import Bench, Figure

Script = Callable[..., Iterator[float | Figure]]
"""Given the window, it yields figures, and the seconds to let pass between its steps."""


def window(bench: Bench) -> Iterator[Figure]:
    _drive(_starting, bench, bench.gallery("desk"))  # So that the next start is a warm one.
    yield from _drive(_starting, bench, bench.gallery("desk"))
    yield from _drive(_walk_ups, bench, None)


def memory(bench: Bench) -> Iterator[Figure]:
    from benchmarks.scale import grow

    folder, films = bench.scratch / "gallery-memory", bench.scratch / "films"
    bench.station("import", bench.corpora / "walk-up" / "enroll", "--gallery", folder)
    grow(folder, bench.models, 1000)
    _decode_films(bench.corpora, films)
    _drive(_ready, bench, folder)  # So that the next start compiles nothing.
    yield from _drive(partial(_visited, films=films), bench, folder)


def _decode_films(corpora: Path, folder: Path) -> None:
    """Beforehand, so that neither a decoder nor a whole film counts as the window's memory."""
    import numpy as np

    from station.media.takes import find_takes

    for number, files in enumerate(find_takes(corpora / "walk-up" / "dev")[::3][:12]):
        take = files.read()
        (film := folder / str(number)).mkdir(parents=True)
        for part in ("frames", "audio", "times"):
            np.save(film / part, getattr(take, part))


def hour(bench: Bench) -> Iterator[Figure]:
    """Takes an hour, so it runs only when it is named."""
    yield from _drive(_an_hour, bench, None)


def _drive(script: Script, bench: Bench, gallery: Path | None) -> list[Figure]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_run, script, bench.models, gallery, time.time()).result()


def _run(script: Script, models: Path, gallery: Path | None, launched: float) -> list[Figure]:
    """Open the window as `station` does, on `gallery` or else as the demo, and run the script."""
    from PySide6.QtCore import QTimer

    from station.ui import app

    figures: list[Figure] = []

    class Scripted(app.Window):
        def enter(self, *arguments):
            super().enter(*arguments)
            self.launched, self.steps = launched, script(self)
            QTimer.singleShot(0, self.step)

        def step(self):
            for step in self.steps:
                if not isinstance(step, Figure):
                    QTimer.singleShot(round(1000 * step), self.step)
                    return
                figures.append(step)
            self.close()

    app.Window = Scripted
    app.run(gallery=gallery or Path(), models=models, method=None, demo=gallery is None)
    return figures


def _ready(window) -> Iterator[float]:
    while not (
        window.workspace and window.workspace.pages and window.workspace.session.tasks.is_idle
    ):
        yield 0.01


def _starting(window) -> Iterator[float | Figure]:
    yield Figure("window on screen", time.time() - window.launched, "s", at_most=1.5)
    yield from _ready(window)
    yield Figure("ready, with 91 people", time.time() - window.launched, "s", at_most=3)

    from station.media.replay import Replay

    empty_room = Replay()
    window.workspace.session.feed.use(empty_room.camera, empty_room.microphone)
    yield 3
    start = time.process_time()
    yield 15
    share = 100 * (time.process_time() - start) / 15
    yield Figure("nobody in view, whole process", share, "% core", at_most=15)


def _walk_ups(window) -> Iterator[float | Figure]:
    yield from _ready(window)
    yield 2
    feed, drawn, heard = window.workspace.session.feed, [], []
    feed.ticked.connect(lambda view: drawn.append((time.perf_counter(), view.face is not None)))
    read = feed.capture.microphone.read
    feed.capture.microphone.read = lambda: heard.append(read()) or heard[-1]
    pauses = yield from _pauses(40)
    steps = [b - a for (a, seen), (b, still) in pairwise(drawn) if seen and still]
    yield Figure("preview with a face in view", len(steps) / sum(steps), "frames/s", at_least=30)
    yield Figure("  longest pause of the GUI thread in 40 s", max(pauses), "ms", at_most=50)
    sounds = [sound for sound in heard if len(sound.audio)]
    lost = sounds[-1].time - sounds[0].time - sum(len(s.audio) for s in sounds[:-1]) / 16_000
    yield Figure("  sound lost", abs(round(1000 * lost)), "ms", at_most=0)

    for title in ("Enroll", "People", "History", "Evaluate", "Settings", "Fusion lab"):
        pauses = yield from _pauses(2, lambda title=title: window.workspace.go(title))
        yield Figure(f"  longest pause on first opening {title}", max(pauses), "ms", at_most=50)
    yield from _sliders(window.workspace.pages["Fusion lab"])


def _pauses(seconds: float, first: Callable[[], None] = lambda: None) -> Iterator[float]:
    """Returns how many ms late each of many short waits was."""
    late, end = [], time.perf_counter() + seconds
    while (before := time.perf_counter()) < end:
        if not late:
            first()
        yield 0.004
        late.append(1000 * (time.perf_counter() - before - 0.004))
    return late


def _sliders(page) -> Iterator[float | Figure]:
    from PySide6.QtWidgets import QApplication

    lab = page.bench
    for dial in ("noise", "speech_noise"):
        redraws = []
        for move in range(30):
            lab.tabs.setCurrentIndex(move % 3)
            yield 0.2
            old, start = lab.run, time.perf_counter()
            lab.probe.sliders[dial].slider.setValue(2 + 2 * move)
            while lab.run is old:
                yield 0.001
            QApplication.processEvents()
            redraws.append(1000 * (time.perf_counter() - start))
        yield Figure(f"lab slider ({dial}) to redraw, median", median(redraws), "ms")
        yield Figure("  the same, longest", max(redraws), "ms", at_most=100)


def _visited(window, films: Path) -> Iterator[float | Figure]:
    """Filmed visitors say sentences. The digit model listens to each, and refuses it."""
    import numpy as np

    from station.core.biometrics import Take
    from station.media.replay import Replay

    yield from _ready(window)
    yield Figure("window, 1,000 people, ready", _megabytes(), "MB", at_most=500)
    replay, session = Replay(), window.workspace.session
    session.feed.use(replay.camera, replay.microphone)
    for film in sorted(films.iterdir()):
        frames, audio, times = (
            np.load(film / f"{part}.npy", mmap_mode="r") for part in ("frames", "audio", "times")
        )
        replay.play(Take("", tuple(frames), np.array(audio), times=tuple(times)), tail=2)
        yield replay.seconds_left + 1.5
    del frames
    replay.play(Take(frames=(np.zeros((480, 640, 3), np.uint8),)))
    yield 1
    yield Figure("  just after a walk-up", _megabytes(), "MB")
    yield 7
    attempts = len(session.desk.history.recent(100))
    digits = "with" if session.desk.models.method.digits else "WITHOUT"
    what = f"  at rest after {attempts} walk-ups, {digits} the digit model"
    yield Figure(what, _megabytes(), "MB", at_most=500)


def _megabytes() -> float:
    return psutil.Process().memory_info().rss / 2**20


def _an_hour(window) -> Iterator[float | Figure]:
    yield from _ready(window)
    megabytes = []
    for _ in range(65):
        yield 60
        megabytes.append(_megabytes())
    early, late = median(megabytes[3:8]), median(megabytes[-5:])
    visits = len(window.workspace.session.desk.history.recent(10**6))
    yield Figure("memory after five minutes of the demo", early, "MB")
    yield Figure(
        f"  growth in the next hour ({visits} walk-ups)", 100 * (late / early - 1), "%", at_most=5
    )
