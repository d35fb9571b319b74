"""Anti-aliased vector painting with soft edges, and the shapes to paint."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from station.core.biometrics import Array

SUPERSAMPLING = 4
STEPS = np.linspace(0, 1, 8, endpoint=False)[:, None] ** np.arange(4)
CATMULL_ROM = STEPS @ [[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]] / 2
CIRCLE = np.exp(2j * np.pi * np.arange(48) / 48).view(float).reshape(-1, 2)
WHITE = np.full(3, 255.0)


def colour(code: str) -> Array:
    """(3,): the blue, green and red of a code such as "#e0ac8a"."""
    return np.array(list(bytes.fromhex(code[1:])[::-1]), float)


def mix(first: Array, second: Array, share: float) -> Array:
    return np.asarray(first + (second - first) * share)


def curve(*points: ArrayLike, closed: bool = False) -> Array:
    """(n, 2): a smooth line through the points."""
    knots = np.array(points, float)
    spans = np.arange(len(knots) - (not closed))[:, None] + np.arange(-1, 3)
    line = (CATMULL_ROM @ knots.take(spans, axis=0, mode="wrap" if closed else "clip")).reshape(
        -1, 2
    )
    return line if closed else np.vstack([line, knots[-1]])


def blob(*points: ArrayLike) -> Array:
    return curve(*points, closed=True)


def symmetric(*right: ArrayLike) -> Array:
    """A blob from its right half, whose first and last points lie on the axis."""
    return blob(*right, *mirror(np.array(right))[-2:0:-1])


def mirror(shape: Array) -> Array:
    return shape * (-1, 1)


def pair(shape: Array) -> list[Array]:
    return [shape, mirror(shape)]


def oval(x: float, y: float, across: float, down: float | None = None) -> Array:
    return np.asarray(CIRCLE * (across, across if down is None else down) + (x, y))


def between(first: Array, second: Array) -> Array:
    """The area between two lines that run the same way."""
    return np.vstack([first, second[::-1]])


def stroke(line: Array, *widths: float) -> Array:
    """The outline of a brush stroke whose width passes through `widths` along the line."""
    along = np.vstack([line[1:], line[-1]]) - np.vstack([line[0], line[:-1]])
    normal = along[:, ::-1] * (1, -1) / (np.hypot(*along.T)[:, None] + 1e-9)
    width = np.interp(np.linspace(0, len(widths) - 1, len(line)), range(len(widths)), widths)
    return between(line + normal * width[:, None] / 2, line - normal * width[:, None] / 2)


def ring(outline: Array, width: float) -> Array:
    """A stroke all the way round a closed outline."""
    band = stroke(np.vstack([outline, outline[:3]]), width).reshape(2, -1, 2)
    return band[:, 1:-1].reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Mask:
    """How much of each pixel an area covers, within its bounding box."""

    left: int
    top: int
    cover: Array

    def window(self, left: int, top: int, shape: tuple[int, ...]) -> Array:
        """The cover of another box."""
        cover = np.zeros(shape[:2], np.float32)
        own, other = _overlap(self.cover.shape, left - self.left, top - self.top, shape)
        cover[other] = self.cover[own]
        return cover

    def __and__(self, other: "Mask") -> "Mask":
        cover = self.cover * other.window(self.left, self.top, self.cover.shape)
        return Mask(self.left, self.top, cover)

    def __sub__(self, other: "Mask") -> "Mask":
        return Mask(self.left, self.top, self.cover - (self & other).cover)


Area = Array | Sequence[Array] | Mask


@dataclass(frozen=True, eq=False)
class Canvas:
    pixels: Array
    """uint8, (height, width, 4): BGRA with premultiplied alpha."""
    origin: tuple[float, float]
    """The pixel at which the drawing's (0, 0) lies."""
    scale: float = 1.0
    """Pixels to a unit of the drawing."""

    def copy(self) -> "Canvas":
        return Canvas(self.pixels.copy(), self.origin, self.scale)

    def mask(self, area: Area, *, soft: float = 0) -> Mask:
        """The area of one or more polygons, blurred by `soft` units."""
        if isinstance(area, Mask):
            return area
        shapes = [area] if isinstance(area, np.ndarray) else area
        points = np.concatenate(shapes) * self.scale + self.origin
        sigma = soft * self.scale
        # A soft edge needs few pixels, so it is drawn small and enlarged.
        sharp = sigma < 1.5
        zoom = SUPERSAMPLING if sharp else 2 / sigma
        corner = np.floor(points.min(axis=0) - 2.5 * sigma - 1).astype(int)
        size = np.ceil(points.max(axis=0) + 2.5 * sigma + 1).astype(int) - corner
        grid = np.ceil(size * zoom).astype(int)
        drawn = np.zeros(grid[::-1], np.uint8)
        fixed = np.rint(((points - corner) * grid / size - 0.5) * 16).astype(np.int32)
        edge = cv2.LINE_8 if sharp else cv2.LINE_AA
        for polygon in np.split(fixed, np.cumsum([len(shape) for shape in shapes[:-1]], dtype=int)):
            cv2.fillPoly(drawn, [polygon], (255,), edge, 4)
        cover: Array
        if sharp:
            half = cv2.resize(drawn, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            cover = cv2.resize(half, tuple(size), interpolation=cv2.INTER_AREA).astype(np.float32)
            cover = cv2.GaussianBlur(cover, (0, 0), sigma) if sigma else cover
        else:
            cover = cv2.resize(cv2.GaussianBlur(drawn.astype(np.float32), (11, 11), 2), tuple(size))
        return Mask(int(corner[0]), int(corner[1]), cover / 255)

    def paint(
        self,
        area: Area,
        tint: Array,
        opacity: float = 1.0,
        *,
        soft: float = 0,
        within: Mask | None = None,
    ) -> Mask:
        """Paint an area, and return it for shading to be kept `within`."""
        mask = self.mask(area, soft=soft)
        if within is not None:
            mask = mask & within
        own, other = _overlap(self.pixels.shape, mask.left, mask.top, mask.cover.shape)
        below, weight = self.pixels[own], mask.cover[other] * np.float32(opacity)
        if below.size:
            ink = cv2.add(np.zeros_like(below), np.array([*tint, 255.0]))
            cover = cv2.cvtColor(cv2.convertScaleAbs(weight, alpha=255), cv2.COLOR_GRAY2BGRA)
            cover[..., 3] = cover[..., 0]
            kept = cv2.multiply(below, cv2.bitwise_not(cover), scale=1 / 255)
            below[:] = cv2.add(kept, cv2.multiply(ink, cover, scale=1 / 255))
        return mask


def _overlap(
    shape: tuple[int, ...], left: int, top: int, other: tuple[int, ...]
) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """Where an array and another, laid on it at (left, top), overlap: an index into each."""
    x, y = max(left, 0), max(top, 0)
    right, bottom = max(x, min(shape[1], left + other[1])), max(y, min(shape[0], top + other[0]))
    return np.s_[y:bottom, x:right], np.s_[y - top : bottom - top, x - left : right - left]
