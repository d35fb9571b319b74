"""What the window draws of the devices, and the one hint that goes with it."""

from dataclasses import dataclass, field

import numpy as np

from station.core.biometrics import RATE, Array, Audio, Image
from station.face.geometry import Face
from station.live.guidance import Message
from station.voice.spectrum import FRAMES_PER_SECOND

SECONDS = 4
"""How much sound is shown."""
FRAMES = SECONDS * FRAMES_PER_SECOND
COEFFICIENTS = 13
SILENCE = -90.0
"""The lowest level, in dBFS."""
STEADY_SECONDS = 0.7


@dataclass(frozen=True, eq=False)
class LiveView:
    """The newest picture and the last few seconds of sound."""

    frame: Image | None = None
    face: Face | None = None
    others: tuple[Face, ...] = ()
    hint: Message | None = None
    waveform: Audio = field(default_factory=lambda: np.zeros(SECONDS * RATE, np.float32))
    """Always `SECONDS` long, the newest last."""
    speech: Array = field(default_factory=lambda: np.zeros(FRAMES, bool))
    """(400,): one for each 10 ms of `waveform`."""
    mfcc: Array = field(default_factory=lambda: np.zeros((FRAMES, COEFFICIENTS), np.float32))
    """(400, 13) for the same span. Rows from before the microphone was heard are zero."""
    level: float = SILENCE
    """In dBFS."""
    camera_problem: str = ""
    microphone_problem: str = ""


class SteadyHint:
    """Keeps a hint on show until another has held for a while, so that each can be read."""

    def __init__(self) -> None:
        self._shown: Message | None = None
        self._wanted: Message | None = None
        self._since = 0.0

    def update(self, wanted: Message | None, time: float) -> Message | None:
        """The hint to show at `time`, given the one that is `wanted` then."""
        if wanted != self._wanted:
            self._wanted, self._since = wanted, time
        if time - self._since >= STEADY_SECONDS:
            self._shown = wanted
        return self._shown
