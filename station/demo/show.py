"""The demo as a source of visitors: it plays people to replayed devices, as they are prompted."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from station.core.biometrics import Take
from station.demo.script import Appearance, Role, Script
from station.errors import CancelledError, MediaError
from station.live.activity import PATIENCE_SECONDS, Activity
from station.live.source import CaptureSource
from station.live.walkup import Phase, WalkUp
from station.media.replay import Replay

READING_SECONDS = 0.8
"""How long someone stands before the camera before they read the prompt."""
PROMPT_SECONDS = 2.5
"""How long they wait for digits, before they go on without."""
LEAD_SECONDS = 0.3
STAY_SECONDS, GAP_SECONDS = 2.5, 1.0
"""A visitor stays so long after the decision, and the room is then empty for so long."""
BETWEEN_TAKES_SECONDS = 1.2
HOLD_SECONDS = 60.0
"""A picture is queued for this long, and cut short when the next step comes."""


class Show(CaptureSource):
    """Sends visitors to a walk-up, and a volunteer to a guided enrollment.

    Args:
        replay: The devices that the people are played to.
        corpus: A folder of people to replay, in place of the generated ones.
    """

    def __init__(self, replay: Replay, corpus: Path | None = None) -> None:
        self._script = script = Script.of(corpus) if corpus else Script.generated()
        who = "replayed recordings" if corpus else "synthetic people, made by the program"
        skipped = "" if script.is_filmed else " The liveness check is skipped for still pictures."
        super().__init__(
            replay.camera,
            replay.microphone,
            is_real=False,
            is_synthetic=corpus is None,
            check_liveness=script.is_filmed,
            check_digits=corpus is None,
            notice=f"Demo with {who}. Nothing is saved.{skipped}",
            example=script.example,
        )
        self._replay = replay
        self._activity: Activity | None = None
        self._volunteer: tuple[Activity, Iterator[Appearance]] | None = None
        self._answered = ""
        self._stopped = threading.Event()
        self._worker = ThreadPoolExecutor(1, "show")

    @property
    def regulars(self) -> Sequence[Role]:
        """Who must be enrolled before the show begins, and with which takes."""
        return self._script.enrolled

    def follow(self, activity: Activity | None) -> None:
        if activity is not self._activity:
            self._activity = activity
            self._stopped.set()
            self._stopped = threading.Event()
            if activity is not None:
                self._worker.submit(self._perform, activity, self._stopped)

    def close(self) -> None:
        self.follow(None)
        self._worker.shutdown(cancel_futures=True)

    def _perform(self, activity: Activity, stopped: threading.Event) -> None:
        def wait(seconds: float, until: Callable[[], object] = lambda: False) -> None:
            end = self._replay.now() + seconds
            while not stopped.wait(0.02):
                if until() or self._replay.now() >= end:
                    return
            raise CancelledError

        with suppress(CancelledError):
            while True:
                turn = self._next_turn(activity)
                try:
                    self._play(turn, activity, wait)
                except MediaError as error:  # One bad file is no reason to call off the show.
                    self.caption = str(error)
                    wait(STAY_SECONDS)
        self._replay.clear()
        self.caption = ""

    def _next_turn(self, activity: Activity) -> Appearance:
        if isinstance(activity, WalkUp):
            return self._script.next_visitor(checks_digits=activity.checks_digits)
        if self._volunteer is None or self._volunteer[0] is not activity:
            self._volunteer = activity, self._script.next_volunteer()
        return next(self._volunteer[1])

    def _play(self, turn: Appearance, activity: Activity, wait: Callable[..., None]) -> None:
        replay = self._replay
        replay.play(Take(frames=turn.arrival()), lead=0, tail=HOLD_SECONDS, at_once=True)
        self.caption = turn.caption
        wait(READING_SECONDS)
        wait(PROMPT_SECONDS, lambda: activity.digits not in ("", self._answered))
        self._answered = activity.digits
        take = turn.answer(self._answered or None)
        replay.play(take, lead=LEAD_SECONDS, tail=HOLD_SECONDS, at_once=True)
        wait(math.inf, lambda: replay.seconds_left < HOLD_SECONDS)
        if not isinstance(activity, WalkUp):
            wait(BETWEEN_TAKES_SECONDS)
            return
        wait(PATIENCE_SECONDS, lambda: activity.state.phase is not Phase.LISTENING)
        wait(STAY_SECONDS)
        replay.clear()
        wait(GAP_SECONDS)
