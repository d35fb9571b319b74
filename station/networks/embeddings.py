"""What recognizers that make embeddings have in common: pooling, and the cosine."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from station.core.biometrics import Array, Matcher, Sample
from station.core.subspace import unit

S = TypeVar("S", bound=Sample)

AKIN = 0.3
"""An embedding with a lower cosine to the most typical one is somebody else's."""


class Remembered(Generic[S]):
    """A function of a sample, worked out once for as long as the sample lives.

    A live take is searched again with every new frame, and an enrollment is checked before it is
    stored; neither should pay for a network twice.
    """

    def __init__(self, function: Callable[[S], Array]) -> None:
        self._function = function
        self._known: WeakKeyDictionary[S, Array] = WeakKeyDictionary()

    def __call__(self, sample: S) -> Array:
        if sample not in self._known:
            self._known[sample] = self._function(sample)
        return self._known[sample]

    def learn(self, samples: Sequence[S], results: Iterable[Array]) -> None:
        """Keep results that were worked out some quicker way."""
        self._known.update(zip(samples, results, strict=True))


def pool(embeddings: Sequence[Array], weights: Sequence[float]) -> Array:
    """The weighted mean direction, leaving out any stray, such as a bystander's face."""
    stacked, weight = unit(np.array(embeddings)), np.array(weights, np.float32) + 1e-3
    likeness = stacked @ stacked.T
    typical = (likeness @ weight).argmax()
    return unit((weight * (likeness[typical] > AKIN)) @ stacked)


def cosine_matcher(templates: Sequence[Array]) -> Matcher:
    stacked = np.array(templates, np.float32)
    return lambda feature: stacked @ feature.astype(np.float32)
