"""Numba's decorators without its compiler. The `station` command gives librosa these instead.

With Numba, librosa compiles for half a minute at its first use and takes over 100 MB more memory,
mostly for functions that the station never calls. Those that it does call see a few seconds of
sound, and plain Python is quick enough for that. The standalone app leaves Numba out altogether.

Nothing is imported here, since every command loads this module.
"""

from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]


def jit(function: object = None, **options: object) -> Function:
    """Leave the function as it is."""
    return function if callable(function) else jit


def vectorize(*signatures: object, **options: object) -> Decorator:
    """For a function of one number whose arithmetic also works on a whole array."""

    def decorate(function: Function) -> Function:
        def on_array(values: Any, out: Any = None, dtype: Any = None) -> Any:
            result = function(values)
            if out is None:
                return result if dtype is None else result.astype(dtype)
            out[...] = result
            return out

        return on_array

    return decorate


def guvectorize(*signatures: object, **options: object) -> Decorator:
    """For a function that reads one row and fills another: call it on each pair of rows."""

    def decorate(function: Function) -> Function:
        def on_rows(values: Any, out: Any) -> Any:
            if values.ndim == 1:
                function(values, out)
            else:
                for pair in zip(values, out, strict=True):
                    on_rows(*pair)
            return out

        return on_rows

    return decorate


def stencil(function: Function) -> Function:
    """For a function of `x[-1]`, `x[0]` and `x[1]`: slide it along a row. The two ends get 0."""

    def on_row(row: Any) -> list[Any]:
        x = row.tolist()
        # In this order, each of the three indices finds its own neighbour.
        return [0, *map(function, zip(x[1:-1], x[2:], x[:-2], strict=True)), 0]

    return on_row
