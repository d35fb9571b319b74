"""Guide one person through their enrollment takes. Nothing is stored here."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from station.core import wording
from station.core.biometrics import Modality
from station.engine.enrollment import screen, stand_in
from station.engine.probe import Presentation
from station.engine.station import Station
from station.engine.watchlist import Watchlist
from station.live.activity import FACE_AND_VOICE, Activity
from station.live.eyes import Sight
from station.live.visit import Visit

LEAST_SPEECH = 0.8
"""Seconds in a take."""
GAP_SECONDS = 0.7
"""The silence that ends a take. After too little speech, twice as much is waited for."""
LONGEST_SECONDS = 6.0
"""Of speech, after which a take ends even if the person does not."""
POSE_SECONDS = 2.0
"""The length of a take without a voice."""
POOR = 0.25
"""A take of lower quality is asked for again: the person is there, and can do better."""
SAME_PERSON = 2.0
"""The evidence that a take needs if the face has been out of sight since the take before."""
OTHER_VOICE = -2.0
POSES = (
    "Look at the camera",
    "Turn your head a little to the left",
    "Turn your head a little to the right",
    "Look at the camera and smile",
)


@dataclass(frozen=True)
class EnrollmentState:
    takes: tuple[Presentation, ...] = ()
    wanted: int = 0
    digits: str = ""
    """To be said now; otherwise empty."""
    prompt: str = ""
    message: str = ""
    """On the last take, such as why it was rejected."""
    rejected: bool = False
    """Whether `message` tells of a rejection."""

    @property
    def done(self) -> bool:
        return len(self.takes) >= self.wanted


class GuidedEnrollment(Activity):
    def __init__(
        self,
        station: Station,
        *,
        modalities: Collection[Modality] = FACE_AND_VOICE,
        takes: int = 4,
    ) -> None:
        super().__init__(FACE_AND_VOICE.intersection(modalities))
        self._face, self._voice = Modality.FACE in modalities, Modality.VOICE in modalities
        if not (self._face or self._voice):
            raise ValueError(f"modalities must hold the face or the voice, not {modalities!r}")
        self._station = station
        self._method = station.method
        self._track: int | None = None
        """Of the last take accepted."""
        self.state = EnrollmentState(wanted=takes)
        self._prompt()

    def retake(self, index: int) -> None:
        """Drop a take, and ask for another."""
        dropped = self.state.takes[index]

        def drop() -> None:
            takes = tuple(take for take in self.state.takes if take is not dropped)
            self.state = replace(self.state, takes=takes, message="", rejected=False)
            self._start_over()
            self._prompt()

        self._request(drop)

    def _is_present(self, sight: Sight) -> bool:
        return not self._face or super()._is_present(sight)

    def _continues(self, visit: Visit, sight: Sight) -> bool:
        return not self._face or super()._continues(visit, sight)

    def _interrupted(self, visit: Visit) -> None:
        if self.state.done or not (self._voice and visit.seconds):
            return
        if visit.seconds >= LEAST_SPEECH and not visit.speaking and not self._camera_problem:
            self._finish(visit)
        else:
            self._reject(self._camera_problem or "The face left the picture during the take.")

    def _step(self) -> None:
        if self._station.method is not self._method:
            self._follow_method()
        visit = self._visit
        if visit and not self.state.done:
            if self._voice and self._microphone_problem and visit.seconds:
                self._reject(self._microphone_problem)
            elif self._is_over(visit):
                self._finish(visit)
        self._prompt()

    def _is_over(self, visit: Visit) -> bool:
        if not self._voice:
            return self._now - visit.start >= POSE_SECONDS
        if visit.speaking or not visit.seconds:
            return visit.seconds >= LONGEST_SECONDS
        gap = GAP_SECONDS * (1 if visit.seconds >= LEAST_SPEECH else 2)
        return self._now - visit.last_word >= gap

    def _finish(self, visit: Visit) -> None:
        take = visit.voice() if self._voice else Presentation()
        if self._face and visit.faces and visit.method is self._method:
            faces = sorted(visit.faces, key=lambda sample: -sample.quality.value)
            take |= Presentation(samples={Modality.FACE: tuple(faces)}, finder=self._method.finder)
        if fault := self._fault(visit, take) or self._mismatch(visit, take):
            self._reject(fault)
            return
        review = screen(self._method, [*self.state.takes, take])
        if review.skipped:
            self._reject(f"That take was left out: {wording.clause(review.skipped[-1][1])}.")
            return
        self._track = visit.visitor
        self._accept((*self.state.takes, review.kept[-1]))
        self.state = replace(
            self.state, message=f"Take {len(self.state.takes)} is good.", rejected=False
        )
        self._start_over()

    def _fault(self, visit: Visit, take: Presentation) -> str:
        if self._face and (Modality.FACE not in take.samples or not self._has_watched(visit)):
            return "No face was seen during the take."
        if self._face and visit.crowded:
            return "There are several faces. One person at a time, please."
        if self._voice and (visit.seconds < LEAST_SPEECH or take.problems):
            return "That was too short. Say all four digits."
        for modality, quality in take.qualities.items():
            if quality.value < POOR:
                advice = f" {wording.advice(quality.flaw)}." if quality.flaw else ""
                return f"The {modality} was {wording.adjective(quality.flaw) or 'poor'}.{advice}"
        return ""

    def _mismatch(self, visit: Visit, take: Presentation) -> str:
        """Stricter than `screen`, since a doubt here costs only another take."""
        earlier = [s for kept in self.state.takes for own in kept.samples.values() for s in own]
        if not earlier:
            return ""
        method = self._method
        comparison = Watchlist.of(method, {stand_in(0): earlier}).compare(method.extract(take))
        evidence = {m: float(r.evidence[0]) for m, r in method.fusion.read(comparison).items()}
        if self._face and visit.visitor != self._track and sum(evidence.values()) < SAME_PERSON:
            return "That was not the same person as in the takes before."
        if evidence.get(Modality.VOICE, 0) < OTHER_VOICE:
            return "That was not the same voice as in the takes before."
        return ""

    def _has_watched(self, visit: Visit) -> bool:
        return visit.seen >= (visit.last_word if self._voice else self._now) - 1

    def _accept(self, takes: tuple[Presentation, ...]) -> None:
        named = (replace(take, name=f"Take {i}") for i, take in enumerate(takes, 1))
        self.state = replace(self.state, takes=tuple(named))

    def _reject(self, why: str) -> None:
        self.state = replace(self.state, message=why, rejected=True)
        self._start_over()

    def _follow_method(self) -> None:
        """Another finder marks other landmarks, so the faces taken so far are found again."""
        self._method = method = self._station.method
        adopted = map(method.adopt, self.state.takes)
        self._accept(tuple(take for take in adopted if not take.problems))

    def _prompt(self) -> None:
        digits = ""
        if self.state.done:
            prompt = "That is all, thank you"
        elif self._face and self._camera_problem:
            prompt = self._camera_problem
        elif self._voice and self._microphone_problem:
            prompt = self._microphone_problem
        elif self._visit is None:
            prompt = POSES[0] if self._face else "Get ready to speak"
        elif self._voice:
            prompt, digits = "Say these digits", self._visit.digits
        else:
            prompt = POSES[len(self.state.takes) % len(POSES)]
        if (prompt, digits) != (self.state.prompt, self.state.digits):
            self.state = replace(self.state, prompt=prompt, digits=digits)
