"""How good a face is for recognition: size, exposure, blur, grain and pose."""

import cv2
import numpy as np

from station.core.biometrics import Image, Quality
from station.core.grading import graded
from station.core.reasons import Flaw
from station.face.geometry import Face
from station.face.restore import blur, grain

SIDE = 64


def judge(image: Image, face: Face) -> Quality:
    measures = _measure(image, face)
    grades = {
        Flaw.SMALL: np.interp(measures["size"], [20, 70], [0, 1]),
        Flaw.DIM: np.interp(measures["exposure"], [0, 60], [0, 1]),
        Flaw.GLARING: np.interp(measures["exposure"], [215, 255], [1, 0]),
        Flaw.BLURRED: np.interp(measures["blur"], [1.2, 3, 6], [1, 0.3, 0]),
        Flaw.GRAINY: np.interp(measures["noise"], [0.15, 1, 4], [1, 0.1, 0]),
        Flaw.TURNED_AWAY: np.interp(measures["yaw"], [0.3, 1.2], [1, 0]),
    }
    return graded(grades, measures)


def _measure(image: Image, face: Face) -> dict[str, float]:
    left, top, width, height = face.box
    rows = slice(max(0, int(top + 0.15 * height)), max(1, int(top + 0.9 * height)))
    columns = slice(max(0, int(left + 0.1 * width)), max(1, int(left + 0.9 * width)))
    grey = cv2.cvtColor(image[rows, columns], cv2.COLOR_BGR2GRAY).astype(np.float32)
    patch = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return {
        "size": float(width),
        "exposure": float(patch.mean()),
        "blur": blur(patch),
        "noise": grain(patch) / (float(cv2.GaussianBlur(patch, (0, 0), 0.8).std()) + 1),
        "yaw": _yaw(face),
    }


def _yaw(face: Face) -> float:
    """How far the nose is off the middle of the eyes, in eye distances."""
    if len(face.points) < 3:
        return 0.0
    across = face.eyes[1] - face.eyes[0]
    return float(abs((face.points[2] - face.eyes.mean(axis=0)) @ across) / (across @ across + 1))
