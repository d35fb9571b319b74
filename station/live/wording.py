"""The walk-up's messages in English. Only code that shows or prints something calls this."""

from station.core import wording
from station.live.guidance import Cue, Message
from station.live.source import DigitStatus

_WORDS = {
    Cue.STEP_UP: "Step up and look at the camera",
    Cue.SAY_DIGITS: "Say these digits",
    Cue.SHOW_MOUTH: "Say these digits, with your mouth in view",
    Cue.MOVE_MOUTH: "Open and close your mouth a few times",
    Cue.WAIT: "Too many tries. Please wait {number} s",
    Cue.THANK_YOU: "Thank you",
    Cue.TRY_AGAIN_SOON: "You can try again in a moment",
    Cue.GET_READY: "Get ready to speak",
    Cue.FACE_CAMERA: "Look at the camera",
    Cue.TURN_LEFT: "Turn your head a little to the left",
    Cue.TURN_RIGHT: "Turn your head a little to the right",
    Cue.SMILE: "Look at the camera and smile",
    Cue.ALL_DONE: "That is all, thank you",
    Cue.MEND_FLAW: "{advice}",
    Cue.ONE_AT_A_TIME: "One person at a time, please",
    Cue.TOO_NOISY: "Too noisy: speak up, or move closer",
    Cue.TAKE_GOOD: "Take {number} is good.",
    Cue.FACE_LEFT: "The face left the picture during the take.",
    Cue.TOO_SHORT: "That was too short. Say all four digits.",
    Cue.OTHER_PERSON: "That was not the same person as in the takes before.",
    Cue.OTHER_VOICE: "That was not the same voice as in the takes before.",
    Cue.WELCOME: "Welcome",
    Cue.TRY_AGAIN: "Please try again",
    Cue.NOT_RECOGNIZED: "Not recognized",
    Cue.TRY_OR_ASK: "Try again, or ask the operator.",
    Cue.ASK_OPERATOR: "Please ask the operator",
    Cue.PROBLEM: "{reason} {advice}",
}

DIGIT_STATUS = {
    DigitStatus.IN_FORCE: "Digits checked",
    DigitStatus.NO_MODEL: "Digits not checked: no model",
    DigitStatus.TURNED_OFF: "Digits not checked: turned off",
    DigitStatus.NO_PROMPT: "Digits not checked: replayed",
}


def say(message: Message | Cue | None) -> str:
    """The words for a message, or for a cue that needs no arguments. Nothing for None."""
    if message is None:
        return ""
    if isinstance(message, Cue):
        message = Message(message)
    reason, advice = wording.sentence(message.reason), wording.advice(message.flaw)
    return _WORDS[message.cue].format(number=message.number, reason=reason, advice=advice).strip()
