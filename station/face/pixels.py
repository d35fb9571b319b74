"""The face recognizer of Alam et al.: linear regression on 40 x 40 grey pixels."""

from collections.abc import Sequence

import cv2
import numpy as np

from station.biometrics import Array, Matcher, Modality
from station.face.sample import FaceSample
from station.subspace import span, spread, subspace_matcher, unit

SIDE = 40
WINDOW = 0.8
"""The side of the square that is read, in face widths."""
EYE_LINE = 0.3
"""How far down that square the eyes are."""
SHIFTS = ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))
"""Each enrolled face also counts moved by a pixel, since eyes are found no more exactly."""
RANK = 12
MOST_ENROLLED, MOST_PROBED = 120, 15


class PixelLrc:
    name = "pixels-lrc/1"
    modality = Modality.FACE
    is_distance = True

    def feature(self, samples: Sequence[FaceSample]) -> Array:
        """(frames, 1600), each in units of its own detail.

        That changes no rank. But a dull or blurred face is close to everybody's subspace, and
        would pass any one threshold if distances were in grey levels.
        """
        faces = [thumbnail(sample) for sample in spread(samples, MOST_PROBED)]
        return np.array([face.ravel() / _detail(face) for face in faces])

    def template(self, samples: Sequence[FaceSample]) -> Array:
        """(at most `RANK`, 1600): an orthonormal basis."""
        faces = [np.pad(thumbnail(sample), 1, "edge") for sample in spread(samples, MOST_ENROLLED)]
        moved = [face[1 + y :, 1 + x :][:SIDE, :SIDE].ravel() for face in faces for x, y in SHIFTS]
        return span(unit(np.array(moved)), rank=RANK).astype(np.float16)

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        return subspace_matcher(templates)


def thumbnail(sample: FaceSample) -> Array:
    """(40, 40) float32 from 1 to 256: the face with its eyes level, shrunk by area.

    The size comes from the box, which is steadier than the distance between the eyes.
    """
    eyes, side = sample.face.eyes, max(round(WINDOW * sample.face.width), 1)
    tilt = np.arctan2(*(eyes[1] - eyes[0])[::-1])
    turn = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
    corner = eyes.mean(axis=0) - turn @ (side / 2, EYE_LINE * side)
    square = cv2.warpAffine(
        cv2.cvtColor(sample.data, cv2.COLOR_BGR2GRAY),
        np.c_[turn, corner],
        (side, side),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    # Black must not be the zero vector, which lies in every subspace.
    return cv2.resize(square.astype(np.float32) + 1, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _detail(face: Array) -> float:
    """The length of what is left without the shading."""
    detail = np.linalg.norm(face - cv2.GaussianBlur(face, (0, 0), 3))
    return float(max(detail, 0.01 * np.linalg.norm(face)))
