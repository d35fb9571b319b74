"""Kernel direct discriminant analysis (Lu et al. 2003), compared by bounding boxes.

Each subject's features fill a box, and a probe's score is the share of its features inside it.
Every fit has the same number of classes, so that a score means the same in any gallery. Made-up
people (decoys) fill up a small gallery, and a large one is fitted in groups.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from station.core.biometrics import Array, Matcher, Modality
from station.core.subspace import unit
from station.face.outline import FACE, Outlined, outlines
from station.face.sample import FaceSample

HEIGHT, WIDTH = 36, 28
MOST_ENROLLED, MOST_PROBED = 6, 3
CLASSES, FEATURES = 96, 88
GAMMA = 0.15
"""Of the Gaussian kernel, between images of unit length."""
BOX_SIDE = 1.7
"""A box's mean side once it is widened. Features have a root mean square of 1."""
JITTER = 0.7 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
"""Shifts in pixels. They give even a single image some scatter within its class."""
DECOY_WARP = 1.2
"""The deviation, in pixels, of the warp that makes somebody else out of a mirrored face."""


class Kdda:
    """The KDDA face recognizer of Agrawal et al."""

    name = "face-kdda/1"
    modality = Modality.FACE
    is_distance = False

    def feature(self, samples: Sequence[FaceSample]) -> Array:
        """The best `samples` as small contrast images: int8 (images, HEIGHT, WIDTH)."""
        return np.stack([_reduce(face) for face in outlines(samples, most=MOST_PROBED)])

    def template(self, samples: Sequence[FaceSample]) -> Array:
        """As `feature`, from more `samples`. The fit depends on everyone, so `matcher` does it."""
        return np.stack([_reduce(face) for face in outlines(samples, most=MOST_ENROLLED)])

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        # Sorted by content, so that the groups do not depend on the order of `templates`.
        order = sorted(range(len(templates)), key=lambda index: templates[index].tobytes())
        groups = np.array_split(order, -(-len(order) // CLASSES))
        fitted = [_Boxes.fit([templates[index] for index in group]) for group in groups]
        places = np.argsort(order)

        def match(probe: Array) -> Array:
            vectors = _vectors(probe)
            return np.concatenate([boxes.shares(vectors) for boxes in fitted])[places]

        return match


def discriminants(gram: Array, labels: Array, *, features: int) -> Array:
    """Fit the (samples, features) weights that turn kernel values into discriminant features.

    First whiten the scatter between classes, which drops its null space. Then keep the directions
    in which the scatter within classes is least, and whiten the sum of both scatters.

    Args:
        gram: The (samples, samples) kernel matrix.
        labels: (samples,) classes.
        features: The most directions to keep.
    """
    members = np.equal.outer(labels, np.unique(labels)).astype(float)
    means = members / members.sum(axis=0)
    between = (means - means.mean(axis=1, keepdims=True)) / np.sqrt(means.shape[1])
    towards = gram @ between
    spread, axes = np.linalg.eigh(between.T @ towards)
    kept = spread > max(1e-5 * spread[-1], 1e-9)
    whiten = axes[:, kept] / spread[kept]
    whitened = towards @ whiten
    deviations = whitened - members @ (means.T @ whitened)
    within, axes = np.linalg.eigh(deviations.T @ deviations / len(labels))
    weights: Array = between @ (whiten @ (axes / np.sqrt(1 + within))[:, :features])
    return weights


@dataclass(frozen=True, eq=False)
class _Boxes:
    """A fitted projection, and the box that each of its subjects fills."""

    vectors: Array
    weights: Array
    centre: Array
    low: Array
    high: Array

    @classmethod
    def fit(cls, templates: Sequence[Array]) -> "_Boxes":
        classes = [_vectors(images) for images in (*templates, *_decoys(templates))]
        vectors = np.concatenate(classes)
        labels = np.repeat(np.arange(CLASSES), [len(each) for each in classes])
        gram = _kernel(vectors, vectors)
        weights = discriminants(gram, labels, features=FEATURES)
        projected = gram @ weights
        centre = projected.mean(axis=0)
        features = _direction(projected - centre)
        own = [features[labels == label][: len(each)] for label, each in enumerate(templates)]
        low, high = (np.stack([end(each, axis=0) for each in own]) for end in (np.min, np.max))
        # All boxes end up equally large, or whoever enrolled most would catch most strangers.
        tolerance = (BOX_SIDE - (high - low).sum(axis=1, keepdims=True) / FEATURES) / 2
        return cls(vectors, weights, centre, low - tolerance, high + tolerance)

    def shares(self, vectors: Array) -> Array:
        """For each subject, the largest share of any vector's features that their box holds."""
        if not self.centre.size:  # Featureless faces leave nothing to discriminate.
            return np.zeros(len(self.low))
        features = _direction(_kernel(vectors, self.vectors) @ self.weights - self.centre)[:, None]
        within = (self.low <= features) & (features <= self.high)
        return np.asarray(within.mean(axis=2).max(axis=0))


def _kernel(these: Array, those: Array) -> Array:
    return np.asarray(np.exp(2 * GAMMA * (these @ those.T - 1)), float)


def _direction(features: Array) -> Array:
    """Scale to one length, since faces outside the fit project nearer the centre."""
    lengths = np.linalg.norm(features, axis=1, keepdims=True)
    return np.asarray(features * np.sqrt(features.shape[1]) / (lengths + 1e-12))


def _reduce(face: Outlined) -> Array:
    """Local contrast within the outline, at half size."""
    detail = face.detail(6)
    energy = np.sqrt(cv2.GaussianBlur(detail**2, (0, 0), 4)) + 0.01
    masked = np.tanh(detail / energy) * face.mask
    small = cv2.resize(masked[FACE], (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    return (127 * small).round().astype(np.int8)


def _vectors(images: Array) -> Array:
    """Unit vectors of the images, and then of one shifted copy for each of `JITTER`."""
    shifted = [_warp(images[n % len(images)], by) for n, by in enumerate(JITTER)]
    flat = np.concatenate([images, shifted], dtype=np.float32).reshape(-1, HEIGHT * WIDTH)
    return unit(flat)


def _decoys(templates: Sequence[Array]) -> list[Array]:
    """Made-up people for the classes that nobody fills: enrolled ones, mirrored and warped."""
    random = np.random.default_rng(0)
    decoys = []
    for number in range(CLASSES - len(templates)):
        coarse = random.normal(0, DECOY_WARP, (6, 5, 2))
        by = cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
        images = templates[number % len(templates)]
        decoys.append(np.stack([_warp(image[:, ::-1], by) for image in images]))
    return decoys


def _warp(image: Array, by: Array) -> Array:
    """`by` is x and y, for the whole image or for each pixel."""
    grid = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT)))
    source = (grid + by).astype(np.float32)
    return cv2.remap(image.astype(np.float32), source[..., 0], source[..., 1], cv2.INTER_LINEAR)
