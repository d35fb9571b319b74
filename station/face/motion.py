"""How a face moves from one frame to the next: the head as a whole, and the mouth apart from it."""

import math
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

# Places on a face, in face heights from between the eyes: brow to nose, then nose to chin.
_RIGID = [(x, y) for y in (-0.14, 0.03, 0.2) for x in (-0.2, 0, 0.2)]
_LOWER = [(x, y) for y in (0.28, 0.36, 0.44, 0.52, 0.6) for x in (-0.14, 0, 0.14)]
_POINTS = (EYES + HEIGHT * np.array([*_RIGID, *_LOWER])).astype(np.float32)
_HEAD, _MOUTH = slice(0, len(_RIGID)), slice(len(_RIGID), None)
_FIT_HEAD = np.linalg.pinv(np.c_[_POINTS[_HEAD], np.ones(len(_RIGID))])
"""(3, rigid points): fits an affine map to where those points have gone."""
_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02)

_MOUTH_AREA = np.s_[64:104, 36:76]
_FACE_AREA = np.s_[40:104, 32:80]
_TAPER = np.sqrt(np.outer(np.hanning(42), np.hanning(42))[1:-1, 1:-1]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Lips:
    """What a mouth did between two frames, apart from the movement of the head."""

    time: float
    """Of the later frame, in seconds."""
    seconds: float
    """Between the two frames."""
    flow: Array
    """(15,), in face heights. At five levels from nose to chin: how far the middle sank, how far
    the sides sank, and how far the sides moved apart."""
    shading: Array
    """(24,): the change in the mouth's pixels, as its coarsest symmetric cosine terms."""
    change: float
    """The change at the mouth that no movement of a flat picture explains. It is divided by the
    mouth's contrast, so it reads roughly as a distance, in fortieths of the face's height."""
    noise: float
    """The same at the nose and cheeks, where only noise and turning cause any."""

    @property
    def movement(self) -> float:
        """The `change` that `noise` does not explain."""
        return math.sqrt(max(self.change**2 - self.noise**2, 0))

    @property
    def opening(self) -> float:
        """How far the lower lip sank from the upper lip, in face heights."""
        return float(self.flow[2:4].mean() - self.flow[0])

    @property
    def jaw(self) -> float:
        """How far the chin sank, in face heights."""
        return float(self.flow[3:5].mean())


@dataclass(frozen=True, eq=False)
class Patch:
    """A face drawn upright, grey, and at one size."""

    face: Face
    pixels: Image
    matrix: Array
    """(2, 3): from the frame to `pixels`."""

    @classmethod
    def of(cls, image: Image, face: Face) -> "Patch":
        """Draw `face` from the BGR frame `image`."""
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

    def detail(self) -> Array:
        """(64, 56): the fine pattern that tells this face from another, at half the size."""
        small = cv2.resize(self.pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        detail: Array = small - cv2.blur(small.astype(np.float32), (7, 7))
        return detail


def carry(before: Patch, after: Patch) -> tuple[Face, Array] | None:
    """Follow a face by optical flow into the frame that `after` was drawn from.

    Returns:
        Where the face now is, and the (3, 3) affine map from the old frame to the new, which
        also follows a head that turns. None if the flow is lost.
    """
    points = _POINTS[_HEAD]
    moved = _flow(before.pixels, after.pixels, points, window=15, levels=2)
    _, agree = cv2.estimateAffinePartial2D(points, moved, ransacReprojThreshold=3)
    if agree is None or agree.mean() < 0.5:
        return None
    points, moved = points[agree[:, 0] > 0], moved[agree[:, 0] > 0]
    step, _ = cv2.estimateAffinePartial2D(points, moved, ransacReprojThreshold=1.5)
    turn, _ = cv2.estimateAffine2D(points, moved, ransacReprojThreshold=3)
    if step is None or turn is None or not 0.7 < np.hypot(*step[0, :2]) < 1.4:
        return None
    back, forth = np.linalg.inv(_square(after.matrix)), _square(before.matrix)
    return before.face.transformed((back @ _square(step) @ forth)[:2]), back @ _square(turn) @ forth


def carry_detail(detail: Array, before: Patch, movement: Array, after: Patch) -> Array:
    """Redraw a `Patch.detail` of `before` as it should look in `after`, given `carry`'s map."""
    matrix = _square(after.matrix) @ movement @ np.linalg.inv(_square(before.matrix))
    return cv2.warpAffine(detail, matrix[:2] * (1, 1, 0.5), detail.shape[::-1])


def likeness(one: Array, other: Array) -> Array:
    """(2,): how two `Patch.detail`s correlate over the whole head, and from brow to nose."""
    parts = np.s_[:48, 10:46], np.s_[12:38, 16:40]
    return np.array([unit(one[part].ravel()) @ unit(other[part].ravel()) for part in parts])


def read_lips(before: Patch, after: Patch, time: float, seconds: float) -> Lips | None:
    """Measure the mouth between two patches, `seconds` apart. None if the flow makes no sense."""
    moved = _flow(before.pixels, after.pixels, _POINTS, window=13, levels=1)
    if (plane := cv2.findHomography(_POINTS, moved)[0]) is None:
        return None
    head = (_FIT_HEAD @ moved[_HEAD]).T
    own = (moved - cv2.transform(_POINTS[None], head)[0])[_MOUTH] / HEIGHT
    left, middle, right = own.reshape(5, 3, 2).swapaxes(0, 1)
    flow = np.r_[middle[:, 1], (left + right)[:, 1] / 2, (right - left)[:, 0]]

    steadied = _undo(after.pixels, _square(head))
    difference = steadied[_MOUTH_AREA].astype(np.float32) - before.pixels[_MOUTH_AREA]
    shading = cv2.dct(difference * _TAPER)[:8, :5:2] / (before.pixels[_FACE_AREA].mean() + 1)
    change, noise = _unexplained(before.pixels, _undo(after.pixels, plane))
    return Lips(time, seconds, flow, shading.ravel(), change, noise)


def _unexplained(before: Image, after: Image) -> tuple[float, float]:
    """`Lips.change` and `Lips.noise`, for two patches that a homography has roughly aligned.

    However a flat picture is turned or tipped, one homography undoes it. What remains of that
    movement is small, so it is linear in the gradients, and least squares removes it together
    with any change of brightness, contrast or focus.
    """
    one, other = (cv2.pyrDown(p.astype(np.float32))[16:54, 16:40] for p in (before, after))
    mean = (one + other) / 2
    dy, dx = np.gradient(mean)
    y, x = np.indices(mean.shape) / 20 - 0.8
    outward = dx * x + dy * y
    movements = [dx, dy, dx * x, dx * y, dy * x, dy * y, outward * x, outward * y]
    lighting = [np.ones_like(one), one, cv2.Laplacian(mean, -1)]
    causes = np.array([*movements, *lighting]).reshape(-1, mean.size)
    difference = (other - one).ravel()
    amounts = np.linalg.solve(causes @ causes.T + 1e-3 * np.eye(len(causes)), causes @ difference)
    squares = (difference - amounts @ causes).reshape(mean.shape) ** 2
    mouth, cheeks = np.s_[18:32, 4:20], np.s_[10:18, 2:22]
    contrast = (dx**2 + dy**2)[mouth].mean() + 0.01
    change, noise = (float(squares[part].mean() / contrast) ** 0.5 for part in (mouth, cheeks))
    return change, noise


def _flow(before: Image, after: Image, points: Array, *, window: int, levels: int) -> Array:
    """Where the points have gone, by Lucas and Kanade's optical flow."""
    return cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), None, None, (window, window), levels, _STOP
    )[0]


def _undo(pixels: Image, movement: Array) -> Image:
    """A patch as it was before a (3, 3) movement."""
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    return cv2.warpPerspective(pixels, movement, SIZE, None, flags, cv2.BORDER_REPLICATE)


def _square(matrix: Array) -> Array:
    return np.vstack([matrix, (0, 0, 1)])
