"""From a comparison to one of four outcomes, with the reason."""

import numpy as np

from station.core.biometrics import Modality
from station.engine.comparison import Comparison
from station.engine.method import Method
from station.engine.probe import Presentation
from station.engine.result import Candidate, Decision, Ranking, Result

DEFAULT_FPIR = 0.01
"""The share of strangers who may be given a name."""
SMALLEST_GALLERY = 20
"""A smaller gallery, or a verification, gets the threshold of this size: a few people may all
happen to resemble a visitor, which an average over people does not allow for."""
RUINED = 0.05
"""Below this quality, the failure to match says nothing of who is there."""
STILL_MOUTH = "The mouth in view did not move with the speech."


def decide(
    method: Method, comparison: Comparison, *, fpir: float = DEFAULT_FPIR, verifying: bool = False
) -> Result:
    readings = method.fusion.read(comparison)
    # Every person searched is one more chance to name a stranger.
    fmr = fpir / max(len(comparison.people), SMALLEST_GALLERY)
    ranking = Ranking(method, comparison, readings, method.fusion.boundary(readings, fmr=fmr))
    candidates = ranking.candidates(method.rule)
    decision, reason = _outcome(ranking, candidates, verifying)
    confidence = ranking.confidence_in(candidates[0]) if candidates else {}
    return Result(decision, reason, candidates, confidence, ranking)


def _outcome(
    ranking: Ranking, candidates: tuple[Candidate, ...], verifying: bool
) -> tuple[Decision, str]:
    presentation = ranking.comparison.presentation
    if not ranking.readings:
        return Decision.RETRY, _sentence(presentation.complaint or "there was nothing to compare")
    if presentation.live is False:
        return Decision.RETRY, STILL_MOUTH
    if not candidates:
        return Decision.UNKNOWN, "Nobody is enrolled."

    accepted = [_accepted(ranking, candidate, verifying) for candidate in candidates[:2]]
    if accepted[0]:
        twin = "The second candidate matches too: one person may be enrolled twice."
        return Decision.MATCH, twin if accepted[1:] == [True] else ""
    dissent = ranking.points[np.flatnonzero(ranking.boundary.conflicts(ranking.points))]
    if len(dissent):
        point = dissent[ranking.boundary.score(dissent).argmax()]
        sure, against = (list(Modality)[pick(point)] for pick in (np.nanargmax, np.nanargmin))
        return Decision.CONFLICT, f"The {sure} and the {against} are not the same person's."

    flaws = _flaws(presentation)
    if all(quality.value < RUINED for quality in presentation.qualities.values()):
        return Decision.RETRY, _sentence(f"nothing was usable: {flaws}")
    if not ranking.compared.any():
        offered = " or ".join(ranking.readings)
        who = "This person has no" if verifying else "Nobody has a"
        return Decision.RETRY, f"{who} usable {offered} enrolled."
    verdict = "not enough like this person" if verifying else "nobody enrolled is enough alike"
    return Decision.UNKNOWN, _sentence(f"{verdict}; {flaws}" if flaws else verdict)


def _accepted(ranking: Ranking, candidate: Candidate, verifying: bool) -> bool:
    verdicts = ranking.method.fusion.eliminate(ranking.readings)
    verdict = 0 if verdicts is None else verdicts[candidate.row]
    # One recognizer's say-so is too weak for a search, where every person gets that chance.
    if verdict < 0 or (verdict > 0 and verifying):
        return bool(verdict > 0)
    return bool(candidate.modalities) and bool(ranking.boundary.accepts(candidate.point))


def _flaws(presentation: Presentation) -> str:
    poor = [f"the {m} is {q.flaw}" for m, q in presentation.qualities.items() if q.flaw]
    return ", and ".join([*poor, *presentation.problems.values()])


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:].rstrip('.')}."
