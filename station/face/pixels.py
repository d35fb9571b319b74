"""The face recognizer of Alam et al.: linear regression on 40 x 40 grey pixels."""

from collections.abc import Sequence

import cv2
import numpy as np

from station.core.biometrics import Array, Matcher, Modality
from station.core.subspace import span, spread, subspace_matcher, unit
from station.face.geometry import similarity
from station.face.sample import FaceSample

SIDE = 40
WINDOW = 0.8
"""The side of the square that is read, in face widths."""
EYE_LINE = 0.3
"""How far down that square the eyes are."""
JITTER = (
    *((1, shift) for shift in (0, 1, -1, 1j, -1j)),
    *((turn, 0) for turn in (0.95, 1.05, 1 + 0.06j, 1 - 0.06j)),
)
"""Each enrolled face is also moved, scaled and turned by about the error of the eyes' places.

An entry is the `factor` and `shift` of `thumbnail`.
"""
RANK = 14
MOST_ENROLLED, MOST_PROBED = 60, 15


class PixelLrc:
    modality = Modality.FACE
    is_distance = True

    def __init__(self, *, smooth: bool = False) -> None:
        """`smooth` blurs away fine detail, which depends more on alignment than on the face."""
        self.name = "smooth-pixels-lrc/1" if smooth else "pixels-lrc/1"
        self._smooth = smooth

    def feature(self, samples: Sequence[FaceSample]) -> Array:
        """The (frames, 1600) pixels of `samples`, each divided by its amount of detail.

        The division changes no rank. Without it a dull or blurred face would be close to
        everybody's subspace, and would pass any fixed threshold.
        """
        faces = [thumbnail(sample) for sample in spread(samples, MOST_PROBED)]
        return np.array([self._vector(face) / _detail(face) for face in faces])

    def template(self, samples: Sequence[FaceSample]) -> Array:
        """An orthonormal basis of the faces in `samples`: (at most `RANK`, 1600)."""
        kept = spread(samples, MOST_ENROLLED)
        faces = [self._vector(thumbnail(sample, *jitter)) for sample in kept for jitter in JITTER]
        return span(unit(np.array(faces)), rank=RANK).astype(np.float16)

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return subspace_matcher(templates)

    def _vector(self, face: Array) -> Array:
        return (cv2.GaussianBlur(face, (0, 0), 0.7) if self._smooth else face).ravel()


def thumbnail(sample: FaceSample, factor: complex = 1, shift: complex = 0) -> Array:
    """The face with its eyes level, as (40, 40) float32 from 1 to 256.

    The size comes from the box, which is steadier than the distance between the eyes.

    Args:
        sample: The face and where it is.
        factor: Scales and turns the square that is read, as a complex number.
        shift: Moves the square by x + iy of the thumbnail's pixels.
    """
    left, right = sample.face.eyes @ [1, 1j]
    side = max(round(WINDOW * sample.face.width), 1)
    turn = factor * np.exp(1j * np.angle(right - left))
    corner = (left + right) / 2 - turn * side * (0.5 + EYE_LINE * 1j - shift / SIDE)
    square = cv2.warpAffine(
        cv2.cvtColor(sample.data, cv2.COLOR_BGR2GRAY),
        similarity(turn, corner),
        (side, side),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    # Black must not be the zero vector, which lies in every subspace.
    return cv2.resize(square.astype(np.float32) + 1, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _detail(face: Array) -> float:
    """The norm of the face once its shading is removed."""
    detail = np.linalg.norm(face - cv2.GaussianBlur(face, (0, 0), 3))
    return float(max(detail, 0.01 * np.linalg.norm(face)))
