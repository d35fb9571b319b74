"""Cut a stream of audio into utterances as it arrives."""

from dataclasses import dataclass

import numpy as np

from station.core.biometrics import RATE, Array, Audio
from station.voice.spectrum import FRAMES_PER_SECOND, HOP
from station.voice.speech import find_speech

# Lengths are in frames.
PAUSE = 30
"""This much silence ends an utterance. It is a multiple of `STEP`."""
LEAD = 30
"""How much sound before the speech is kept."""
SHORTEST = 15
LONGEST = 8 * FRAMES_PER_SECOND
HISTORY = 12 * FRAMES_PER_SECOND
STEP = 10
"""How often the stream is analyzed."""
CONTEXT = 160
"""How much of the latest sound each analysis takes."""
REVISED = 100
"""How far back an analysis may overrule earlier ones: a new hum can pass for a vowel."""


@dataclass(frozen=True, eq=False)
class Utterance:
    audio: Audio
    """The speech, with a little of what came before and after."""
    start: int
    """Where `audio` begins, in samples since the stream began or was reset."""


class Endpointer:
    """The utterances do not depend on how the stream is cut into chunks. Not thread-safe."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget everything, and count samples from zero again."""
        self._waiting: Audio = np.empty(0, np.float32)
        self._audio: Audio = np.empty(0, np.float32)
        self._speech: Array = np.empty(0, bool)
        self._forgotten = 0  # Frames that have left the history.
        self._open = 0  # The first frame of the history that no utterance has taken.

    @property
    def speaking(self) -> bool:
        return len(self._spoken()) > 0

    def feed(self, audio: Audio) -> Utterance | None:
        """Add a chunk of `audio`, and return the utterance that ended in it, if one did.

        What follows that utterance waits for the next call, which may bring an empty chunk.
        """
        self._waiting = np.concatenate([self._waiting, audio], dtype=np.float32)
        while len(self._waiting) >= (size := self._step() * HOP):
            self._analyze(self._waiting[:size])
            self._waiting = self._waiting[size:]
            if utterance := self._finish():
                return utterance
        return None

    def current(self) -> Utterance | None:
        """The utterance so far."""
        if not len(spoken := self._spoken()):
            return None
        first = max(int(spoken[0]) - LEAD, 0)
        return Utterance(self._audio[first * HOP :].copy(), (self._forgotten + first) * HOP)

    def recent(self, seconds: float) -> tuple[Audio, Array]:
        """The last `seconds` of sound, up to 12, and which of its `HOP`s are speech."""
        count = round(seconds * RATE / HOP)
        fresh = len(self._waiting) // HOP
        speech = np.concatenate([self._speech, np.full(fresh, self._speech[-1:].any())])
        first = max(len(speech) - count, 0)
        unread = max(first - len(self._speech), 0)
        parts = self._audio[first * HOP :], self._waiting[unread * HOP : fresh * HOP]
        return np.concatenate(parts), speech[first:]

    def _spoken(self) -> Array:
        return self._open + np.flatnonzero(self._speech[self._open :])

    def _silence(self) -> int:
        """Frames since the open utterance's last speech, or 0 if there is no such utterance."""
        spoken = self._spoken()
        return len(self._speech) - 1 - int(spoken[-1]) if len(spoken) else 0

    def _step(self) -> int:
        """Frames until the next analysis. In a silence they fall on whole steps of it, so
        that a pause is noticed as soon as it is long enough."""
        return STEP - self._silence() % STEP

    def _analyze(self, audio: Audio) -> None:
        old = max(len(self._speech) - HISTORY, 0)
        self._forgotten += old
        self._open = max(self._open - old, 0)
        self._audio = np.concatenate([self._audio[old * HOP :], audio])
        self._speech = np.r_[self._speech[old:], np.zeros(len(audio) // HOP, bool)]
        # A frame spans two and a half hops, and speaks for the one in its middle.
        found = find_speech(self._audio[-CONTEXT * HOP :])[-REVISED:]
        if len(found):
            self._speech[-len(found) - 1 :] = np.r_[found, found[-1]]

    def _finish(self) -> Utterance | None:
        spoken = self._spoken()
        if not len(spoken) or (self._silence() < PAUSE and len(self._speech) - spoken[0] < LONGEST):
            return None
        utterance = self.current() if len(spoken) >= SHORTEST else None
        self._open = len(self._speech)
        return utterance
