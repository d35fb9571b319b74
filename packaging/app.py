"""Where the standalone app starts."""

import ctypes.util
import os
import sys
from pathlib import Path

from station.cli import main

PORTAUDIO = Path(sys._MEIPASS, "libportaudio.so.2")

if PORTAUDIO.exists():
    # On Linux, sounddevice asks the system's list of libraries, which lacks the app's own copy.
    find = ctypes.util.find_library
    ctypes.util.find_library = lambda name: str(PORTAUDIO) if name == "portaudio" else find(name)
if sys.stderr is None:
    # Without a console, Windows gives a program no streams, and libraries expect some.
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115

main()
