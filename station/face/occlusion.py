"""Tell whether a face's mouth or eyes are covered, from the edges and shades of a small picture.

A perceptron with one hidden layer reads them. `training/occlusion.py` fits it on drawn coverings.
It reads grey levels relative to the face's own, so neither colour nor skin tone decides.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.face.alignment import alignment
from station.face.geometry import Face
from station.face.warp import warp

PATCH, CELLS, DIRECTIONS = 48, 8, 8
"""The picture's side in pixels, its side in cells, and the edge directions counted in a cell."""
WINDOW = np.array([[96, 0, 8], [0, 96, 24], [0, 0, PATCH]]) / PATCH
"""From that picture to the standard pose: it runs from the brows to the chin."""
COVERED = 0.5
"""Above this probability a face is called covered."""

_CELL_OF = np.arange(PATCH) * CELLS // PATCH
_FIRST_BIN = (_CELL_OF[:, None] * CELLS + _CELL_OF) * DIRECTIONS


def occlusion(image: Image, face: Face) -> tuple[float, float]:
    """The probabilities that the mouth is covered, and that one eye or both are."""
    mouth, eyes = predict(_weights(), describe(image, face))
    return float(mouth), float(eyes)


def describe(image: Image, face: Face) -> Array:
    """(832,) float32: each cell's edges by direction and their strength, then the shades."""
    matrix = np.linalg.inv(WINDOW)[:2] @ np.r_[alignment(face), [[0, 0, 1]]]
    patch = cv2.cvtColor(warp(image, matrix, (PATCH, PATCH)), cv2.COLOR_BGR2GRAY)
    grey = patch.astype(np.float32)
    light = np.log(grey / (grey.mean() + 1) + np.float32(0.15))
    strength, angle = cv2.cartToPolar(*(cv2.Sobel(light, -1, x, 1 - x) for x in (1, 0)))
    bins = _FIRST_BIN + np.rint(angle * (DIRECTIONS / (2 * np.pi))).astype(int) % DIRECTIONS
    edges = np.bincount(bins.ravel(), strength.ravel(), CELLS**2 * DIRECTIONS)
    edges = edges.reshape(-1, DIRECTIONS) / (edges.mean() * DIRECTIONS + 1e-6)
    total = edges.sum(axis=1, keepdims=True)
    shades = cv2.resize(light, (16, 16), interpolation=cv2.INTER_AREA)
    parts = 2 * np.sqrt(edges / (total + 0.3)), np.log(total + 0.1), shades / (shades.std() + 0.1)
    return np.concatenate([part.ravel() for part in parts], dtype=np.float32)


def predict(weights: Mapping[str, Array], descriptions: Array) -> Array:
    """(..., 2) probabilities from (..., 832) descriptions."""
    hidden = np.maximum(descriptions @ weights["hidden"] + weights["hidden_bias"], 0)
    probabilities: Array = (1 + np.tanh((hidden @ weights["output"] + weights["bias"]) / 2)) / 2
    return probabilities


@cache
def _weights() -> dict[str, Array]:
    with (files("station.face") / "occlusion.npz").open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
