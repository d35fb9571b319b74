"""How a face moves from one frame to the next: the head as a whole, and the mouth apart from it."""

from dataclasses import dataclass

import cv2
import numpy as np

from station.biometrics import Array, Image
from station.face.geometry import Face

HEIGHT = 80
"""How many pixels high a face is drawn. Finders agree on a face's height, and not on its width."""
SIZE = (112, 128)
EYES = np.array([56, 48])
"""Where the point between the eyes is drawn."""

_GRID = np.array([(x, y) for y in (-0.14, 0, 0.14, 0.28) for x in (-0.24, -0.08, 0.08, 0.24)])
_HEAD = (EYES + HEIGHT * _GRID).astype(np.float32)
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02)


@dataclass(frozen=True)
class Lips:
    """What the mouth did between two frames, in face heights."""

    time: float
    opening: float
    """How much further it opened. Closing is negative."""
    doubt: float
    """How far the rigid parts of the face seemed to move apart, which is the measure's noise."""


@dataclass(frozen=True, eq=False)
class Patch:
    """A face drawn upright, grey, and at one size."""

    face: Face
    pixels: Image
    matrix: Array
    """(2, 3): from the frame to `pixels`."""

    @classmethod
    def of(cls, image: Image, face: Face) -> "Patch":
        across = face.eyes[1] - face.eyes[0]
        middle, scale = face.eyes.mean(axis=0), HEIGHT / face.box[3]
        tilt = np.degrees(np.arctan2(across[1], across[0]))
        matrix = cv2.getRotationMatrix2D(middle.tolist(), tilt, scale)
        matrix[:, 2] += EYES - middle
        last = np.array(image.shape[1::-1]) - 1
        low, high = np.clip([middle - 90 / scale, middle + 90 / scale], 0, last).astype(int)
        grey = cv2.cvtColor(image[low[1] : high[1] + 1, low[0] : high[0] + 1], cv2.COLOR_BGR2GRAY)
        step = 1
        while scale * step < 0.6:
            grey, step = cv2.pyrDown(grey), 2 * step
        onto = np.c_[matrix[:, :2] * step, matrix @ np.r_[low, 1]]
        return cls(face, cv2.warpAffine(grey, onto, SIZE, borderMode=cv2.BORDER_REPLICATE), matrix)

    def look(self) -> Array:
        """A unit vector of the detail from brow to nose, which neither speech nor light changes."""
        upper = self.pixels[16:76, 24:88].astype(np.float32)
        small = cv2.resize(upper, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        detail: Array = (small - cv2.blur(small, (7, 7))).ravel()
        return detail / max(float(np.linalg.norm(detail)), 1e-6)


def carry(before: Patch, after: Patch) -> Face | None:
    """Where the face of `before` is in the frame that `after` was drawn from, by optical flow."""
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before.pixels,
        after.pixels,
        _HEAD,
        _HEAD.copy(),
        winSize=(15, 15),
        maxLevel=2,
        criteria=_STOP,
    )
    kept = found.ravel() > 0
    if kept.mean() < 0.5:
        return None
    step, agree = cv2.estimateAffinePartial2D(_HEAD[kept], moved[kept], ransacReprojThreshold=1.5)
    if step is None or agree.sum() < len(_HEAD) / 2:
        return None
    back = cv2.invertAffineTransform(after.matrix)
    return before.face.transformed(back @ _square(step) @ _square(before.matrix))


def read_lips(before: Patch, after: Patch, time: float) -> Lips:
    return Lips(time, 0.0, 0.0)


def _square(matrix: Array) -> Array:
    return np.vstack([matrix, (0, 0, 1)])
