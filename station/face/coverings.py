"""Draw a mask, a scarf, dark glasses or a hand on a face, to fit and measure what they cost.

Each function takes a BGR image, the face in it as either finder gives it, and a random generator
that picks the shape, colour and pattern. It returns a new image. Shapes are given in the pixels of
the standard pose (`alignment`): the eyes are at y = 52, the nose at 72 and the mouth at 92.
"""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from station.core.biometrics import Array, Image
from station.face.alignment import SIDE, alignment
from station.face.geometry import Face

Covering = Callable[[Image, Face, Generator], Image]

MARGIN = 24
"""How far a covering may reach beyond the standard pose's square."""
CANVAS = (SIDE + 2 * MARGIN,) * 2
_Y, _X = np.indices(CANVAS, np.float32) - MARGIN


def with_mask(image: Image, face: Face, rng: Generator) -> Image:
    """A mask of any colour and pattern, over the mouth and most often the nose."""
    top, half, chin = rng.uniform(57, 76), rng.uniform(36, 50), rng.uniform(110, 128)
    cheek = top + rng.uniform(0, 14)
    side = np.array([(8, top), (half, cheek), (half - 4, 100), (rng.uniform(14, 30), chin)])
    outline = np.r_[side, side[::-1] * (-1, 1)] + (56 + rng.normal(0, 4), 0)
    shape = _polygon(outline + rng.normal(0, 1.5, outline.shape))
    return _painted(image, face, shape, _cloth(rng), rng)


def with_scarf(image: Image, face: Face, rng: Generator) -> Image:
    """A scarf or a collar, pulled up over the mouth."""
    edge = rng.uniform(62, 84) + rng.normal(0, 0.08) * (_X - 56)
    edge += rng.uniform(-0.003, 0.006) * (_X - 56) ** 2
    shape = (edge < _Y) & (np.abs(_X - 56) < rng.uniform(48, 75))
    return _painted(image, face, shape, _cloth(rng), rng)


def with_dark_glasses(image: Image, face: Face, rng: Generator) -> Image:
    """Round or square lenses, black, tinted or mirrored, in a frame."""
    x, y = np.abs(_X - 56 - rng.normal(0, 2.5)), _Y - rng.normal(53, 2)
    width, height, power = rng.uniform(13, 20), rng.uniform(9, 16), rng.uniform(2, 4)
    radius = np.abs((x - rng.uniform(18, 21)) / width) ** power + np.abs(y / height) ** power
    bridge = (np.abs(y + 0.4 * height) < rng.uniform(0.7, 3)) & (x < rng.choice([10, 46]))
    mirrored = rng.random() < 0.2
    lens = _colour(rng) * (_shading(rng, 0.4) if mirrored else rng.uniform(0, 0.25))
    lens = lens + rng.choice([0, 0, 120]) * np.maximum(_clouds(rng, 24) - 1, 0)
    frame = _colour(rng) * rng.choice([0.1, 0.1, 1])
    paint = np.where((radius < rng.uniform(0.6, 1))[..., None], lens, frame)
    return _painted(
        image, face, ((radius < 1) | bridge) * min(rng.uniform(0.8, 1.3), 1), paint, rng
    )


def with_hand_on_mouth(image: Image, face: Face, rng: Generator) -> Image:
    """A hand in the face's own colour, over the mouth."""
    return _with_hand(image, face, rng.normal((56, 94), (6, 5)), rng.uniform(-200, 20), rng)


def with_hand_on_eyes(image: Image, face: Face, rng: Generator) -> Image:
    """A hand in the face's own colour: across both eyes, or raised over one."""
    x, degrees = [(56, 0), (56, 180), (30, -80), (82, -100)][rng.integers(4)]
    return _with_hand(image, face, rng.normal((x, 50), 3), rng.normal(degrees, 10), rng)


COVERINGS: dict[str, Covering] = {
    "mask": with_mask,
    "scarf": with_scarf,
    "dark glasses": with_dark_glasses,
    "hand on mouth": with_hand_on_mouth,
    "hand on eyes": with_hand_on_eyes,
}


def _with_hand(image: Image, face: Face, centre: Array, degrees: float, rng: Generator) -> Image:
    """Four fingers that point `degrees` clockwise from the right, and the back of the hand."""
    place = (_X - centre[0] + 1j * (_Y - centre[1])) * np.exp(-1j * np.radians(degrees))
    along, across = place.real, place.imag / rng.uniform(10, 14)
    off_finger = 2 * (across % 1) - 1
    tips = rng.uniform(34, 48) - 3 * (np.floor(across) + 0.5) ** 2 - 5 * off_finger**2
    shape = (np.abs(across) < 2) & (along < tips)
    creases = rng.uniform(0, 0.6) * off_finger**4 * np.clip((along + rng.uniform(0, 40)) / 15, 0, 1)
    cheeks = cv2.warpAffine(image, alignment(face), (SIDE, SIDE))[60:80, 30:82]
    skin = np.median(cheeks, axis=(0, 1)) * rng.uniform(0.8, 1.2)
    return _painted(image, face, shape, skin * (1 - creases[..., None]) * _shading(rng, 0.12), rng)


def _cloth(rng: Generator) -> Array:
    """Plain, pleated, striped, checked, dotted or printed."""
    place = (_X + 1j * _Y) * np.exp(1j * rng.choice([0, rng.uniform(0, np.pi)]))
    waves = 2 * np.pi * place / rng.uniform(5, 26) + rng.uniform(0, 7) * (1 + 1j)
    across, down = np.sin(waves.real), np.sin(waves.imag)
    prints = _clouds(rng, rng.integers(8, 50))[..., 0] > rng.uniform(0, 1)
    patterns = [0 * down, 0 * down, 0.15 * (down + 1), down > 0, across * down > 0]
    patterns += [across + down > 1, prints, prints]
    share = patterns[rng.integers(len(patterns))][..., None]
    cloth: Array = _colour(rng) * (1 - share) + _colour(rng) * share
    return cloth * _shading(rng, rng.choice([0, 0.1, 0.25]))


def _colour(rng: Generator) -> Array:
    return np.clip(rng.uniform(0, 255) + rng.normal(0, 30, 3), 0, 255).astype(np.float32)


def _clouds(rng: Generator, cells: int | np.integer) -> Array:
    """Smooth noise of about unit deviation, with `cells` blobs across the canvas."""
    coarse = rng.standard_normal((cells, cells), np.float32)
    return cv2.resize(coarse, CANVAS, interpolation=cv2.INTER_CUBIC)[..., None]


def _shading(rng: Generator, depth: float) -> Array:
    """Uneven light and folds, as a factor near 1."""
    return 1 + depth * (0.8 * _clouds(rng, 4) + 0.4 * _clouds(rng, 14))


def _polygon(points: Array) -> Array:
    return cv2.fillPoly(np.zeros(CANVAS, np.uint8), [np.rint(points + MARGIN).astype(np.int32)], 1)


def _painted(image: Image, face: Face, opacity: Array, paint: Array, rng: Generator) -> Image:
    """Lay `paint` over the face as far as `opacity` says. Both are drawn on the canvas."""
    matrix = alignment(face) + np.array([[0, 0, MARGIN], [0, 0, MARGIN]])
    soft = cv2.GaussianBlur(opacity.astype(np.float32), (0, 0), rng.uniform(0.3, 1.2))
    share, layer = (
        cv2.warpAffine(
            drawn, matrix, image.shape[1::-1], flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        )
        for drawn in (soft, paint.clip(0, 255).astype(np.uint8))
    )
    return cv2.blendLinear(layer, image, share, 1 - share)
