"""The demo's script: who is enrolled, and who walks up next."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from station.core.biometrics import Take
from station.core.progress import Progress, silent
from station.demo.people import CAST, STRANGERS
from station.demo.speech import with_noise
from station.engine.enrollment import Review, screen
from station.engine.method import Method
from station.engine.station import Station
from station.errors import MediaError
from station.media.kinds import VIDEO_SUFFIXES
from station.media.replay import Replay
from station.media.takes import TakeFiles, find_subjects

TAKES = 3
"""That each synthetic person enrolls with."""
VOLUNTEERED = 5
"""Takes that a volunteer gives: one more than is asked for, in case one is rejected."""
NOISY_SNR = 10
LEAD_SECONDS, STAY_SECONDS, GAP_SECONDS = 1.0, 2.5, 1.0


@dataclass(frozen=True)
class _Role:
    """Takes are made only when they are needed, since a video is tens of megabytes."""

    name: str
    takes: Sequence[Callable[[], Take]]
    filmed: bool = False
    """Whether every take is a video."""


@dataclass(frozen=True)
class _Turn:
    caption: str
    take: Callable[[], Take]


class Show:
    """Call `advance` and `volunteer` from one thread."""

    def __init__(self, replay: Replay, corpus: Path | None = None) -> None:
        self.synthetic = corpus is None
        self.caption = ""
        self._replay = replay
        self._enrolled, self._known, self._strangers = _from(corpus) if corpus else _generated()
        self.check_liveness = all(role.filmed for role in self._known)
        self._came: set[str] = set()
        """Volunteers, who may have been enrolled since."""
        self._visitors = self._walk_ups()
        self._volunteers = itertools.cycle(reversed(self._strangers or self._known))
        self._next: tuple[_Turn, Future[Take]] | None = None
        self._worker: ThreadPoolExecutor | None = ThreadPoolExecutor(1, "show")

    def enroll(self, station: Station, progress: Progress = silent) -> None:
        progress("Enrolling", 0, len(self._enrolled))
        with ThreadPoolExecutor(2, "show") as pool:
            reviews = pool.map(partial(_prepare, station.method), self._enrolled)
            try:
                for done, (role, review) in enumerate(zip(self._enrolled, reviews, strict=True), 1):
                    if review.kept:
                        station.enroll(role.name, review)
                    progress("Enrolling", done, len(self._enrolled))
            finally:
                pool.shutdown(cancel_futures=True)

    def first_take(self) -> Take:
        """An enrolled person's take, as a photo and speech."""
        return CAST[0].take(TAKES) if self.synthetic else self._known[0].takes[0]()

    def advance(self) -> None:
        """Queue the next visitor if the last has left. A take that cannot be read raises once."""
        # A film is some 50 MB, so the next is not made until the last has been played.
        if self._worker is None or not self._replay.idle:
            return
        if self._next is None:
            turn = next(self._visitors)
            self._next = turn, self._worker.submit(turn.take)
        turn, take = self._next
        if take.done():
            self._next = None
            self._replay.play(take.result(), lead=LEAD_SECONDS, tail=STAY_SECONDS)
            self._replay.pause(GAP_SECONDS)
            self.caption = turn.caption

    def volunteer(self) -> None:
        """Send the queue away, and bring on someone who gives several takes."""
        role = next(self._volunteers)
        self.caption = f"{role.name} volunteers"
        self._came.add(role.name)
        self._replay.clear()
        self._next = None
        if self._worker:
            self._worker.submit(self._give_takes, role, self.caption)

    def close(self) -> None:
        worker, self._worker, self._next = self._worker, None, None
        if worker:
            worker.shutdown(cancel_futures=True)

    def _give_takes(self, role: _Role, caption: str) -> None:
        """Until the show is closed, or another volunteer is called."""
        for make in itertools.islice(itertools.cycle(role.takes), VOLUNTEERED):
            if self._worker and self.caption is caption:
                take = make()
                if self.caption is caption:
                    self._replay.play(take, lead=LEAD_SECONDS, tail=1.2)

    def _walk_ups(self) -> Iterator[_Turn]:
        known, strangers = _rounds(self._known), _rounds(self._strangers)
        for count in itertools.count():
            if count % 5 == 2 and self._strangers:
                name, make = next(strangers)
                yield _Turn(
                    name + (" comes back" if name in self._came else " is a stranger"), make
                )
                continue
            name, make = next(known)
            if count % 5 == 3:
                yield _Turn(f"{name} walks up in a noisy room", partial(_noisy, make))
            else:
                yield _Turn(f"{name} walks up", make)


def _prepare(method: Method, role: _Role) -> Review:
    takes = []
    for make in role.takes:
        with suppress(MediaError):  # One bad file is no reason to call off the show.
            takes.append(method.acquire(make(), enrolling=True))
    return screen(method, takes)


def _rounds(roles: Sequence[_Role]) -> Iterator[tuple[str, Callable[[], Take]]]:
    """Everyone in turn, for ever, with another take each time round."""
    for turn in itertools.count():
        for role in roles:
            yield role.name, role.takes[turn % len(role.takes)]


def _noisy(make: Callable[[], Take]) -> Take:
    take = make()
    if take.audio is None:
        return take
    return replace(take, audio=with_noise(take.audio, NOISY_SNR, np.random.default_rng(0)))


def _generated() -> tuple[list[_Role], list[_Role], list[_Role]]:
    """Who is enrolled with which takes; the same people with other takes; and the strangers."""
    later = range(TAKES, TAKES + VOLUNTEERED)
    known, strangers = (
        [_Role(p.name, [partial(p.take, i, video=True) for i in later], True) for p in people]
        for people in (CAST, STRANGERS)
    )
    enrolled = [_Role(p.name, [partial(p.take, i) for i in range(TAKES)]) for p in CAST]
    return enrolled, known, strangers


def _from(corpus: Path) -> tuple[list[_Role], list[_Role], list[_Role]]:
    if (corpus / "enroll").is_dir():
        enrolled = _roles(corpus / "enroll")
        later = next((corpus / part for part in ("probe", "dev") if (corpus / part).is_dir()), None)
        visitors = _roles(later) if later else []
    else:
        enrolled, visitors = _roles(corpus), []
    if not visitors:
        visitors = [replace(role, takes=role.takes[-1:]) for role in enrolled]
        enrolled = [replace(role, takes=role.takes[:-1]) for role in enrolled if role.takes[1:]]
    names = {role.name for role in enrolled}
    known = [role for role in visitors if role.name in names]
    if not known:
        raise MediaError(f"{corpus} needs a folder for each person, with two takes or more.")
    return enrolled, known, [role for role in visitors if role.name not in names]


def _roles(folder: Path) -> list[_Role]:
    subjects = find_subjects(folder).items()
    return [
        _Role(name, [t.read for t in takes], all(map(_is_film, takes))) for name, takes in subjects
    ]


def _is_film(take: TakeFiles) -> bool:
    return any(path.suffix.lower() in VIDEO_SUFFIXES for path in take.paths)
