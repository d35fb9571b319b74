"""The guest kiosk's rules: how a visitor agrees, enrolls, is recognized and is erased, unaided."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from station.app import nicknames
from station.app.consent import guest_consent
from station.app.guests import GuestDesk
from station.app.kiosk_plan import GUEST_MINUTES
from station.app.watching import new_walk_up
from station.core.biometrics import Modality, Sample
from station.core.languages import Language
from station.core.reasons import Code
from station.engine.identity import evidence_between, needed_to_confirm
from station.engine.probe import Presentation
from station.engine.result import Decision
from station.gallery.records import Consent, Person
from station.live.activity import Activity
from station.live.audio import AudioObservation
from station.live.enrollment import EnrollmentState, GuidedEnrollment
from station.live.guidance import Cue
from station.live.source import CaptureSource
from station.live.video import VideoObservation
from station.live.visit import Visit
from station.live.walkup import Phase, WalkUp, WalkUpState

TAKES, TAKES_PRETRAINED = 3, 2
"""The built-in recognizers need a third take. The pretrained ones gain nothing from it."""
AWAY_SECONDS = 5.0
"""With nobody in view for this long, the visitor has given up, unless they fetch a guardian."""
IDLE_SECONDS = 60.0
"""With no key pressed and no take accepted for this long, they have given up too."""
GLANCE_SECONDS = 0.4
"""A press so soon after a step began was meant for the step before, as in a double tap."""
FAREWELL_SECONDS = 3.0
SURE_SHARE = 0.01
"""The share of the false-positive rate with which a newcomer is taken for an earlier guest."""


class Step(Enum):
    """What the kiosk is doing. A newcomer passes through these in order."""

    WALK_UP = auto()
    INVITATION = auto()
    CONSENT = auto()
    GUARDIAN = auto()
    """A child's guardian is asked in their place."""
    NICKNAME = auto()
    ENROLLING = auto()
    ERASING = auto()
    """The guest is asked whether they mean it."""
    FAREWELL = auto()


class News(Enum):
    """How an enrollment or an erasure ended."""

    ENROLLED = auto()
    ENROLLED_BEFORE = auto()
    ERASED = auto()
    ABANDONED = auto()
    NOT_WHO_AGREED = auto()


_SIGNING_UP = (Step.CONSENT, Step.GUARDIAN, Step.NICKNAME, Step.ENROLLING)


@dataclass(frozen=True)
class SelfServiceState:
    """All that the guest kiosk shows at one moment."""

    step: Step = Step.WALK_UP
    news: News | None = None
    is_attended: bool = False
    """Whether someone stands at the kiosk."""
    walk_up: WalkUpState | None = None
    """The walk-up that is under way, or the one that led to the invitation."""
    enrollment: EnrollmentState | None = None
    guest: Person | None = None
    """Who stands there, if that is known. Nobody else can be erased."""


@dataclass(eq=False)
class _SignUp:
    """All that is held of a visitor who is not enrolled yet. Dropping it leaves nothing."""

    faces: dict[int | None, tuple[Sample, ...]]
    """By track, those to whom the consent applies."""
    consent: Consent | None = None
    nickname: str = ""
    enrollment: GuidedEnrollment | None = None
    takes: int = 0


