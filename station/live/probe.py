"""A visit's probe, kept up to date while the person speaks, so that little is left to compute."""

import math
from collections import deque

from station.core.biometrics import Audio, Modality
from station.engine.probe import Presentation, Probe
from station.face.sample import FaceSample
from station.live.visit import Visit, voice_in

POOLED = 3
"""So many of the newest face samples make the probe. They are the ones that go with the speech."""
FACE_SECONDS = 0.7
"""The time between face embeddings during speech. In silence it is twice as long."""
SLACK = 0.12
"""Seconds by which the endpointer may revise the speech without a new embedding."""


class RunningProbe:
    """The features of the followed face and of the speech in `visit`, as far as it has come."""

    def __init__(self, visit: Visit) -> None:
        self.probe = Probe(Presentation(), {})
        self._visit = visit
        self._track = visit.followed
        self._faces: deque[FaceSample] = deque(maxlen=POOLED)
        self._face_time = -math.inf
        self._voice_mark = (0.0, 0.0)

    def update_face(self, now: float) -> None:
        """Add the best of the new face samples, if one is due at the time `now`."""
        visit = self._visit
        self.follow()
        if visit.faces and now - self._face_time >= FACE_SECONDS * (1 if visit.speaking else 2):
            self._face_time = now
            self._add_faces(1)

    def follow(self) -> None:
        """If the visit follows another face by now, put that face in place of the old one."""
        if self._track != self._visit.followed:
            self._track = self._visit.followed
            self._faces.clear()
            self.probe = self.probe.only(Modality.VOICE)
            if self._visit.faces:
                self._add_faces(POOLED)

    def update_voice(self) -> None:
        """Take the voice from all the speech so far, unless the probe has that already."""
        visit = self._visit
        mark = (visit.seconds, max(visit.last_word - visit.start, 0))
        if math.dist(mark, self._voice_mark) > SLACK:
            self._voice_mark = mark
            self.set_voice(visit.audio())

    def set_voice(self, audio: Audio) -> None:
        """Take the voice from `audio` and nothing else."""
        method = self._visit.method
        self.probe = self.probe.only(Modality.FACE) | method.extract(voice_in(audio, method))

    def _add_faces(self, count: int) -> None:
        visit = self._visit
        self._faces.extend(sorted(visit.faces, key=lambda sample: sample.quality.value)[-count:])
        visit.faces.clear()
        best = sorted(self._faces, key=lambda sample: -sample.quality.value)
        faces = Presentation(samples={Modality.FACE: tuple(best)}, finder=visit.method.finder)
        self.probe |= visit.method.extract(faces)
