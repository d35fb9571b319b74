"""Where a face is in an image."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from station.core.biometrics import Array, Image


@dataclass(frozen=True, eq=False)
class Face:
    """A face as a detector found it."""

    box: Array
    """(4,): left, top, width and height, in pixels."""
    points: Array
    """(k, 2): the eye on the image's left, then the other. With k = 5 the nose tip and the
    mouth's left and right corners follow."""
    confidence: float = 1.0

    @property
    def eyes(self) -> Array:
        return self.points[:2]

    @property
    def centre(self) -> Array:
        centre: Array = self.box[:2] + self.box[2:] / 2
        return centre

    @property
    def width(self) -> float:
        return float(self.box[2])

    @property
    def tilt(self) -> float:
        """Degrees clockwise from level eyes."""
        return float(np.angle((self.eyes[1] - self.eyes[0]) @ [1, 1j], deg=True))

    def transformed(self, matrix: Array) -> "Face":
        """The same face after the (2, 3) similarity transform `matrix`. The box stays upright."""
        linear, shift = matrix[:, :2], matrix[:, 2]
        size = self.box[2:] * np.hypot(*linear[0])
        corner = linear @ self.centre + shift - size / 2
        return Face(np.r_[corner, size], self.points @ linear.T + shift, self.confidence)

    def moved(self, *, scale: float = 1.0, shift: Array | tuple[float, float] = (0, 0)) -> "Face":
        """The same face after the image was resized by `scale` and then moved by `shift`."""
        return self.transformed(np.c_[np.eye(2) * scale, shift])


def surest(faces: list[Face]) -> float:
    """The highest confidence among the faces, or 0 if there are none."""
    return max((face.confidence for face in faces), default=0.0)


def similarity(factor: complex, shift: complex) -> Array:
    """The (2, 3) matrix of z -> factor z + shift, where a point is x + iy."""
    return np.array(
        [[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]]
    )


FaceFinder = Callable[[Image], list[Face]]
"""Every face in a BGR image of any size."""
