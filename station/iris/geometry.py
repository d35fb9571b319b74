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
        """The points at `angles`, in radians, as complex numbers x + iy."""
        points: Array = complex(self.x, self.y) + self.radius * np.exp(1j * angles)
        return points


@dataclass(frozen=True, eq=False)
class Segmentation:
    """The iris's two boundaries, and which pixels between them are usable."""

    pupil: Circle
    limbus: Circle
    mask: Array
    """bool, the image's shape: iris that no lid, lash or reflection hides."""


def full_circle(steps: int) -> Array:
    """`steps` evenly spaced angles around a circle, in radians."""
    return np.arange(steps) * (2 * np.pi / steps)


def read(image: Array, points: Array, *, border: int = cv2.BORDER_REPLICATE) -> Array:
    """Interpolate `image` at a 2-D array of `points` x + iy. `border` is an OpenCV mode."""
    x, y = points.real.astype(np.float32), points.imag.astype(np.float32)
    return cv2.remap(np.asarray(image, np.float32), x, y, cv2.INTER_LINEAR, borderMode=border)


def smoothed(image: Array, step: float) -> Array:
    """A float32 copy of `image` that can be sampled every `step` pixels without aliasing."""
    image = image.astype(np.float32)
    return cv2.GaussianBlur(image, (0, 0), np.sqrt(step**2 - 1) / 2) if step > 1.1 else image


def unwrap(image: Array, segmentation: Segmentation) -> tuple[Array, Array]:
    """Unwrap the iris at `segmentation` in `image` to a uint8 strip and its bool mask.

    Each is (ROWS, COLUMNS).
    """
    inner, outer = (
        c.points(full_circle(COLUMNS)) for c in (segmentation.pupil, segmentation.limbus)
    )
    points = inner + ((np.arange(ROWS) + 0.5) / ROWS)[:, None] * (outer - inner)
    strip = read(smoothed(image, segmentation.limbus.radius / 100), points)
    mask = read(segmentation.mask, points, border=cv2.BORDER_CONSTANT) > 0.5
    return strip.round().astype(np.uint8), mask
