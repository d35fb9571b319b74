"""A support vector machine with the kernel (gamma x.y + r)^d, held as plain numbers."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np

from station.core.biometrics import Array


@dataclass(frozen=True, eq=False)
class Svm:
    """A fitted SVM. Calling it needs only NumPy."""

    support_vectors: Array
    """(n, dimensions)"""
    weights: Array
    """(n,), positive for the genuine ones."""
    intercept: float
    degree: int
    gamma: float
    r: float

    @classmethod
    def fit(
        cls,
        genuine: Array,
        impostor: Array,
        *,
        degree: int,
        gamma: float = 1.0,
        r: float = 1.0,
        cost: float = 1.0,
    ) -> "Svm":
        """Train an SVM, with the two classes weighted equally whatever their sizes.

        Args:
            genuine: (n, dimensions) points.
            impostor: (m, dimensions) points.
            degree: The kernel's d.
            gamma: The kernel's scale.
            r: The kernel's constant term.
            cost: The penalty C for a point on the wrong side of its margin.
        """
        from sklearn.svm import SVC

        model = SVC(
            C=cost, kernel="poly", degree=degree, gamma=gamma, coef0=r, class_weight="balanced"
        )
        model.fit(np.r_[genuine, impostor], np.arange(len(genuine) + len(impostor)) < len(genuine))
        intercept = float(model.intercept_[0])
        return cls(model.support_vectors_, model.dual_coef_[0], intercept, degree, gamma, r)

    def __call__(self, points: Array) -> Array:
        """Score (..., dimensions) `points`: 0 on the SVM's own boundary, and ±1 on its margins."""
        total = np.full(points.shape[:-1], self.intercept, np.result_type(points, np.float32))
        for axes, coefficient in self._monomials:
            total += prod((points[..., axis] for axis in axes), start=coefficient)
        return total

    @cached_property
    def _monomials(self) -> list[tuple[tuple[int, ...], float]]:
        """The kernel multiplied out, so that a search costs the same for any number of vectors."""
        count, dimensions = self.support_vectors.shape
        factors = np.c_[self.gamma * self.support_vectors, np.full(count, self.r)]
        return [
            (
                tuple(axis for axis in term if axis < dimensions),
                float(self.weights @ factors[:, term].prod(axis=1))
                * factorial(self.degree)
                / prod(factorial(power) for power in Counter(term).values()),
            )
            for term in combinations_with_replacement(range(dimensions + 1), self.degree)
        ]
