"""The outcome of one identification or verification, with all that the window draws of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from station.core import wording
from station.core.biometrics import Array, Modality, Quality
from station.core.reasons import Reason
from station.engine.comparison import Comparison, Reading
from station.engine.method import Method
from station.engine.probe import Presentation
from station.fusion.boundary import Boundary
from station.fusion.confidence import confidence, posterior
from station.fusion.ranks import Ballot, Rule, fill_absent, fuse, rank
from station.gallery.records import Person


class Decision(StrEnum):
    """Named; nobody enrolled; two people's traits at once; or nothing that can be judged."""

    MATCH = "match"
    UNKNOWN = "unknown"
    CONFLICT = "conflict"
    RETRY = "retry"


@dataclass(frozen=True)
class Standing:
    """A candidate in one modality."""

    rank: int
    score: float


@dataclass(frozen=True, eq=False)
class Candidate:
    """An enrolled person, as one probe ranks them."""

    person: Person
    row: int
    """Where this person is in the `Ranking`'s arrays."""
    score: float
    """The SVM's score: higher is better, and comparable across probes."""
    fused_rank: float | None
    """R under a rank rule (lower is better); None in the SVM's own order."""
    tied: bool
    """Whether the order could not tell this candidate from another."""
    point: Array
    """(3,) on the SVM map, NaN for an absent modality."""
    modalities: Mapping[Modality, Standing]
    """Only those that both the probe and this person have."""

    def to_dict(self) -> dict[str, Any]:
        """As it stands among a result's `candidates` in JSON."""
        return {
            "subject": self.person.name,
            "subject_id": self.person.id,
            "score": round(self.score, 4),
            "tied": self.tied,
            "modalities": {
                modality.value: {"rank": standing.rank, "score": round(standing.score, 4)}
                for modality, standing in self.modalities.items()
            },
        }


@dataclass(frozen=True)
class Confidence:
    """How sure one modality is of the first candidate."""

    probability: float
    """That the probe is the leading candidate, on this modality's evidence alone."""
    margin: float | None
    """Alam's C. It is undefined for a gallery of one, and can be high for a stranger."""
    quality: Quality


@dataclass(frozen=True, eq=False)
class Ranking:
    """Everyone's standing for one probe. Any rule can order it without comparing again."""

    method: Method
    comparison: Comparison
    readings: Mapping[Modality, Reading]
    boundary: Boundary

    @property
    def people(self) -> Sequence[Person]:
        return self.comparison.people

    @cached_property
    def compared(self) -> Array:
        """(people,) bool: who has any of the probe's modalities. The others come last."""
        absent = np.isnan([reading.scores for reading in self.readings.values()])
        return np.asarray(~absent.all(axis=0))

    @cached_property
    def points(self) -> Array:
        """(people, 3) on the SVM map."""
        absent = np.full(len(self.people), np.nan, np.float32)
        axes = [self.readings[m].coordinates if m in self.readings else absent for m in Modality]
        return np.array(axes).T

    @cached_property
    def scores(self) -> Array:
        """(people,) from the SVM."""
        return self.boundary.score(self.points)

    @cached_property
    def margins(self) -> dict[Modality, float | None]:
        """Alam's C for each modality."""
        weights = self.method.fusion.rank_weights
        return {
            m: confidence(r.scores, is_distance=r.is_distance, widest=weights[m].widest_margin)
            for m, r in self.readings.items()
        }

    @cached_property
    def ballot(self) -> Ballot:
        """What the rank rules vote on, with a row for each of `readings`."""
        ranks = [rank(r.scores, is_distance=r.is_distance) for r in self.readings.values()]
        weights = [self.method.fusion.rank_weights[m] for m in self.readings]
        offered = self.comparison.presentation.qualities
        enrolled = dict(zip(Modality, self.comparison.enrolled_quality.T, strict=True))
        return Ballot(
            ranks=fill_absent(np.array(ranks)),
            confidence=np.array([margin or 0.0 for margin in self.margins.values()]),
            # A person without a modality has no template to be worse than the probe.
            quality=np.array(
                [
                    np.minimum(offered[m].value, np.where(np.isnan(r.scores), 1, enrolled[m]))
                    for m, r in self.readings.items()
                ]
            ),
            accuracy=np.array([weight.accuracy for weight in weights]),
            logistic=np.array([weight.logistic for weight in weights]),
        )

    def candidates(self, rule: Rule | None, *, count: int = 10) -> tuple[Candidate, ...]:
        """The best `count` under a rank rule, or by the SVM's score, which also settles ties."""
        if not self.readings or not self.people:
            return ()
        fused = -self.scores if rule is None else fuse(rule, self.ballot)
        costs = np.where(self.compared, fused, np.inf)
        last = min(count, len(costs)) - 1
        near = np.flatnonzero(costs <= np.partition(costs, last)[last])
        rows = near[np.lexsort((-self.scores[near], costs[near]))][:count]
        return tuple(
            Candidate(
                person=self.people[row],
                row=int(row),
                score=float(self.scores[row]),
                fused_rank=None if rule is None else float(fused[row]),
                tied=bool(np.count_nonzero(costs[near] == costs[row]) > 1),
                point=self.points[row],
                modalities={
                    modality: _standing(reading, row)
                    for modality, reading in self.readings.items()
                    if not np.isnan(reading.scores[row])
                },
            )
            for row in rows
        )

    def confidence_in(self, candidate: Candidate) -> dict[Modality, Confidence]:
        qualities = self.comparison.presentation.qualities
        return {
            m: Confidence(
                posterior(self.readings[m].evidence, candidate.row), self.margins[m], qualities[m]
            )
            for m in candidate.modalities
        }


