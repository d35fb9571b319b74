"""The demo's script: who is enrolled, who walks up next, and what they do."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from station.core.biometrics import Image, Take
from station.demo.people import CAST, STRANGERS, SyntheticPerson
from station.demo.speech import with_noise
from station.errors import MediaError
from station.media.kinds import VIDEO_SUFFIXES
from station.media.takes import TakeFiles, find_subjects

TAKES = 3
"""Each generated person is enrolled with so many takes."""
LATER_TAKES = 5
"""So many other takes of each are played in turn."""
NOISY_SNR = 10


@dataclass(frozen=True)
class Role:
    """One person. Takes are made only when needed, since a video is tens of megabytes."""

    name: str
    takes: Sequence[Callable[[], Take]]
    is_filmed: bool = False
    """Whether every take is a video."""
    actor: SyntheticPerson | None = None
    """A generated person, who can say whatever digits are asked for."""


@dataclass(frozen=True)
class Appearance:
    """One appearance before the camera."""

    caption: str
    arrival: Callable[[], tuple[Image, ...]]
    """Makes what the camera sees before they answer: one picture, or none."""
    answer: Callable[[str | None], Take]
    """Makes their answer to the digits on show, or to no digits."""


class Script:
    """Not thread-safe.

    Args:
        enrolled: The people to enroll, with the takes to enroll them from.
        known: The same people, with other takes.
        strangers: People who are not enrolled.
    """

    def __init__(self, enrolled: list[Role], known: list[Role], strangers: list[Role]) -> None:
        self.enrolled = enrolled
        self.is_filmed = all(role.is_filmed for role in known)
        self._first = known[0]
        self._known, self._strangers = _rounds(known), _rounds(strangers) if strangers else None
        self._volunteers = itertools.cycle(reversed(strangers or known))
        self._have_volunteered: set[str] = set()
        self._count = itertools.count()

    @classmethod
    def generated(cls) -> "Script":
        """The script for the generated people."""
        later = range(TAKES, TAKES + LATER_TAKES)
        known, strangers = (
            [Role(p.name, [partial(p.take, i) for i in later], True, p) for p in people]
            for people in (CAST, STRANGERS)
        )
        enrolled = [Role(p.name, [partial(p.take, i) for i in range(TAKES)]) for p in CAST]
        return cls(enrolled, known, strangers)

    @classmethod
    def of(cls, corpus: Path) -> "Script":
        """The script for a corpus, or for a folder with a folder of takes for each person."""
        if (corpus / "enroll").is_dir():
            enrolled = _roles(corpus / "enroll")
            parts = (corpus / part for part in ("probe", "dev") if (corpus / part).is_dir())
            visitors = next(map(_roles, parts), [])
        else:
            enrolled, visitors = _roles(corpus), []
        if not visitors:
            visitors = [replace(role, takes=role.takes[-1:]) for role in enrolled]
            enrolled = [replace(role, takes=role.takes[:-1]) for role in enrolled if role.takes[1:]]
        names = {role.name for role in enrolled}
        known = [role for role in visitors if role.name in names]
        if not known:
            raise MediaError(f"{corpus} needs a folder for each person, with two takes or more.")
        return cls(enrolled, known, [role for role in visitors if role.name not in names])

    def example(self) -> Take:
        """A take of an enrolled person, which they were not enrolled with."""
        return self._first.takes[0]()

    def next_visitor(self, *, checks_digits: bool) -> Appearance:
        """Of every five: someone enrolled, a recording, a stranger, noise, and someone enrolled.

        Args:
            checks_digits: Whether the station can tell a recording by its digits.
        """
        place = next(self._count) % 5
        if place == 2 and self._strangers:
            role, number = next(self._strangers)
            what = "comes back" if role.name in self._have_volunteered else "is a stranger"
            return _turn(role, number, what)
        role, number = next(self._known)
        if place == 1 and role.actor:
            return _recording(role.actor, TAKES + number, checks_digits=checks_digits)
        if place == 3:
            turn = _turn(role, number, "walks up in a noisy room")
            return replace(turn, answer=lambda digits: _noisy(turn.answer(digits)))
        return _turn(role, number, "walks up")

    def next_volunteer(self) -> Iterator[Appearance]:
        """Someone who is not enrolled, and gives as many takes as they are asked for."""
        role = next(self._volunteers)
        self._have_volunteered.add(role.name)
        return (_turn(role, number, "volunteers") for _, number in _rounds([role]))


def _turn(role: Role, number: int, what: str) -> Appearance:
    caption = f"{role.name} {what}"
    if actor := role.actor:
        return Appearance(
            caption,
            lambda: (actor.photo(TAKES + number),),
            lambda digits: actor.take(TAKES + number, digits=digits, video=True),
        )
    read = cache(role.takes[number])
    return Appearance(caption, lambda: read().frames[:1], lambda digits: read())


def _recording(actor: SyntheticPerson, take: int, *, checks_digits: bool) -> Appearance:
    """A replay attack that the station can refuse as it stands."""

    def answer(digits: str | None) -> Take:
        others = "".join(str((int(digit) + 5) % 10) for digit in digits or "0123")
        return actor.take(take, digits=others, video=checks_digits)

    caption = (
        f"A recording of {actor.name} is played: it says old digits, so it is refused"
        if checks_digits
        else "A photo with a recorded voice is refused. A video would pass: digits are not checked"
    )
    return Appearance(caption, lambda: (actor.photo(take),), answer)


def _rounds(roles: Sequence[Role]) -> Iterator[tuple[Role, int]]:
    """Everyone in turn, for ever, with the number of another take each time round."""
    for turn in itertools.count():
        for role in roles:
            yield role, turn % len(role.takes)


def _noisy(take: Take) -> Take:
    if take.audio is None:
        return take
    return replace(take, audio=with_noise(take.audio, NOISY_SNR, np.random.default_rng(0)))


def _roles(folder: Path) -> list[Role]:
    subjects = find_subjects(folder).items()
    return [
        Role(name, [t.read for t in takes], all(map(_is_film, takes))) for name, takes in subjects
    ]


def _is_film(take: TakeFiles) -> bool:
    return any(path.suffix.lower() in VIDEO_SUFFIXES for path in take.paths)
