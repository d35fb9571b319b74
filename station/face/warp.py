"""Look at a part of an image, turned and scaled."""

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.face.geometry import Face


def view(centre: Array, degrees: float, scale: float, size: tuple[int, int]) -> Array:
    """Turn and scale about `centre`, and put it in the middle of a canvas of `size`."""
    return _turn(centre, degrees, scale, onto=np.array(size) / 2)


def level_eyes(face: Face, scale: float, *, onto: Array) -> Array:
    """Turn a face upright and scale it, with the point between its eyes at `onto`."""
    return _turn(face.eyes.mean(axis=0), face.tilt, scale, onto=onto)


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


def quarter_turned(image: Image, turns: int) -> tuple[Image, Array]:
    """The image after so many quarter turns anticlockwise, and the transform that leads to it."""
    turned = np.ascontiguousarray(np.rot90(image, turns))
    before, after = ((np.array(one.shape[1::-1]) - 1) / 2 for one in (image, turned))
    return turned, _turn(before, 90 * turns, 1, onto=after)


def _turn(centre: Array, degrees: float, scale: float, *, onto: Array) -> Array:
    matrix: Array = cv2.getRotationMatrix2D(centre.tolist(), degrees, scale)
    matrix[:, 2] += onto - centre
    return matrix
