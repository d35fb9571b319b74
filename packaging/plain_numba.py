"""Numba's decorators without its compiler, which is 180 MB. The standalone app gives librosa these.

The station calls only a few of librosa's compiled functions, on seconds of sound, and plain
Python is quick enough for that. tests/packaging/test_app.py compares the results.
"""

import numpy as np


def jit(function=None, **options):
    """Leave the function as it is."""
    return function if callable(function) else jit


def vectorize(*signatures, **options):
    """For a function of one number whose arithmetic also works on a whole array."""

    def decorate(function):
        def on_array(values, out=None, dtype=None):
            result = np.asarray(function(np.asarray(values)), dtype)
            if out is None:
                return result[()]
            out[...] = result
            return out

        return on_array

    return decorate


def guvectorize(*signatures, **options):
    """For a function that reads one row and fills another: call it on each pair of rows."""

    def decorate(function):
        def on_rows(values, out):
            for index in np.ndindex(values.shape[:-1]):
                function(values[index], out[index])
            return out

        return on_rows

    return decorate


def stencil(function):
    """For a function of `x[-1]`, `x[0]` and `x[1]`: slide it along a row. The two ends get 0."""

    def on_row(row):
        # In this order, each of the three indices finds its own neighbour.
        return [0, *map(function, zip(row[1:-1], row[2:], row[:-2], strict=True)), 0]

    return on_row
