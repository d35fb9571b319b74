"""Follow the nearest faces through a video, and notice when another takes the place of one.

A finder costs many times what a frame may, and its boxes tremble. So optical flow carries each face
from frame to frame, and the finder only corrects it a few times a second.
"""

import itertools
import math
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.face.geometry import Face, FaceFinder
from station.face.motion import Lips, Patch, carry, carry_detail, likeness, read_lips
from station.face.sample import choose, prominence

MOST_TRACKS = 3
NEAR = 0.6
"""A face is followed only if it is at least this share as wide as the most prominent one."""
SEARCH_SECONDS = 0.4
"""Between searches of the whole frame, with a face in view."""
SOONEST, LATEST = 0.1, 1.5
"""With no face in view, the wait between searches grows from the first to the second. For a
`Follower`, whose search is cheap, it stops at `SEARCH_SECONDS`."""
UNCHANGED_SECONDS = 3.0
"""A picture in which nothing has changed is searched only this often."""
GRACE_SECONDS = 0.5
"""A face that is hidden for no longer may come back as the same visitor."""
GLITCH_SECONDS = 0.2
"""Or for this long, if another face has appeared meanwhile: a damaged frame can look like one."""
DOUBT_SECONDS = 1.5
"""How long flow alone may vouch for a face that the finder no longer sees."""
MEMORY_SECONDS = 0.15
"""Over about this long, a face's detail is averaged into the memory of it."""
MEMORY_TURN = 0.05
"""Or over a turn of the head that narrows or widens the face by this share."""
EASING_SECONDS = 0.3
"""Over about this long, the finder's corrections are blended in."""
LIPS_SECONDS = 0.055
"""Between readings of the mouth. More often costs time, and tells no more of its syllables."""
SAME = (0.72, 0.88)
"""Below both correlations with that memory, a face is somebody else's. A blink lowers only the
second, and a turn of the head mainly the first."""

_numbers = itertools.count(1)


@runtime_checkable
class Follower(Protocol):
    """A finder with cheaper ways to search a video."""

    def glance(self, image: Image) -> list[Face]:
        """The faces that one quick search finds."""

    def follow(self, image: Image, face: Face) -> Face | None:
        """Find a face again, near where it was."""


@dataclass(frozen=True, eq=False)
class TrackedFace:
    """One followed face in one frame."""

    track: int
    """The same number for as long as it is the same face, even while that is briefly hidden."""
    face: Face | None = None
    """None while it is hidden."""
    found: Face | None = None
    """The finder's own answer, on frames where it was asked. Samples are cut from this."""
    lips: Lips | None = None


@dataclass(frozen=True, eq=False)
class Tracking:
    """What one frame shows. `track`, `face`, `found` and `lips` are those of the first face."""

    faces: tuple[TrackedFace, ...] = ()
    """The most prominent is first. Of two that are about equal, the one that came first is."""
    others: tuple[Face, ...] = ()
    """Every face in view but the first, whether it is followed or not."""
    clear: bool = True
    """Whether the first face is clearly more prominent than any other."""

    @property
    def track(self) -> int | None:
        return self.faces[0].track if self.faces else None

    @property
    def face(self) -> Face | None:
        return self.faces[0].face if self.faces else None

    @property
    def found(self) -> Face | None:
        return self.faces[0].found if self.faces else None

    @property
    def lips(self) -> Lips | None:
        return self.faces[0].lips if self.faces else None


class _Track:
    def __init__(self, image: Image, face: Face, time: float) -> None:
        self.number = next(_numbers)
        self.patch = Patch.of(image, face)
        self.seen = self.confirmed = time
        self.grace = GRACE_SECONDS
        self.lips: Lips | None = None
        self._found = face
        self._read = self.patch, time
        self._detail = self.patch.detail()
        self._error = np.zeros_like(_coordinates(face))

    @property
    def face(self) -> Face:
        return self.patch.face

    def at(self, time: float) -> TrackedFace:
        if self.seen != time:
            return TrackedFace(self.number)
        found = self._found if self.confirmed == time else None
        return TrackedFace(self.number, self.face, found, self.lips)

    def advance(self, image: Image, time: float, *, near: Face) -> bool:
        """Move on to this frame, if the same face is there."""
        if (carried := carry(self.patch, Patch.of(image, near))) is None:
            return False
        face, movement = carried
        correction = self._error * -math.expm1((self.seen - time) / EASING_SECONDS)
        moved = _coordinates(face) + correction
        patch = Patch.of(image, Face(moved[:4], moved[4:].reshape(-1, 2), face.confidence))
        detail, expected = patch.detail(), carry_detail(self._detail, self.patch, movement, patch)
        if (likeness(detail, expected) < SAME).all():
            return False
        # A head that turns soon looks different, so its past counts for less.
        turned = np.ptp(np.linalg.svdvals(movement[:2, :2]))
        kept = math.exp((self.seen - time) / MEMORY_SECONDS - turned / MEMORY_TURN)
        self._detail = detail + kept * (expected - detail)
        self._error -= correction
        self.patch, self.seen, self.lips, self.grace = patch, time, None, GRACE_SECONDS
        if (seconds := time - self._read[1]) >= LIPS_SECONDS:
            self.lips, self._read = read_lips(self._read[0], patch, time, seconds), (patch, time)
        return True

    def confirm(self, found: Face, time: float) -> None:
        # Half, since the finder errs too.
        self._error = (_coordinates(found) - _coordinates(self.patch.face)) / 2
        self._found, self.confirmed = found, time


