"""Hands-free recognition of whoever steps up. docs/methods.md gives the flow and the reasons."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.engine.liveness import Speaker
from station.engine.probe import Presentation, Probe
from station.engine.result import Decision, Result
from station.live.activity import PATIENCE_SECONDS, Activity
from station.live.answers import (
    EARLY_DECISIONS,
    LEAST_SPEECH,
    PAUSE_SECONDS,
    Answer,
    CheckedAnswer,
    UncheckedAnswer,
)
from station.live.guidance import Cue, Message, explain
from station.live.probe import RunningProbe
from station.live.refusals import Circumstances, as_retry, is_blameless, objection
from station.live.searchers import Searcher
from station.live.throttle import Throttle
from station.live.visit import Visit

EARLY_SHARE = 0.15
"""The share of the false-positive rate that each early decision spends. The last has the rest."""
LONGEST_SPEECH = 6.0
"""After so many seconds of speech, an answer ends even if the visitor does not stop."""
REFUSAL_SECONDS = 3.0
"""How long a refusal stays on show before the same person may try again."""
PROMPT_SECONDS = 30.0
"""Unanswered digits are replaced after this long, which leaves no time to edit a recording."""
MOUTH_SECONDS = 0.8
"""The time between comparisons of someone who moves their mouth in place of speaking."""
MOST_LAG = 0.25
"""Seconds. Further behind the devices, digits are checked only when an utterance ends."""
ABANDONED = 0.25
"""The part of a failure that it counts to leave without answering, perhaps to get other digits."""

_STEP_UP = Message(Cue.STEP_UP)


class Phase(StrEnum):
    WAITING = "waiting"
    LISTENING = "listening"
    DECIDED = "decided"
    DELAYED = "delayed"
    """The visitor has failed too often, and must wait."""


@dataclass(frozen=True)
class WalkUpState:
    """All that a screen shows of a walk-up at one moment."""

    phase: Phase = Phase.WAITING
    visit: int = 0
    """Counts the tries, so it changes with every new visitor and every retry."""
    prompt: Message = _STEP_UP
    digits: str = ""
    """The digits to be said now. Otherwise empty."""
    heard: int = 0
    """How many of `digits`, from the first, have been heard."""
    result: Result | None = None
    """While listening it has candidates, but its decision is `RETRY` and it has no subject.
    Once decided, it has the `attempt_id` that `record` returned."""
    lingering: bool = False
    """Whether this is someone who was refused, is still there, and has said nothing since."""


@dataclass(eq=False)
class _Try:
    """A visit, and how far its recognition has come."""

    visit: Visit
    running: RunningProbe
    answer: Answer
    is_repeat: bool
    """Someone who just stands there is refused once, and not again until they respond."""
    is_lingering: bool
    early_decisions: int = 0
    compared_at: float = -math.inf
    screened_word: float = -math.inf
    """The last word of the newest utterance that was checked for being somebody else's."""
    shown: Probe | None = None
    """The probe that `interim` was made from."""
    interim: Result | None = None
    by_mouth: bool = False
    """Whether the visitor may move their mouth in place of speaking."""
    overheard: bool = False
    """Whether speech was set aside because no mouth in view moved."""
    speaker: Speaker | None = None
    over_at: float | None = None
    """When it was decided, or found to be too early."""
    free_at: float = -math.inf
    """When the throttle allows the next try."""