class SelfService(Activity):
    """A walk-up at which strangers may enroll themselves. `state` is safe to read on any thread.

    Each public method is a button. It does nothing at a step that has no such button.

    Args:
        desk: Only a guest desk will do.
        source: Where the visitors come from.
        minutes: How long after agreeing a guest is erased.
        check_digits: Whether the walk-up's digits must be said, if the digit model is installed.
    """

    def __init__(
        self,
        desk: GuestDesk,
        source: CaptureSource,
        *,
        minutes: int = GUEST_MINUTES,
        check_digits: bool = True,
    ) -> None:
        if not isinstance(desk, GuestDesk):
            raise TypeError("visitors may enroll themselves only at a GuestDesk")
        super().__init__()
        self.minutes = minutes
        self.state = SelfServiceState()
        self._desk, self._source = desk, source
        self._settings = replace(desk.settings, check_digits=check_digits)
        self._walk_up = self._new_walk_up()
        self._sign_up: _SignUp | None = None
        self._enrolled: tuple[int | None, Person] | None = None
        """The track of whoever has just enrolled, and their entry."""
        self._greeted: Visit | None = None
        self._step_began = self._acted_at = self._attended_at = -math.inf

    @property
    def digits(self) -> str:
        return self._inner.digits if self._inner else ""

    @property
    def followed(self) -> int | None:
        inner = self._inner
        return (inner.followed if inner else None) or super().followed

    def accept_invitation(self) -> None:
        """Ask for the visitor's consent."""

        def begin() -> None:
            if self._visit and not self.state.guest:
                self._sign_up = _SignUp({})
                self._go(Step.CONSENT)

        self._press(begin, Step.WALK_UP, Step.INVITATION)

    def walk_up_again(self) -> None:
        """Leave the invitation, for a visitor who says that they are enrolled."""
        self._press(self._resume, Step.INVITATION)

    def ask_guardian(self) -> None:
        """The visitor is a child, so their own consent will not do."""

        def ask() -> None:
            if self._sign_up and self._visit:
                # Not just the nearest face, which may be that of an adult who is with them.
                self._sign_up.faces = {**self._visit.faces_by_track}
                self._go(Step.GUARDIAN)

        self._press(ask, Step.CONSENT)

    def agree(self, language: Language) -> None:
        """The visitor, or their guardian, agrees to the words that they read in `language`."""

        def record() -> None:
            sign_up, visit = self._sign_up, self._visit
            if sign_up and visit:
                for_child = self.state.step is Step.GUARDIAN
                if not for_child:
                    sign_up.faces = {visit.followed: tuple(visit.faces)}
                sign_up.consent = guest_consent(language, self.minutes, for_child=for_child)
                sign_up.nickname = nicknames.suggest(language, self._names())
                self._go(Step.NICKNAME)

        self._press(record, Step.CONSENT, Step.GUARDIAN)

    @property
    def nickname(self) -> str:
        """The one that the visitor was given or has typed. Empty when nobody is signing up."""
        sign_up = self._sign_up
        return sign_up.nickname if sign_up else ""

    def keep_waiting(self) -> None:
        """The visitor is typing, so they have not given up."""
        self._press(lambda: None, Step.NICKNAME)

    def enroll_as(self, typed: str) -> None:
        """Begin the takes. With nothing `typed`, the visitor keeps the nickname they were given."""

        def begin() -> None:
            if sign_up := self._sign_up:
                wanted = nicknames.cleaned(typed) or sign_up.nickname
                sign_up.nickname = nicknames.numbered(wanted, self._names())
                engine = self._desk.models.engine()
                sign_up.enrollment = GuidedEnrollment(
                    engine,
                    takes=TAKES_PRETRAINED if engine.method.pretrained else TAKES,
                    check_liveness=self._source.check_liveness,
                )
                self._go(Step.ENROLLING)

        self._press(begin, Step.NICKNAME)

    def cancel(self) -> None:
        """Give up enrolling, or keep the guest who was about to be erased."""
        self._press(lambda: self._end(News.ABANDONED), *_SIGNING_UP)
        self._press(lambda: self._go(Step.WALK_UP), Step.ERASING)

    def ask_to_erase(self) -> None:
        """Ask `state.guest` whether they are to be erased."""
        self._press(lambda: self._go(Step.ERASING) if self.state.guest else None, Step.WALK_UP)

    def erase(self) -> None:
        """Erase the guest who was asked."""

        def erase() -> None:
            if guest := self.state.guest:
                self._desk.erase(guest)
                self._end(News.ERASED)

        self._press(erase, Step.ERASING)

    @property
    def _inner(self) -> Activity | None:
        """What the observations are passed on to. Nobody is searched for at the other steps."""
        step, sign_up = self.state.step, self._sign_up
        if step is Step.ENROLLING and sign_up:
            return sign_up.enrollment
        return self._walk_up if step in (Step.WALK_UP, Step.ERASING) else None

    def _see(self, seen: VideoObservation) -> None:
        super()._see(seen)
        if self._visit is not self._greeted:
            self._greeted = self._visit
            is_empty = self._visit and not self._desk.models.engine().watchlist().people
            if is_empty and self.state.step is Step.WALK_UP:
                self._go(Step.INVITATION)
        self._pass_on(seen)

    def _hear(self, heard: AudioObservation) -> None:
        super()._hear(heard)
        self._pass_on(heard)

    def _pass_on(self, observation: VideoObservation | AudioObservation) -> None:
        if inner := self._inner:
            inner.lag = self.lag
            inner.observe(observation)

    def _interrupted(self, visit: Visit) -> None:
        self._enrolled = None
        if self.state.step is Step.INVITATION:
            self._resume()
        elif self.state.step is Step.WALK_UP:
            self.state = replace(self.state, news=None)

    def _step(self) -> None:
        if self._visit:
            self._attended_at = self._now
        step = self.state.step
        if self._sign_up and self._is_abandoned:
            self._end(News.ABANDONED)
        elif self._sign_up and self._sign_up.enrollment:
            self._follow_takes(self._sign_up, self._sign_up.enrollment)
        elif step is Step.WALK_UP and self._is_stranger:
            self._publish()
            self._go(Step.INVITATION, walk_up=self.state.walk_up)
        elif step is Step.INVITATION and self._now - self._step_began >= IDLE_SECONDS:
            self._go(Step.INVITATION)  # Drops the ranked list, whose guests' time may be up.
        elif step is Step.ERASING and self._guest != self.state.guest:
            self._go(Step.WALK_UP)
        elif step is Step.FAREWELL and self._now - self._step_began >= FAREWELL_SECONDS:
            self._go(Step.INVITATION if self._visit else Step.WALK_UP)
        self._publish()

    @property
    def _is_abandoned(self) -> bool:
        is_away = self._now - self._attended_at >= AWAY_SECONDS
        is_idle = self._now - self._acted_at >= IDLE_SECONDS
        return is_idle or (is_away and self.state.step is not Step.GUARDIAN)

    @property
    def _guest(self) -> Person | None:
        """Whoever has just enrolled is that guest, even if the walk-up takes them for another."""
        if self._enrolled and self._enrolled[0] == self.followed:
            return self._enrolled[1]
        result = self._walk_up.state.result
        return result.subject if result else None

    @property
    def _is_stranger(self) -> bool:
        """Whether the walk-up did not know the visitor, or they stood there and said nothing."""
        state = self._walk_up.state
        if not (self._visit and state.phase is Phase.DECIDED and state.result) or self._guest:
            return False
        reason = state.result.reason
        is_silent = reason is not None and reason.code is Code.NO_SPEECH
        return is_silent or state.result.decision is not Decision.RETRY

    def _follow_takes(self, sign_up: _SignUp, enrollment: GuidedEnrollment) -> None:
        takes, message = enrollment.state.takes, enrollment.state.message
        if len(takes) == sign_up.takes:
            is_another = message is not None and message.cue is Cue.OTHER_PERSON
            if is_another and not self._is_in_view(enrollment.track):
                self._end(News.NOT_WHO_AGREED)  # The next in line need not wait for a time-out.
            return
        sign_up.takes, self._acted_at = len(takes), self._now
        if not self._has_agreed(sign_up, takes[-1], enrollment.track):
            self._end(News.NOT_WHO_AGREED)
            return
        sign_up.faces[enrollment.track] = takes[-1].samples[Modality.FACE]
        if enrollment.state.done:
            self._end(News.ABANDONED)  # This stands if storing fails.
            guest = self._store(sign_up, takes)
            self._enrolled = (enrollment.track, guest) if guest else None
            self._go(Step.WALK_UP, News.ENROLLED if guest else News.ENROLLED_BEFORE)

    def _is_in_view(self, track: int | None) -> bool:
        return bool(self._seen and any(face.track == track for face in self._seen.tracking.faces))

    def _names(self) -> list[str]:
        return [guest.name for guest in self._desk.people]

    def _has_agreed(self, sign_up: _SignUp, take: Presentation, track: int | None) -> bool:
        """Whether the take shows someone to whom the consent applies, and not the next in line."""
        if track in sign_up.faces:
            return True
        method = self._desk.models.method
        agreed = [
            [Presentation(samples={Modality.FACE: own})] for own in sign_up.faces.values() if own
        ]
        if not agreed:
            return False
        evidence = evidence_between(method, [take.only(Modality.FACE)], agreed)
        return bool(evidence.max() >= needed_to_confirm(method, Modality.FACE))

    def _store(self, sign_up: _SignUp, takes: Sequence[Presentation]) -> Person | None:
        """Enroll the guest, unless they are enrolled: erasing one of two entries would not do."""
        engine, enrollment = self._desk.engine(), self._desk.enrollment()
        review = enrollment.review(takes, consent=sign_up.consent)
        if review.lookalike:
            probe = engine.method.extract(review.best)
            if engine.identify(probe, share=SURE_SHARE).subject:
                return None
        return enrollment.save_new(sign_up.nickname, review, sign_up.consent, new=True).person

    def _end(self, news: News) -> None:
        """Forget the visitor. The walk-up goes too, as it remembers the faces that it refused."""
        self._sign_up = self._enrolled = None
        self._walk_up = self._new_walk_up()
        self._go(Step.FAREWELL, news)

    def _resume(self) -> None:
        self._walk_up.reset()
        self._go(Step.WALK_UP)

    def _new_walk_up(self) -> WalkUp:
        return new_walk_up(self._desk, self._source, self._settings)

    def _press(self, action: Callable[[], object], *steps: Step) -> None:
        def act() -> None:
            if self.state.step in steps and self._now - self._step_began >= GLANCE_SECONDS:
                self._acted_at = self._now
                action()

        self._request(act)

    def _go(self, step: Step, news: News | None = None, walk_up: WalkUpState | None = None) -> None:
        self._step_began = self._now
        self.state = self._completed(SelfServiceState(step, news, walk_up=walk_up))

    def _publish(self) -> None:
        if (state := self._completed(self.state)) != self.state:
            self.state = state

    def _completed(self, state: SelfServiceState) -> SelfServiceState:
        """`state` with the newest of what its step shows."""
        state = replace(state, is_attended=self._visit is not None)
        if state.step in (Step.WALK_UP, Step.ERASING):
            return replace(state, walk_up=self._walk_up.state, guest=self._guest)
        enrollment = self._sign_up.enrollment if self._sign_up else None
        return replace(state, enrollment=enrollment.state if enrollment else None)
