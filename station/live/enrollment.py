"""Guide one person through their enrollment takes. Nothing is stored here."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from station.core.biometrics import Modality
from station.core.reasons import Code, Reason
from station.engine.enrollment import check_enrollment
from station.engine.probe import Presentation
from station.engine.search import Engine
from station.engine.watchlist import Watchlist, stand_in
from station.live.activity import FACE_AND_VOICE, PATIENCE_SECONDS, Activity
from station.live.guidance import Cue, Message, explain
from station.live.video import VideoObservation
from station.live.visit import Visit, voice_in

LEAST_SPEECH = 0.8
"""The seconds of speech that a take needs."""
GAP_SECONDS = 0.7
"""The silence that ends a take. After too little speech, twice as much is waited for."""
LONGEST_SECONDS = 6.0
"""After so many seconds of speech, a take ends even if the person does not stop."""
POSE_SECONDS = 2.0
"""The length of a take without a voice."""
POOR = 0.25
"""A take of lower quality is asked for again: the person is there, and can do better."""
SAME_PERSON = 2.0
"""The evidence that a take needs if the face has been out of sight since the take before."""
OTHER_VOICE = -2.0
"""With less evidence than this, the voice is not that of the takes before."""
POSES = (Cue.FACE_CAMERA, Cue.TURN_LEFT, Cue.TURN_RIGHT, Cue.SMILE)


@dataclass(frozen=True)
class EnrollmentState:
    """All that a screen shows of a guided enrollment at one moment."""

    takes: tuple[Presentation, ...] = ()
    wanted: int = 0
    digits: str = ""
    """The digits to be said now. Otherwise empty."""
    prompt: Message | None = None
    message: Message | None = None
    """How the last take went, such as why it was rejected."""
    rejected: bool = False
    """Whether `message` tells of a rejection."""

    @property
    def done(self) -> bool:
        return len(self.takes) >= self.wanted


class GuidedEnrollment(Activity):
    """Asks for takes until it has enough good ones. `state` is safe to read on any thread.

    Args:
        engine: Its method finds and checks the samples.
        modalities: The face, the voice or both. Any other is ignored.
        takes: How many takes to collect.
        check_liveness: Whether the speech must come from the face that is enrolled.
    """

    def __init__(
        self,
        engine: Engine,
        *,
        modalities: Collection[Modality] = FACE_AND_VOICE,
        takes: int = 4,
        check_liveness: bool = True,
    ) -> None:
        super().__init__(FACE_AND_VOICE.intersection(modalities))
        self._face, self._voice = Modality.FACE in modalities, Modality.VOICE in modalities
        if not (self._face or self._voice):
            raise ValueError(f"modalities must hold the face or the voice, not {modalities!r}")
        self.check_liveness = check_liveness
        self._engine = engine
        self._method = engine.method
        self.track: int | None = None
        """The track of the face in the last take that was accepted. It may have left since."""
        self.state = EnrollmentState(wanted=takes)
        self._prompt()

    @property
    def digits(self) -> str:
        return self.state.digits

    def retake(self, index: int) -> None:
        """Drop the take at `index` in `state.takes`, and ask for another."""
        dropped = self.state.takes[index]

        def drop() -> None:
            takes = tuple(take for take in self.state.takes if take is not dropped)
            self.state = replace(self.state, takes=takes, message=None, rejected=False)
            self._start_over()
            self._prompt()

        self._request(drop)

    def _is_present(self, seen: VideoObservation) -> bool:
        return not self._face or super()._is_present(seen)

    def _continues(self, visit: Visit, seen: VideoObservation) -> bool:
        return not self._face or super()._continues(visit, seen)

    def _interrupted(self, visit: Visit) -> None:
        if self.state.done or not (self._voice and visit.seconds):
            return
        if visit.seconds >= LEAST_SPEECH and not visit.speaking and not self._camera_problem:
            self._finish(visit)
        else:
            self._reject(explain(self._camera_problem) or Message(Cue.FACE_LEFT))

    def _step(self) -> None:
        if self._engine.method is not self._method:
            self._follow_method()
        visit = self._visit
        if visit and not self.state.done:
            if self._voice and self._microphone_problem and visit.seconds:
                self._reject(Message(Cue.PROBLEM, reason=self._microphone_problem))
            elif self._is_over(visit):
                self._finish(visit)
            elif self._is_unanswered(visit) and self._is_muted(visit):
                muted = explain(Reason(Code.MUTED))
                if self.state.message != muted:
                    self.state = replace(self.state, message=muted, rejected=True)
        self._prompt()

    def _is_unanswered(self, visit: Visit) -> bool:
        is_listening = self._voice and not self._microphone_problem
        return is_listening and self._now - visit.start >= PATIENCE_SECONDS

    def _is_over(self, visit: Visit) -> bool:
        if not self._voice:
            return self._now - visit.start >= POSE_SECONDS
        if visit.speaking or not visit.seconds:
            return visit.seconds >= LONGEST_SECONDS
        gap = GAP_SECONDS * (1 if visit.seconds >= LEAST_SPEECH else 2)
        return self._now - visit.last_word >= gap

    def _finish(self, visit: Visit) -> None:
        if objection := self._objection(visit):
            self._reject(objection)
            return
        take = (
            voice_in(visit.audio(), self._method, enrolling=True) if self._voice else Presentation()
        )
        if self._face and visit.faces and visit.method is self._method:
            faces = sorted(visit.faces, key=lambda sample: -sample.quality.value)
            take |= Presentation(samples={Modality.FACE: tuple(faces)}, finder=self._method.finder)
        if fault := self._fault(visit, take) or self._mismatch(visit, take):
            self._reject(fault)
            return
        review = check_enrollment(self._method, [*self.state.takes, take])
        if review.skipped:
            self._reject(Message(Cue.PROBLEM, reason=review.skipped[-1][1]))
            return
        self.track = visit.followed
        self._accept((*self.state.takes, review.kept[-1]))
        good = Message(Cue.TAKE_GOOD, len(self.state.takes))
        self.state = replace(self.state, message=good, rejected=False)
        self._start_over()

    def _objection(self, visit: Visit) -> Message | None:
        """Why it is unclear whose take this is. Among several faces, the speaker's is followed."""
        if self._voice and visit.seconds < LEAST_SPEECH:
            return Message(Cue.TOO_SHORT)
        if not self._face:
            return None
        is_clear = not visit.crowded
        if self._voice and self.check_liveness:
            speaker = visit.follow_speaker(self._delay)
            if not (speaker and speaker.live):
                return explain(self._lip_failure())
            is_clear = speaker.clear
        return None if is_clear else Message(Cue.ONE_AT_A_TIME)

    def _fault(self, visit: Visit, take: Presentation) -> Message | None:
        if self._face and (Modality.FACE not in take.samples or not self._has_watched(visit)):
            return explain(Reason(Code.NO_FACE))
        if problem := take.problem:
            return Message(Cue.ONE_AT_A_TIME if problem.code is Code.TWO_PEOPLE else Cue.TOO_SHORT)
        for modality, quality in take.qualities.items():
            if quality.value < POOR:
                reason = Reason.of(Code.TOO_POOR, modality=modality, flaw=quality.flaw or "")
                return Message(Cue.PROBLEM, flaw=quality.flaw, reason=reason)
        return None

    def _mismatch(self, visit: Visit, take: Presentation) -> Message | None:
        """Compare with the takes before, strictly: a doubt here costs only another take."""
        earlier = [s for kept in self.state.takes for own in kept.samples.values() for s in own]
        if not earlier:
            return None
        method = self._method
        comparison = Watchlist.of(method, {stand_in(0): earlier}).compare(method.extract(take))
        evidence = {m: float(r.evidence[0]) for m, r in method.fusion.read(comparison).items()}
        if self._face and visit.followed != self.track and sum(evidence.values()) < SAME_PERSON:
            return Message(Cue.OTHER_PERSON)
        if evidence.get(Modality.VOICE, 0) < OTHER_VOICE:
            return Message(Cue.OTHER_VOICE)
        return None

    def _has_watched(self, visit: Visit) -> bool:
        return visit.last_seen >= (visit.last_word if self._voice else self._now) - 1

    def _accept(self, takes: tuple[Presentation, ...]) -> None:
        named = (replace(take, name=f"Take {i}") for i, take in enumerate(takes, 1))
        self.state = replace(self.state, takes=tuple(named))

    def _reject(self, why: Message) -> None:
        self.state = replace(self.state, message=why, rejected=True)
        self._start_over()

    def _follow_method(self) -> None:
        """Another finder marks other landmarks, so the faces taken so far are found again."""
        self._method = method = self._engine.method
        adopted = map(method.adopt, self.state.takes)
        self._accept(tuple(take for take in adopted if not take.problems))

    def _prompt(self) -> None:
        digits = ""
        if self.state.done:
            prompt = Message(Cue.ALL_DONE)
        elif self._face and self._camera_problem:
            prompt = Message(Cue.PROBLEM, reason=self._camera_problem)
        elif self._voice and self._microphone_problem:
            prompt = Message(Cue.PROBLEM, reason=self._microphone_problem)
        elif self._visit is None:
            prompt = Message(POSES[0] if self._face else Cue.GET_READY)
        elif self._voice:
            prompt, digits = Message(Cue.SAY_DIGITS), self._visit.digits
        else:
            prompt = Message(POSES[len(self.state.takes) % len(POSES)])
        if (prompt, digits) != (self.state.prompt, self.state.digits):
            self.state = replace(self.state, prompt=prompt, digits=digits)
