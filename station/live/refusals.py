"""Why a walk-up refuses a visitor whatever their scores, and which refusals count against them."""

from dataclasses import dataclass, replace

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.engine.liveness import Speaker
from station.engine.probe import Probe
from station.engine.result import Decision, Result

_BLAMELESS = {
    Code.NO_SPEECH,
    Code.SHORT_SPEECH,
    Code.MUTED,
    Code.DEVICE_FAILED,
    Code.NOBODY_ENROLLED,
    Code.SERVER_LOST,
}


@dataclass(frozen=True, kw_only=True)
class Circumstances:
    """What is known of a try, besides its probe."""

    by_mouth: bool
    """Whether the visitor may move their mouth in place of speaking."""
    overheard: bool
    """Whether speech was set aside because no mouth in view moved."""
    speaker: Speaker | None
    """Whose face the speech came from, if the lips were checked."""
    is_muted: bool
    microphone_problem: Reason | None
    lip_failure: Reason
    """The reason to give if the lips failed their check."""


def objection(probe: Probe, known: Circumstances) -> Reason | None:
    """The first thing that `probe` lacks for a live match, if any."""
    presentation, speaker = probe.presentation, known.speaker
    if known.by_mouth:
        return known.lip_failure if presentation.live is False else None
    if Modality.VOICE not in probe.features:
        return known.microphone_problem or _why_no_voice(probe, known)
    if Modality.FACE not in probe.features:
        return Reason(Code.OUT_OF_VIEW)
    if presentation.digits is False and not (speaker and speaker.still):
        return Reason(Code.WRONG_DIGITS)
    if presentation.live is False:
        return known.lip_failure
    return Reason(Code.SEVERAL_FACES) if speaker and not speaker.clear else None


def is_blameless(refusal: Result) -> bool:
    """Whether the `refusal` is one that should not slow further tries."""
    return refusal.reason is not None and refusal.reason.code in _BLAMELESS


def as_retry(result: Result, reason: Reason | None) -> Result:
    """The same candidates, with nobody named."""
    return replace(result, decision=Decision.RETRY, reason=reason)


def _why_no_voice(probe: Probe, known: Circumstances) -> Reason:
    if known.overheard:
        return known.lip_failure
    problem = probe.presentation.problems.get(Modality.VOICE)
    if problem and problem.code is not Code.NO_SPEECH:
        return problem  # There was speech, as of two people.
    return Reason(Code.MUTED if known.is_muted else Code.NO_SPEECH)
