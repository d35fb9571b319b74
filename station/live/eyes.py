"""From camera frames to sights: who is at the desk, and what their mouth does."""

from dataclasses import dataclass, field

from station.core import wording
from station.engine.method import Method
from station.face.sample import FaceSample, cut_out
from station.face.tracker import Tracker, Tracking
from station.media.devices import Frame

NEAREST_PASSER_BY = 0.14
"""A face lower than this share of the frame's shorter side has not come to the desk."""


@dataclass(frozen=True, eq=False)
class Sight:
    """One frame, without its pixels."""

    time: float
    method: Method
    """The one whose finder saw it, and whose recognizers can therefore read `sample`."""
    tracking: Tracking = field(default_factory=Tracking)
    visitor: int | None = None
    """The track, once its face has come near enough."""
    sample: FaceSample | None = None
    """Only a few times a second."""
    advice: str = ""
    problem: str = ""
    """The camera's."""


class Eyes:
    """Not thread-safe."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self._tracker = Tracker(method.finder)
        self._visitor: int | None = None
        self._advice = ""

    def look(self, frame: Frame) -> Sight:
        tracking = self._tracker.update(frame.image, frame.time)
        sample = cut_out(frame.image, tracking.found) if tracking.found else None
        if sample:
            self._advice = wording.advice(sample.quality.flaw)
        face = tracking.face
        if face and face.box[3] >= NEAREST_PASSER_BY * min(frame.image.shape[:2]):
            self._visitor = tracking.track
        elif self._visitor != tracking.track:
            self._visitor = None
        if tracking.track is None:
            advice = ""
        elif self._visitor is None:
            advice = "Move closer"
        else:
            advice = self._advice if tracking.clear else "One person at a time, please"
        return Sight(frame.time, self.method, tracking, self._visitor, sample, advice)
