"""Follow one face through a video, and notice when another takes its place.

A finder costs many times what a frame may, and its boxes tremble. So optical flow carries the face
from frame to frame, and the finder only corrects it a few times a second.
"""

import itertools
import math
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.core.subspace import unit
from station.face.geometry import Face, FaceFinder
from station.face.motion import Lips, Patch, carry, read_lips
from station.face.sample import choose

SEARCH_SECONDS = 0.4
"""Between searches of the whole frame, with a face in view."""
SOONEST, LATEST = 0.1, 1.5
"""With none, the wait between searches grows from the one to the other, unless a glance will do."""
UNCHANGED_SECONDS = 3.0
"""A picture in which nothing has changed is searched only this often."""
GRACE_SECONDS = 0.5
"""A face that is hidden for no longer may come back as the same visitor."""
DOUBT_SECONDS = 1.5
"""How long flow alone may vouch for a face that the finder no longer sees."""
MEMORY_SECONDS = 0.15
"""Over about this long, a face's look is averaged."""
EASING_SECONDS = 0.3
"""Over about this long, the finder's corrections are blended in."""
LIPS_SECONDS = 0.022
"""Between frames that are closer in time, a mouth moves too little to be measured."""
SAME = (0.72, 0.88)
"""Below both correlations of looks, a face is somebody else's. A blink lowers only the second, and
a turn of the head mainly the first."""

_numbers = itertools.count(1)


@runtime_checkable
class Follower(Protocol):
    """A finder with shortcuts."""

    def glance(self, image: Image) -> list[Face]: ...

    def follow(self, image: Image, face: Face) -> Face | None: ...


@dataclass(frozen=True, eq=False)
class Tracking:
    """What one frame shows."""

    track: int | None = None
    """The same number for as long as it is the same face, even while that is briefly hidden."""
    face: Face | None = None
    others: tuple[Face, ...] = ()
    clear: bool = True
    """Whether `face` is clearly the one that addresses the camera."""
    found: Face | None = None
    """The finder's own answer, on frames where it was asked. Samples are cut from this."""
    lips: Lips | None = None


class _Track:
    def __init__(self, image: Image, face: Face, time: float) -> None:
        self.number = next(_numbers)
        self.patch = Patch.of(image, face)
        self.seen = self.confirmed = time
        self.lips: Lips | None = None
        self._read = self.patch, time
        self._look = self.patch.look()
        self._error = np.zeros_like(_coordinates(face))

    def advance(self, image: Image, time: float, *, near: Face) -> bool:
        """Move on to this frame, if the same face is there."""
        if (face := carry(self.patch, Patch.of(image, near))) is None:
            return False
        correction = self._error * -math.expm1((self.seen - time) / EASING_SECONDS)
        moved = _coordinates(face) + correction
        patch = Patch.of(image, Face(moved[:4], moved[4:].reshape(-1, 2), face.confidence))
        look = patch.look()
        if ((look * unit(self._look)).sum(axis=1) < SAME).all():
            return False
        self._look += (look - self._look) * -math.expm1((self.seen - time) / MEMORY_SECONDS)
        self._error -= correction
        self.patch, self.seen, self.lips = patch, time, None
        if time - self._read[1] >= LIPS_SECONDS:
            self.lips, self._read = read_lips(self._read[0], patch, time), (patch, time)
        return True

    def confirm(self, found: Face, time: float) -> None:
        # Half, since the finder errs too.
        self._error = (_coordinates(found) - _coordinates(self.patch.face)) / 2
        self.confirmed = time


class Tracker:
    """Give it frames in order, each with its time in seconds. Not thread-safe."""

    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._follower = finder if isinstance(finder, Follower) else None
        self._track: _Track | None = None
        self._others: tuple[Face, ...] = ()
        self._clear = True
        self._searched = -math.inf
        self._wait = 0.0
        self._scene: Array | None = None

    def update(self, image: Image, time: float) -> Tracking:
        track = self._track
        if track and not (0 < time - track.seen <= GRACE_SECONDS):
            track = self._track = None
        followed = track is not None and track.advance(image, time, near=track.patch.face)
        if track and not followed and track.seen >= self._searched:
            self._wait = 0.0  # It has only just been lost.
        found = self._search(image, time, followed) if self._is_due(image, time) else None
        track = self._track
        if track is None or track.seen != time:
            return Tracking(track.number if track else None)
        return Tracking(
            track.number, track.patch.face, self._others, self._clear, found, track.lips
        )

    def _is_due(self, image: Image, time: float) -> bool:
        waited = abs(time - self._searched)
        if waited < self._wait:
            return False
        scene = cv2.resize(image[::8, ::8, 1], (16, 12), interpolation=cv2.INTER_AREA)
        unchanged = self._scene is not None and cv2.absdiff(scene, self._scene).max() < 10
        if self._track is None and unchanged and waited < UNCHANGED_SECONDS:
            return False
        if self._track is None and waited > self._wait + SEARCH_SECONDS:
            self._wait = 0.0  # The room has been still, so whatever stirs next is news.
        self._scene, self._searched = scene, time
        return True

    def _search(self, image: Image, time: float, followed: bool) -> Face | None:
        track = self._track if followed else None
        faces = self._follower.glance(image) if self._follower else self._finder(image)
        if track:
            held = track.patch.face
            faces.sort(key=lambda face: float(np.linalg.norm(face.centre - held.centre)))
            own = faces.pop(0) if faces and _overlap(faces[0], held) else None
            if self._follower:
                own = self._follower.follow(image, held)
            chosen, self._clear = choose([mine := own or held, *faces], image)
            # Of two people side by side, the one who came first stays the subject.
            if chosen is mine or not self._clear:
                self._others = tuple(faces)
                if own:
                    track.confirm(own, time)
                elif time - track.confirmed > DOUBT_SECONDS:
                    self._track = None
                return own
            faces.append(mine)
            self._track = None
        return self._take_up(faces, image, time)

    def _take_up(self, faces: list[Face], image: Image, time: float) -> Face | None:
        """Start on the most prominent face, which may be the one that was just lost."""
        latest = SEARCH_SECONDS if self._follower else LATEST
        self._wait = min(max(1.5 * self._wait, SOONEST), latest)
        if not faces:
            return None
        chosen, self._clear = choose(faces, image)
        found = self._follower.follow(image, chosen) if self._follower else chosen
        if found is None:
            return None
        self._others = tuple(face for face in faces if face is not chosen)
        self._wait = SEARCH_SECONDS
        if self._track and self._track.advance(image, time, near=found):
            self._track.confirm(found, time)
        else:
            self._track = _Track(image, found, time)
        return found


def _coordinates(face: Face) -> Array:
    return np.concatenate([face.box, face.points.ravel()])


def _overlap(one: Face, other: Face) -> bool:
    return bool(np.linalg.norm(one.centre - other.centre) < other.width / 2)
