"""What hides the iris: lids, lashes and reflections."""

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.iris.geometry import Circle, read, smoothed

RADIUS = 100
"""The limbus's radius, in pixels, in the copy that is searched for occlusions."""
LID, LASH, SHADOW, GLINT = 1.9, -4.5, -7, 6
"""Thresholds in standard deviations from the brightness of bare iris.

Pixels past `LID` suggest a lid, and those past the others are masked. Below the pupil a dark spot
is more often a crypt than a lash, so there it must be as dark as `SHADOW`.
"""
_AXIS = np.arange(-RADIUS, RADIUS + 1, dtype=np.float32)
_GRID = _AXIS + 1j * _AXIS[:, None]


def find_mask(image: Image, pupil: Circle, limbus: Circle) -> Array:
    """A bool mask of the pixels of `image` between `pupil` and `limbus` that show iris."""
    step = limbus.radius / RADIUS
    points = complex(limbus.x, limbus.y) + step * _GRID
    from_pupil = np.abs(points - complex(pupil.x, pupil.y)) - pupil.radius
    to_limbus = limbus.radius - step * np.abs(_GRID)
    ring = (from_pupil > 0) & (to_limbus > 0)
    depth = from_pupil / np.maximum(from_pupil + to_limbus, 1)
    patch = read(smoothed(image, step), points)

    deviation = _deviation(cv2.GaussianBlur(patch, (0, 0), 0.8), depth, ring)
    inner = ring & (depth > 0.06) & (depth < 0.92)
    unlike_iris = np.where(inner, np.clip(np.abs(deviation), 0, 4) - LID, 0)
    lids = _lid(unlike_iris) | _lid(unlike_iris[::-1])[::-1]
    lashes = deviation < np.where(_GRID.imag < 0, LASH, SHADOW)
    glints = (deviation > GLINT) | (patch > 252)
    spots = cv2.dilate((lashes | glints).astype(np.uint8), np.ones((3, 3), np.uint8))

    usable = (ring & ~lids & (spots == 0)).astype(np.uint8)
    back = np.array([[step, 0, points[0, 0].real], [0, step, points[0, 0].imag]])
    return cv2.warpAffine(usable, back, image.shape[::-1]).astype(bool)


def _deviation(patch: Array, depth: Array, ring: Array) -> Array:
    """How far each pixel is from the brightness of bare iris there, in robust deviations.

    That brightness is a smooth function of depth into the iris and of the side it is lit from,
    fitted where lids are rare.
    """
    terms = np.stack([np.ones_like(depth), depth, depth**2, _GRID.real / RADIUS], axis=-1)
    seldom_hidden = (_GRID.imag > -0.15 * RADIUS) & (_GRID.imag < 0.55 * RADIUS)
    bare = ring & seldom_hidden & (depth > 0.06) & (depth < 0.92)
    known, values = terms[bare][::3], patch[bare][::3]
    errors = values - np.median(values)
    for _ in range(2):
        kept = np.abs(errors) <= 3.5 * np.median(np.abs(errors))
        weights = np.linalg.lstsq(known[kept], values[kept])[0]
        errors = values - known @ weights
    spread = max(1.48 * np.median(np.abs(errors)), 0.03 * np.median(values), 1)
    deviation: Array = (patch - terms @ weights) / spread
    return deviation


def _lid(unlike_iris: Array) -> Array:
    """The area above the parabola that covers most of `unlike_iris` and least of the iris."""
    x = _AXIS[::4] / RADIUS
    above = np.cumsum(cv2.blur(unlike_iris.astype(np.float32), (4, 1))[:, ::4], axis=0)
    heights, tilts, bends = np.meshgrid(
        np.arange(-10, 1.2 * RADIUS, 3), np.linspace(-30, 30, 7), [5, 20, 35, 50]
    )
    shapes = np.stack([bends.ravel(), tilts.ravel(), heights.ravel()], axis=1)
    rows = np.clip(shapes @ np.vander(x, 3).T, 0, 2 * RADIUS).astype(int)
    best = shapes[above[rows, np.arange(len(x))].sum(axis=1).argmax()]
    covered: Array = _AXIS[:, None] + RADIUS < np.polyval(best, _AXIS / RADIUS) + 3
    return covered
