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
from station.fusion.ranks import Ballot, Rule, best_first, fill_absent, fuse, rank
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
    """The SVM's score: higher is better, and comparable across probes. Someone who has none of
    the probe's modalities is given the lowest of all."""
    fused_rank: float | None
    """R under a rank rule (lower is better); None in the SVM's own order.
    It is infinite for someone who has none of the probe's modalities."""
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
    is_enrolled: bool = True
    """Whether the candidate has this modality. If not, `probability` is at most their prior."""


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
        """(people, 3) on the SVM map.

        A modality that a person lacks is neutral, and one that they enrolled poorly says little
        against them. That holds only while some modality speaks for them. Otherwise they would
        head every stranger's list, merely for having less against them than the others have.
        """
        absent = np.full(len(self.people), np.nan, np.float32)
        axes = [self.readings[m].coordinates if m in self.readings else absent for m in Modality]
        points, neutral = np.array(axes), self.boundary.neutral
        unsupported = self.compared & ~(points > neutral).any(axis=0)
        for modality, reading in self.readings.items():
            own, lacks = points[modality.axis], np.isnan(reading.scores)
            if reading.unspared is not None:
                np.fmin(own, reading.unspared, out=own, where=unsupported)
            if lacks.any() and not lacks.all():
                typical = min(np.median(own[~lacks]), neutral)
                np.fmin(own, typical, out=own, where=unsupported & lacks)
        return points.T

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

    def costs(self, rule: Rule | None) -> Array:
        """(people,) under a rank rule, or by the SVM's score for None. Lower is better.

        People who were not compared have infinity.
        """
        fused = -self.scores if rule is None else fuse(rule, self.ballot)
        return np.where(self.compared, fused, np.inf)

    def candidates(self, rule: Rule | None, *, count: int = 10) -> tuple[Candidate, ...]:
        """The best `count` under a rank rule, or by the SVM's score for None.

        A rule's ties go to the SVM. Its own, where far candidates' inputs are all at their limit,
        go to the mean rank, and then to the name: never to the order of enrollment.
        """
        if not self.readings or not self.people:
            return ()
        costs = self.costs(rule)
        last = min(count, len(costs)) - 1
        near = np.flatnonzero(costs <= np.partition(costs, last)[last])
        compared, scores = self.compared[near], self.scores[near]
        keys = [costs[near], np.where(compared, -scores, np.inf)]
        if len(np.unique(scores[compared])) < compared.sum():
            keys.append(self.ballot.ranks[:, near].sum(axis=0))
        table = np.array(keys)
        listed = best_first(table, lambda place: self.people[near[place]].name, count=count)
        # A rule's tie is shown even where the SVM settles it.
        shown = table if rule is None else table[:1]
        return tuple(
            Candidate(
                person=self.people[row],
                row=row,
                score=float(self.scores[row] if self.compared[row] else self.scores.min()),
                fused_rank=None if rule is None else float(costs[row]),
                tied=bool((shown == shown[:, [place]]).all(axis=0).sum() > 1),
                point=self.points[row],
                modalities={
                    modality: _standing(reading, row)
                    for modality, reading in self.readings.items()
                    if not np.isnan(reading.scores[row])
                },
            )
            for place, row in zip(listed, near[listed].tolist(), strict=True)
        )

    def confidence_in(self, candidate: Candidate) -> dict[Modality, Confidence]:
        """For each modality of the probe, whether or not `candidate` has enrolled it."""
        qualities = self.comparison.presentation.qualities
        return {
            m: Confidence(
                posterior(reading.evidence, candidate.row),
                self.margins[m],
                qualities[m],
                is_enrolled=m in candidate.modalities,
            )
            for m, reading in self.readings.items()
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
    """Of the leading candidate. It has each modality of the probe, but for those that a person
    who is named has not enrolled."""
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
