"""All that is seen and heard of one person in one try. Dropping it drops every trace of them."""

import math
import secrets
from collections import deque

import numpy as np

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.engine.liveness import mouth_moves, mouth_speaks
from station.engine.probe import Presentation
from station.errors import AcquisitionError
from station.face.motion import Lips
from station.face.sample import FaceSample
from station.live.ears import Speech
from station.live.eyes import Sight
from station.voice.sample import acquire_voice
from station.voice.spectrum import FRAMES_PER_SECOND, HOP

MOST_FACES = 12
MOST_LIPS = 600
KEPT_SECONDS = 10.0
"""Of someone who talks on and on, older utterances are forgotten."""
STALE_SECONDS = 3.0
"""A word, a cough or a twitch that nothing follows for this long is forgotten."""


class Visit:
    def __init__(self, sight: Sight, *, start: float, not_before: float = -math.inf) -> None:
        """An utterance that was under way at `not_before` is somebody else's, to its end."""
        self.method = sight.method
        self.visitor = sight.visitor
        self.start = start
        self.seen = -math.inf
        """When the face was last in view."""
        self.digits = "".join(map(str, secrets.SystemRandom().sample(range(10), 4)))
        self.faces: deque[FaceSample] = deque(maxlen=MOST_FACES)
        self.crowded = False
        """Whether, at the last search, another face was about as prominent."""
        self._not_before = not_before
        self._lips: deque[Lips] = deque(maxlen=MOST_LIPS)
        self._said: list[Speech] = []

    def see(self, sight: Sight) -> None:
        if sight.tracking.face:
            self.seen = sight.time
        if sight.sample:
            self.faces.append(sight.sample)
            self.crowded = not sight.tracking.clear
        if sight.tracking.lips:
            self._lips.append(sight.tracking.lips)

    def hear(self, speech: Speech | None) -> None:
        """Each hearing replaces the utterance under way, which may prove to have been none."""
        said = [earlier for earlier in self._said if earlier.ended]
        if speech and speech.times[0] > self._not_before:
            if said and speech.times[0] - said[-1].times[-1] > STALE_SECONDS:
                said = []
            said = [earlier for earlier in said if speech.start - earlier.end < KEPT_SECONDS]
            if own := speech.since(said[-1].end if said else self.start):
                said.append(own)
        self._said = said

    def forget_speech(self) -> None:
        self._said = []

    @property
    def seconds(self) -> float:
        """Of speech."""
        return sum(len(speech.times) for speech in self._said) / FRAMES_PER_SECOND

    @property
    def speaking(self) -> bool:
        return bool(self._said) and not self._said[-1].ended

    @property
    def has_paused(self) -> bool:
        """Between words, for long enough to end an utterance."""
        return len(self._said) > 1

    @property
    def last_word(self) -> float:
        return float(self._said[-1].times[-1]) if self._said else -math.inf

    @property
    def pause(self) -> float:
        """The silence that the endpointer has seen since the last word."""
        return self._said[-1].end - self.last_word if self._said else 0.0

    def voice(self) -> Presentation:
        try:
            if not self._said:
                raise AcquisitionError(Reason(Code.NO_SPEECH))
            sample = acquire_voice(np.concatenate([speech.audio for speech in self._said]))
        except AcquisitionError as error:
            return Presentation(problems={Modality.VOICE: error.reason})
        return Presentation(samples={Modality.VOICE: (sample,)})

    def mouth_moves(self) -> bool:
        return mouth_moves([step for step in self._lips if step.time > self.seen - STALE_SECONDS])

    def mouth_was_still(self) -> bool:
        """All through the speech, which was therefore somebody else's."""
        during = [step for step in self._lips if step.time >= self._said[0].start]
        return not mouth_moves(during, movements=1)

    def mouth_speaks(self) -> bool:
        if not self._said:
            return False
        start = self._said[0].start
        firsts = [round((speech.start - start) * FRAMES_PER_SECOND) for speech in self._said]
        spoken = np.zeros(firsts[-1] + len(self._said[-1].spoken) + 1, bool)
        audio = np.zeros(len(spoken) * HOP, np.float32)
        for first, speech in zip(firsts, self._said, strict=True):
            spoken[first : first + len(speech.spoken)] = speech.spoken
            audio[first * HOP : first * HOP + len(speech.audio)] = speech.audio
        return mouth_speaks(self._lips, audio, spoken, start=start)
