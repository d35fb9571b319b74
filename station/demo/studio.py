"""Puts a generated person before a backdrop, and takes photos and video as a webcam would."""

from collections.abc import Iterator
from functools import cache, lru_cache

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.demo.canvas import WHITE, Canvas, Mask, between, blob, colour, curve, mix, oval, stroke
from station.demo.expression import paint_eyes, paint_mouth
from station.demo.looks import Looks
from station.demo.portrait import ORIGIN, SIZE, paint_figure

WIDTH, HEIGHT = 640, 480
EYE_LEVEL = 210
PIVOT = 200
"""The figure leans about a point this many pixels below its eyes."""
OPENINGS = 8
"""A video's mouth takes this many steps from shut to wide open, each painted once."""
BLINK = 0.1
"""Seconds that the lids take to close, and as many to open."""


class Sitting:
    """One visit to the camera, with its own position, light and smile."""

    def __init__(self, looks: Looks, rng: np.random.Generator) -> None:
        self._looks = looks
        self._place = rng.uniform((-22, -5, -2.5, 0.97), (22, 8, 2.5, 1.05))
        """Across and down in pixels, lean in degrees, and zoom."""
        self._light = np.r_[rng.uniform(0.96, 1.03) + rng.uniform(-0.015, 0.015, 3), 1]
        self._smile = rng.uniform(0.45, 0.9)
        self._phases = rng.uniform(0, 2 * np.pi, 4)
        self._blink = rng.uniform(0.35, 0.75)

    def photo(self) -> Image:
        return self._expose(self._pose(0, 0), self._place)

    def film(self, times: Array, openings: Array) -> Iterator[Image]:
        """A frame for each time, in seconds, with the mouth that far open (0 to 1)."""
        pose = cache(self._pose)
        closures = np.clip(1.3 - np.abs(times - self._blink * times[-1]) / BLINK, 0, 1)
        for time, opening, closure in zip(times, openings, closures, strict=True):
            sway = np.sin(self._phases + time * np.array([1.7, 2.3, 1.3, 0.9])) * (
                2,
                1.2,
                0.8,
                0.004,
            )
            figure = pose(round(opening * OPENINGS) / OPENINGS, round(closure * 2) / 2)
            yield self._expose(figure, self._place + sway)

    def _pose(self, opening: float, closure: float) -> Array:
        canvas = _figure(self._looks, closure).copy()
        paint_mouth(canvas, self._looks, smile=self._smile, opening=opening)
        return cv2.transform(canvas.pixels, np.diag(self._light))

    def _expose(self, figure: Array, place: Array) -> Image:
        across, down, lean, zoom = place
        width = SIZE[1] + 32
        left = (WIDTH - width) // 2 + round(across)
        matrix = cv2.getRotationMatrix2D((ORIGIN[0], ORIGIN[1] + PIVOT), lean, zoom)
        matrix[:, 2] += (WIDTH / 2 + across - left - ORIGIN[0], EYE_LEVEL + down - ORIGIN[1])
        moved = cv2.warpAffine(figure, matrix, (width, HEIGHT))
        frame = _backdrop(self._looks.backdrop).copy()
        behind = frame[:, left : left + width]
        clear = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(moved, 3)), cv2.COLOR_GRAY2BGR)
        shown = cv2.multiply(behind, clear, scale=1 / 255)
        behind[:] = cv2.add(shown, cv2.cvtColor(moved, cv2.COLOR_BGRA2BGR))
        return frame


@lru_cache(maxsize=12)
def _figure(looks: Looks, closure: float) -> Canvas:
    canvas = _bare(looks).copy()
    paint_eyes(canvas, looks, closure=closure)
    return canvas


_bare = lru_cache(maxsize=16)(paint_figure)


@lru_cache(maxsize=16)
def _backdrop(code: str) -> Image:
    """A room out of focus, with a window, a picture and a plant; and the tag."""
    wall = colour(code)
    room = Canvas(np.zeros((HEIGHT // 4, WIDTH // 4, 4), np.uint8), (0, 0), 1 / 4)
    room.pixels[:] = (*wall, 255)

    def box(left: float, top: float, right: float, bottom: float) -> Array:
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    room.paint(oval(660, 480, 260, 330), wall * 0.8, 0.7, soft=90)
    room.paint(oval(200, 130, 230, 200), WHITE, 0.35, soft=80)
    panes = [box(x, y, x + 66, y + 140) for x in (-16, 62) for y in (-6, 146)]
    room.paint(panes, colour("#fffcf4"), 0.6)
    room.paint(box(516, 62, 606, 176), mix(wall, WHITE, 0.55))
    room.paint(box(528, 74, 594, 164), mix(wall, colour("#efc9a0"), 0.6))
    hills = between(
        curve((528, 130), (550, 112), (574, 134), (594, 124)), curve((528, 164), (594, 164))
    )
    room.paint(hills, mix(wall, colour("#5f8fa8"), 0.6))
    leaf = blob((0, 0), (60, -17), (125, -19), (175, 0), (125, 19), (60, 8)).view(complex)
    for angle, length, shade in (
        (-2.1, 0.9, 0.5),
        (-1.25, 1.1, 0.5),
        (-1.68, 1.2, 0.7),
        (-0.8, 0.9, 0.7),
    ):
        shape = (leaf * length * np.exp(1j * angle)).view(float) + np.array([590, 440])
        room.paint(shape, mix(wall, colour("#4f8a6b"), shade))
    room.paint(box(556, 420, 626, 490), mix(wall, WHITE, 0.6))
    blurred = cv2.GaussianBlur(room.pixels, (0, 0), 2.2)
    frame = Canvas(cv2.resize(blurred, (WIDTH, HEIGHT)), (0, 0))
    _tag(frame)
    return cv2.cvtColor(frame.pixels, cv2.COLOR_BGRA2BGR)


def _tag(frame: Canvas) -> None:
    """Mark the picture as synthetic, low enough that a wide preview does not crop the mark."""
    from PIL import Image as Pillow
    from PIL import ImageDraw, ImageFont

    pill = [oval(27, 66, 11), oval(101, 66, 11), stroke(curve((27, 66), (101, 66)), 22)]
    frame.paint(pill, colour("#1f2937"), 0.6)
    sheet = Pillow.new("L", (4 * 96, 4 * 22))
    font = ImageFont.load_default(4 * 12)
    ImageDraw.Draw(sheet).text((4 * 48, 4 * 11), "SYNTHETIC", 255, font, "mm", stroke_width=1)
    frame.paint(Mask(16, 55, np.asarray(sheet.reduce(4), np.float32) / 255), WHITE)


def forget_paintings() -> None:
    """Free the figures and backdrops that are kept for the next take, some tens of megabytes."""
    for painted in (_figure, _bare, _backdrop):
        painted.cache_clear()
