"""What a walk-up and a guided enrollment share: a clock, the devices' health, and one visitor."""

import math
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable

from station.core.biometrics import Modality
from station.live.ears import Hearing
from station.live.eyes import Sight
from station.live.visit import Visit

FACE_AND_VOICE = frozenset({Modality.FACE, Modality.VOICE})
UNSEEN_SECONDS = 1.0
"""With no frame for this long, nobody can say who is speaking."""


class Activity(ABC):
    """A state machine whose only clock is the time of its observations."""

    def __init__(self, modalities: frozenset[Modality] = FACE_AND_VOICE) -> None:
        self.modalities = modalities
        """Only their devices need be on."""
        self._now = -math.inf
        self._sight: Sight | None = None
        self._microphone_problem = ""
        self._visit: Visit | None = None
        self._last_left = -math.inf
        self._lock = threading.Lock()
        self._requests: deque[Callable[[], None]] = deque()

    def observe(self, observation: Sight | Hearing) -> None:
        with self._lock:
            if observation.time - self._now > UNSEEN_SECONDS:
                self._leave()  # It was set aside, and has missed whatever happened meanwhile.
            self._now = max(self._now, observation.time)
            if isinstance(observation, Sight):
                self._see(observation)
            else:
                self._microphone_problem = observation.problem
                if self._visit and not observation.problem:
                    self._visit.hear(observation.speech)
            self._step()
        self._serve()

    @abstractmethod
    def _step(self) -> None:
        """Act on what has been observed so far, and publish the state."""

    @abstractmethod
    def _interrupted(self, visit: Visit) -> None:
        """The visitor has gone, or the camera has."""

    def _is_present(self, sight: Sight) -> bool:
        return sight.visitor is not None

    @property
    def _camera_problem(self) -> str:
        return self._sight.problem if self._sight else ""

    @property
    def _in_view(self) -> bool:
        sight = self._sight
        return bool(sight and sight.tracking.face and self._now - sight.time < UNSEEN_SECONDS)

    def _see(self, sight: Sight) -> None:
        self._sight = sight
        if self._visit and not self._continues(self._visit, sight):
            self._leave()
        if self._visit is None and self._is_present(sight):
            self._visit = Visit(sight, start=self._now, not_before=self._last_left)
        if self._visit:
            self._visit.see(sight)

    def _continues(self, visit: Visit, sight: Sight) -> bool:
        return sight.visitor == visit.visitor

    def _leave(self) -> None:
        if visit := self._visit:
            self._visit, self._last_left = None, self._now
            self._interrupted(visit)

    def _start_over(self) -> None:
        """A new try by whoever is there, with nothing of the last."""
        if self._visit and self._sight:
            self._visit = Visit(self._sight, start=self._now, not_before=self._last_left)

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
