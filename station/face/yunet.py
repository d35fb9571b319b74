"""YuNet (Wu et al. 2023) finds faces and five landmarks, with rescues for the faces it misses."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.face.geometry import Face, surest
from station.face.restore import restore
from station.face.sample import CLEARLY, prominence
from station.face.symmetry import tilt_by_symmetry
from station.face.warp import view, warp
from station.networks.catalogue import YUNET
from station.networks.network import Network

STRIDES = (8, 16, 32)
LEAST, SURE = 0.4, 0.885
"""The confidence of a possible face, and of one that ends the search."""
CLOSE_SIDE, CLOSE_FACE = 128, 64
"""Landmarks come from a second search, of one face alone. These are the side of its canvas and
the width of the face on it, in pixels."""
PLAINLY_SEEN = 20
"""A thumbnail of that side shows faces of this width, but for a few that lean far. It serves only
if its subject is so large that no narrower face could rival it."""
MOST_FACES = 6


class YuNet:
    """A `FaceFinder`. Any number of threads may call it.

    Args:
        models: The folder that holds the network's file.
    """

    def __init__(self, models: Path) -> None:
        self._network = Network(models / YUNET.file, shape=[1, 3, -1, -1])
        # A copy for the second search, since each change of size costs as much as a search.
        self._close = Network(models / YUNET.file, shape=[1, 3, CLOSE_SIDE, CLOSE_SIDE])

    def load(self) -> None:
        """Load the network now, which the first search would otherwise wait for."""
        self._network.load()
        self._close.load()

    def __call__(self, image: Image) -> list[Face]:
        """The faces in a BGR image, but for tiny ones beside a large one.

        A thumbnail is enough for a portrait. Otherwise views are searched in turn, until one shows
        a sure face.
        """
        extent, size = np.array(image.shape[1::-1]), (CLOSE_SIDE, CLOSE_SIDE)
        scale = CLOSE_SIDE / extent.max()
        found = self._search(image, view(extent / 2, 0, scale, size), size)
        least = CLEARLY * (PLAINLY_SEEN / scale) ** 2
        if any(prominence(face, image) >= least for face in found):
            faces = self._refined(image, found)
            if any(f.confidence >= SURE and prominence(f, image) >= least for f in faces):
                return faces

        best: list[Face] = []
        for matrix, size in _views(image):
            faces = self._refined(image, self._search(image, matrix, size))
            # A later view must be clearly better: YuNet also half sees faces upside down.
            if surest(faces) > surest(best) + 0.015:
                best = faces
            if surest(best) >= SURE:
                break
        return best

    def glance(self, image: Image) -> list[Face]:
        """Search only the first view: quick, for a camera that mostly shows nobody."""
        return self._search(image, *next(_views(image)))

    def follow(self, image: Image, face: Face) -> Face | None:
        """Find a face again near where it was, upright and at the size that YuNet knows best."""
        return self._search_near(image, face, face.tilt if abs(face.tilt) > 10 else 0)

    def _refined(self, image: Image, found: list[Face]) -> list[Face]:
        widest = sorted(found, key=lambda face: -face.width)[:MOST_FACES]
        return [seen for face in widest if (seen := self._refine(image, face))]

    def _refine(self, image: Image, face: Face) -> Face | None:
        """Refine a face. Its lean is measured apart: YuNet draws level eyes at 20° of lean."""
        if (seen := self.follow(image, face)) and (
            tilt := tilt_by_symmetry(image, seen)
        ) is not None:
            upright = self._search_near(image, seen, tilt)
            if upright and upright.confidence > seen.confidence - 0.015:
                return upright
        return seen

    def _search_near(self, image: Image, face: Face, tilt: float) -> Face | None:
        size = (CLOSE_SIDE, CLOSE_SIDE)
        matrix = view(face.centre, tilt, CLOSE_FACE / face.width, size)
        offsets = {
            float(np.linalg.norm(seen.centre - face.centre)): seen
            for seen in self._search(image, matrix, size)
        }
        return offsets[min(offsets)] if min(offsets, default=np.inf) < face.width / 2 else None

    def _search(self, image: Image, matrix: Array, size: tuple[int, int]) -> list[Face]:
        canvas = restore(warp(image, matrix, size))
        network = self._close if size == (CLOSE_SIDE, CLOSE_SIDE) else self._network
        outputs = network(canvas.transpose(2, 0, 1)[None].astype(np.float32))
        back = cv2.invertAffineTransform(matrix)
        return [face.transformed(back) for face in _decode(outputs, size[0])]


def _views(image: Image) -> Iterator[tuple[Array, tuple[int, int]]]:
    """The transform and canvas size of each view of the whole image, the likeliest first.

    They are: the usual size; small with a border, for a close-up; large, for a small face; small
    and turned; and large and turned, for a small face on a sideways scan.
    """
    extent = np.array(image.shape[1::-1])
    plans = [(min(320, extent.max()), 0, 0), (128, 64, 0)]
    if extent.max() > 400:
        plans.append((800, 0, 0))
    plans += [(224, 32, turn) for turn in (40, -40, 90, -90, 180)]
    if extent.max() > 640:
        plans += [(800, 0, turn) for turn in (90, -90, 180)]
    for side, border, turn in plans:
        scale = side / extent.max()
        outline = {0: extent, 90: extent[::-1]}.get(turn % 180, np.full(2, extent.max()))
        drawn = outline * scale + border
        width, height = (np.ceil(drawn / 32 - 1e-6).clip(1) * 32).astype(int).tolist()
        yield view(extent / 2, turn, scale, (width, height)), (width, height)


def _decode(outputs: dict[str, Array], width: int) -> list[Face]:
    """Each cell of three grids proposes a face, as offsets from its corner in strides."""
    grids = []
    for stride in STRIDES:
        likelihood = outputs[f"cls_{stride}"][0, :, 0] * outputs[f"obj_{stride}"][0, :, 0]
        if len(cells := np.flatnonzero(likelihood > LEAST**2)):
            corners = np.transpose(divmod(cells, width // stride)[::-1])
            boxes = outputs[f"bbox_{stride}"][0, cells]
            points = outputs[f"kps_{stride}"][0, cells].reshape(-1, 5, 2) + corners[:, None]
            columns = [corners + boxes[:, :2], np.exp(boxes[:, 2:]), points.reshape(-1, 10)]
            confidences = np.sqrt(likelihood[cells, None], dtype=float)
            grids.append(np.hstack([confidences, np.hstack(columns) * stride]))
    return list(_merged(np.concatenate(grids))) if grids else []


def _merged(proposals: Array) -> Iterator[Face]:
    """One face for each cluster of proposals. Their mean is steadier than the surest alone.

    Args:
        proposals: (n, 15): each one's confidence, centre, size and five landmarks.
    """
    while len(proposals):
        surest = proposals[proposals[:, 0].argmax()]
        near = np.hypot(*(proposals[:, 1:3] - surest[1:3]).T) < surest[3] / 2
        weights = proposals[:, 0] ** 8 * near
        mean = weights @ proposals / weights.sum()
        box = np.concatenate([mean[1:3] - mean[3:5] / 2, mean[3:5]])
        yield Face(box, mean[5:].reshape(5, 2), float(surest[0]))
        proposals = proposals[~near]