class WalkUp(Activity):
    """Prompts each visitor, and decides who they are. `state` is safe to read on any thread.

    Args:
        searcher: The people to search among, and the method. A `Claim` verifies one person.
        check_liveness: Whether the speech must come from a face in view.
        check_digits: Whether the prompt must be said, if the digit model is installed. It may be
            changed at any time, and holds from the next try on.
        recorded_prompt: For a recording, the digits that were asked for when it was made.
        patience: Seconds that a visitor has to begin answering.
        record: Called with each decision, before it is shown. Returns its ID in the history.
        mark_disputed: Called with the ID of a match that the operator disputes.
    """

    def __init__(
        self,
        searcher: Searcher,
        *,
        check_liveness: bool = True,
        check_digits: bool = True,
        recorded_prompt: str = "",
        patience: float = PATIENCE_SECONDS,
        record: Callable[[Result], int | None] = lambda result: None,
        mark_disputed: Callable[[int], object] = lambda attempt_id: None,
    ) -> None:
        super().__init__()
        self.check_liveness, self.check_digits = check_liveness, check_digits
        self.state = WalkUpState()
        self._searcher = searcher
        self._recorded_prompt, self._patience = recorded_prompt, patience
        self._record, self._mark_disputed = record, mark_disputed
        self._try: _Try | None = None
        self._tries = 0
        self._throttle = Throttle()
        self._disputed: set[int] = set()
        self._failed_at: float | None = None

    @property
    def digits(self) -> str:
        return self.state.digits

    @property
    def checks_digits(self) -> bool:
        """Whether the next try's digits will be checked."""
        return self.check_digits and self._searcher.method.digits is not None

    def dispute(self) -> None:
        """Mark the match on show as wrong. This visitor is not given that name again."""
        result = self.state.result
        if not result or result.attempt_id is None or not (named := result.subject):
            return
        self._mark_disputed(result.attempt_id)

        def withdraw() -> None:
            if self._try and self.state.result is result:
                self._disputed.add(named.id)
                self._try.over_at = self._now
                self._show(result)

        self._request(withdraw)

    def undo_dispute(self) -> None:
        """Let this visitor be given any name again. It changes nothing in the history."""
        self._request(self._disputed.clear)

    def reset(self) -> None:
        """Forget the visit. Whoever is in view starts afresh."""

        def forget() -> None:
            self._visit = self._try = self._failed_at = None
            self._last_left = self._now
            self._disputed.clear()
            self._wait()

        self._request(forget)

    def conclude(self) -> None:
        """Decide the try that is under way, if any, since a recording has come to its end."""

        def decide() -> None:
            if self._try and self._try.over_at is None:
                self._decide_finally(self._try)

        self._request(decide)

    def _interrupted(self, visit: Visit) -> None:
        if (attempt := self._try) and attempt.over_at is None:
            if problem := self._camera_problem:
                self._give_up(attempt, problem)
                self._failed_at = self._now
            elif attempt.answer.said is not None:
                weight = 1 if attempt.answer.is_attempted else ABANDONED
                self._throttle.fail(visit.method, attempt.running.probe, self._now, weight=weight)
        self._try = None
        self._disputed.clear()
        if visit.method.digits:
            visit.method.digits.rest()

    def _step(self) -> None:
        self._throttle.keep_up(self._now)
        if self._visit is None:
            if self._failed_at is None or self._now - self._failed_at > REFUSAL_SECONDS:
                self._wait()
            return
        attempt = self._try or self._begin(is_repeat=False)
        if attempt.over_at is None:
            self._listen(attempt)
        elif self._is_showing_decision(attempt.over_at):
            return
        elif self._now < attempt.free_at:
            self._show_delay(attempt)
        else:
            self._start_over()
            self._listen(self._begin(is_repeat=self.state.phase is Phase.DECIDED))

    def _is_showing_decision(self, since: float) -> bool:
        """A match stays on show while the visitor stays, and a refusal for a few seconds."""
        if self.state.phase is not Phase.DECIDED or self.state.result is None:
            return False
        return bool(self.state.result.subject) or self._now - since <= REFUSAL_SECONDS

    def _wait(self) -> None:
        prompt = explain(self._camera_problem) or _STEP_UP
        self._publish(WalkUpState(Phase.WAITING, self._tries, prompt))

    def _begin(self, *, is_repeat: bool) -> _Try:
        visit = self._visit
        assert visit is not None
        visit.digits = self._recorded_prompt or visit.digits
        running = RunningProbe(visit)
        answer = (
            CheckedAnswer(visit, running, visit.method.digits)
            if visit.method.digits and self.check_digits
            else UncheckedAnswer(visit, running)
        )
        self._try, self._failed_at = _Try(visit, running, answer, is_repeat, is_repeat), None
        self._tries += 1
        return self._try

    def _listen(self, attempt: _Try) -> None:
        visit, answer = attempt.visit, attempt.answer
        waited = self._now - visit.start
        # Whoever has begun to answer may finish, however slowly.
        is_answering = answer.heard or (visit.speaking and not attempt.overheard)
        if self._microphone_problem and visit.seconds and not attempt.by_mouth:
            self._give_up(attempt, self._microphone_problem)
        elif waited >= self._patience and not (attempt.is_repeat or is_answering):
            self._decide_finally(attempt)
        elif waited >= PROMPT_SECONDS and attempt.is_repeat and not is_answering:
            self._start_over()
            attempt = self._begin(is_repeat=True)
        elif self._in_view:
            self._follow_answer(attempt)
        if attempt.over_at is None:
            self._show_progress(attempt)

    def _follow_answer(self, attempt: _Try) -> None:
        visit, answer = attempt.visit, attempt.answer
        if self.lag > MOST_LAG and answer.said is not None and visit.speaking:
            return
        answer.listen()
        if visit.seconds >= LONGEST_SPEECH or answer.is_finished(self._now, attempt.interim):
            if not self._set_aside_talk(attempt):
                self._decide_finally(attempt)
            return
        if answer.said is False and not (visit.speaking or answer.heard or attempt.by_mouth):
            # The digits may still follow, and must not be mixed with what others said before.
            if visit.seconds >= LEAST_SPEECH and visit.last_word > attempt.screened_word:
                attempt.screened_word = visit.last_word
                self._set_aside_talk(attempt)
        elif self._is_worth_comparing(attempt):
            self._decide_early(attempt)
        if attempt.over_at is None and not (visit.speaking and visit.pause >= PAUSE_SECONDS):
            attempt.running.update_face(self._now)

    def _set_aside_talk(self, attempt: _Try) -> bool:
        """Drop the speech if no mouth in view moved: talk in the queue must not cost a turn."""
        if not self.check_liveness or attempt.answer.is_attempted:
            return False
        speaker = attempt.visit.follow_speaker(self._delay)
        if speaker is None or not speaker.still:
            return False
        attempt.overheard = True
        attempt.visit.forget_speech()
        return True

    def _is_worth_comparing(self, attempt: _Try) -> bool:
        visit = attempt.visit
        if attempt.by_mouth and not visit.speaking:
            return self._now - max(attempt.compared_at, visit.start) >= MOUTH_SECONDS
        is_new = visit.last_word > attempt.compared_at
        return is_new and attempt.answer.is_worth_comparing(attempt.early_decisions)

    def _decide_early(self, attempt: _Try) -> None:
        """Decide before the speech ends, but only on a match. Any other outcome waits for more."""
        attempt.compared_at = self._now
        if self._is_live(attempt) is False:
            return
        # Every lip check is a chance for a waved photo, so an early one must be in favour.
        if not attempt.by_mouth and attempt.speaker and attempt.speaker.evidence <= 0:
            return
        if attempt.early_decisions == len(EARLY_DECISIONS):
            self._decide_finally(attempt)
            return
        attempt.early_decisions += 1
        result = self._judge(attempt, EARLY_SHARE)
        if result.subject:
            self._decide(attempt, result)

    def _decide_finally(self, attempt: _Try) -> None:
        if self._in_view:
            self._decide(attempt, self._judge(attempt, 1 - attempt.early_decisions * EARLY_SHARE))
        else:
            self._give_up(attempt, Reason(Code.OUT_OF_VIEW))

    def _judge(self, attempt: _Try, share: float) -> Result:
        """The engine's result, unless it lacks something that a live match needs."""
        live = self._is_live(attempt)
        attempt.running.follow()
        attempt.answer.complete()
        said = None if attempt.by_mouth else attempt.answer.said
        probe = attempt.running.probe | Probe(Presentation(live=live, digits=said), {})
        result = self._searcher.identify(probe, share=share)
        if attempt.by_mouth and result.subject and not _lacks_voice(result):
            attempt.by_mouth = False  # Whoever has a voice enrolled must use it.
            return self._judge(attempt, share)
        reason = objection(probe, self._circumstances(attempt)) if result.candidates else None
        return as_retry(result, reason) if reason else result

    def _circumstances(self, attempt: _Try) -> Circumstances:
        still = Code.STILL_MOUTH if attempt.by_mouth else Code.NOT_SPEAKING
        return Circumstances(
            by_mouth=attempt.by_mouth,
            overheard=attempt.overheard,
            speaker=attempt.speaker,
            is_muted=self._is_muted(attempt.visit),
            microphone_problem=self._microphone_problem,
            lip_failure=self._lip_failure(still),
        )

    def _is_live(self, attempt: _Try) -> bool | None:
        if not self.check_liveness:
            return None
        if attempt.by_mouth:
            return attempt.visit.mouth_moves()
        attempt.speaker = attempt.visit.follow_speaker(self._delay)
        return bool(attempt.speaker and attempt.speaker.live)

    def _show_progress(self, attempt: _Try) -> None:
        visit, probe = attempt.visit, attempt.running.probe
        if probe.features and probe is not attempt.shown:
            attempt.free_at = self._throttle.free_at(visit.method, probe)
            if self._now < attempt.free_at:
                attempt.over_at = self._now
                self._show_delay(attempt)
                return
            result = self._searcher.identify(probe, share=1.0)
            attempt.shown, attempt.interim = probe, as_retry(result, None)
            # With the digits in force, only a failed microphone excuses anyone from saying them.
            is_excused = attempt.answer.said is None or bool(self._microphone_problem)
            attempt.by_mouth = is_excused and _lacks_voice(result)
        cue = Cue.SHOW_MOUTH if attempt.overheard else Cue.SAY_DIGITS
        prompt, digits = Message(cue, in_english=attempt.answer.said is not None), ""
        if attempt.by_mouth:
            prompt = Message(Cue.MOVE_MOUTH)
        elif problem := explain(self._microphone_problem):
            prompt = problem
        else:
            digits = visit.digits
        attempt.is_lingering &= not visit.seconds
        shown = WalkUpState(Phase.LISTENING, self._tries, prompt, digits, attempt.answer.heard)
        self._publish(replace(shown, result=attempt.interim, lingering=attempt.is_lingering))

    def _show_delay(self, attempt: _Try) -> None:
        prompt = Message(Cue.WAIT, math.ceil(attempt.free_at - self._now))
        self._publish(WalkUpState(Phase.DELAYED, self._tries, prompt))

    def _give_up(self, attempt: _Try, reason: Reason) -> None:
        result = self._searcher.identify(attempt.running.probe, share=1.0)
        self._decide(attempt, as_retry(result, reason))

    def _decide(self, attempt: _Try, result: Result) -> None:
        attempt.over_at, result = self._now, self._undisputed(result)
        try:
            result = replace(result, attempt_id=self._record(result))
        finally:  # A full disk must not keep the visitor waiting, nor spare them the throttle.
            self._show(result)
            self._learn_from(attempt, result)

    def _learn_from(self, attempt: _Try, result: Result) -> None:
        method, probe = attempt.visit.method, attempt.running.probe
        if result.subject:
            self._throttle.forgive(method, probe)
            if self._delay is not None and attempt.speaker:
                self._delay.learn(attempt.speaker)
        elif not is_blameless(result):
            attempt.free_at = self._throttle.fail(method, probe, self._now)

    def _show(self, result: Result) -> None:
        result = self._undisputed(result)
        prompt = Message(Cue.THANK_YOU if result.subject else Cue.TRY_AGAIN_SOON)
        self._publish(WalkUpState(Phase.DECIDED, self._tries, prompt, "", 0, result))

    def _undisputed(self, result: Result) -> Result:
        if result.subject and result.subject.id in self._disputed:
            return replace(result, decision=Decision.UNKNOWN, reason=Reason(Code.DISPUTED))
        return result

    def _publish(self, state: WalkUpState) -> None:
        if state != self.state:
            self.state = state


def _lacks_voice(result: Result) -> bool:
    """Whether the visitor seems to be someone with no voice enrolled, or nobody has one."""
    voices = result.ranking.comparison.enrolled_amount[:, Modality.VOICE.axis]
    if result.subject:
        return not voices[result.candidates[0].row]
    return bool(len(voices)) and not voices.any()
