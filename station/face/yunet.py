"""YuNet (Wu et al. 2023) finds faces and five landmarks, with rescues for the faces it misses."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from station.biometrics import Array, Image
from station.face.geometry import Face
from station.face.restore import restore
from station.networks.catalogue import YUNET
from station.networks.runtime import Network

STRIDES = (8, 16, 32)
LEAST, SURE = 0.4, 0.75
"""The confidence of a possible face, and of one that ends the search."""
CLOSE_SIDE, CLOSE_FACE = 128, 64
"""The close look's canvas, and how wide the face is drawn on it, in pixels."""
MOST_FACES = 6


class YuNet:
    """A `FaceFinder`."""

    def __init__(self, models: Path) -> None:
        self._network = Network(models / YUNET.file, shape=[1, 3, -1, -1])

    def __call__(self, image: Image) -> list[Face]:
        """Search ever harder until a face is sure, and take a close look at each that turns up."""
        best: list[Face] = []
        for matrix, size in _views(image):
            found = sorted(self._look(image, matrix, size), key=lambda face: -face.width)
            faces = [seen for face in found[:MOST_FACES] if (seen := self.follow(image, face))]
            if _surest(faces) > _surest(best):
                best = faces
            if _surest(best) >= SURE:
                break
        return best

    def glance(self, image: Image) -> list[Face]:
        """The first view alone, for a camera that mostly shows nobody."""
        return self._look(image, *next(_views(image)))

    def follow(self, image: Image, face: Face) -> Face | None:
        """Find a face again near where it was, upright and at the size that YuNet knows best."""
        across = face.eyes[1] - face.eyes[0]
        tilt = np.degrees(np.arctan2(across[1], across[0]))
        size = (CLOSE_SIDE, CLOSE_SIDE)
        matrix = _view(face.centre, tilt if abs(tilt) > 10 else 0, CLOSE_FACE / face.width, size)
        offsets = {
            float(np.linalg.norm(seen.centre - face.centre)): seen
            for seen in self._look(image, matrix, size)
        }
        return offsets[min(offsets)] if min(offsets, default=np.inf) < face.width / 2 else None

    def _look(self, image: Image, matrix: Array, size: tuple[int, int]) -> list[Face]:
        view = restore(warp(image, matrix, size))
        outputs = self._network(view.transpose(2, 0, 1)[None].astype(np.float32))
        back = cv2.invertAffineTransform(matrix)
        return [face.transformed(back) for face in _decode(outputs, size[0])]


def warp(image: Image, matrix: Array, size: tuple[int, int]) -> Image:
    """A similarity transform that averages when it shrinks, as `cv2.warpAffine` alone does not."""
    if (step := int(1 / np.hypot(*matrix[0, :2]) + 0.3)) > 1:
        corners = np.array([[[0, 0], [size[0], 0], [0, size[1]], size]], float)
        reach = cv2.transform(corners, cv2.invertAffineTransform(matrix))[0]
        last = np.array(image.shape[1::-1]) - 1
        low, high = np.clip([reach.min(0) - step, reach.max(0) + step], 0, last).astype(int)
        image = cv2.blur(image[low[1] : high[1] + 1, low[0] : high[0] + 1], (step, step))
        # An even box leans half a pixel.
        matrix = np.c_[matrix[:, :2], matrix @ np.r_[low - (0.5 if step % 2 == 0 else 0), 1]]
    return cv2.warpAffine(image, matrix, size)


def _views(image: Image) -> Iterator[tuple[Array, tuple[int, int]]]:
    """The whole image: as usual; small with a border, for close-ups; large; then turned."""
    extent = np.array(image.shape[1::-1])
    plans = [(min(320, extent.max()), 0, 0), (128, 64, 0)]
    plans += [(side, 0, 0) for side in (800,) if extent.max() > 400]
    plans += [(224, 32, turn) for turn in (40, -40, 90, -90, 180)]
    for side, border, turn in plans:
        scale = side / extent.max()
        drawn = (extent if turn == 0 else np.full(2, extent.max())) * scale + border
        width, height = (np.ceil(drawn / 32 - 1e-6).clip(1) * 32).astype(int).tolist()
        yield _view(extent / 2, turn, scale, (width, height)), (width, height)


def _view(centre: Array, degrees: float, scale: float, size: tuple[int, int]) -> Array:
    """Turn and scale about `centre`, and put it in the middle of a canvas of `size`."""
    matrix: Array = cv2.getRotationMatrix2D(centre.tolist(), degrees, scale)
    matrix[:, 2] += np.array(size) / 2 - centre
    return matrix


def _decode(outputs: dict[str, Array], width: int) -> list[Face]:
    """Each cell of three grids proposes a face, as offsets from its corner in strides."""
    faces = []
    for stride in STRIDES:
        likelihood = outputs[f"cls_{stride}"][0, :, 0] * outputs[f"obj_{stride}"][0, :, 0]
        for cell in np.flatnonzero(likelihood > LEAST**2):
            corner = np.array(divmod(cell, width // stride)[::-1])
            box = outputs[f"bbox_{stride}"][0, cell]
            size = np.exp(box[2:]) * stride
            faces.append(
                Face(
                    np.concatenate([(corner + box[:2]) * stride - size / 2, size]),
                    (outputs[f"kps_{stride}"][0, cell].reshape(5, 2) + corner) * stride,
                    float(likelihood[cell]) ** 0.5,
                )
            )
    return list(_merged(faces))


def _merged(faces: list[Face]) -> Iterator[Face]:
    """One face for each cluster of proposals. Their mean is steadier than the surest alone."""
    while faces:
        surest = max(faces, key=lambda face: face.confidence)
        offsets = np.array([face.centre for face in faces]) - surest.centre
        near = np.linalg.norm(offsets, axis=1) < surest.width / 2
        weights = np.array([face.confidence**8 for face in faces]) * near
        box = np.average([face.box for face in faces], axis=0, weights=weights)
        points = np.average([face.points for face in faces], axis=0, weights=weights)
        yield Face(box, points, surest.confidence)
        faces = [face for face, taken in zip(faces, near, strict=True) if not taken]


def _surest(faces: list[Face]) -> float:
    return max((face.confidence for face in faces), default=0.0)
