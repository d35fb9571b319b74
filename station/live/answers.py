"""When a visitor has finished answering a prompt, and which of their speech is compared."""

from abc import ABC, abstractmethod

from station.engine.result import Result
from station.live.probe import RunningProbe
from station.live.visit import STALE_SECONDS, Visit
from station.voice.digits import DigitCheck, DigitRecognizer

PAUSE_SECONDS = 0.1
"""A silence this long may be the one that ends the answer."""
LEAST_SPEECH = 0.6
"""Seconds. Less is not worth comparing."""

CHECK_SECONDS = 0.45
"""While someone speaks, the digits are checked again after this much more speech: one digit."""
WRONG_SECONDS = 0.8
"""The silence after which enough digits, but not the right ones, are a wrong answer."""

EARLY_DECISIONS = (0.9, 1.4, 2.4)
"""The seconds of unchecked speech at which a match may be declared before the speech ends."""
ENDINGS = ((1.5, 0.0), (LEAST_SPEECH, 0.9), (0.3, 2.0))
"""Seconds of unchecked speech, and the silence that ends it. After little, more may follow."""
FLUENT_SPEECH = 1.0
"""So many seconds of speech in one breath may be all four digits, said quickly."""


class Answer(ABC):
    """The speech of `visit`, as it comes in. It puts the voice into `running`."""

    heard = 0
    """How many of the prompt's digits have been heard."""
    said: bool | None = None
    """Whether the prompt was said. None where that is not checked."""
    is_attempted = False
    """Whether enough digits were spoken, right or wrong, so that it is no talk in the queue."""

    def __init__(self, visit: Visit, running: RunningProbe) -> None:
        self._visit, self._running = visit, running

    @abstractmethod
    def listen(self) -> None:
        """Work on the speech that has come since the last call, if that is worth it yet."""

    @abstractmethod
    def is_finished(self, now: float, interim: Result | None) -> bool:
        """Whether no more speech is to be expected at `now`, given the `interim` candidates."""

    @abstractmethod
    def is_worth_comparing(self, early_decisions: int) -> bool:
        """Whether to try for a match before the end, after so many `early_decisions`."""

    @abstractmethod
    def complete(self) -> None:
        """Bring `said` and the probe's voice fully up to date, for a decision."""


class CheckedAnswer(Answer):
    """An answer whose digits `recognizer` checks. It ends with the last digit."""

    def __init__(self, visit: Visit, running: RunningProbe, recognizer: DigitRecognizer) -> None:
        super().__init__(visit, running)
        self.said = False
        self._recognizer = recognizer
        recognizer.wake()
        self._check: DigitCheck | None = None
        self._checked_seconds = 0.0
        self._is_provisional = False
        """Whether the last check came before its utterance had ended."""

    def listen(self) -> None:
        if self._is_pausing:
            self._check_after(0.03)
        elif self.heard < len(self._visit.digits) - 1:
            # Never during the last digit, where it would hold up the check that decides.
            self._check_after(CHECK_SECONDS)

    def is_finished(self, now: float, interim: Result | None) -> bool:
        visit = self._visit
        if self.said:
            return self._is_pausing
        if visit.speaking or not (self.heard or visit.seconds >= LEAST_SPEECH):
            return False
        return now - visit.last_word >= (WRONG_SECONDS if self.is_attempted else STALE_SECONDS)

    def is_worth_comparing(self, early_decisions: int) -> bool:
        return False

    def complete(self) -> None:
        self._check_after(0.03)
        # Only the speech that said the digits: a recording played around them must not count.
        check = self._check
        self._running.set_voice(check.audio if check and check.said else self._visit.audio())

    @property
    def _is_pausing(self) -> bool:
        return self._visit.pause >= PAUSE_SECONDS or not self._visit.speaking

    def _check_after(self, new_seconds: float) -> None:
        visit = self._visit
        # The model may miss a last word that too little silence follows, so it listens once more.
        is_due = self._is_provisional and not (visit.speaking or self.said)
        if abs(visit.seconds - self._checked_seconds) < new_seconds and not is_due:
            return
        self._checked_seconds, self._is_provisional = visit.seconds, visit.speaking
        check = self._recognizer.check(visit.audio(), visit.digits) if visit.seconds else None
        self._check, self.said = check, bool(check and check.said)
        self.heard = len(visit.digits) if self.said else check.heard if check else 0
        self.is_attempted = bool(check and (check.complete or check.said))


class UncheckedAnswer(Answer):
    """An answer whose words nobody checks. Only its length and its pauses say when it ends."""

    def listen(self) -> None:
        visit = self._visit
        if not visit.seconds or (visit.pause >= PAUSE_SECONDS and visit.seconds >= LEAST_SPEECH):
            self._running.update_voice()

    def is_finished(self, now: float, interim: Result | None) -> bool:
        visit = self._visit
        if visit.speaking:
            return False
        if visit.seconds >= FLUENT_SPEECH and not visit.has_paused and not _is_promising(interim):
            return True
        silence = now - visit.last_word
        return any(visit.seconds >= speech and silence >= wait for speech, wait in ENDINGS)

    def is_worth_comparing(self, early_decisions: int) -> bool:
        visit = self._visit
        if early_decisions >= len(EARLY_DECISIONS):
            return False
        enough = EARLY_DECISIONS[early_decisions] if visit.speaking else LEAST_SPEECH
        return visit.seconds >= enough

    def complete(self) -> None:
        self._running.update_voice()


def _is_promising(interim: Result | None) -> bool:
    """Whether the scores so far lean to someone, so that more speech might make a match."""
    if not interim or not interim.candidates:
        return True
    boundary = interim.ranking.boundary
    return bool(boundary.filled(interim.candidates[0].point).mean() > boundary.neutral)
