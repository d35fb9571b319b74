"""Why something was refused or counted for less, as data. `wording` turns it into English.

Codes go into JSON and into the stored history, so a released one is never renamed or reused.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Any, Self

Argument = str | int | float


class Flaw(StrEnum):
    """The worst fault of a sample that can still be used."""

    SMALL = auto()
    DIM = auto()
    GLARING = auto()
    BLURRED = auto()
    GRAINY = auto()
    TURNED_AWAY = auto()
    MASKED = auto()
    EYES_COVERED = auto()
    SHORT = auto()
    NOISY = auto()
    CLIPPED = auto()
    NARROW_BAND = auto()
    COMPRESSED = auto()
    HALF_HIDDEN = auto()
    DILATED = auto()


class Code(StrEnum):
    # A take yields no sample.
    UNREADABLE = auto()
    NO_FACE = auto()
    SEVERAL_FACES = auto()
    TWO_PEOPLE = auto()
    NO_SPEECH = auto()
    SHORT_SPEECH = auto()
    NO_IRIS = auto()
    SMALL_IRIS = auto()
    HIDDEN_IRIS = auto()
    BLURRED_IRIS = auto()
    UNUSED_MODALITY = auto()
    FLAWED = auto()

    # A sample is left out of an enrollment.
    TOO_POOR = auto()
    OTHER_PERSON = auto()
    THIRD_EYE = auto()
    NOT_CONSENTED = auto()
    ERASED = auto()

    # A sample is left out unless the operator confirms it.
    UNLIKE_OTHER_TAKES = auto()
    FROM_DOUBTFUL_TAKE = auto()
    UNLIKE_RECORD = auto()
    FIRST_OF_MODALITY = auto()
    SECOND_EYE = auto()
    SOMEONE_ELSES = auto()

    # A search names nobody, or names someone with a warning.
    NOTHING_TO_COMPARE = auto()
    NOTHING_USABLE = auto()
    NOBODY_ENROLLED = auto()
    NOBODY_HAS_MODALITY = auto()
    PERSON_LACKS_MODALITY = auto()
    NOBODY_ALIKE = auto()
    NOT_ALIKE = auto()
    CONFLICT = auto()
    ENROLLED_TWICE = auto()
    DISPUTED = auto()
    SERVER_LOST = auto()

    # Presence was not shown.
    NOT_SPEAKING = auto()
    STILL_MOUTH = auto()
    WRONG_DIGITS = auto()
    OTHER_SPEAKER = auto()
    OUT_OF_VIEW = auto()
    DEVICE_FAILED = auto()
    MUTED = auto()
    LOW_FRAME_RATE = auto()

    UNCODED = auto()
    """A sentence from a history in gallery format 1, which had no codes."""


@dataclass(frozen=True)
class Reason:
    """A code, the values that its sentence quotes, and any lesser reasons beside it.

    The reason for a decision never holds a name, so it may stay in the history after an erasure.
    """

    code: Code
    arguments: Mapping[str, Argument] = field(default_factory=dict)
    details: tuple["Reason", ...] = ()

    @classmethod
    def of(cls, code: Code, *details: "Reason", **arguments: Argument) -> Self:
        """For example `Reason.of(Code.SHORT_SPEECH, seconds=0.1)`."""
        return cls(code, arguments, details)

    def besides(self, *details: "Reason") -> Self:
        """The same reason, with more details."""
        return replace(self, details=(*self.details, *details))

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        details = [detail.to_dict() for detail in self.details]
        return {"code": self.code.value, "arguments": dict(self.arguments), "details": details}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`."""
        details = tuple(map(cls.from_dict, data["details"]))
        return cls(Code(data["code"]), dict(data["arguments"]), details)
