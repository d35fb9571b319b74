"""Find the face that speaks in a video, so that the face and voice matched are those judged."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from station.core.biometrics import RATE, Image, Take
from station.core.subspace import spread
from station.engine.liveness import LONGEST_STEP, find_speaker
from station.face.geometry import Face, FaceFinder
from station.face.motion import Lips
from station.face.sample import FaceSample, choose, cut_out
from station.face.tracker import Tracker
from station.voice.spectrum import HOP
from station.voice.speech import find_speech

MARGIN_SECONDS = 0.3
"""Sound this long before a face appears and after it goes still counts as heard with it."""
STRAY_SECONDS = 0.5
"""Another face that is in view for less than this is a passer-by's."""
UNBROKEN = 0.9
"""The share of a video's frames in which one face must be followed for it to have no cut."""
SURE = 0.75
"""A finder's confidence in a face that settles which way up a video is."""

_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


@dataclass(frozen=True, eq=False)
class SpeakingFace:
    """The subject of a video: the face that speaks, or the most prominent if none does."""

    live: bool
    """Whether the speech in `span` came from this face."""
    clear: bool
    """False if another face might as well be the subject."""
    faces: tuple[FaceSample, ...]
    """Upright samples of this face alone. There is at least one."""
    span: slice
    """The part of the take's audio that this face said, or all of it if not `live`."""
    in_turn: tuple[FaceSample, ...] = ()
    """Samples of the faces that were in its place before or after it, as across a cut."""


@dataclass
class TrackRecord:
    """All that a video shows of one tracked face."""

    times: list[float] = field(default_factory=list)
    """Of the frames in which it was in view."""
    lips: list[Lips] = field(default_factory=list)
    found: list[tuple[Image, Face]] = field(default_factory=list)
    """The frames in which the finder saw it, and where."""
    leading: int = 0
    """In how many frames it was clearly the most prominent face."""


def judge_video(take: Take, finder: FaceFinder) -> SpeakingFace | None:
    """Find who speaks in a take, and whether they are live.

    Args:
        take: Its `times` say when each frame was shown. It may be sideways or upside down.
        finder: Finds the faces, and so decides which recognizers can read the samples.

    Returns:
        None unless the take is a video with speech and a face.
    """
    if not take.times or take.audio is None or not (speech := find_speech(take.audio)).any():
        return None
    # Of a long video, only one stretch has all its frames.
    steps = np.diff([-math.inf, *take.times, math.inf]) <= LONGEST_STEP
    dense = np.flatnonzero(steps[:-1] | steps[1:]).tolist() or range(len(take.times))
    frames, times = [take.frames[i] for i in dense], [take.times[i] for i in dense]
    tracks = follow_faces(frames, times, finder)
    if not tracks:
        # Recognition must not be left to find a face that was never judged.
        searched = ((frame, finder(frame)) for frame in spread(take.frames, 24))
        faces = tuple(cut_out(frame, choose(found, frame)[0]) for frame, found in searched if found)
        return SpeakingFace(False, True, faces, slice(None)) if faces else None

    filmed = _span(times)
    heard = speech[filmed.start // HOP : filmed.stop // HOP]
    lips = {number: track.lips for number, track in tracks.items()}
    speaker = find_speaker(lips, take.audio[filmed], heard, start=filmed.start / RATE)
    if speaker.live and speaker.track is not None:
        subject = tracks[speaker.track]
        clear, span = speaker.clear, _span(subject.times)
    else:
        subject = max(tracks.values(), key=lambda track: (track.leading, len(track.times)))
        clear, span = 2 * subject.leading >= len(subject.times), slice(None)
    faces = tuple(cut_out(frame, face) for frame, face in subject.found)
    in_turn = tuple(
        cut_out(frame, face)
        for track in tracks.values()
        if _takes_its_place(track, subject)
        for frame, face in track.found
    )
    return SpeakingFace(speaker.live, clear, faces, span, in_turn)


def is_unbroken(take: Take, finder: FaceFinder) -> bool:
    """Whether a take is a video in which one face is followed, and no other takes its place."""
    if not take.times or np.diff(take.times).max(initial=0) > LONGEST_STEP:
        return False
    tracks = follow_faces(take.frames, take.times, finder).values()
    longest = max(tracks, key=lambda track: len(track.times), default=TrackRecord())
    return len(longest.times) >= UNBROKEN * len(take.times)


def follow_faces(
    frames: Sequence[Image], times: Sequence[float], finder: FaceFinder
) -> dict[int, TrackRecord]:
    """Each near face of a video by its track, with the video turned upright first."""
    turns = quarter_turns(frames, finder)
    tracker, tracks = Tracker(finder), defaultdict[int, TrackRecord](TrackRecord)
    for frame, time in zip(frames, times, strict=True):
        image = turned(frame, turns)
        tracking = tracker.update(image, time)
        for tracked in (tracked for tracked in tracking.faces if tracked.face):
            track = tracks[tracked.track]
            track.times.append(time)
            track.leading += tracking.clear and tracked.track == tracking.track
            if tracked.lips:
                track.lips.append(tracked.lips)
            if tracked.found:
                track.found.append((image, tracked.found))
    return {number: track for number, track in tracks.items() if track.found}


def quarter_turns(frames: Sequence[Image], finder: FaceFinder) -> int:
    """How many quarter turns anticlockwise show the surest upright face in a video's frames."""
    surest = np.zeros(4)
    for turns in range(4):
        for frame in spread(frames, 5)[1:-1] or frames:
            if (confidence := upright_confidence(turned(frame, turns), finder)) >= SURE:
                return turns
            surest[turns] += confidence
    # A faint likeness to a face, as an empty room may have, is no reason to turn.
    return int(surest.argmax()) if surest.max() >= SURE else 0


def upright_confidence(image: Image, finder: FaceFinder) -> float:
    """The finder's confidence in the surest upright face of `image`, or 0 without one."""
    return max((face.confidence for face in finder(image) if abs(face.tilt) < 45), default=0)


def turned(image: Image, turns: int) -> Image:
    """`image` after 0 to 3 quarter turns anticlockwise."""
    return cv2.rotate(image, _TURNS[turns]) if turns else image


def _takes_its_place(track: TrackRecord, subject: TrackRecord) -> bool:
    """Whether a face is in view for more than a moment, and never together with the subject."""
    lasts = bool(track.times) and track.times[-1] - track.times[0] >= STRAY_SECONDS
    return lasts and set(track.times).isdisjoint(subject.times)


def _span(times: Sequence[float]) -> slice:
    """The samples of sound that go with frames shown at these times, from a whole hop."""
    first, last = (
        max(0, round(t * RATE / HOP))
        for t in (times[0] - MARGIN_SECONDS, times[-1] + MARGIN_SECONDS)
    )
    return slice(first * HOP, last * HOP)
