"""From a comparison to one of four outcomes, with the reason."""

from dataclasses import replace

import numpy as np

from station.core.biometrics import Modality
from station.core.reasons import Code, Flaw, Reason
from station.engine.comparison import Comparison
from station.engine.method import Method
from station.engine.probe import Presentation
from station.engine.result import Candidate, Decision, Ranking, Result
from station.fusion.evidence import with_rival_penalty

DEFAULT_FPIR = 0.01
"""The share of strangers who may be given a name."""
SMALLEST_GALLERY = 80
"""A smaller gallery, or a verification, gets the threshold of this size: a few people are a poor
cohort, and may all happen to resemble a visitor."""
RUINED = 0.05
"""Below this quality, the failure to match says nothing of who is there."""
NOTED = (Flaw.MASKED, Flaw.EYES_COVERED, Flaw.NARROW_BAND, Flaw.COMPRESSED)
"""The flaws that are reported even with a match, since they hide part of the trait."""


def decide(
    method: Method, comparison: Comparison, *, fpir: float = DEFAULT_FPIR, verifying: bool = False
) -> Result:
    """Rank the people who were compared, and say whether the first is a match.

    Args:
        method: The method whose recognizers made the scores.
        comparison: One probe's scores against everyone who is searched.
        fpir: The share of strangers who may be given a name.
        verifying: Whether `comparison` is with the one person whom the probe claims to be.
    """
    readings = method.fusion.read(comparison)
    # Every person searched is one more chance to name a stranger.
    fmr = fpir / max(len(comparison.people), SMALLEST_GALLERY)
    ranking = Ranking(method, comparison, readings, method.fusion.boundary(readings, fmr=fmr))
    candidates = ranking.candidates(method.rule)
    decision, reason = _outcome(ranking, candidates, verifying)
    if decision is Decision.MATCH:
        ranking = _without_unearned_liveness(ranking, candidates[0])
        if doubt := _other_speaker(ranking, candidates[0]):
            decision, reason = Decision.RETRY, doubt
    confidence = ranking.confidence_in(candidates[0]) if candidates else {}
    if decision is Decision.MATCH:  # It rests on these alone, and the others would seem to deny it.
        confidence = {m: sure for m, sure in confidence.items() if sure.is_enrolled}
    return Result(decision, reason, candidates, confidence, ranking)


def _outcome(
    ranking: Ranking, candidates: tuple[Candidate, ...], verifying: bool
) -> tuple[Decision, Reason | None]:
    presentation = ranking.comparison.presentation
    if not ranking.readings:
        return Decision.RETRY, presentation.problem or Reason(Code.NOTHING_TO_COMPARE)
    for problem in presentation.problems.values():
        # Another modality might match, but nothing says which of the people it belongs to.
        if problem.code in (Code.SEVERAL_FACES, Code.TWO_PEOPLE):
            return Decision.RETRY, problem
    if presentation.live is False:
        return Decision.RETRY, Reason(Code.NOT_SPEAKING)
    if presentation.digits is False:
        return Decision.RETRY, Reason(Code.WRONG_DIGITS)
    if not candidates:
        return Decision.UNKNOWN, Reason(Code.NOBODY_ENROLLED)

    accepted = [_accepted(ranking, candidate, verifying) for candidate in candidates[:2]]
    flaws = _flaws(presentation)
    if accepted[0]:
        twice = [Reason(Code.ENROLLED_TWICE)] if accepted[1:] == [True] else []
        notes = twice + [flaw for flaw in flaws if flaw.arguments.get("flaw") in NOTED]
        return Decision.MATCH, notes[0].besides(*notes[1:]) if notes else None
    dissent = np.flatnonzero(ranking.boundary.conflicts(ranking.points))
    if len(dissent):
        row = dissent[ranking.scores[dissent].argmax()]
        point = ranking.points[row]
        sure, against = (list(Modality)[pick(point)] for pick in (np.nanargmax, np.nanargmin))
        # A sample that only fails to speak for the person refuses the match, but accuses nobody.
        if with_rival_penalty(ranking.readings[against].evidence)[row] < ranking.boundary.veto:
            reason = Reason.of(Code.CONFLICT, *flaws, sure=sure, against=against)
            return Decision.CONFLICT, reason

    if all(quality.value < RUINED for quality in presentation.qualities.values()):
        return Decision.RETRY, Reason.of(Code.NOTHING_USABLE, *flaws)
    if not ranking.compared.any():
        code = Code.PERSON_LACKS_MODALITY if verifying else Code.NOBODY_HAS_MODALITY
        first, *others = (Reason.of(code, modality=modality) for modality in ranking.readings)
        return Decision.RETRY, first.besides(*others)
    return Decision.UNKNOWN, Reason.of(Code.NOT_ALIKE if verifying else Code.NOBODY_ALIKE, *flaws)


def _accepted(ranking: Ranking, candidate: Candidate, verifying: bool) -> bool:
    verdicts = ranking.method.fusion.eliminate(ranking.readings)
    verdict = 0 if verdicts is None else verdicts[candidate.row]
    # One recognizer's say-so is too weak for a search, where every person gets that chance.
    if verdict < 0 or (verdict > 0 and verifying):
        return bool(verdict > 0)
    return bool(candidate.modalities) and bool(ranking.boundary.accepts(candidate.point))


def _without_unearned_liveness(ranking: Ranking, match: Candidate) -> Ranking:
    """A match is live only if the face and voice make it: an iris image may be anyone's."""
    presentation = ranking.comparison.presentation
    if not presentation.live or Modality.IRIS not in match.modalities:
        return ranking
    point = match.point.copy()
    point[Modality.IRIS.axis] = np.nan
    if len(match.modalities) > 1 and ranking.boundary.accepts(point):
        return ranking
    comparison = replace(ranking.comparison, presentation=replace(presentation, live=None))
    return replace(ranking, comparison=comparison)


def _other_speaker(ranking: Ranking, match: Candidate) -> Reason | None:
    """Why the digits may have been said by someone other than the person who matched."""
    presentation = ranking.comparison.presentation
    if not presentation.digits:
        return None
    if Modality.VOICE in match.modalities:
        own_voice = ranking.readings[Modality.VOICE].evidence[match.row] > 0
        return None if own_voice else Reason(Code.OTHER_SPEAKER)
    # With no voice enrolled, only the lips can show who spoke.
    lacking = Reason.of(Code.PERSON_LACKS_MODALITY, modality=Modality.VOICE)
    return None if presentation.live else lacking


def _flaws(presentation: Presentation) -> list[Reason]:
    qualities = presentation.qualities.items()
    poor = [Reason.of(Code.FLAWED, modality=m, flaw=q.flaw) for m, q in qualities if q.flaw]
    return [*poor, *presentation.problems.values()]
