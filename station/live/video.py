"""From camera frames to observations: whose faces are in view, and what their mouths do."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from station.core.reasons import Flaw
from station.engine.method import Method
from station.face.sample import FaceSample, cut_out
from station.face.tracker import Tracker, Tracking
from station.live.guidance import Cue, Message, advise
from station.media.devices import Frame

SMALLEST_FACE = 0.14
"""A face lower than this share of the frame's shorter side belongs to a passer-by."""
LOWEST_FRAME_RATE = 9
"""Below this, syllables fall between frames. A camera slows down like this in dim light."""


@dataclass(frozen=True, eq=False)
class VideoObservation:
    """What was found in one frame. It does not hold the frame."""

    time: float
    method: Method
    """The method whose finder found the faces. Only its recognizers can use `samples`."""
    tracking: Tracking = field(default_factory=Tracking)
    visitor: int | None = None
    """The track of the most prominent face, once that has come near enough."""
    samples: Mapping[int, FaceSample] = field(default_factory=dict)
    """By track. They are cut only a few times a second."""
    hint: Message | None = None
    is_slow: bool = False
    """Whether the camera gives fewer than `LOWEST_FRAME_RATE` frames a second."""
    problem: str = ""
    """What is wrong with the camera."""


class VideoAnalyzer:
    """Follows faces through one camera's frames with `method`'s finder. Not thread-safe."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self._tracker = Tracker(method.finder)
        self._visitor: int | None = None
        self._flaw: Flaw | None = None
        self._times: deque[float] = deque(maxlen=9)

    def analyze(self, frame: Frame) -> VideoObservation:
        """Take the next frame. Frames must come in order of time."""
        tracking = self._tracker.update(frame.image, frame.time)
        samples = {f.track: cut_out(frame.image, f.found) for f in tracking.faces if f.found}
        if tracking.track is not None and tracking.track in samples:
            self._flaw = samples[tracking.track].quality.flaw
        face = tracking.face
        if face and face.box[3] >= SMALLEST_FACE * min(frame.image.shape[:2]):
            self._visitor = tracking.track
        elif self._visitor != tracking.track:
            self._visitor = None
        self._times.append(frame.time)
        hint = self._hint(tracking)
        return VideoObservation(
            frame.time, self.method, tracking, self._visitor, samples, hint, self._is_slow
        )

    @property
    def _is_slow(self) -> bool:
        # The shortest gap is the camera's own. Longer ones are frames that a busy computer missed.
        gaps = np.diff(self._times)
        return len(self._times) == self._times.maxlen and bool(gaps.min() > 1 / LOWEST_FRAME_RATE)

    def _hint(self, tracking: Tracking) -> Message | None:
        if tracking.track is None:
            return None
        if self._visitor is None:
            return advise(Flaw.SMALL)
        if self._is_slow:
            return advise(Flaw.DIM)
        return advise(self._flaw) if tracking.clear else Message(Cue.ONE_AT_A_TIME)
