"""What a visitor is told, as codes with arguments. `live.wording` turns them into words."""

from dataclasses import dataclass
from enum import StrEnum, auto

from station.core.reasons import Flaw, Reason


class Cue(StrEnum):
    # Prompts: what to do now.
    STEP_UP = auto()
    SAY_DIGITS = auto()
    SHOW_MOUTH = auto()
    MOVE_MOUTH = auto()
    WAIT = auto()
    THANK_YOU = auto()
    TRY_AGAIN_SOON = auto()
    GET_READY = auto()
    FACE_CAMERA = auto()
    TURN_LEFT = auto()
    TURN_RIGHT = auto()
    SMILE = auto()
    ALL_DONE = auto()

    # Hints: how to give a better sample.
    MEND_FLAW = auto()
    ONE_AT_A_TIME = auto()
    TOO_NOISY = auto()

    # The outcome of an enrollment take.
    TAKE_GOOD = auto()
    FACE_LEFT = auto()
    TOO_SHORT = auto()
    OTHER_PERSON = auto()
    OTHER_VOICE = auto()

    # The outcome of a walk-up, at the kiosk.
    WELCOME = auto()
    TRY_AGAIN = auto()
    NOT_RECOGNIZED = auto()
    TRY_OR_ASK = auto()
    ASK_OPERATOR = auto()

    PROBLEM = auto()
    """Only the message's reason is told, such as a device's fault."""


@dataclass(frozen=True)
class Message:
    """One thing to tell a visitor."""

    cue: Cue
    number: int = 0
    """The seconds to wait, or the number of a take."""
    flaw: Flaw | None = None
    """A fault of the sample, on which the visitor is given advice."""
    reason: Reason | None = None
    in_english: bool = False
    """Whether the digits that it asks for are checked, by a model that knows only English."""


def advise(flaw: Flaw | None) -> Message | None:
    """The hint that helps against `flaw`, or None without one."""
    return Message(Cue.MEND_FLAW, flaw=flaw) if flaw else None


def explain(reason: Reason | None) -> Message | None:
    """A message that tells only `reason`, or None without one."""
    return Message(Cue.PROBLEM, reason=reason) if reason else None
