"""The face's outline, by a gradient vector flow snake (Xu and Prince 1998)."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from station.core.biometrics import Array, Image
from station.face.geometry import Face
from station.face.sample import FaceSample
from station.face.warp import level_eyes

SIDE = 80
"""Faces are outlined upright in a square of this many pixels."""
BOX = 60
"""The width of the detector's box in that square."""
EYES_APART = 0.39
"""In widths of the box."""
FACE = np.s_[4:76, 12:68]
"""The part of the square that faces fill."""
POINTS = 48
TENSION, RIGIDITY = 0.1, 6.0
TETHER = 0.04
"""The pull back to the starting ellipse, which holds the snake where the face has no edge."""


@dataclass(frozen=True, eq=False)
class Outlined:
    """An upright face, and its outline."""

    grey: Array
    """float32 (SIDE, SIDE): the face upright and centred."""
    contour: Array
    """(POINTS, 2): x and y in `grey`."""
    mask: Array
    """bool (SIDE, SIDE): within the contour."""

    def detail(self, sigma: float) -> Array:
        """Log brightness less its blur by `sigma` pixels, which removes the lighting."""
        log = np.log(self.grey + 8)
        return np.asarray(log - cv2.GaussianBlur(log, (0, 0), sigma))


_known: WeakKeyDictionary[FaceSample, Outlined] = WeakKeyDictionary()


def outline(sample: FaceSample) -> Outlined:
    """Outline the face in `sample`. The result is cached for as long as the sample exists."""
    if sample not in _known:
        _known[sample] = _outline(sample)
    return _known[sample]


def outlines(samples: Sequence[FaceSample], *, most: int) -> list[Outlined]:
    """Outline at most `most` of the `samples`: the best of each equal stretch of the sequence."""
    runs = np.array_split(np.arange(len(samples)), min(most, len(samples)))
    return [outline(max((samples[i] for i in run), key=lambda s: s.quality.value)) for run in runs]


def gradient_vector_flow(edges: Array, *, smoothness: float = 0.2, steps: int = 40) -> Array:
    """Diffuse the gradient of an edge map into flat areas, as (height, width, 2) vectors.

    Args:
        edges: (height, width), from 0 to 1.
        smoothness: The weight of the diffusion.
        steps: How many iterations to run.
    """
    gradient = np.dstack([np.gradient(edges.astype(np.float32), axis=axis) for axis in (1, 0)])
    hold = np.repeat((gradient**2).sum(axis=2, keepdims=True), 2, axis=2)
    flow = gradient.copy()
    for _ in range(steps):
        spread = cv2.Laplacian(flow, -1, borderType=cv2.BORDER_REPLICATE)
        flow += smoothness * spread - hold * (flow - gradient)
    return flow


def snake(flow: Array, start: Array, *, steps: int = 40) -> Array:
    """Move the closed (points, 2) contour `start` through `flow`, for `steps` iterations."""
    identity = np.eye(len(start))
    bend = np.roll(identity, 1, axis=0) + np.roll(identity, -1, axis=0) - 2 * identity
    relax = np.linalg.inv((1 + TETHER) * identity - TENSION * bend + RIGIDITY * bend @ bend)
    # Nearly unit vectors, so that a faint jaw pulls as hard as a dark hairline.
    pull = 0.4 * flow / (np.linalg.norm(flow, axis=2, keepdims=True) + 0.005)
    contour = start
    for _ in range(steps):
        x, y = contour.astype(np.float32).T[:, None]
        force = cv2.remap(pull, x, y, cv2.INTER_LINEAR)[0]
        contour = relax @ (contour + force + TETHER * start)
    return contour


def _outline(sample: FaceSample) -> Outlined:
    picture, face = _upright(sample.data, sample.face)
    angles = np.arange(POINTS) * (2 * np.pi / POINTS)
    start = face.centre + np.c_[0.42 * np.cos(angles), 0.56 * np.sin(angles)] * face.width
    contour = snake(gradient_vector_flow(_edges(picture)), start)
    mask = np.zeros((SIDE, SIDE), np.uint8)
    cv2.fillPoly(mask, [contour.round().astype(np.int32)], (1,))
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return Outlined(grey, contour, mask.astype(bool))


def _upright(image: Image, face: Face) -> tuple[Image, Face]:
    """With the eyes level. The box and the eyes both give the size, as each alone is rough."""
    apart = np.hypot(*(face.eyes[1] - face.eyes[0]))
    scale = 2 * BOX / (face.width + apart / EYES_APART)
    matrix = level_eyes(face, scale, onto=np.array([0.5, 0.41]) * SIDE)
    if scale < 0.9:
        image = cv2.GaussianBlur(image, (0, 0), np.sqrt(scale**-2 - 1) / 2)
    picture = cv2.warpAffine(image, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
    return picture, face.transformed(matrix)


def _edges(picture: Image) -> Array:
    """Edge strength in [0, 1], in whichever colour shows it best."""
    smooth = cv2.GaussianBlur(cv2.medianBlur(picture, 5).astype(np.float32), (0, 0), 1.2)
    strength = np.hypot(*np.gradient(smooth, axis=(0, 1))).max(axis=2)
    edges: Array = np.tanh(strength / (3 * strength.mean() + 1e-6))
    return edges
