"""Estimate a head's tilt from the axis about which its two halves are most symmetric."""

import cv2
import numpy as np

from station.core.biometrics import Image
from station.face.geometry import Face
from station.face.warp import view, warp

SIDE = 32
TURNS = np.arange(-48, 49, 6)
CLEARLY = 0.15
"""How much better the halves must correlate than they do with the eyes as found."""

_OFFSETS = np.arange(SIDE) - (SIDE - 1) / 2
_DISC = np.clip(1.5 - 6 * (_OFFSETS[:, None] ** 2 + _OFFSETS**2) / SIDE**2, 0, 1).astype(np.float32)
_MIDDLE = np.full(2, (SIDE - 1) / 2)
_TURNING = [cv2.getRotationMatrix2D(_MIDDLE.tolist(), float(turn), 1) for turn in TURNS]


def tilt_by_symmetry(image: Image, face: Face) -> float | None:
    """The tilt of `face` in `image`, in degrees clockwise. None if `face.tilt` is about as good."""
    size = (SIDE, SIDE)
    small = warp(image, view(face.centre, face.tilt, SIDE / 1.1 / face.width, size), size)
    light = np.log(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY) + np.float32(8))
    detail = cv2.GaussianBlur(light, (0, 0), 0.6) - cv2.GaussianBlur(light, (0, 0), 2)
    # Evened out, so that one strong edge, such as the hairline, does not decide.
    detail *= _DISC / np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 3) + 0.3 * detail.var() + 1e-9)
    turned = np.array([cv2.warpAffine(detail, matrix, size) for matrix in _TURNING])
    # A row convolved with itself is its correlation with its mirror image, about every column.
    mirrored = np.fft.irfft((np.fft.rfft(turned, 2 * SIDE) ** 2).sum(axis=1))
    symmetry = mirrored[:, SIDE - 9 : SIDE + 8].max(axis=1) / ((turned**2).sum(axis=(1, 2)) + 1e-9)
    if symmetry.max() < symmetry[np.abs(TURNS) <= 6].max() + CLEARLY:
        return None
    return face.tilt + float(TURNS[symmetry.argmax()])
