"""Hands-free recognition of whoever steps up. docs/walk-up.md gives the flow and the reasons."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.engine.probe import Presentation, Probe
from station.engine.result import Decision, Result
from station.engine.station import Station
from station.gallery.records import Person
from station.live.activity import Activity
from station.live.evidence import LEAST_SPEECH, Evidence
from station.live.visit import Visit

EARLY_LOOKS = (0.9, 1.4, 2.4)
"""The seconds of speech at which a match may be declared before the person has finished."""
EARLY_SHARE = 0.15
"""Of the false-positive budget, for each early look. The last look has the rest."""
ENDINGS = ((1.5, 0.0), (LEAST_SPEECH, 0.9), (0.3, 2.0))
"""Seconds of speech, and of the silence that then ends it: after little, more digits may follow."""
FLUENT_SPEECH = 1.0
"""Seconds. So much in one breath may be all four digits, said quickly."""
PATIENCE_SECONDS = 8.0
LONGEST_SPEECH = 6.0
REFUSAL_SECONDS = 3.0
"""How long a refusal stands before the same person may try again."""
MOUTH_SECONDS = 0.8
"""Between looks at someone who has no voice enrolled."""

STEP_UP = "Step up and look at the camera"
SAY = "Say these digits"
SAY_AGAIN = "Say these digits, with your mouth in view"
MOVE_MOUTH = "Open and close your mouth a few times"
OUT_OF_VIEW = Reason(Code.OUT_OF_VIEW)


class Phase(StrEnum):
    WAITING = "waiting"
    LISTENING = "listening"
    DECIDED = "decided"


@dataclass(frozen=True)
class WalkUpState:
    phase: Phase = Phase.WAITING
    visit: int = 0
    """Counts the tries, so it changes with every new visitor and every retry."""
    digits: str = ""
    """To be said now; otherwise empty."""
    prompt: str = STEP_UP
    result: Result | None = None
    """While listening it has candidates, but its decision is `RETRY` and it has no subject."""
    attempt_id: int | None = None
    lingering: bool = False
    """Whether this is someone who was refused, is still there, and has said nothing since."""


class _Try:
    """A visit, and how far its recognition has come."""

    def __init__(self, visit: Visit, *, repeated: bool) -> None:
        self.visit = visit
        self.evidence = Evidence(visit)
        self.deadline = math.inf if repeated else visit.start + PATIENCE_SECONDS
        """Someone who just stands there is refused once, and not again until they respond."""
        self.looks = 0
        self.looked_at = visit.start
        self.shown: Probe | None = None
        self.by_mouth = False
        """Whether the visitor seems to have no voice enrolled."""
        self.overheard = False
        """Whether speech was set aside because the mouth in view was still."""
        self.decided_at: float | None = None


class WalkUp(Activity):
    def __init__(
        self, station: Station, *, claimed: Person | None = None, check_liveness: bool = True
    ) -> None:
        """With `claimed`, it verifies that person in place of searching everyone."""
        super().__init__()
        self.claimed = claimed
        self.check_liveness = check_liveness
        self.state = WalkUpState()
        self._station = station
        self._try: _Try | None = None
        self._disputed: set[int] = set()
        self._failed_at: float | None = None

    def dispute(self) -> None:
        """Mark the match on show as wrong. This visitor is not given that name again."""
        state = self.state
        if state.attempt_id is None or not state.result or not (named := state.result.subject):
            return
        self._station.gallery.history.dispute(state.attempt_id)

        def withdraw() -> None:
            if self._try and state.result and self.state.attempt_id == state.attempt_id:
                self._disputed.add(named.id)
                self._try.decided_at = self._now
                self._show(state.result, state.attempt_id)

        self._request(withdraw)

    def reset(self) -> None:
        """Forget the visit. Whoever is in view starts afresh."""

        def forget() -> None:
            self._visit = self._try = self._failed_at = None
            self._last_left = self._now
            self._disputed.clear()
            self._wait()

        self._request(forget)

    def _interrupted(self, visit: Visit) -> None:
        if self._try and self._try.decided_at is None and self._camera_problem:
            self._give_up(self._try, _failed(self._camera_problem))
            self._failed_at = self._now
        self._try = None
        self._disputed.clear()

    def _step(self) -> None:
        if self._visit is None:
            if self._failed_at is None or self._now - self._failed_at > REFUSAL_SECONDS:
                self._wait()
            return
        attempt = self._try or self._begin(self._visit, repeated=False)
        if attempt.decided_at is None:
            self._listen(attempt)
        elif self._now - attempt.decided_at > REFUSAL_SECONDS and not self._matched:
            self._start_over()
            self._begin(self._visit, repeated=True)

    @property
    def _matched(self) -> bool:
        return bool(self.state.result and self.state.result.subject)

    def _wait(self) -> None:
        prompt = self._camera_problem or STEP_UP
        self._publish(WalkUpState(visit=self.state.visit, prompt=prompt))

    def _begin(self, visit: Visit, *, repeated: bool) -> _Try:
        self._try, self._failed_at = _Try(visit, repeated=repeated), None
        count = self.state.visit + 1
        self._publish(WalkUpState(Phase.LISTENING, count, visit.digits, SAY, lingering=repeated))
        return self._try

    def _listen(self, attempt: _Try) -> None:
        visit = attempt.visit
        if self._microphone_problem and visit.seconds and not attempt.by_mouth:
            self._give_up(attempt, _failed(self._microphone_problem))
        elif self._now >= attempt.deadline or visit.seconds >= LONGEST_SPEECH:
            self._last_look(attempt)
        elif self._in_view:
            attempt.evidence.keep_up(self._now)
            if self._has_finished(visit):
                self._hear_out(attempt)
            elif self._is_worth_a_look(attempt):
                self._early_look(attempt)
        if attempt.decided_at is None:
            self._show_progress(attempt)

    def _has_finished(self, visit: Visit) -> bool:
        silence = self._now - visit.last_word
        if visit.speaking:
            return False
        if visit.seconds >= FLUENT_SPEECH and not visit.has_paused and not self._is_promising:
            return True
        return any(visit.seconds >= speech and silence >= wait for speech, wait in ENDINGS)

    @property
    def _is_promising(self) -> bool:
        """Whether the evidence so far leans to someone, so that more digits might make a match."""
        result = self.state.result
        if not result or not result.candidates:
            return True
        boundary = result.ranking.boundary
        return bool(boundary.filled(result.candidates[0].point).mean() > boundary.neutral)

    def _hear_out(self, attempt: _Try) -> None:
        """Talk in the queue must not cost a visitor their turn."""
        if self.check_liveness and attempt.visit.mouth_was_still():
            attempt.overheard = True
            attempt.visit.forget_speech()
            attempt.evidence.add_voice()
        else:
            self._last_look(attempt)

    def _is_worth_a_look(self, attempt: _Try) -> bool:
        visit = attempt.visit
        if attempt.by_mouth and not visit.speaking:
            return self._now - attempt.looked_at >= MOUTH_SECONDS
        if attempt.looks == len(EARLY_LOOKS) or visit.last_word <= attempt.looked_at:
            return False
        return visit.seconds >= (EARLY_LOOKS[attempt.looks] if visit.speaking else LEAST_SPEECH)

    def _early_look(self, attempt: _Try) -> None:
        """It can only end in a match: more speech may yet mend anything else."""
        attempt.looked_at = self._now
        if self.check_liveness and not self._is_live(attempt):
            return
        if attempt.looks == len(EARLY_LOOKS):
            self._last_look(attempt)
            return
        attempt.looks += 1
        result = self._judge(attempt, EARLY_SHARE)
        if result.subject:
            self._decide(attempt, result)

    def _last_look(self, attempt: _Try) -> None:
        if not self._in_view:
            self._give_up(attempt, OUT_OF_VIEW)
        else:
            self._decide(attempt, self._judge(attempt, 1 - attempt.looks * EARLY_SHARE))

    def _judge(self, attempt: _Try, share: float) -> Result:
        """The engine's result, held to what a live match needs besides."""
        attempt.evidence.add_voice()
        live = self._is_live(attempt) if self.check_liveness else None
        probe = attempt.evidence.probe | Probe(Presentation(live=live), {})
        result = self._compare(probe, share)
        if attempt.by_mouth and result.subject and not self._lacks_voice(result):
            attempt.by_mouth = False
            return self._judge(attempt, share)
        if not result.candidates:
            return result
        if attempt.by_mouth:
            return _retry(result, Reason(Code.STILL_MOUTH)) if live is False else result
        if Modality.VOICE not in probe.features:
            silence = Reason(Code.NOT_SPEAKING if attempt.overheard else Code.NO_SPEECH)
            return _retry(result, _failed(self._microphone_problem) or silence)
        return result if Modality.FACE in probe.features else _retry(result, OUT_OF_VIEW)

    def _is_live(self, attempt: _Try) -> bool:
        return attempt.visit.mouth_moves() if attempt.by_mouth else attempt.visit.mouth_speaks()

    def _compare(self, probe: Probe, share: float) -> Result:
        if self.claimed:
            return self._station.verify(self.claimed, probe, share=share)
        return self._station.identify(probe, share=share)

    def _lacks_voice(self, result: Result) -> bool:
        """Whether the visitor seems to be someone with no voice enrolled, or nobody has one."""
        voices = result.ranking.comparison.enrolled_amount[:, Modality.VOICE.axis]
        if result.subject:
            return not voices[result.candidates[0].row]
        return bool(len(voices)) and not voices.any()

    def _show_progress(self, attempt: _Try) -> None:
        state, probe = self.state, attempt.evidence.probe
        if probe.features and probe is not attempt.shown:
            result = self._compare(probe, 1.0)
            attempt.shown, attempt.by_mouth = probe, self._lacks_voice(result)
            state = replace(state, result=_retry(result, None))
        say = SAY_AGAIN if attempt.overheard else SAY
        prompt = MOVE_MOUTH if attempt.by_mouth else self._microphone_problem or say
        digits = attempt.visit.digits if prompt == say else ""
        lingering = state.lingering and not attempt.visit.seconds
        self._publish(replace(state, prompt=prompt, digits=digits, lingering=lingering))

    def _give_up(self, attempt: _Try, reason: Reason | None) -> None:
        self._decide(attempt, _retry(self._compare(attempt.evidence.probe, 1.0), reason))

    def _decide(self, attempt: _Try, result: Result) -> None:
        attempt.decided_at = self._now
        attempt_id = None
        try:
            attempt_id = self._station.record(self._undisputed(result))
        finally:  # A full disk must not keep the visitor waiting.
            self._show(result, attempt_id)

    def _show(self, result: Result, attempt_id: int | None) -> None:
        result = self._undisputed(result)
        prompt = "Thank you" if result.subject else "You can try again in a moment"
        self._publish(WalkUpState(Phase.DECIDED, self.state.visit, "", prompt, result, attempt_id))

    def _undisputed(self, result: Result) -> Result:
        if result.subject and result.subject.id in self._disputed:
            reason = Reason(Code.DISPUTED)
            return replace(result, decision=Decision.UNKNOWN, reason=reason)
        return result

    def _publish(self, state: WalkUpState) -> None:
        if state != self.state:
            self.state = state


def _failed(problem: str) -> Reason | None:
    return Reason.of(Code.DEVICE_FAILED, message=problem) if problem else None


def _retry(result: Result, reason: Reason | None) -> Result:
    return replace(result, decision=Decision.RETRY, reason=reason)
