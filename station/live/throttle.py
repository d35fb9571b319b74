"""Slows down someone who fails again and again, and nobody else.

Failures are counted by face, so stepping out of view does not shake them off, and the next visitor
does not inherit them. The faces are held only in memory, and only for a few minutes.
"""

import math
from collections.abc import Sequence

from station.core.biometrics import Modality, Sample
from station.engine.identity import evidence_for
from station.engine.method import Method
from station.engine.probe import Probe
from station.engine.watchlist import Watchlist, stand_in

FREE_FAILURES = 2
FIRST_WAIT, LONGEST_WAIT = 10.0, 60.0
"""Seconds. The wait doubles with each failure beyond the free ones."""
MEMORY_SECONDS = 300.0
"""A face is forgotten this long after its last failure."""
MOST_FACES = 20
SAME_FACE = 3.0
"""The evidence that a face needs to be counted as one that has failed before."""


class _Record:
    """The failures of the face in `samples`, which `method` found."""

    def __init__(self, method: Method, samples: Sequence[Sample]) -> None:
        self.method = method
        self.failures = 0.0
        self.time = self.free_at = -math.inf
        self._samples = samples
        self._face: Watchlist | None = None

    def face(self) -> Watchlist:
        """Made on first use, since a template takes many times as long as a decision."""
        if self._face is None:
            self._face, self._samples = Watchlist.of(self.method, {stand_in(0): self._samples}), ()
        return self._face


class Throttle:
    """Counts recent failures by face. Not thread-safe."""

    def __init__(self) -> None:
        self._records: list[_Record] = []

    def free_at(self, method: Method, probe: Probe) -> float:
        """The time from which the face in `probe`, which `method` made, may try again."""
        record = self._find(method, probe)
        return record.free_at if record else -math.inf

    def fail(self, method: Method, probe: Probe, now: float, *, weight: float = 1.0) -> float:
        """Count `weight` failures for the face in `probe`. Returns when it may try again."""
        if not (faces := probe.presentation.samples.get(Modality.FACE)):
            return -math.inf
        if (record := self._find(method, probe)) is None:
            record = _Record(method, faces)
        others = [other for other in self._records if other is not record]
        self._records = [*others, record][-MOST_FACES:]
        record.failures, record.time = record.failures + weight, now
        if (doublings := math.floor(record.failures) - FREE_FAILURES - 1) >= 0:
            record.free_at = now + min(FIRST_WAIT * 2 ** min(doublings, 10), LONGEST_WAIT)
        return record.free_at

    def forgive(self, method: Method, probe: Probe) -> None:
        """Forget the failures of the face in `probe`, which has been matched."""
        if record := self._find(method, probe):
            self._records.remove(record)

    def keep_up(self, now: float) -> None:
        """Forget each face whose last failure was long before `now`, and prepare any new one.

        Called at every step, it makes the template while the refusal is on show, and nobody waits.
        """
        self._records = [r for r in self._records if now - r.time < MEMORY_SECONDS]
        for record in self._records:
            record.face()

    def _find(self, method: Method, probe: Probe) -> _Record | None:
        if Modality.FACE not in probe.features:
            return None
        face = probe.only(Modality.FACE)
        evidence = {
            record: evidence_for(method, record.face().compare(face)).get(Modality.FACE, 0.0)
            for record in self._records
            if record.method is method
        }
        best = max(evidence, key=evidence.__getitem__, default=None)
        return best if best and evidence[best] >= SAME_FACE else None
