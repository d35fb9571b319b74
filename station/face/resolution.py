"""How much detail a face really holds, however large its picture has been made."""

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.face.alignment import alignment
from station.face.geometry import Face

STANDARD_WIDTH = 84
"""How many pixels wide a face is in the standard pose."""
SIDE = 64

_DOWN, _ACROSS = np.abs(np.fft.fftfreq(SIDE, 1 / SIDE))[:, None], np.fft.rfftfreq(SIDE, 1 / SIDE)
_COARSE = (np.hypot(_DOWN, _ACROSS) >= 4) & (np.hypot(_DOWN, _ACROSS) < 9)
_FINE = (np.maximum(_DOWN, _ACROSS) >= 13) & (np.maximum(_DOWN, _ACROSS) < 19)
_WINDOW = np.outer(np.hanning(SIDE), np.hanning(SIDE))


def resolution(image: Image, face: Face) -> dict[str, float]:
    """Three measures that are low for a tiny face: as it is, enlarged smoothly, or in blocks.

    Returns:
        `pixels`: the face's width, from its landmarks, since each finder draws other boxes.
        `detail`: the power of detail that a 25-pixel face cannot hold, in dB over the coarser.
        `evenness`: near 1 if each row and column differs from the next, near 0 if most repeat.
    """
    pixels = STANDARD_WIDTH / float(np.hypot(*alignment(face)[0, :2]))
    side = max(round(0.8 * pixels), 2)
    # Whole pixels, so that cutting it out blurs nothing.
    centre = np.floor(face.centre) + (side - 1) % 2 / 2
    grey = cv2.cvtColor(cv2.getRectSubPix(image, (side, side), centre.tolist()), cv2.COLOR_BGR2GRAY)
    middle = grey.astype(np.float32)
    evenness = max(_evenness(middle), _evenness(middle.T))
    return {"pixels": pixels, "detail": _detail(middle), "evenness": evenness}


def _detail(grey: Array) -> float:
    patch = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    power = np.abs(np.fft.rfft2((patch - patch.mean()) * _WINDOW)) ** 2 + 1e-6
    return float(10 * np.log10(np.median(power[_FINE]) / np.median(power[_COARSE])))


def _evenness(grey: Array) -> float:
    steps = (np.diff(grey, axis=0) ** 2).mean(axis=1)
    nearby = cv2.blur(steps[:, None], (1, 7))[:, 0]
    return float(np.median(steps / (nearby + 1e-6)))
