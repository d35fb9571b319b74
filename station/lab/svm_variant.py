"""Variants of the station's SVM, with another kernel, weights or threshold, on two modalities."""

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from station.core.biometrics import Array, Modality
from station.evaluation.charts.svm_map import Pair
from station.fusion.boundary import Boundary
from station.fusion.svm import Svm

GRID = 401
RBF_GAMMA = 20.0
"""On coordinates scaled to a range of 1."""
COST = 10.0


class Kernel(StrEnum):
    OWN = "The station's own SVM"
    LINEAR = "Linear"
    POLYNOMIAL = "Polynomial"
    RBF = "RBF"


@dataclass(frozen=True)
class SvmSettings:
    """What the operator chose to vary."""

    pair: Pair = (Modality.FACE, Modality.VOICE)
    kernel: Kernel = Kernel.OWN
    degree: int = 3
    balance: float = 0.5
    """The second modality's share of the weight."""
    threshold: float | None = None
    """None is the station's for its own SVM, and 0 for one that is fitted here."""


@dataclass(frozen=True, eq=False)
class SvmVariant:
    """A variant's boundary, and its errors on the development points."""

    settings: SvmSettings
    boundary: Boundary
    """Its clouds hold only the points that have both modalities, and only those two."""
    support_vectors: Array
    """(n, 3), those in the plane."""
    false_accepts: Array
    """A mask of the boundary's impostor points. `false_rejects` masks the genuine ones."""
    false_rejects: Array


@dataclass(frozen=True, eq=False)
class _Radial(Svm):
    """The kernel exp(-gamma |x - y|²) over two axes, read from a table so that a map is quick."""

    axes: tuple[int, int]

    def __call__(self, points: Array) -> Array:
        from scipy.ndimage import map_coordinates

        cells = (points[..., self.axes].reshape(-1, 2).T + 2) / 4 * (GRID - 1)
        found = map_coordinates(self._table, cells, order=1, mode="nearest")
        return np.reshape(found, points.shape[:-1])

    @cached_property
    def _table(self) -> Array:
        """From -2 to 2, which is as far as a weight can stretch a scaled coordinate."""
        gaps = np.linspace(-2, 2, GRID)[:, None, None] - self.support_vectors[:, self.axes]
        across, up = np.moveaxis(np.exp(-self.gamma * gaps**2), -1, 0)
        return np.asarray((across * self.weights) @ up.T + self.intercept)


@dataclass(frozen=True, eq=False)
class _Stretched(Svm):
    """An SVM that scores `points * gains + shift` with `inner`."""

    inner: Svm
    gains: Array
    shift: Array

    def __call__(self, points: Array) -> Array:
        return self.inner(points * self.gains + self.shift)


def pairs_of(boundary: Boundary) -> list[Pair]:
    """The pairs of modalities for which `boundary` has development points."""
    every = combinations(Modality, 2)
    return [pair for pair in every if len(_in_plane(boundary.genuine, pair))]


def flattened(points: Array, pair: Pair) -> Array:
    """(..., 3) `points` with the modality outside `pair` made absent."""
    return np.where([modality in pair for modality in Modality], points, np.nan)


def fit_variant(own: Boundary, settings: SvmSettings) -> SvmVariant:
    """Make the variant that `settings` describe from `own`, the station's boundary.

    The weights are applied after fitting, so changing them or the threshold fits nothing again.
    """
    pair, neutral = settings.pair, own.neutral
    plane = replace(
        own, genuine=_in_plane(own.genuine, pair), impostor=_in_plane(own.impostor, pair)
    )
    weights = np.ones(len(Modality))
    weights[list(_axes(pair))] = 2 - 2 * settings.balance, 2 * settings.balance
    if settings.kernel is Kernel.OWN:
        svm, vectors, threshold = own.svm, own.svm.support_vectors, own.threshold
        gains, shift = weights, neutral * (1 - weights)
        vectors = vectors[np.isclose(vectors, plane.filled(flattened(vectors, pair))).all(axis=1)]
    else:
        span = own.limits[1] - own.limits[0]
        clouds = ((plane.filled(c) - neutral) / span for c in (plane.genuine, plane.impostor))
        svm = _fit(*(c.tobytes() for c in clouds), pair, settings.kernel, settings.degree)
        vectors, threshold = svm.support_vectors * span + neutral, 0.0
        gains, shift = weights / span, -neutral * weights / span
    numbers = {field.name: getattr(svm, field.name) for field in fields(Svm)}
    tried = replace(
        plane,
        svm=_Stretched(**numbers, inner=svm, gains=gains, shift=shift),
        threshold=threshold if settings.threshold is None else settings.threshold,
    )
    return SvmVariant(
        settings, tried, vectors, tried.accepts(tried.impostor), ~tried.accepts(tried.genuine)
    )


@lru_cache(16)
def _fit(genuine: bytes, impostor: bytes, pair: Pair, kernel: Kernel, degree: int) -> Svm:
    """The scaled clouds come as bytes, so that moving a weight or the threshold fits nothing."""
    from sklearn.svm import SVC

    mates, others = (np.frombuffer(cloud).reshape(-1, 3) for cloud in (genuine, impostor))
    if kernel is not Kernel.RBF:
        degree = 1 if kernel is Kernel.LINEAR else degree
        return Svm.fit(mates, others, degree=degree, gamma=4.0, cost=COST)
    model = SVC(C=COST, gamma=RBF_GAMMA, class_weight="balanced")
    model.fit(np.r_[mates, others], np.arange(len(mates) + len(others)) < len(mates))
    fitted = model.support_vectors_, model.dual_coef_[0], float(model.intercept_[0])
    return _Radial(*fitted, degree=0, gamma=RBF_GAMMA, r=0.0, axes=_axes(pair))


def _axes(pair: Pair) -> tuple[int, int]:
    return pair[0].axis, pair[1].axis


def _in_plane(cloud: Array, pair: Pair) -> Array:
    return flattened(cloud[~np.isnan(cloud[:, _axes(pair)]).any(axis=1)], pair)
