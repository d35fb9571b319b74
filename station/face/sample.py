"""From frames to face samples: choose the person who addresses the camera, and cut them out."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from station.core.biometrics import Image, Modality, Sample
from station.core.reasons import Code, Reason
from station.errors import AcquisitionError
from station.face.geometry import Face, FaceFinder
from station.face.quality import judge

MARGIN = 0.6
"""Kept on each side of the face, in face widths, so that any later detector can find it again."""
WIDEST = 160
"""Wider faces are shrunk to this many pixels. No recognizer reads more."""
CLEARLY = 2.0
"""How many times more prominent than any other a face must be to be clearly the subject."""


@dataclass(frozen=True, eq=False)
class FaceSample(Sample):
    modality = Modality.FACE
    face: Face
    """Where the face is in `data`."""


def prominence(face: Face, image: Image) -> float:
    """Large, central and surely detected faces are the ones that address the camera."""
    size = np.array(image.shape[1::-1])
    off_centre = np.linalg.norm((face.centre - size / 2) / size)
    return float(face.width**2 * face.confidence**2 * np.exp(-((off_centre / 0.3) ** 2)))


def choose(faces: Sequence[Face], image: Image) -> tuple[Face, bool]:
    """The face that addresses the camera, and whether it clearly does."""
    first, *others = sorted(faces, key=lambda face: prominence(face, image), reverse=True)
    return first, not others or prominence(first, image) >= CLEARLY * prominence(others[0], image)


def cut_out(image: Image, face: Face) -> FaceSample:
    reach = face.box[2:] / 2 + MARGIN * face.width
    left, top = np.maximum(face.centre - reach, 0).astype(int)
    right, bottom = np.ceil(face.centre + reach).astype(int)
    crop, face = image[top:bottom, left:right].copy(), face.moved(shift=(-left, -top))
    if (scale := WIDEST / face.width) < 1:
        crop = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        face = face.moved(scale=scale)
    return FaceSample(crop, judge(crop, face), face)


def acquire_faces(
    frames: Sequence[Image], finder: FaceFinder, *, enrolling: bool = False
) -> list[FaceSample]:
    """A sample from each frame with a face. Enrollment takes only a face that is clearly meant."""
    chosen = [(frame, *choose(faces, frame)) for frame in frames if (faces := finder(frame))]
    if not chosen:
        raise AcquisitionError(Reason(Code.NO_FACE))
    samples = [cut_out(frame, face) for frame, face, clear in chosen if clear or not enrolling]
    if not samples:
        raise AcquisitionError(Reason(Code.SEVERAL_FACES))
    return samples
