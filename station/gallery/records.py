"""The values that go into and come out of a gallery. Times are aware and in UTC."""

from dataclasses import dataclass
from datetime import UTC, datetime

from station.core.biometrics import Array, Modality


@dataclass(frozen=True)
class Consent:
    text: str
    """The words that the person agreed to."""
    given_at: datetime
    expires_at: datetime | None


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    """Never changes, and is never given to anyone else."""
    name: str
    reference: str
    """The operator's own ID for the person, such as a badge number."""
    notes: str
    enrolled_at: datetime
    expires_at: datetime | None

    def is_expired(self, now: datetime | None = None) -> bool:
        return self.expires_at is not None and self.expires_at <= (now or datetime.now(UTC))


@dataclass(frozen=True, eq=False)
class NewSample:
    modality: Modality
    data: Array
    """A BGR face crop, float32 speech at `RATE`, or a grey iris image."""
    quality: float
    take: str
    """An opaque digest that the samples of one take share."""


@dataclass(frozen=True, eq=False)
class StoredSample:
    id: int
    person_id: int
    modality: Modality
    data: Array
    quality: float
    take: str
    added_at: datetime


@dataclass(frozen=True)
class Attempt:
    id: int
    at: datetime
    decision: str
    reason: str
    method: str
    person_id: int | None
    name: str
    """The person's present name, or nothing."""
    score: float | None
    disputed: bool
    """The operator said "not this person"."""
