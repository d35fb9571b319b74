"""What the kiosk tells a visitor: what to do, then their own result and nobody else's."""

from dataclasses import dataclass, replace

from station.app.consent import ADULT_TERMS, CHILD_TERMS
from station.app.self_service import News, SelfServiceState, Step
from station.core.languages import ENGLISH, Language, isolated, translatable
from station.engine.result import Decision
from station.live.enrollment import EnrollmentState
from station.live.guidance import Cue, Message, explain
from station.live.view import LiveView
from station.live.walkup import Phase, WalkUpState
from station.live.wording import say
from station.media.chimes import Chime
from station.ui.theme.colours import Tone

_INVITATION = translatable("Can this station recognize you?")
_NOT_YET = translatable("Not yet. Try it!")
_DO_YOU_AGREE = translatable("Do you agree?")
_FETCH_GUARDIAN = translatable("Please bring a parent or guardian")
_TAKE = translatable("Take {number} of {total}")
_ERASE = translatable("Erase {name}?")
_WHAT_GOES = translatable("Your face, voice and nickname will be gone.")
_NOTHING_KEPT = translatable("Nothing was kept")
_NEWS = {
    News.ENROLLED: translatable("Now see if it knows you"),
    News.ENROLLED_BEFORE: translatable("You have tried it already, so nothing new was kept"),
    News.ERASED: translatable("You have been erased"),
    News.NOT_WHO_AGREED: translatable("That was not the person who agreed."),
}


@dataclass(frozen=True)
class Sign:
    """What the board shows at one moment. An outcome has its own icon, words and chime."""

    icon: str = "identify"
    """Without one, there is room for a long `detail`."""
    tone: Tone = Tone.INFO
    headline: str = ""
    detail: str = ""
    digits: str = ""
    heard: int = 0
    """How many of the digits are lit."""
    is_spelled: bool = False
    """Whether each digit has its English word under it."""
    chime: Chime | None = None
    """Played when the sign comes up."""


def sign_for(state: WalkUpState, view: LiveView, language: Language) -> Sign:
    """The sign of a walk-up. It gives only reasons that can be acted on: others help a cheat."""

    def words(message: Message | Cue | None) -> str:
        return say(message, language)

    result = state.result
    if state.phase is Phase.DECIDED and result is not None:
        if result.subject is not None:
            name = result.subject.name
            return Sign("good", Tone.GOOD, name, words(Cue.WELCOME), chime=Chime.MATCH)
        if result.decision is Decision.RETRY:
            why = words(explain(result.reason))
            return Sign("retry", Tone.WARNING, words(Cue.TRY_AGAIN), why, chime=Chime.RETRY)
        headline, advice = words(Cue.NOT_RECOGNIZED), words(Cue.TRY_OR_ASK)
        return Sign("unknown", Tone.NEUTRAL, headline, advice, chime=Chime.UNKNOWN)
    if state.phase is Phase.DELAYED:
        return Sign("history", Tone.WARNING, words(state.prompt))
    sign = _prompting(state.prompt, state.digits, words(view.hint), language)
    return replace(sign, heard=state.heard)


def guest_sign_for(
    state: SelfServiceState, view: LiveView, language: Language, minutes: int
) -> Sign:
    """The sign of the guest kiosk, where guests are kept for so many `minutes`."""
    words = language.say
    news = words(_NEWS[state.news]) if state.news in _NEWS else ""
    match state.step:
        case Step.WALK_UP if state.walk_up:
            sign = sign_for(state.walk_up, view, language)
            if news and state.walk_up.phase in (Phase.WAITING, Phase.LISTENING):
                return replace(sign, detail=sign.detail or news)
            return sign
        case Step.INVITATION:
            chime = Chime.UNKNOWN if state.walk_up else None
            return Sign("enroll", Tone.INFO, words(_INVITATION), words(_NOT_YET), chime=chime)
        case Step.CONSENT:
            return Sign("", Tone.INFO, words(_DO_YOU_AGREE), words(ADULT_TERMS, minutes=minutes))
        case Step.GUARDIAN:
            return Sign("", Tone.INFO, words(_FETCH_GUARDIAN), words(CHILD_TERMS, minutes=minutes))
        case Step.ENROLLING if state.enrollment:
            return _taking(state.enrollment, view, language)
        case Step.ERASING if state.guest:
            question = words(_ERASE, name=isolated(state.guest.name))
            return Sign("trash", Tone.WARNING, question, words(_WHAT_GOES))
        case Step.FAREWELL if state.news is News.ERASED:
            return Sign("trash", Tone.GOOD, news, say(Cue.THANK_YOU, language), chime=Chime.ERASED)
        case Step.FAREWELL:
            return Sign("info", Tone.NEUTRAL, words(_NOTHING_KEPT), news)
    return Sign()


def _taking(state: EnrollmentState, view: LiveView, language: Language) -> Sign:
    count = language.say(_TAKE, number=len(state.takes) + 1, total=state.wanted)
    advice = say(state.message if state.rejected else view.hint, language)
    prompt = state.prompt or Message(Cue.FACE_CAMERA)
    return _prompting(prompt, state.digits, f"{count}\n{advice}".strip(), language)


def _prompting(prompt: Message, digits: str, detail: str, language: Language) -> Sign:
    if prompt.cue is Cue.PROBLEM:
        return Sign("warning", Tone.WARNING, say(Cue.ASK_OPERATOR, language), say(prompt, language))
    is_spelled = prompt.in_english and language != ENGLISH
    return Sign("identify", Tone.INFO, say(prompt, language), detail, digits, is_spelled=is_spelled)
