"""Takes from photos, recordings and videos. docs/command-line.md gives the formats and limits."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from station.core.biometrics import RATE, Audio, Image, Take
from station.media.kinds import PICTURE_SUFFIXES, SUFFIXES, is_iris
from station.media.pictures import is_picture, read_grey, read_image
from station.media.prompts import is_prompt, read_prompt
from station.media.reading import refusal

__all__ = ["join_takes", "read_audio", "read_image", "read_take"]

PAUSE_SECONDS = 0.3
"""The silence between recordings that are joined."""
MAX_TAKE_BYTES = 2**30


def read_audio(path: Path) -> Audio:
    """The sound of a recording or a video, as loud and as long as it was recorded."""
    from station.media.recordings import read_recording

    audio = read_recording(path).audio
    if audio is None:
        raise refusal(path, "has no sound")
    return audio


def read_take(paths: Sequence[Path], *, irises: Sequence[Path] = (), name: str = "") -> Take:
    """Read files as one take.

    Args:
        paths: Photos, recordings, videos, `.iris.` images, and a `.prompt.txt`.
        irises: Iris images, whatever their names.
        name: What to call the take.

    Returns:
        The take. It has `times` only if all its frames and sound are one video's, so a photo or
        a recording beside a video leaves nothing to be judged live.
    """
    prompts = {read_prompt(path): path for path in paths if is_prompt(path)}
    if len(prompts) > 1:
        raise refusal([*prompts.values()][-1], "is a second prompt for one take")
    paths = [path for path in paths if not is_prompt(path)]
    parts = []
    size = 0
    for path in dict.fromkeys([*paths, *irises]):
        part = Take(irises=(read_grey(path),)) if path in irises or is_iris(path) else _read(path)
        parts.append(part)
        size += sum(x.nbytes for x in (*part.frames, *part.irises, part.audio) if x is not None)
        if size > MAX_TAKE_BYTES:
            raise refusal(path, "brings one take past the limit of 1 GB; give fewer files at once")
    return replace(join_takes(parts), name=name, prompt=next(iter(prompts), ""))


def join_takes(parts: Sequence[Take]) -> Take:
    """Several takes as one, with the first name and the first prompt that any of them has."""
    timed = [part for part in parts if part.frames or part.audio is not None]
    return Take(
        name=next((part.name for part in parts if part.name), ""),
        frames=tuple(frame for part in parts for frame in part.frames),
        audio=_join([part.audio for part in parts if part.audio is not None]),
        irises=tuple(iris for part in parts for iris in part.irises),
        times=timed[0].times if len(timed) == 1 else (),
        prompt=next((part.prompt for part in parts if part.prompt), ""),
    )


def _read(path: Path) -> Take:
    suffix = path.suffix.lower()
    if suffix in PICTURE_SUFFIXES or (suffix not in SUFFIXES and is_picture(path)):
        return Take(frames=(read_image(path),))
    # FFmpeg is slow to load, and photos do without it.
    from station.media.recordings import read_recording
    from station.media.videos import read_frames

    recording = read_recording(path)
    frames: dict[float, Image] = {}
    if recording.footage is not None:
        frames = read_frames(path, recording, recording.footage)
    return Take(frames=tuple(frames.values()), audio=recording.audio, times=tuple(frames))


def _join(recordings: Sequence[Audio]) -> Audio | None:
    if not recordings:
        return None
    pause = np.zeros(round(PAUSE_SECONDS * RATE), np.float32)
    return np.concatenate([piece for audio in recordings for piece in (pause, audio)][1:])
