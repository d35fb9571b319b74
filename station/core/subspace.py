"""Linear regression classification (Naseem et al. 2010).

A subject's samples span a subspace, and a probe's score is its distance from that subspace.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from station.core.biometrics import Array, Matcher

T = TypeVar("T")


def unit(vectors: Array) -> Array:
    """Scale `vectors` to length 1 along the last axis. A zero vector stays zero."""
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def span(vectors: Array, *, rank: int) -> Array:
    """An orthonormal basis for (n, dimensions) `vectors`: at most `rank` rows, strongest first."""
    rows = vectors.astype(np.float64)
    # There are far fewer vectors than dimensions, so this is much quicker than a full SVD.
    energies, mixtures = np.linalg.eigh(rows @ rows.T)
    kept = max(1, min(rank, np.count_nonzero(energies > 1e-8 * energies[-1])))
    return unit(mixtures[:, ::-1][:, :kept].T @ rows).astype(np.float32)


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most `most` of the `items`, evenly spaced. This bounds the work on a long take."""
    places = np.linspace(0, len(items) - 1, min(most, len(items)))
    return [items[round(place)] for place in places]


def subspace_matcher(bases: Sequence[Array]) -> Matcher:
    """A matcher that gives the median distance of a probe's vectors from each subspace.

    The distance of their mean would shrink as frames are added, so a stranger would gain by
    waiting.

    Args:
        bases: Each subject's basis, from `span`.
    """
    rows = np.concatenate(bases, dtype=np.float32)
    starts = np.cumsum([0, *map(len, bases[:-1])])

    def distances(vectors: Array) -> Array:
        explained = np.add.reduceat((rows @ vectors.T) ** 2, starts)
        residuals = np.maximum((vectors**2).sum(axis=1) - explained, 0)
        medians: Array = np.median(np.sqrt(residuals), axis=1)
        return medians

    return distances
