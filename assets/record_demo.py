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
from itertools import count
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
SIZE = (1366, 800)
FRAME_SECONDS = 0.125
SPEED = 0.3
VISITORS = (1, 3)
"""Which of the demo's are shown: someone who is enrolled, and a stranger."""
SETTLING_FRAMES = 5
"""The first are left out, since the page is still being drawn."""
PATIENCE_SECONDS = 300


def wait(until: Callable[[], object]) -> None:
    """Keep the window working. Unlike Qt's own waits, this lets the other threads run too."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not until():
        if time.monotonic() > deadline:
            sys.exit("The demo did not play.")
        QApplication.processEvents()
        time.sleep(0.005)


def record(window: Window) -> list[Image.Image]:
    """A picture of `window` for each `FRAME_SECONDS` of the demo that `VISITORS` are there."""
    wait(lambda: window.workspace)
    assert window.workspace is not None
    source = window.workspace.session.feed.source
    theme().choose("light")
    wait(lambda: source.caption)
    pictures, captions, began = [], {source.caption}, time.monotonic()
    for frame in count():
        due = began + frame * FRAME_SECONDS / SPEED
        wait(lambda due=due: time.monotonic() >= due)
        captions.add(source.caption)
        if len(captions) > max(VISITORS):
            break
        if len(captions) in VISITORS and frame >= SETTLING_FRAMES:
            shot = window.grab().toImage()
            pictures.append(Image.frombytes("RGB", SIZE, bytes(shot.constBits()), "raw", "BGRX"))
    return pictures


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
            pictures = record(window)
        finally:
            window.shut_down()
    first, *rest = pictures
    first.save(
        TARGET, save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, quality=65, kmax=0
    )
    print(f"{TARGET}: {len(pictures) * FRAME_SECONDS:.0f} s, {TARGET.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
