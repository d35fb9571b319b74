"""Records the README's animation: the real window, playing the demo's generated people.

    python assets/record_demo.py [MODELS]

MODELS is the folder of the downloaded models, if it is not the usual one. The window is never put
on the screen. The demo is played slowly, so that even a busy computer drops no frame.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from unittest import mock

from PIL import Image
from PySide6.QtWidgets import QApplication

from station.core.folders import models_folder
from station.media.replay import Replay
from station.ui.session.launch import Launch, Mode
from station.ui.shell.window import Window
from station.ui.theme.current import theme

TARGET = Path(__file__).with_name("demo.webp")
SIZE = (1280, 760)
FRAME_SECONDS = 0.125
SPEED = 0.3
VISITORS = 3
"""The demo's first: someone who is enrolled, a recording of another, and a stranger."""
PATIENCE_SECONDS = 300


def wait(until: Callable[[], object]) -> None:
    """Keep the window working. Unlike Qt's own waits, this lets the other threads run too."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not until():
        if time.monotonic() > deadline:
            sys.exit("The demo did not play.")
        QApplication.processEvents()
        time.sleep(0.005)


def record(window: Window) -> list[tuple[float, Image.Image]]:
    """Pictures of `window` with their times, from its first visitor to the last of `VISITORS`."""
    wait(lambda: window.workspace)
    assert window.workspace is not None
    source = window.workspace.session.feed.source
    theme().choose("light")
    wait(lambda: source.caption)
    frames: list[tuple[float, Image.Image]] = []
    captions = set()

    def is_over() -> bool:
        captions.add(source.caption)
        now = SPEED * time.monotonic()
        if not frames or now - frames[-1][0] >= FRAME_SECONDS:
            shot = window.grab().toImage()
            picture = Image.frombytes("RGB", SIZE, bytes(shot.constBits()), "raw", "BGRX")
            frames.append((now, picture))
        return len(captions) > VISITORS

    wait(is_over)
    return frames


def main() -> None:
    models = Path(sys.argv[1]) if sys.argv[1:] else models_folder()
    slowly = mock.patch("station.ui.session.opening.Replay", partial(Replay, SPEED))
    with tempfile.TemporaryDirectory() as home, slowly:
        os.environ["STATION_HOME"] = home  # So that nobody's own settings show.
        _app = QApplication(["station", "-platform", "offscreen"])
        window = Window(Launch(Path(home), models))
        window.resize(*SIZE)
        window.show()
        window.enter(Mode.DEMO)
        try:
            times, pictures = zip(*record(window), strict=True)
        finally:
            window.shut_down()
    durations = [round(1000 * (later - now)) for now, later in pairwise(times)]
    pictures[0].save(
        TARGET, save_all=True, append_images=pictures[1:-1], duration=durations, quality=70, kmax=0
    )
    print(f"{TARGET}: {sum(durations) / 1000:.0f} s, {TARGET.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
