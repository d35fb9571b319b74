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
from station.face.warp import quarter_turned

MARGIN = 0.6
"""Kept on each side of the face, in face widths, so that any later detector can find it again."""
WIDEST = 160
"""Wider faces are shrunk to this many pixels. No recognizer reads more."""
CLEARLY = 2.5
"""How many times more prominent than any other a face must be to be clearly the subject."""


@dataclass(frozen=True, eq=False)
class FaceSample(Sample):
    modality = Modality.FACE
    face: Face
    """Where the face is in `data`."""


def prominence(face: Face, image: Image) -> float:
    """A score that is higher for a larger, more central and more surely detected face."""
    size = np.array(image.shape[1::-1])
    off_centre = np.linalg.norm((face.centre - size / 2) / size)
    return float(face.width**2 * face.confidence**2 * np.exp(-((off_centre / 0.3) ** 2)))


def choose(faces: Sequence[Face], image: Image) -> tuple[Face, bool]:
    """The most prominent of one or more faces, and whether it is clearly the subject."""
    first, *rest = sorted(faces, key=lambda face: prominence(face, image), reverse=True)
    # A finder may report one face twice.
    others = [face for face in rest if np.linalg.norm(face.centre - first.centre) > first.width / 2]
    return first, not others or prominence(first, image) >= CLEARLY * prominence(others[0], image)


def cut_out(image: Image, face: Face) -> FaceSample:
    """The face with a margin, turned by quarters until it is about upright, and its quality."""
    reach = face.box[2:] / 2 + MARGIN * face.width
    left, top = np.maximum(face.centre - reach, 0).astype(int)
    right, bottom = np.ceil(face.centre + reach).astype(int)
    crop, face = image[top:bottom, left:right].copy(), face.moved(shift=(-left, -top))
    if (scale := WIDEST / face.width) < 1:
        crop = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        face = face.moved(scale=scale)
    if turns := round(face.tilt / 90):
        crop, matrix = quarter_turned(crop, turns)
        face = face.transformed(matrix)
    return FaceSample(crop, judge(crop, face), face)


def acquire_faces(
    frames: Sequence[Image], finder: FaceFinder, *, stored: bool = False
) -> list[FaceSample]:
    """A sample from each frame in which one face is clearly the subject, in the frames' order.

    Args:
        frames: The BGR images of one take.
        finder: Finds the faces in a frame.
        stored: The frames are samples from a gallery, so their subject was settled before.

    Raises:
        AcquisitionError: No frame shows a face, or half or more of those that do show two
            that are about equally prominent.
    """
    chosen = [(frame, *choose(faces, frame)) for frame in frames if (faces := finder(frame))]
    if not chosen:
        raise AcquisitionError(Reason(Code.NO_FACE))
    subjects = [(frame, face) for frame, face, clear in chosen if clear or stored]
    if 2 * len(subjects) <= len(chosen):
        raise AcquisitionError(Reason(Code.SEVERAL_FACES))
    return [cut_out(frame, face) for frame, face in subjects]
