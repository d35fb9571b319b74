"""How good a face is for recognition: size, exposure, blur, grain, pose and coverings."""

import cv2
import numpy as np

from station.core.biometrics import Image, Quality
from station.core.grading import graded
from station.core.reasons import Flaw
from station.face.geometry import Face
from station.face.occlusion import COVERED, occlusion
from station.face.resolution import resolution
from station.face.restore import blur, grain

SIDE = 64
LEAST_TO_ENROLL = {
    "pixels": (40, Flaw.SMALL),
    "evenness": (0.4, Flaw.SMALL),
    "detail": (-29, Flaw.BLURRED),
}
"""For each measure of `resolution`, the least that is enrolled, and the flaw of a face below it."""


def judge(image: Image, face: Face) -> Quality:
    """The quality of one face in a BGR image. A covering costs what a blur as harmful would."""
    measures = _measure(image, face)
    covered = [COVERED - 0.15, COVERED + 0.15]
    grades = {
        Flaw.SMALL: np.interp(measures["size"], [20, 70], [0, 1]),
        Flaw.DIM: np.interp(measures["exposure"], [0, 60], [0, 1]),
        Flaw.GLARING: np.interp(measures["exposure"], [215, 255], [1, 0]),
        Flaw.BLURRED: np.interp(measures["blur"], [1.2, 3, 6], [1, 0.3, 0]),
        Flaw.GRAINY: np.interp(measures["noise"], [0.15, 1, 4], [1, 0.1, 0]),
        Flaw.TURNED_AWAY: np.interp(measures["yaw"], [0.3, 1.2], [1, 0]),
        Flaw.MASKED: np.interp(measures["mouth_covered"], covered, [1, 0.35]),
        Flaw.EYES_COVERED: np.interp(measures["eyes_covered"], covered, [1, 0.25]),
    }
    return graded(grades, measures)


def enrollment_flaw(quality: Quality) -> Flaw | None:
    """Why a face holds too little detail to be enrolled, or None if it holds enough.

    Such a face may still be searched for: a poor probe costs one search, but a poor template
    takes part in every one. A sample of another modality gives None.
    """
    lacking = (
        flaw
        for name, (least, flaw) in LEAST_TO_ENROLL.items()
        if quality.measures.get(name, least) < least
    )
    return next(lacking, None)


def _measure(image: Image, face: Face) -> dict[str, float]:
    left, top, width, height = face.box
    rows = slice(max(0, int(top + 0.15 * height)), max(1, int(top + 0.9 * height)))
    columns = slice(max(0, int(left + 0.1 * width)), max(1, int(left + 0.9 * width)))
    grey = cv2.cvtColor(image[rows, columns], cv2.COLOR_BGR2GRAY).astype(np.float32)
    patch = cv2.resize(grey, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    mouth_covered, eyes_covered = occlusion(image, face)
    return {
        **resolution(image, face),
        "mouth_covered": mouth_covered,
        "eyes_covered": eyes_covered,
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
