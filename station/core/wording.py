"""Reasons and flaws in words. Only code that shows or prints something calls this."""

from station.core.languages import ENGLISH, Language, translatable
from station.core.reasons import Code, Flaw, Reason

_FLAWS = {
    Flaw.SMALL: ("small", translatable("Move closer")),
    Flaw.DIM: ("dim", translatable("More light, please")),
    Flaw.GLARING: ("glaring", translatable("Less light, please")),
    Flaw.BLURRED: ("blurred", translatable("Hold still")),
    Flaw.GRAINY: ("grainy", translatable("More light, please")),
    Flaw.TURNED_AWAY: ("turned away", translatable("Look at the camera")),
    Flaw.MASKED: ("masked or covered", translatable("Uncover your nose and mouth")),
    Flaw.EYES_COVERED: ("covered at the eyes", translatable("Take off dark glasses")),
    Flaw.SHORT: ("short", translatable("Speak a little longer")),
    Flaw.NOISY: ("noisy", translatable("Move closer to the microphone")),
    Flaw.CLIPPED: ("clipped", translatable("Speak more softly")),
    Flaw.NARROW_BAND: ("telephone-grade", translatable("Record at 16 kHz or more")),
    Flaw.COMPRESSED: ("heavily compressed", translatable("Record at a higher bit rate")),
    Flaw.HALF_HIDDEN: ("half hidden", translatable("Open your eye wide")),
    Flaw.DILATED: ("dilated", translatable("More light, please")),
}

_CLAUSES = {
    Code.UNREADABLE: "a file was not read: {message}",
    Code.NO_FACE: "no face was found",
    Code.SEVERAL_FACES: "there are several faces, and none is clearly the subject",
    Code.TWO_PEOPLE: "the take holds more than one person's {modality}",
    Code.NO_SPEECH: "no speech was heard",
    Code.SHORT_SPEECH: "too little speech was heard ({seconds:.2f} s)",
    Code.NO_IRIS: (
        "too little iris: no open eye was found in close-up, as a near-infrared camera shows it"
    ),
    Code.SMALL_IRIS: "too little iris: it is {pixels} pixels across, and {least} are needed",
    Code.HIDDEN_IRIS: "too little iris: only {percent}% of it shows, and {least}% is needed",
    Code.BLURRED_IRIS: "too little iris: its texture is blurred, enlarged or missing",
    Code.UNUSED_MODALITY: "the {method} method does not use the {modality}",
    Code.FLAWED: "the {modality} is {flaw}",
    Code.TOO_POOR: "the {modality} is too {flaw}",
    Code.OTHER_PERSON: "the {modality} is not the same person's as in the other takes",
    Code.THIRD_EYE: "the iris is neither of the person's two eyes",
    Code.UNLIKE_OTHER_TAKES: "the {modality} could not be confirmed by the other takes",
    Code.FROM_DOUBTFUL_TAKE: "the {modality} comes only from takes that may be someone else's",
    Code.UNLIKE_RECORD: "the {modality} could not be confirmed as that of {name}",
    Code.FIRST_OF_MODALITY: "{name} has no {modality} enrolled to confirm this one by",
    Code.SECOND_EYE: "the iris is of another eye, and one eye cannot confirm the other",
    Code.SOMEONE_ELSES: "the {modality} matches {name} (ID {id})",
    Code.ERASED: "this {modality} was erased here, and is brought back only when that is asked for",
    Code.NOT_CONSENTED: "the person did not agree to have their {modality} kept",
    Code.NOTHING_TO_COMPARE: "there was nothing to compare",
    Code.NOTHING_USABLE: "nothing was usable",
    Code.NOBODY_ENROLLED: "nobody is enrolled",
    Code.NOBODY_HAS_MODALITY: "nobody has a usable {modality} enrolled",
    Code.PERSON_LACKS_MODALITY: "this person has no usable {modality} enrolled",
    Code.NOBODY_ALIKE: "nobody enrolled is enough alike",
    Code.NOT_ALIKE: "not enough like this person",
    Code.CONFLICT: "the {sure} and the {against} are not the same person's",
    Code.ENROLLED_TWICE: "the second candidate matches too: one person may be enrolled twice",
    Code.DISPUTED: "the operator says that it is not this person",
    Code.SERVER_LOST: "the gallery's server has been out of reach for too long to name anyone",
    Code.NOT_SPEAKING: "the mouth in view did not move with the speech",
    Code.STILL_MOUTH: "the mouth in view did not move",
    Code.WRONG_DIGITS: "those were not the digits that were asked for",
    Code.OTHER_SPEAKER: "the voice that said the digits could not be confirmed as this person's",
    Code.OUT_OF_VIEW: "the face was out of view",
    Code.DEVICE_FAILED: "{message}",
    Code.MUTED: "the microphone gives only silence. Unmute it, and allow this program to use it",
    Code.LOW_FRAME_RATE: "the camera is too slow to follow the lips. More light, please",
    Code.UNCODED: "{message}",
}