class Tracker:
    """Follows up to `MOST_TRACKS` faces through one video. Not thread-safe."""

    def __init__(self, finder: FaceFinder) -> None:
        self._finder = finder
        self._follower = finder if isinstance(finder, Follower) else None
        self._tracks: list[_Track] = []
        self._bystanders: list[Face] = []
        self._clear = True
        self._searched = -math.inf
        self._wait = 0.0
        self._scene: Array | None = None

    def update(self, image: Image, time: float) -> Tracking:
        """Follow the faces into the next frame, `image`, which was captured at `time` seconds."""
        self._tracks = [track for track in self._tracks if 0 < time - track.seen <= track.grace]
        for track in self._tracks:
            if not track.advance(image, time, near=track.face) and track.seen >= self._searched:
                self._wait = min(self._wait, 0.0 if track is self._tracks[0] else SOONEST)
        if self._is_due(image, time):
            self._search(image, time)
        # A face that is back takes over from any track that began in its place.
        for one, other in itertools.combinations(self._tracks, 2):
            if one.seen == other.seen == time and _overlap(one.face, other.face):
                newer = max(one, other, key=lambda track: track.number)
                self._tracks = [track for track in self._tracks if track is not newer]
        faces = tuple(track.at(time) for track in self._tracks)
        if not any(tracked.face for tracked in faces):
            return Tracking(faces)
        others = (*(tracked.face for tracked in faces[1:] if tracked.face), *self._bystanders)
        return Tracking(faces, others, self._clear)

    def _is_due(self, image: Image, time: float) -> bool:
        """Whether to search this frame. An empty, unchanged room is seldom searched."""
        waited = abs(time - self._searched)
        if waited < self._wait:
            return False
        scene = cv2.resize(image[::8, ::8, 1], (16, 12), interpolation=cv2.INTER_AREA)
        unchanged = self._scene is not None and cv2.absdiff(scene, self._scene).max() < 10
        if not self._tracks and unchanged and waited < UNCHANGED_SECONDS:
            return False
        if not self._tracks and waited > self._wait + SEARCH_SECONDS:
            self._wait = 0.0  # The room has been still, so whatever stirs next is news.
        self._scene, self._searched = scene, time
        return True

    def _search(self, image: Image, time: float) -> None:
        """Correct the tracks with the finder's answers, and start tracks on new near faces."""
        faces = self._follower.glance(image) if self._follower else self._finder(image)
        for track in [track for track in self._tracks if track.seen == time]:
            own = [face for face in faces if _overlap(face, track.face)]
            faces = [face for face in faces if face not in own]
            found = next(iter(own), None)
            if found := self._follower.follow(image, track.face) if self._follower else found:
                track.confirm(found, time)
            elif time - track.confirmed > DOUBT_SECONDS:
                self._tracks.remove(track)

        held = {track.face: track for track in self._tracks if track.seen == time}
        ranked = sorted([*held, *faces], key=lambda face: -prominence(face, image))
        self._bystanders = []
        followed: list[Face] = []
        for face in ranked:
            # A face that is already followed may shrink a little more, so that it does not flicker.
            least = NEAR * followed[0].width * (0.8 if face in held else 1) if followed else 0
            if face.width < least or len(followed) == MOST_TRACKS:
                self._bystanders.append(face)
                self._tracks = [track for track in self._tracks if track is not held.get(face)]
            elif face in held or (
                not any(_overlap(face, other) for other in followed)
                and self._take_up(face, image, time)
            ):
                followed.append(face)

        in_view = {track.face: track for track in self._tracks if track.seen == time}
        if in_view:
            chosen, self._clear = choose([*in_view, *self._bystanders], image)
            if self._clear and self._tracks[0].seen == time:
                self._tracks.sort(key=lambda track: track.face is not chosen)
        if in_view and all(t.seen == time or t.grace < GRACE_SECONDS for t in self._tracks[:1]):
            self._wait = SEARCH_SECONDS
        else:
            latest = SEARCH_SECONDS if self._follower else LATEST
            self._wait = min(max(1.5 * self._wait, SOONEST), latest)

    def _take_up(self, face: Face, image: Image, time: float) -> bool:
        """Follow a face from now on, as the hidden track that it continues or else as a new one."""
        found = self._follower.follow(image, face) if self._follower else face
        if found is None:
            return False
        hidden = [track for track in self._tracks if track.seen != time]
        for track in hidden:
            if track.advance(image, time, near=found):
                track.confirm(found, time)
                return True
        for track in hidden:
            track.grace = GLITCH_SECONDS
        self._tracks.append(_Track(image, found, time))
        return True


def _coordinates(face: Face) -> Array:
    return np.concatenate([face.box, face.points.ravel()])


def _overlap(one: Face, other: Face) -> bool:
    return bool(np.linalg.norm(one.centre - other.centre) < other.width / 2)
