"""Where an iris is in an image, and Daugman's rubber sheet, which unwraps it."""

from dataclasses import dataclass

import cv2
import numpy as np

from station.core.biometrics import Array

ROWS, COLUMNS = 64, 512
"""A strip's size. Rows run from pupil to limbus, columns clockwise from three o'clock."""


@dataclass(frozen=True)
class Circle:
    x: float
    y: float
    radius: float

    def points(self, angles: Array) -> Array:
        """Points on the circle as complex numbers, x + iy."""
        points: Array = complex(self.x, self.y) + self.radius * np.exp(1j * angles)
        return points


@dataclass(frozen=True, eq=False)
class Segmentation:
    pupil: Circle
    limbus: Circle
    mask: Array
    """bool, the image's shape: iris that no lid, lash or reflection hides."""


def turn(steps: int) -> Array:
    """Evenly spaced angles around a circle, in radians."""
    return np.arange(steps) * (2 * np.pi / steps)


def read(image: Array, points: Array, *, border: int = cv2.BORDER_REPLICATE) -> Array:
    """The image's float32 values at a 2-D array of complex points."""
    x, y = points.real.astype(np.float32), points.imag.astype(np.float32)
    return cv2.remap(np.asarray(image, np.float32), x, y, cv2.INTER_LINEAR, borderMode=border)


def smoothed(image: Array, step: float) -> Array:
    """A float32 copy that can be read every `step` pixels without aliasing."""
    image = image.astype(np.float32)
    return cv2.GaussianBlur(image, (0, 0), np.sqrt(step**2 - 1) / 2) if step > 1.1 else image


def unwrap(image: Array, segmentation: Segmentation) -> tuple[Array, Array]:
    """The uint8 strip and its bool mask, each (ROWS, COLUMNS)."""
    inner, outer = (c.points(turn(COLUMNS)) for c in (segmentation.pupil, segmentation.limbus))
    points = inner + ((np.arange(ROWS) + 0.5) / ROWS)[:, None] * (outer - inner)
    strip = read(smoothed(image, segmentation.limbus.radius / 100), points)
    mask = read(segmentation.mask, points, border=cv2.BORDER_CONSTANT) > 0.5
    return strip.round().astype(np.uint8), mask
