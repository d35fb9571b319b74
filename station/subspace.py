"""Linear regression classification (Naseem et al. 2010): a subject's samples span a subspace,
and a probe's score is its distance from that subspace."""

from collections.abc import Sequence

import numpy as np

from station.biometrics import Array, Matcher


def unit(vectors: Array) -> Array:
    """Scale to length 1 along the last axis. A zero vector stays zero."""
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def span(vectors: Array, *, rank: int) -> Array:
    """(n, dimensions) -> (at most `rank`, dimensions): an orthonormal basis, strongest first."""
    rows = vectors.astype(np.float64)
    # There are far fewer vectors than dimensions, so this is much quicker than a full SVD.
    energies, mixtures = np.linalg.eigh(rows @ rows.T)
    kept = max(1, min(rank, np.count_nonzero(energies > 1e-8 * energies[-1])))
    return unit(mixtures[:, ::-1][:, :kept].T @ rows).astype(np.float32)


def subspace_matcher(bases: Sequence[Array]) -> Matcher:
    """Score a feature by the sine of its angle to each subspace: 0 within it, 1 at right angles.

    For a feature of length 1 that is the Euclidean distance to its projection.
    """
    rows = np.concatenate(bases, dtype=np.float32)
    starts = np.cumsum([0, *map(len, bases[:-1])])

    def distances(feature: Array) -> Array:
        explained = np.add.reduceat((rows @ unit(feature.astype(np.float32))) ** 2, starts)
        residuals: Array = np.sqrt(np.maximum(1 - explained, 0))
        return residuals

    return distances
