"""The walk-up at a desk: for the window, for `station watch`, and on recorded takes."""

import queue
import time
from collections.abc import Callable, Generator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from station.app.desk import Desk
from station.app.preferences import Preferences
from station.core.parallel import in_parallel
from station.core.progress import Progress, silent
from station.engine.result import Result
from station.errors import GalleryError, MediaError
from station.gallery.records import Person, Source
from station.gallery.settings import Settings
from station.live.recorded import walk_up_with
from station.live.searchers import Claim
from station.live.source import CaptureSource, DigitStatus
from station.live.threads import CaptureThreads
from station.live.walkup import WalkUp, WalkUpState
from station.media.camera import OpenCvCamera
from station.media.microphone import PortAudioMicrophone
from station.media.takes import find_takes

POLL_SECONDS = 0.05
CATCH_UP_SECONDS = 1.0
"""How soon people and settings that another program has changed take effect."""


def chosen_devices() -> CaptureSource:
    """The camera and the microphone that were chosen in the window's settings."""
    preferences = Preferences.load()
    return CaptureSource(
        OpenCvCamera(preferences.camera), PortAudioMicrophone(preferences.microphone)
    )


def digit_status(desk: Desk, source: CaptureSource, settings: Settings) -> DigitStatus:
    """Whether `desk`, under `settings`, checks the digits of `source`'s visitors, or why not."""
    has_model = desk.models.method.digits is not None
    return source.digit_status(has_model=has_model, is_on=settings.check_digits)


def wants_digits(source: CaptureSource, settings: Settings) -> bool:
    """Whether a walk-up is to check the digits, as soon as it has the model."""
    return source.check_digits and settings.check_digits


def new_walk_up(
    desk: Desk,
    source: CaptureSource,
    settings: Settings,
    claimed: Person | None = None,
    *,
    on_decision: Callable[[Result], object] = lambda result: None,
) -> WalkUp:
    """A walk-up whose decisions go into the history. Making it does not read the gallery.

    Args:
        desk: Its gallery is searched.
        source: Where the visitors come from, which says what can be checked of them.
        settings: The desk's settings, as last read.
        claimed: Verify this person in place of searching everyone.
        on_decision: Called on the recognition thread with each decision, once it is recorded.
    """

    def record(result: Result) -> int | None:
        on_decision(recorded := desk.record(result, Source.WALK_UP))
        return recorded.attempt_id

    engine = desk.models.engine()
    return WalkUp(
        Claim(engine, claimed) if claimed else engine,
        check_liveness=source.check_liveness,
        check_digits=wants_digits(source, settings),
        record=record,
        mark_disputed=desk.history.dispute,
    )


def watch(
    desk: Desk,
    source: CaptureSource,
    *,
    on_state: Callable[[WalkUpState], object],
    on_error: Callable[[BaseException], None],
) -> Generator[Result]:
    """Yield each decision, once it is in the history. Closing the iterator frees the devices.

    Args:
        desk: Its gallery is searched, and its settings hold.
        source: The devices, such as those of `chosen_devices`.
        on_state: Called on the caller's thread with what the visitor is to be told, such as digits.
        on_error: Called on any thread with a fault that the walk-up carries on after.
    """
    decided = queue.SimpleQueue[Result]()
    threads = CaptureThreads(desk.engine(), source.camera, source.microphone, on_error=on_error)
    walk_up = new_walk_up(desk, source, desk.settings, on_decision=decided.put)
    threads.activity, shown, caught_up = walk_up, None, time.monotonic()
    fault = ""
    with ExitStack() as running:
        running.enter_context(desk.backups.in_background(on_error))
        running.callback(threads.stop)
        threads.start()
        while True:
            time.sleep(POLL_SECONDS)
            while not decided.empty():
                yield decided.get()
            if walk_up.state is not shown:
                on_state(shown := walk_up.state)
            if time.monotonic() - caught_up > CATCH_UP_SECONDS:
                try:
                    desk.engine()
                    walk_up.check_digits = wants_digits(source, desk.settings)
                    fault = ""
                except GalleryError as error:  # It may only be busy for a while.
                    if str(error) != fault:
                        on_error(error)
                    fault = str(error)
                caught_up = time.monotonic()


def replay(desk: Desk, folder: Path, *, progress: Progress = silent) -> Generator[Result]:
    """Play each take below `folder` as a visitor, and yield one result each, in order of name.

    Nothing goes into the history, and events go only to receivers that this program has named.
    `live.recorded.walk_up_with` says how a take is played.
    """
    if not (takes := find_takes(folder)):
        raise MediaError(f"{folder} has no photos, recordings or videos in it.")
    for done, result in enumerate(in_parallel(partial(walk_up_with, desk.engine()), takes), 1):
        progress("Playing", done, len(takes))
        desk.events.announce_replay(result)
        yield result
