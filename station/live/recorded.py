"""A recorded take as a visitor: what the walk-up decides of it, faster than real time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from station.core.biometrics import RATE, Audio, Image, Modality
from station.core.reasons import Code, Flaw, Reason
from station.engine.probe import Presentation
from station.engine.result import Result
from station.engine.video import SURE, quarter_turns, turned, upright_confidence
from station.errors import MediaError
from station.face.geometry import FaceFinder
from station.live.player import Player
from station.live.searchers import Searcher
from station.live.video import VideoObservation
from station.live.walkup import Phase, WalkUp
from station.media.devices import Frame
from station.media.kinds import VIDEO_SUFFIXES, is_iris
from station.media.prompts import is_prompt, read_prompt
from station.media.takes import TakeFiles

LEAD_SECONDS = 0.5
"""The visitor stands there this long before the recording begins, and is prompted meanwhile."""
TAIL_SECONDS = 3.5
"""They stay this long after it, which is longer than any pause that the walk-up waits for."""
HELD_RATE = 10
"""A picture that is held comes so many times a second."""

_TOO_FAR = Reason.of(Code.TOO_POOR, modality=Modality.FACE, flaw=Flaw.SMALL)


def walk_up_with(searcher: Searcher, files: TakeFiles) -> Result:
    """The first decision on a take, which is played to a walk-up of its own. Nothing is stored.

    A video is played from its start until there is a decision, however long it is. Photos are
    held before the camera while the recording plays. They have no lips to check, so `live` is None.
    Both are turned upright first. The digits are checked if the take has a prompt. A take that
    cannot be read is a retry.

    Args:
        searcher: The people to search among, and the method.
        files: The take.
    """
    try:
        result = _play(searcher, files)
    except MediaError as error:
        result = _nobody(searcher, Reason.of(Code.UNREADABLE, message=str(error)))
    comparison = result.ranking.comparison
    named = replace(comparison, presentation=replace(comparison.presentation, name=files.name))
    return replace(result, ranking=replace(result.ranking, comparison=named))


def is_video(files: TakeFiles) -> bool:
    """Whether the take has a file that may be a video."""
    return any(path.suffix.lower() in VIDEO_SUFFIXES for path in files.paths)


def _play(searcher: Searcher, files: TakeFiles) -> Result:
    frames, audio, is_filmed = _open(files, searcher.method.finder)
    prompt = next(map(read_prompt, filter(is_prompt, files.paths)), "")
    walk_up = WalkUp(
        searcher,
        check_liveness=is_filmed,
        check_digits=bool(prompt),
        recorded_prompt=prompt,
        patience=math.inf,
    )
    seconds = 0.0 if audio is None else len(audio) / RATE
    player, reason = Player(searcher, walk_up), Reason(Code.NO_FACE)
    for seen in player.run(_staged(frames, seconds), audio, audio_cue=LEAD_SECONDS):
        if isinstance(seen, VideoObservation) and seen.tracking.face:
            reason = Reason(Code.OUT_OF_VIEW) if walk_up.state.visit else _TOO_FAR
        if walk_up.state.phase is Phase.DECIDED:
            break
    walk_up.conclude()
    if walk_up.state.phase is Phase.DECIDED and walk_up.state.result:
        return walk_up.state.result
    return _nobody(searcher, reason)


def _open(files: TakeFiles, finder: FaceFinder) -> tuple[Iterable[Frame], Audio | None, bool]:
    """The take's upright frames, timed by its sound; the sound; and whether it is a video."""
    from station.media.recordings import read_recording
    from station.media.videos import read_frames, stream_frames

    paths = [path for path in files.paths if not (is_iris(path) or is_prompt(path))]
    videos = [path for path in paths if path.suffix.lower() in VIDEO_SUFFIXES]
    for path in videos:
        # A video is the whole visit: a photo or a recording beside it must not stand in for it.
        recording = read_recording(path)
        if recording.footage is not None and (recording.audio is not None or len(paths) == 1):
            timed = stream_frames(path, recording, recording.footage)
            first, turns = next(timed), 0
            if upright_confidence(first[1], finder) < SURE:
                kept = read_frames(path, recording, recording.footage)
                turns = quarter_turns(list(kept.values()), finder)
            frames = (Frame(turned(image, turns), time) for time, image in chain([first], timed))
            return frames, recording.audio, True
    take = files.read()
    photos = [turned(photo, quarter_turns([photo], finder)) for photo in take.frames[:1]]
    return [Frame(photo, 0.0) for photo in photos], take.audio, False


def _staged(frames: Iterable[Frame], seconds: float) -> Iterator[Frame]:
    """The frames after the lead, with the first held before them and the last after them."""
    last: Frame | None = None
    for frame in frames:
        if (time := LEAD_SECONDS + frame.time) <= (last.time if last else 0):
            continue
        # A camera never stops, but a video may leave out frames in which nothing changes.
        if last is None or time - last.time > LEAD_SECONDS:
            yield from _held((last or frame).image, last.time if last else 0.0, time)
        yield (last := Frame(frame.image, time))
    if last:
        end = max(last.time, LEAD_SECONDS + seconds) + TAIL_SECONDS
        yield from _held(last.image, last.time, end)


def _held(image: Image, start: float, end: float) -> Iterator[Frame]:
    step = 1 / HELD_RATE
    return (Frame(image, float(time)) for time in np.arange(start + step, end - step / 2, step))


def _nobody(searcher: Searcher, reason: Reason) -> Result:
    probe = searcher.method.extract(Presentation(problems={Modality.FACE: reason}))
    return searcher.identify(probe)
