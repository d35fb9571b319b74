"""What all iris codes share: signs of filter responses, compared over a range of rotations."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import cv2
import numpy as np

from station.core import binary_codes
from station.core.biometrics import Array, Matcher, Modality
from station.iris.sample import IrisSample

RINGS, SPOKES = 16, 256
"""The grid on which responses are computed. A code keeps every other spoke."""
ROTATIONS = range(-14, 15)
"""The rotations tried, in spokes: up to 20 degrees each way."""
MOST_ENROLLED, MOST_PROBED = 8, 2
"""The most images kept for a template and for a probe. Each adds a chance of a false match."""
FRAGILE = 0.25
"""The share of responses too weak to trust."""
TYPICAL = 0.3
"""The share of a code that two real images usually have in common."""


class IrisCoder(ABC):
    """The base of the iris recognizers. A subclass gives a `name` and `responses`."""

    modality = Modality.IRIS
    is_distance = True

    @abstractmethod
    def responses(self, texture: Array) -> Array:
        """Filter a zero-mean (2 RINGS, SPOKES) `texture` into real (bands, RINGS, SPOKES)."""

    def feature(self, samples: Sequence[IrisSample]) -> Array:
        """The codes of the best `samples` at every rotation: (images x rotations, 2, words)."""
        chosen = self._varied(samples, MOST_PROBED)
        return np.stack([_code(signs, rotation) for signs in chosen for rotation in ROTATIONS])

    def template(self, samples: Sequence[IrisSample]) -> Array:
        """The codes of the best and most varied `samples`: (images, 2, words)."""
        return np.stack([_code(signs) for signs in self._varied(samples, MOST_ENROLLED)])

    def matcher(self, templates: Sequence[Array]) -> Matcher:
        """Scores each of `templates` by its least Hamming distance, over images and rotations."""
        return binary_codes.nearest(templates, _compare)

    def _signs(self, sample: IrisSample) -> Array:
        """bool (2, bands, RINGS, SPOKES): each response's sign, then whether to trust it."""
        responses = self.responses(_texture(sample))
        clear = _shrunk(sample.strip_mask, RINGS) > 0.7
        return np.stack(
            [responses > 0, binary_codes.fragile_bit_mask(responses, clear, fragile=FRAGILE)]
        )

    def _varied(self, samples: Sequence[IrisSample], most: int) -> list[Array]:
        """Signs of good images that are unlike each other, so that both eyes are among them."""
        signs = [self._signs(sample) for sample in samples]
        if len(signs) <= most:
            return signs
        upright = np.stack([_code(each) for each in signs])
        quality = np.array([sample.quality.value for sample in samples])
        novelty, chosen = np.ones(len(signs)), []
        for _ in range(most):
            best = int(np.argmax(novelty * (1 + quality)))
            chosen.append(signs[best])
            rotated = np.stack([_code(signs[best], rotation) for rotation in ROTATIONS])
            novelty = np.minimum(novelty, _compare(rotated, upright))
            novelty[best] = -1
        return chosen


def _texture(sample: IrisSample) -> Array:
    """The (2 RINGS, SPOKES) strip without its shading, and zero where it is masked.

    That way neither the lighting nor the edge of a lid sets any bit.
    """
    weight = _shrunk(sample.strip_mask, 2 * RINGS)
    bright = _shrunk(sample.strip * sample.strip_mask, 2 * RINGS)
    shading = _around(bright) / np.maximum(_around(weight), 1e-3)
    detail: Array = bright - weight * shading
    return detail


def _shrunk(strip: Array, rows: int) -> Array:
    return cv2.resize(strip.astype(np.float32), (SPOKES, rows), interpolation=cv2.INTER_AREA)


def _around(strip: Array) -> Array:
    """A local mean that wraps around the circle."""
    wrapped = np.pad(strip, ((0, 0), (32, 32)), mode="wrap")
    return cv2.GaussianBlur(wrapped, (0, 0), sigmaX=5, sigmaY=1)[:, 32:-32]


def _compare(rotated: Array, enrolled: Array) -> Array:
    return np.asarray(binary_codes.distances(rotated, enrolled, typical=TYPICAL).min(axis=0))


def _code(signs: Array, rotation: int = 0) -> Array:
    bits, mask = np.roll(signs, rotation, axis=-1)[..., ::2]
    return binary_codes.pack(bits, mask)