@dataclass(frozen=True, eq=False)
class Result:
    """The answer to one probe."""

    decision: Decision
    reason: Reason | None
    """A plain match needs none."""
    candidates: tuple[Candidate, ...]
    """Best first in the method's own order, whatever the decision."""
    confidence: Mapping[Modality, Confidence]
    """Of the leading candidate. An absent modality is not here."""
    ranking: Ranking
    attempt_id: int | None = None
    """Its place in the history, once it has been recorded there."""

    @property
    def subject(self) -> Person | None:
        """The person who was named. None unless the decision is a match."""
        return self.candidates[0].person if self.decision is Decision.MATCH else None

    @property
    def presentation(self) -> Presentation:
        """The samples that were found in the take, and why any were not."""
        return self.ranking.comparison.presentation

    @property
    def live(self) -> bool | None:
        """Whether the face in view was the one that spoke. None where that was not judged."""
        return self.presentation.live

    @property
    def digits(self) -> bool | None:
        """Whether the prompt was said. None with no prompt, or no digit model."""
        return self.presentation.digits

    def to_dict(self) -> dict[str, Any]:
        """As `station identify --json` prints it: plain values, and nothing biometric."""
        subject = self.subject
        return {
            "probe": self.presentation.name,
            "decision": self.decision.value,
            "subject": subject.name if subject else None,
            "subject_id": subject.id if subject else None,
            "reference": (subject.reference or None) if subject else None,
            "reason": wording.sentence(self.reason),
            "reason_code": self.reason.code.value if self.reason else None,
            "live": self.live,
            "digits": self.digits,
            "confidence": {m.value: round(c.probability, 4) for m, c in self.confidence.items()},
            "quality": {m.value: round(q.value, 3) for m, q in self.presentation.qualities.items()},
            "threshold": round(self.ranking.boundary.threshold, 4),
            "candidates": [candidate.to_dict() for candidate in self.candidates],
        }


def _standing(reading: Reading, row: int) -> Standing:
    scores, own = reading.scores, reading.scores[row]
    better = scores < own if reading.is_distance else scores > own
    return Standing(int(np.count_nonzero(better)) + 1, float(own))
