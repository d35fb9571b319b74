"""What a walk-up and a guided enrollment share: a clock, the devices' health, and one visit."""

import math
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.engine.liveness import Delay
from station.live.audio import AudioObservation
from station.live.video import VideoObservation
from station.live.visit import Visit

Observation = VideoObservation | AudioObservation

FACE_AND_VOICE = frozenset({Modality.FACE, Modality.VOICE})
UNSEEN_SECONDS = 1.0
"""With no frame for this long, nobody can say who is speaking."""
PATIENCE_SECONDS = 8.0
"""A prompt that gets no response for this long has gone unanswered."""


class Activity(ABC):
    """A state machine that observations drive. Their times are its only clock.

    Args:
        modalities: Only the devices of these need be on.
    """

    def __init__(self, modalities: frozenset[Modality] = FACE_AND_VOICE) -> None:
        self.modalities = modalities
        self.lag = 0.0
        """Seconds of observations that wait behind the present one. Its feeder sets this."""
        self._now = -math.inf
        self._seen: VideoObservation | None = None
        self._microphone_problem: Reason | None = None
        self._last_sound = -math.inf
        self._delay: Delay | None = None
        self._visit: Visit | None = None
        self._last_left = -math.inf
        self._lock = threading.Lock()
        self._requests: deque[Callable[[], None]] = deque()

    @property
    def followed(self) -> int | None:
        """The track of the visitor's face."""
        visit = self._visit
        return visit.followed if visit else None

    @property
    @abstractmethod
    def digits(self) -> str:
        """The digits on show, which the visitor is to say now. Otherwise empty."""

    def observe(self, observation: Observation) -> None:
        """Take the next observation, and bring the state up to date."""
        with self._lock:
            if observation.time - self._now > UNSEEN_SECONDS:
                self._leave()  # Observations were missed, so the visitor may have changed.
            self._now = max(self._now, observation.time)
            if isinstance(observation, VideoObservation):
                self._see(observation)
            else:
                self._hear(observation)
            self._step()
        self._serve()

    @abstractmethod
    def _step(self) -> None:
        """Act on what has been observed so far, and publish the state."""

    @abstractmethod
    def _interrupted(self, visit: Visit) -> None:
        """Called when the visitor has left, or the camera has failed."""

    def _is_present(self, seen: VideoObservation) -> bool:
        return seen.visitor is not None

    def _continues(self, visit: Visit, seen: VideoObservation) -> bool:
        """Whether the followed face is still there, and no newcomer has stepped in front."""
        is_there = any(face.track == visit.followed for face in seen.tracking.faces)
        return is_there and (seen.tracking.track == visit.followed or seen.visitor == visit.visitor)

    @property
    def _camera_problem(self) -> Reason | None:
        return _failure(self._seen.problem) if self._seen else None

    @property
    def _in_view(self) -> bool:
        seen = self._seen
        if seen is None or self._now - seen.time >= UNSEEN_SECONDS:
            return False
        return any(face.face and face.track == self.followed for face in seen.tracking.faces)

    def _lip_failure(self, code: Code = Code.NOT_SPEAKING) -> Reason:
        """The reason for a failed lip check. A slow camera is the likelier cause, if it is slow."""
        return Reason(Code.LOW_FRAME_RATE if self._seen and self._seen.is_slow else code)

    def _is_muted(self, visit: Visit) -> bool:
        """Whether the microphone has given only zeros since the prompt went up."""
        return self._last_sound < visit.start

    def _see(self, seen: VideoObservation) -> None:
        self._seen = seen
        if self._visit and not self._continues(self._visit, seen):
            self._leave()
        if self._visit is None and self._is_present(seen):
            self._visit = Visit(seen, start=self._now, not_before=self._last_left)
        if self._visit:
            self._visit.see(seen)

    def _hear(self, heard: AudioObservation) -> None:
        self._microphone_problem, self._delay = _failure(heard.problem), heard.delay
        if not heard.is_silent:
            self._last_sound = heard.time
        if self._visit and not heard.problem:
            self._visit.hear(heard.speech)

    def _leave(self) -> None:
        if visit := self._visit:
            self._visit, self._last_left = None, self._now
            self._interrupted(visit)

    def _start_over(self) -> None:
        """Begin a new try by whoever is there, with new digits and nothing of the last try."""
        if self._visit and self._seen:
            followed = self._visit.followed
            self._visit = Visit(self._seen, start=self._now, not_before=self._last_left)
            self._visit.followed = followed

    def _request(self, action: Callable[[], None]) -> None:
        """Act now, or as soon as the observation in hand is done: the window must never wait."""
        self._requests.append(action)
        self._serve()

    def _serve(self) -> None:
        while self._requests and self._lock.acquire(blocking=False):
            try:
                if self._requests:
                    self._requests.popleft()()
            finally:
                self._lock.release()


def _failure(problem: str) -> Reason | None:
    return Reason.of(Code.DEVICE_FAILED, message=problem) if problem else None