ONE_AT_A_TIME = translatable("One person at a time, please")
TOO_SHORT = translatable("That was too short. Say all four digits.")
OTHER_PERSON = translatable("That was not the same person as in the takes before.")
ASK_OPERATOR = translatable("Please ask the operator")
_OUT_OF_VIEW = translatable("Your face was out of view.")
_BROKEN = translatable("The camera or the microphone is not working.")
_FAILED = translatable("That did not work.")

# Whole sentences: other languages cannot build them from the pieces that serve in English.
_FOR_VISITORS = {
    Code.NO_FACE: _OUT_OF_VIEW,
    Code.OUT_OF_VIEW: _OUT_OF_VIEW,
    Code.SEVERAL_FACES: ONE_AT_A_TIME,
    Code.TWO_PEOPLE: ONE_AT_A_TIME,
    Code.NO_SPEECH: translatable("No speech was heard."),
    Code.SHORT_SPEECH: TOO_SHORT,
    Code.OTHER_PERSON: OTHER_PERSON,
    Code.NOT_SPEAKING: translatable("The mouth in view did not move with the speech."),
    Code.STILL_MOUTH: translatable("The mouth in view did not move."),
    Code.WRONG_DIGITS: translatable("Those were not the digits that were asked for."),
    Code.OTHER_SPEAKER: translatable("The voice could not be confirmed."),
    Code.DEVICE_FAILED: _BROKEN,
    Code.MUTED: _BROKEN,
    Code.SERVER_LOST: ASK_OPERATOR,
    Code.LOW_FRAME_RATE: _FLAWS[Flaw.DIM][1],
}


def adjective(flaw: Flaw | None) -> str:
    """Such as "noisy", or nothing where there is no flaw."""
    return _FLAWS[flaw][0] if flaw else ""


def advice(flaw: Flaw | None, language: Language = ENGLISH) -> str:
    """What the person can do about it, such as "Move closer"."""
    return language.say(_FLAWS[flaw][1]) if flaw else ""


def clause(reason: Reason | None) -> str:
    """To go inside a sentence, such as "no face was found". Nothing for None."""
    if reason is None:
        return ""
    arguments = dict(reason.arguments)
    if "flaw" in arguments:
        arguments["flaw"] = adjective(Flaw(str(arguments["flaw"]))) if arguments["flaw"] else "poor"
    main = _CLAUSES[reason.code].format_map(arguments).rstrip(".")
    return f"{main}; {', and '.join(map(clause, reason.details))}" if reason.details else main


def sentence(reason: Reason | None) -> str:
    """To stand alone, such as "No face was found." Nothing for None."""
    words = clause(reason)
    return f"{words[0].upper()}{words[1:]}." if words else ""


def for_visitor(reason: Reason | None, language: Language) -> str:
    """As much of a reason as a visitor can act on, in their language. It never names anyone."""
    if reason is None:
        return ""
    if reason.code in _FOR_VISITORS:
        return language.say(_FOR_VISITORS[reason.code])
    flaws = (str(one.arguments.get("flaw", "")) for one in (reason, *reason.details))
    flaw = next(filter(None, flaws), None)
    return advice(Flaw(flaw), language) if flaw else language.say(_FAILED)
