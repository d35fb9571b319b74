"""The short tunes that tell a visitor the outcome.

Each note is one pure tone that only fades, above the band in which `voice.speech` looks for a
voice's harmonics. So the station need not stop listening while a chime plays.
"""

from enum import Enum

import numpy as np

from station.core.biometrics import RATE, Audio

_STEP_SECONDS, _RING_SECONDS = 0.15, 0.17
"""The notes hardly overlap: an overdriven microphone would make a low tone of two at once."""
_LEVEL = 0.15
_C, _E, _G = 2093.0, 2637.0, 3136.0


class Chime(Enum):
    """The value is its notes in hertz. Good news rises."""

    MATCH = (_C, _G)
    UNKNOWN = (_E, _C)
    RETRY = (_E, _E)
    ENROLLED = (_C, _E, _G)
    ERASED = (_G, _E, _C)

    def audio(self) -> Audio:
        """Less than half a second of sound."""
        times = np.arange(round(_RING_SECONDS * RATE)) / RATE
        # A note that began or ended at once would click, and a click has every frequency.
        envelope = np.sin(np.minimum(times / 0.01, 1) * np.pi / 2) ** 2
        envelope *= (1 - times / _RING_SECONDS) ** 2
        step = round(_STEP_SECONDS * RATE)
        sound = np.zeros(step * (len(self.value) - 1) + len(times), np.float32)
        for place, hertz in enumerate(self.value):
            sound[place * step :][: len(times)] += envelope * np.sin(2 * np.pi * hertz * times)
        return sound * np.float32(_LEVEL)
