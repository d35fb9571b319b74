"""The values that go into and come out of a gallery. Times are aware and in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto

from station.core.biometrics import Array, Modality
from station.core.reasons import Reason


@dataclass(frozen=True)
class Consent:
    """What a person agreed to, and for how long."""

    text: str
    """The words that the person agreed to. Empty where only an expiry is recorded."""
    given_at: datetime
    expires_at: datetime | None
    modalities: frozenset[Modality]
    """The gallery stores no sample of any other."""
    held_by_operator: bool = False
    """Whether the operator holds it elsewhere, as on a signed form, and it was not given here."""

    @property
    def is_given(self) -> bool:
        """Whether the person agreed, here or elsewhere. If not, this only records an expiry."""
        return bool(self.text or self.held_by_operator)


@dataclass(frozen=True, slots=True)
class Person:
    """Someone in a gallery. They may have no samples yet."""

    id: int
    """Never changes, and is never given to anyone else."""
    name: str
    reference: str
    """The site's own number for the person, such as that of their badge."""
    notes: str
    enrolled_at: datetime
    expires_at: datetime | None
    """When their consent ends, if it does."""
    active: bool = True
    """False for someone who has left: they are not matched, and their history is kept."""

    def is_expired(self, now: datetime | None = None) -> bool:
        """Whether their consent has ended by `now`, which is the present by default."""
        return self.expires_at is not None and self.expires_at <= (now or datetime.now(UTC))


@dataclass(frozen=True, eq=False)
class NewSample:
    """A sample to be stored."""

    modality: Modality
    data: Array
    """A BGR face crop, float32 speech at `RATE`, or a grey iris image."""
    quality: float
    take: str
    """An opaque digest that the samples of one take share."""
    confirmed_by_operator: bool = False
    """Whether it is stored on the operator's word, as no comparison could confirm it."""


@dataclass(frozen=True, eq=False)
class StoredSample:
    """A sample as the gallery returns it. `NewSample` explains the fields."""

    id: int
    person_id: int
    modality: Modality
    data: Array
    quality: float
    take: str
    added_at: datetime
    confirmed_by_operator: bool = False


class Source(StrEnum):
    """Where an attempt came from."""

    WALK_UP = auto()
    """A visitor in front of the camera and the microphone."""
    FILE = auto()
    """Files opened in the window."""
    COMMAND = auto()
    """The command line, or a Python program."""
    BY_HAND = auto()
    """The operator's word, with no comparison."""


AT_THE_DESK = (Source.WALK_UP, Source.BY_HAND)
"""The sources that mean that someone was really there."""


def is_arrival(person_id: int | None, decision: str, source: str | None, disputed: bool) -> bool:
    """Whether an attempt with these fields shows that its person came."""
    return person_id is not None and decision == "match" and source in AT_THE_DESK and not disputed


class Sort(StrEnum):
    """What the history can be put in order of."""

    TIME = auto()
    PERSON = auto()
    OUTCOME = auto()
    SOURCE = auto()
    DESK = auto()
    SCORE = auto()


@dataclass(frozen=True)
class Attempt:
    """One entry of the history: a decision, and how it came about."""

    id: int
    at: datetime
    decision: str
    reason: Reason | None
    method: str
    person_id: int | None
    name: str
    """The person's present name, or nothing."""
    score: float | None
    disputed: bool
    """The operator said "not this person"."""
    source: Source | None = None
    """None for an attempt from format 1, which did not record it."""
    desk: str = ""
    """The name of the desk that decided, or nothing."""
    live: bool | None = None
    """Whether the mouth moved with the speech, or None if that was not judged."""
    digits: bool | None = None
    """Whether the prompt was said, or None if that was not checked."""
    reference: str = ""
    """The person's present reference, or nothing."""
    uuid: str = ""
    """The same in every gallery that holds the attempt. It is also the ID of its event."""
    corrects: str | None = None
    """For a correction, the UUID of the attempt that first named the wrong person."""

    @property
    def is_arrival(self) -> bool:
        """Whether it is a match at the desk, by walk-up or by hand, that is not disputed."""
        return is_arrival(self.person_id, self.decision, self.source, self.disputed)


@dataclass(frozen=True)
class Restored:
    """What a restore did. The first four fields count the export's people."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0
    """They had been removed here, or merged into someone else."""
    renumbered: Mapping[int, int] = field(default_factory=dict)
    """For each person whose ID here differs: their ID here, by their ID in the export."""
    settings_not_taken: tuple[str, ...] = ()
    """The names of the export's settings that are impossible, or that stay different here."""
    samples_not_taken: int = 0
    """How many samples were left out because their owner's later consent does not cover them."""
    references_not_taken: tuple[int, ...] = ()
    """The IDs of those who did not get the export's reference, as someone else here has it."""


class Action(StrEnum):
    """What the audit log records."""

    ENROLLED = auto()
    ADDED_SAMPLES = auto()
    OVERRODE = auto()
    """Samples were stored, or people merged, on the operator's word."""
    EDITED = auto()
    RENEWED = auto()
    DELETED_SAMPLE = auto()
    MERGED = auto()
    ERASED = auto()
    CORRECTED = auto()
    """A match was disputed, or let stand again, or given to someone else."""
    CHECKED_IN = auto()
    CONFIGURED = auto()
    EXPORTED = auto()
    BACKED_UP = auto()
    RESTORED = auto()
    SHOWED_KEY = auto()


@dataclass(frozen=True)
class AuditEntry:
    """One thing that an operator did."""

    at: datetime
    desk: str
    action: str
    """An `Action`, or one that only a later release knows."""
    person_id: int | None
    name: str
    """The person's present name. Nothing once they are erased."""
    other_id: int | None
    """For a merge, who was merged into the person. For a correction, who was wrongly named."""
    details: tuple[str, ...]
    """Which fields, settings or modalities it concerned."""

    def describe(self) -> str:
        """In a few English words, such as "edited Ada (ID 2): name, notes"."""
        who = f"{self.name} (ID {self.person_id})" if self.name else f"ID {self.person_id}"
        words = [self.action.replace("_", " ")]
        words += [who] if self.person_id else []
        link = "in place of" if self.action == Action.CORRECTED else "with"
        words += [f"{link} ID {self.other_id}"] if self.other_id else []
        # A bare "active" would read as if they had been made so.
        details = ", ".join("whether active" if d == "active" else d for d in self.details)
        return " ".join(words) + (f": {details}" if details else "")
