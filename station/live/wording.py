"""The walk-up's messages in words. Only code that shows or prints something calls this."""

from station.core import wording
from station.core.languages import ENGLISH, Language, translatable
from station.live.guidance import Cue, Message
from station.live.source import DigitStatus

_WORDS = {
    Cue.STEP_UP: translatable("Step up and look at the camera"),
    Cue.SAY_DIGITS: translatable("Say these digits"),
    Cue.SHOW_MOUTH: translatable("Say these digits, with your mouth in view"),
    Cue.MOVE_MOUTH: translatable("Open and close your mouth a few times"),
    Cue.WAIT: translatable("Too many tries. Please wait {number} s"),
    Cue.THANK_YOU: translatable("Thank you"),
    Cue.TRY_AGAIN_SOON: translatable("You can try again in a moment"),
    Cue.GET_READY: translatable("Get ready to speak"),
    Cue.FACE_CAMERA: translatable("Look at the camera"),
    Cue.TURN_LEFT: translatable("Turn your head a little to the left"),
    Cue.TURN_RIGHT: translatable("Turn your head a little to the right"),
    Cue.SMILE: translatable("Look at the camera and smile"),
    Cue.ALL_DONE: translatable("That is all, thank you"),
    Cue.ONE_AT_A_TIME: wording.ONE_AT_A_TIME,
    Cue.TOO_NOISY: translatable("Too noisy: speak up, or move closer"),
    Cue.TAKE_GOOD: translatable("Take {number} is good."),
    Cue.FACE_LEFT: translatable("The face left the picture during the take."),
    Cue.TOO_SHORT: wording.TOO_SHORT,
    Cue.OTHER_PERSON: wording.OTHER_PERSON,
    Cue.OTHER_VOICE: translatable("That was not the same voice as in the takes before."),
    Cue.WELCOME: translatable("Welcome"),
    Cue.TRY_AGAIN: translatable("Please try again"),
    Cue.NOT_RECOGNIZED: translatable("Not recognized"),
    Cue.TRY_OR_ASK: translatable("Try again, or ask the operator."),
    Cue.ASK_OPERATOR: wording.ASK_OPERATOR,
}
_IN_ENGLISH = {
    Cue.SAY_DIGITS: translatable("Say these digits in English"),
    Cue.SHOW_MOUTH: translatable("Say these digits in English, with your mouth in view"),
}

DIGIT_STATUS = {
    DigitStatus.IN_FORCE: "Digits checked",
    DigitStatus.NO_MODEL: "Digits not checked: no model",
    DigitStatus.TURNED_OFF: "Digits not checked: turned off",
    DigitStatus.NO_PROMPT: "Digits not checked: replayed",
}


def say(message: Message | Cue | None, language: Language | None = None) -> str:
    """The words for a message, or for a cue that needs no arguments. Nothing for None.

    Args:
        message: What to say.
        language: A visitor's. Without one, the words are English and give a reason in full.
    """
    if message is None:
        return ""
    if isinstance(message, Cue):
        message = Message(message)
    if message.cue not in _WORDS:
        if language is None:
            return f"{wording.sentence(message.reason)} {wording.advice(message.flaw)}".strip()
        return wording.advice(message.flaw, language) or wording.for_visitor(
            message.reason, language
        )
    language = language or ENGLISH
    words = _IN_ENGLISH if message.in_english and language != ENGLISH else _WORDS
    return language.say(words[message.cue], number=message.number)
