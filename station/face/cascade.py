"""Find faces and eyes with OpenCV's Haar cascades, which need no download.

A coarse search proposes faces. Each is then searched again at one standard size and in fine
steps, and all the hits are averaged, so the result hardly depends on the image's size or framing.
"""

import threading
from collections.abc import Iterator
from functools import cached_property
from importlib.resources import files

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.face.geometry import Face, surest
from station.face.warp import quarter_turned

SEARCHED = 320
"""The coarse search sees at most this many pixels on the longer side."""
SMALLEST = 1 / 8
"""The smallest face sought, as a share of the shorter side."""
SCAN = 2000
"""A larger image is a scan or a photo and no camera's frame, so there is time to search it for
smaller faces, and every way up."""
SMALLEST_ON_SCAN = 1 / 24
SURE_ON_SCAN = 0.75
"""The confidence that ends that search. A face that is the wrong way up can reach less."""
LARGEST = 1000
"""Larger images are halved until they are not."""
TILTS = (-20, 20)
"""Degrees."""
FACE_SIDE, EYES_SIDE = 40, 100
"""How many pixels wide a face is made for the fine search, and for the search for its eyes."""
FEWEST_HITS = 8
"""In the fine search. A chance pattern has fewer."""
USUAL_EYES = np.array([[0.325, 0.395], [0.675, 0.395]])
"""Where the eyes are in the face cascade's box, as shares of its side."""


class CascadeFinder(threading.local):
    """A `FaceFinder`. A cascade keeps state while it searches, so each thread loads its own."""

    def __call__(self, image: Image) -> list[Face]:
        enough = SURE_ON_SCAN if max(image.shape) > SCAN else 0
        best: list[Face] = []
        for grey, back, smallest in _attempts(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)):
            boxes = self._propose(grey, max(smallest, 24))
            faces = [face.transformed(back) for box in boxes if (face := self._fit(grey, box))]
            best = max(best, faces, key=surest)
            if surest(best) > enough:
                break
        return best

    @cached_property
    def _face(self) -> cv2.CascadeClassifier:
        return _load("frontalface_alt2")

    @cached_property
    def _eyes(self) -> tuple[cv2.CascadeClassifier, ...]:
        """The subject's right eye is on the image's left."""
        return _load("righteye_2splits"), _load("lefteye_2splits")

    def _propose(self, grey: Image, smallest: float) -> Array:
        """(n, 4) rough boxes of faces that are at least `smallest` pixels wide."""
        scale = 20 / smallest
        # The cascade's box reaches past the edges of a tight crop.
        margin = 0.1 * min(grey.shape)
        small = _view(grey, -np.full(2, margin), np.array(grey.shape[::-1]) + 2 * margin, scale)
        boxes: Array = np.reshape(self._face.detectMultiScale(small, 1.2, 1), (-1, 4)) / scale
        boxes[:, :2] -= margin
        return boxes

    def _fit(self, grey: Image, box: Array) -> Face | None:
        """The face in a rough box, if a closer look finds one."""
        scale, corner = FACE_SIDE / box[2], box[:2] - 0.25 * box[2:]
        hits = _hits(self._face, _view(grey, corner, 1.5 * box[2:], scale), 1.05, (29, 55))
        if len(hits) < FEWEST_HITS:
            return None
        box = hits.mean(axis=0) / scale + np.r_[corner, 0, 0]
        return Face(box, self._find_eyes(grey, box), len(hits) / (len(hits) + 10))

    def _find_eyes(self, grey: Image, box: Array) -> Array:
        """(2, 2). The usual place counts as a few hits, and decides when there are no others."""
        scale, reach = EYES_SIDE / box[2], 0.21 * box[2:]
        eyes = box[:2] + USUAL_EYES * box[2:]
        for eye, cascade in zip(eyes, self._eyes, strict=True):
            hits = _hits(cascade, _view(grey, eye - reach, 2 * reach, scale), 1.1, (20, 32))
            offsets = (hits[:, :2] + hits[:, 2:] * (0.5, 0.63)) / scale - reach
            eye += offsets.sum(axis=0) / (len(offsets) + 2)
        return np.asarray(eyes)


def _attempts(grey: Image) -> Iterator[tuple[Image, Array, float]]:
    """Versions of an image to search, the likeliest first.

    Each comes with the transform back to the original, and the width of the smallest face sought.
    """
    scale, is_scan = 1, max(grey.shape) > SCAN
    while max(grey.shape) > LARGEST:
        grey, scale = cv2.pyrDown(grey), 2 * scale
    smallest = max(SMALLEST * min(grey.shape), 20 * max(grey.shape) / SEARCHED)
    yield grey, scale * np.eye(2, 3), smallest
    # A dark face before a bright wall has too little contrast of its own.
    yield cv2.createCLAHE(4.0, (4, 4)).apply(grey), scale * np.eye(2, 3), smallest
    height, width = grey.shape
    for tilt in TILTS:
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), tilt, 1)
        yield _warp(grey, turn, (width, height)), scale * cv2.invertAffineTransform(turn), smallest
    for turns in (0, 1, 3, 2) if is_scan else ():
        turned, turn = quarter_turned(grey, turns)
        yield turned, scale * cv2.invertAffineTransform(turn), SMALLEST_ON_SCAN * min(grey.shape)


def _load(name: str) -> cv2.CascadeClassifier:
    # Read here, because OpenCV on Windows cannot open a path with letters beyond ASCII.
    text = (files("cv2") / "data" / f"haarcascade_{name}.xml").read_text(encoding="utf-8")
    storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    cascade = cv2.CascadeClassifier()
    cascade.read(storage.getFirstTopLevelNode())
    return cascade


def _hits(
    cascade: cv2.CascadeClassifier, patch: Image, step: float, sides: tuple[int, int]
) -> Array:
    """(n, 4): every window that the cascade accepts, ungrouped."""
    least, most = sides
    found = cascade.detectMultiScale(patch, step, 0, minSize=(least, least), maxSize=(most, most))
    return np.reshape(found, (-1, 4))


def _view(grey: Image, corner: Array, size: Array, scale: float) -> Image:
    """A region, scaled and at full contrast: the cascades pass over windows with little."""
    width, height = np.maximum(size.round(), 1).astype(int)
    region = _warp(grey, np.c_[np.eye(2), -corner], (width, height))
    shape = np.maximum((size * scale).round(), 1).astype(int)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    view = cv2.resize(region, shape.tolist(), interpolation=method)
    return cv2.normalize(view, view, 0, 255, cv2.NORM_MINMAX)


def _warp(grey: Image, matrix: Array, size: tuple[int, ...]) -> Image:
    return cv2.warpAffine(grey, matrix, size, borderMode=cv2.BORDER_REPLICATE)
