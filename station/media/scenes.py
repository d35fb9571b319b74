"""What a replayed camera sees and a replayed microphone hears, at any moment of a take."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

import cv2
import numpy as np

from station.core.biometrics import RATE, Audio, Image, Take
from station.media.devices import Frame

WIDTH, HEIGHT = 640, 480
FRAME_RATE = 30
SILENT_TAKE_SECONDS = 2.0
"""How long photos that have no sound are held, besides the lead and the tail."""

_MAX_ZOOM = 2.0
_NOISE_LEVEL = 3e-4


@cache
def empty_room() -> Image:
    """A plain wall, lit from above."""
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    light = 1 - 0.22 * ((x / WIDTH - 0.5) ** 2 * 2 + (y / HEIGHT - 0.2) ** 2)
    wall: Image = (light[..., None] * (196, 188, 180)).astype(np.uint8)
    return wall


def room_noise(start: int, length: int) -> Audio:
    """`length` samples of a faint endless hiss, from sample `start`."""
    return _hiss()[np.arange(start, start + length) % len(_hiss())]


@cache
def _hiss() -> Audio:
    return np.random.default_rng(0).normal(0, _NOISE_LEVEL, 4 * RATE).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Scene:
    """Pictures and sound that play for `seconds` from `start`. By default, an empty room."""

    seconds: float
    start: float = 0.0
    cues: tuple[float, ...] = (0.0,)
    """When each picture comes up, in seconds from `start`."""
    picture: Callable[[int], Image] = lambda index: empty_room()
    audio: Audio | None = None
    audio_cue: float = 0.0
    """When `audio` begins, in seconds from `start`."""

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def frame(self, time: float) -> Frame:
        """The newest frame that a camera would have given by `time`."""
        index = max(0, bisect_right(self.cues, time - self.start) - 1)
        cue = self.cues[index]
        until = self.cues[index + 1] if index + 1 < len(self.cues) else self.seconds
        # A picture that is held comes again and again, as a camera's would.
        room = math.floor((until - cue) * FRAME_RATE - 1.1)
        repeats = max(0, min(room, math.floor((time - self.start - cue) * FRAME_RATE)))
        return Frame(self.picture(index), self.start + cue + repeats / FRAME_RATE)

    def sound_into(self, audio: Audio, start: float) -> None:
        """Write this scene's share of `audio`, which begins at the time `start`."""
        if self.audio is None:
            return
        own = self.audio[: max(0, round((self.seconds - self.audio_cue) * RATE))]
        offset = round((self.start + self.audio_cue - start) * RATE)
        first, last = max(0, offset), min(len(audio), offset + len(own))
        if first < last:
            audio[first:last] = own[first - offset : last - offset]


def stage(take: Take, *, lead: float, tail: float) -> Scene:
    """`take` as a scene, with its picture held `lead` seconds before it and `tail` after."""
    seconds = 0.0 if take.audio is None else len(take.audio) / RATE
    frames = take.frames
    if take.times:
        lead -= min(0, take.times[0])
        seconds = max(seconds, take.times[-1] + 1 / FRAME_RATE)
        frames = (frames[0], *frames)
        cues = (0.0, *(lead + time for time in take.times))
    else:
        seconds = seconds or SILENT_TAKE_SECONDS
        cues = (0.0, *(lead + seconds * i / len(frames) for i in range(1, len(frames))))

    @lru_cache(maxsize=1)
    def picture(index: int) -> Image:
        return _on_canvas(frames[index]) if frames else empty_room()

    return Scene(lead + seconds + tail, 0.0, cues, picture, take.audio, lead)


def _on_canvas(image: Image) -> Image:
    """Centred, in its own proportions, on the colour of its own edges."""
    if image.shape[:2] == (HEIGHT, WIDTH):
        return image
    zoom = min(WIDTH / image.shape[1], HEIGHT / image.shape[0], _MAX_ZOOM)
    width, height = max(1, round(image.shape[1] * zoom)), max(1, round(image.shape[0] * zoom))
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    fitted = cv2.resize(image, (width, height), interpolation=method)
    colour = np.median(np.concatenate([image[0], image[:, 0], image[:, -1]]), axis=0)
    left, top = (WIDTH - width) // 2, (HEIGHT - height) // 2
    margins = (top, HEIGHT - height - top, left, WIDTH - width - left)
    return cv2.copyMakeBorder(fitted, *margins, cv2.BORDER_CONSTANT, value=colour.tolist())
