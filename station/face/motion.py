"""How a face moves from one frame to the next: the head as a whole, and the mouth apart from it."""

from dataclasses import dataclass

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.core.subspace import unit
from station.face.geometry import Face
from station.face.warp import level_eyes

HEIGHT = 80
"""How many pixels high a face is drawn. Finders agree on a face's height, and not on its width."""
SIZE = (112, 128)
EYES = np.array([56, 48])
"""Where the point between the eyes is drawn."""

# Places on a face, in face heights from between the eyes.
_RIGID = [(x, y) for y in (-0.14, 0.03, 0.2) for x in (-0.2, 0, 0.2)]
_UPPER_LIP = [(x, 0.33) for x in (-0.06, 0.06)]
_JAW = [(x, y) for y in (0.47, 0.55) for x in (-0.06, 0.06)]
_CORNERS = [(x, 0.41) for x in (-0.15, 0.15)]
_POINTS = (EYES + HEIGHT * np.array([*_RIGID, *_UPPER_LIP, *_JAW, *_CORNERS])).astype(np.float32)
_HEAD, _MOUTH, _CHIN = slice(0, 9), slice(9, 17), slice(11, 15)
_DESIGN = np.c_[_POINTS, np.ones(len(_POINTS))]
_WITH_HEAD = _DESIGN @ np.linalg.pinv(_DESIGN[_HEAD])
"""(points, rigid points): how every point would move if it only went with the head."""
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02)


@dataclass(frozen=True)
class Lips:
    """What the mouth did between two frames, in face heights."""

    time: float
    drop: float
    """How far the lower lip and the chin sank, apart from the head."""
    doubt: float
    """How far the rigid parts seemed to move apart, which is the noise of `drop`."""
    bend: float
    """How far the mouth moved in ways that no flat picture can."""
    change: float
    """How many times more the mouth's pixels changed than the rest, once all movement is undone."""


@dataclass(frozen=True, eq=False)
class Patch:
    """A face drawn upright, grey, and at one size."""

    face: Face
    pixels: Image
    matrix: Array
    """(2, 3): from the frame to `pixels`."""

    @classmethod
    def of(cls, image: Image, face: Face) -> "Patch":
        middle, scale = face.eyes.mean(axis=0), HEIGHT / face.box[3]
        matrix = level_eyes(face, scale, onto=EYES)
        last = np.array(image.shape[1::-1]) - 1
        low, high = np.clip([middle - 90 / scale, middle + 90 / scale], 0, last).astype(int)
        grey = cv2.cvtColor(image[low[1] : high[1] + 1, low[0] : high[0] + 1], cv2.COLOR_BGR2GRAY)
        step = 1
        while scale * step < 0.6:
            grey, step = cv2.pyrDown(grey), 2 * step
        onto = np.c_[matrix[:, :2] * step, matrix @ np.r_[low, 1]]
        return cls(face, cv2.warpAffine(grey, onto, SIZE, borderMode=cv2.BORDER_REPLICATE), matrix)

    def look(self) -> Array:
        """(2, n) unit vectors of detail: of the whole head, and from brow to nose alone."""
        head = self.pixels[:96, 20:92].astype(np.float32)
        small = cv2.resize(head, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        detail = small - cv2.blur(small, (7, 7))
        inner = np.zeros_like(detail)
        inner[12:38, 6:30] = detail[12:38, 6:30]
        return unit(np.array([detail.ravel(), inner.ravel()]))


def carry(before: Patch, after: Patch) -> Face | None:
    """Where the face of `before` is in the frame that `after` was drawn from, by optical flow."""
    moved, _ = _flow(before.pixels, after.pixels, _POINTS[_HEAD], window=15, levels=2)
    step, agree = cv2.estimateAffinePartial2D(_POINTS[_HEAD], moved, ransacReprojThreshold=1.5)
    if step is None or agree.mean() < 0.5 or not 0.7 < np.hypot(*step[0, :2]) < 1.4:
        return None
    back = cv2.invertAffineTransform(after.matrix)
    return before.face.transformed(back @ _square(step) @ _square(before.matrix))


def read_lips(before: Patch, after: Patch, time: float) -> Lips | None:
    moved, _ = _flow(before.pixels, after.pixels, _POINTS, window=11, levels=1)
    shifts = (moved - _POINTS) / HEIGHT
    own = shifts - _WITH_HEAD @ shifts[_HEAD]
    # However a flat picture is turned or tipped, one homography undoes it. Flow is a little wrong
    # where a picture stretches, so it is measured again once the first guess is undone.
    if (plane := _plane(moved)) is None:
        return None
    flattened = cv2.warpPerspective(after.pixels, plane, SIZE)
    moved, errors = _flow(before.pixels, flattened, _POINTS, window=11, levels=0)
    if (plane := _plane(moved)) is None:
        return None
    left = (cv2.perspectiveTransform(moved[None], plane)[0] - _POINTS)[_MOUTH] / HEIGHT
    return Lips(
        time,
        drop=float(own[_CHIN, 1].mean()),
        doubt=float(np.abs(own[_HEAD]).mean()),
        bend=float(np.linalg.norm(left) / len(left) ** 0.5),
        change=float(errors[_MOUTH].mean() / (np.sort(errors[_HEAD])[len(_RIGID) // 2] + 0.3)),
    )


def _flow(
    before: Image, after: Image, points: Array, *, window: int, levels: int
) -> tuple[Array, Array]:
    """Where the points have gone (Lucas and Kanade), and the grey levels left unexplained there."""
    moved, found, errors = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), None, None, (window, window), levels, _STOP
    )
    return moved, np.where(found, errors, 0).ravel()


def _plane(moved: Array) -> Array | None:
    """(3, 3): the homography that best takes the points back."""
    return cv2.findHomography(moved, _POINTS)[0]


def _square(matrix: Array) -> Array:
    return np.vstack([matrix, (0, 0, 1)])
