"""A visit's probe, kept up to date while the person speaks, so that deciding costs no network."""

import math
from collections import deque

from station.core.biometrics import Modality
from station.engine.probe import Presentation, Probe
from station.face.sample import FaceSample
from station.live.visit import Visit

POOLED = 3
"""The newest faces are the ones that go with the speech."""
FACE_SECONDS = 0.7
"""Between face embeddings in speech. In silence it is twice as long."""
PAUSE_SECONDS = 0.1
"""A silence this long may be the one that closes the utterance."""
LEAST_SPEECH = 0.6
"""Seconds. Less is not worth comparing."""
SLACK = 0.12
"""Seconds by which the endpointer may revise the speech without a new embedding."""


class Evidence:
    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self.probe = Probe(Presentation(), {})
        self._faces: deque[FaceSample] = deque(maxlen=POOLED)
        self._face_time = -math.inf
        self._voice_mark = (0.0, 0.0)

    def keep_up(self, now: float) -> None:
        visit = self.visit
        if visit.pause >= PAUSE_SECONDS and visit.seconds >= LEAST_SPEECH:
            self.add_voice()
        elif now - self._face_time >= FACE_SECONDS * (1 if visit.speaking else 2):
            self._add_face(now)

    def add_voice(self) -> None:
        """All the speech so far, unless the probe has it already."""
        mark = (self.visit.seconds, max(self.visit.last_word - self.visit.start, 0))
        if math.dist(mark, self._voice_mark) > SLACK:
            self._voice_mark = mark
            self.probe = self.probe.only(Modality.FACE) | self._extract(self.visit.voice())

    def _add_face(self, now: float) -> None:
        if self.visit.faces:
            self._faces.append(max(reversed(self.visit.faces), key=lambda s: s.quality.value))
            self.visit.faces.clear()
            self._face_time = now
            best = sorted(self._faces, key=lambda sample: -sample.quality.value)
            faces = Presentation(
                samples={Modality.FACE: tuple(best)}, finder=self.visit.method.finder
            )
            self.probe |= self._extract(faces)

    def _extract(self, presentation: Presentation) -> Probe:
        return self.visit.method.extract(presentation)
